#include "parser/shortcut.h"

#include "parser/words.h"

enum {
    /* A longer statement is left to the grammar. So every link between the nodes of one fits in a
     * byte, and they can be written in place, parents first. */
    MOST_NODES = INT8_MAX,
    MOST_NODES_OF_ITEM = 6 /* that any function here makes between two tests of that limit */
};

typedef struct reader {
    parser *p;
    const char *text; /* the module's, so an offset is an index */
    uint32_t at;      /* past the white space after the last token */
    uint32_t end;     /* of that token */
    node_data *next;  /* room for the next node, past those that the module counts */
    const node_data *limit;
} reader;

static inline void move_past(reader *in, uint32_t end)
{
    in->at = in->end = end;
    while (is_space(in->text[in->at]))
        in->at++;
}

static inline bool take_if(reader *in, char punctuation)
{
    if (in->text[in->at] != punctuation)
        return false;
    move_past(in, in->at + 1);
    return true;
}

static inline word take_word(reader *in)
{
    const word taken = word_at(in->p, in->at);

    move_past(in, in->at + taken.length);
    return taken;
}

NOT_INLINED static uint32_t past_comments(parser *p, uint32_t offset)
{
    p->input.offset = offset;
    return parser_scan(p).span.start;
}

/* Passes comments, which are read only between statements, and returns what follows them. */
static inline char next_character(reader *in)
{
    if (RARELY(in->text[in->at] == '/' || in->text[in->at] == '#'))
        in->at = past_comments(in->p, in->at);
    return in->text[in->at];
}

/* Making nodes */

static inline uint32_t link_to(link_kind link, ptrdiff_t distance)
{
    return (uint32_t)(uint8_t)distance << 8 * link;
}

/* From `start` to the end of the last token. */
static inline node_data *put(reader *in, ptx_node_kind kind, ptx_field field, atom text,
                             uint32_t start)
{
    *in->next = (node_data){.kind = (uint8_t)kind,
                            .field = field & FIELD_MASK,
                            .length = (in->end - start) & LONG_SPAN,
                            .start = start,
                            .text = text};
    return in->next++;
}

static inline node_data *put_word(reader *in, ptx_node_kind kind, ptx_field field, word last)
{
    return put(in, kind, field, last.text, in->end - last.length);
}

/* A node whose children come next. */
typedef struct family {
    node_data *parent, *last;
} family;

static inline family family_of(node_data *parent)
{
    return (family){parent, parent + 1};
}

/* Returns false if there is no child, or no room for another. */
static inline bool adopt(const reader *in, family *all, node_data *child)
{
    if (!child)
        return false;
    child->links |=
        link_to(LINK_PARENT, all->parent - child) | link_to(LINK_PREVIOUS, all->last - child);
    all->last->links |= link_to(LINK_NEXT, child - all->last);
    all->last = child;
    return in->next < in->limit;
}

/* After at least one child. The parent ends with the last token. */
static inline node_data *finish(const reader *in, family all)
{
    all.parent->length = (in->end - all.parent->start) & LONG_SPAN;
    all.parent->links |= link_to(LINK_FIRST_CHILD, 1);
    all.parent[1].links |= link_to(LINK_PREVIOUS, all.last - (all.parent + 1));
    return all.parent;
}

static inline node_data *with_child(const reader *in, node_data *parent, node_data *child)
{
    family all = family_of(parent);

    return adopt(in, &all, child) ? finish(in, all) : NULL;
}

/* Operands. Each of these returns NULL if it finds anything else. */

static inline node_data *read_only(reader *in, token_kind wanted, ptx_node_kind kind,
                                   ptx_field field)
{
    const word next = take_word(in);

    return next.kind == wanted ? put_word(in, kind, field, next) : NULL;
}

static inline node_data *read_integer(reader *in, ptx_field field)
{
    return read_only(in, TOKEN_INTEGER, PTX_NODE_INTEGER, field);
}

/* `a.x`. */
static inline node_data *put_member(reader *in, ptx_field field, word dotted)
{
    atom_table *atoms = &in->p->module->atoms;
    const uint32_t start = in->end - dotted.length, dot = (uint32_t)strcspn(in->text + start, ".");
    node_data *member = put(in, PTX_NODE_MEMBER, field,
                            atom_intern(atoms, in->text + start + dot, dotted.length - dot), start);
    node_data *base =
        put(in, PTX_NODE_NAME, PTX_FIELD_BASE, atom_intern(atoms, in->text + start, dot), start);

    base->length = dot & LONG_SPAN;
    return with_child(in, member, base);
}

/* `a`, `1`, `1.5` or `a.x`. */
static inline node_data *read_word(reader *in, ptx_field field)
{
    const word next = take_word(in);

    if (next.kind == TOKEN_NAME || next.kind == TOKEN_INTEGER)
        return put_word(in, next.kind == TOKEN_NAME ? PTX_NODE_NAME : PTX_NODE_INTEGER, field,
                        next);
    if (next.kind == TOKEN_FLOAT)
        return put_word(in, PTX_NODE_FLOAT, field, next);
    return next.kind == TOKEN_DOTTED_NAME ? put_member(in, field, next) : NULL;
}

/* The name that was just read, or `name+1`. */
static inline node_data *read_sum(reader *in, ptx_field field, word name)
{
    if (in->text[in->at] != '+')
        return put_word(in, PTX_NODE_NAME, field, name);
    family sides = family_of(put(in, PTX_NODE_BINARY, field, ATOM_PLUS, in->end - name.length));

    adopt(in, &sides, put_word(in, PTX_NODE_NAME, PTX_FIELD_LEFT, name));
    take_if(in, '+');
    return adopt(in, &sides, read_integer(in, PTX_FIELD_RIGHT)) ? finish(in, sides) : NULL;
}

/* Takes the character that opens it. */
static inline node_data *open_node(reader *in, ptx_node_kind kind, ptx_field field, atom text)
{
    const uint32_t start = in->at;

    move_past(in, start + 1);
    return put(in, kind, field, text, start);
}

static inline node_data *read_address(reader *in)
{
    family inside = family_of(open_node(in, PTX_NODE_ADDRESS, PTX_FIELD_OPERAND, ATOM_EMPTY));
    const word base = take_word(in);

    return base.kind == TOKEN_NAME && adopt(in, &inside, read_sum(in, PTX_FIELD_ELEMENT, base)) &&
                   take_if(in, ']')
               ? finish(in, inside)
               : NULL;
}

static inline node_data *read_elements(reader *in, ptx_node_kind kind, char closing)
{
    family elements = family_of(open_node(in, kind, PTX_FIELD_OPERAND, ATOM_EMPTY));

    do {
        if (!adopt(in, &elements, read_word(in, PTX_FIELD_ELEMENT)))
            return NULL;
    } while (take_if(in, ','));
    return take_if(in, closing) ? finish(in, elements) : NULL;
}

/* A word, `-word`, `[name]`, `[name+1]`, `{word, word}` or `(word, word)`. */
static inline node_data *read_operand(reader *in)
{
    const char first = in->text[in->at];

    if (first == '[')
        return read_address(in);
    if (first == '{' || first == '(')
        return read_elements(in, first == '{' ? PTX_NODE_VECTOR : PTX_NODE_LIST,
                             first == '{' ? '}' : ')');
    if (first != '-')
        return read_word(in, PTX_FIELD_OPERAND);
    node_data *minus = open_node(in, PTX_NODE_UNARY, PTX_FIELD_OPERAND, ATOM_MINUS);

    return with_child(in, minus, read_word(in, PTX_FIELD_VALUE));
}

/* After its `@`. */
static inline node_data *read_guard(reader *in)
{
    if (in->text[in->at] != '!')
        return read_only(in, TOKEN_NAME, PTX_NODE_NAME, PTX_FIELD_GUARD);
    node_data *inverse = open_node(in, PTX_NODE_UNARY, PTX_FIELD_GUARD, ATOM_NOT);

    return with_child(in, inverse, read_only(in, TOKEN_NAME, PTX_NODE_NAME, PTX_FIELD_VALUE));
}

/* Statements. Each gets its own node, with the text of its first word, and says if it is whole. */

static inline bool read_instruction(reader *in, family parts)
{
    parts.parent->kind = PTX_NODE_INSTRUCTION;
    do {
        if (!adopt(in, &parts, read_operand(in)))
            return false;
    } while (take_if(in, ','));
    return take_if(in, ';') && finish(in, parts);
}

/* After its `:`. A prototype or a list of targets starts in the same way. */
static inline bool read_label(reader *in, node_data *label)
{
    const token_set labelled =
        TOKEN_BIT(CALL_PROTOTYPE) | TOKEN_BIT(CALL_TARGETS) | TOKEN_BIT(BRANCH_TARGETS);

    label->kind = PTX_NODE_LABEL;
    label->length = (in->end - label->start) & LONG_SPAN;
    if (next_character(in) != '.')
        return true;
    const token_kind next = word_at(in->p, in->at).kind;

    return next != TOKEN_BAD_CHARACTER && !token_in(next, labelled);
}

static inline bool read_loc(reader *in, family position)
{
    position.parent->kind = PTX_NODE_LOC;
    position.parent->text = ATOM_EMPTY;
    for (ptx_field field = PTX_FIELD_FILE; field <= PTX_FIELD_COLUMN; field++) {
        if (!adopt(in, &position, read_integer(in, field)))
            return false;
    }
    return next_character(in) != ',' && finish(in, position);
}

/* `.reg .b32 a;` or `.reg .b32 a<2>;`, with any plain qualifiers. */
static inline bool read_declaration(reader *in, family parts, word next)
{
    parts.parent->kind = PTX_NODE_DECLARATION;
    parts.parent->text = ATOM_EMPTY;
    do {
        if (!adopt(in, &parts, put_word(in, PTX_NODE_QUALIFIER, PTX_FIELD_QUALIFIER, next)))
            return false;
        next = take_word(in);
    } while (next.kind == TOKEN_DOT_WORD || next.kind == TOKEN_DATA_WORD);
    node_data *variable = put_word(in, PTX_NODE_VARIABLE, PTX_FIELD_VARIABLE, next);
    family count = family_of(variable);

    if (take_if(in, '<') && !(adopt(in, &count, read_integer(in, PTX_FIELD_COUNT)) &&
                              take_if(in, '>') && finish(in, count)))
        return false;
    return next.kind == TOKEN_NAME && adopt(in, &parts, variable) && take_if(in, ';') &&
           finish(in, parts);
}

static inline bool read_in_body(reader *in, node_data *statement)
{
    family parts = family_of(statement);
    const bool is_guarded = take_if(in, '@');

    if (is_guarded && !adopt(in, &parts, read_guard(in)))
        return false;
    const word first = take_word(in);

    statement->text = first.text;
    if (!is_guarded && first.kind == TOKEN_NAME && take_if(in, ':'))
        return read_label(in, statement);
    if (first.kind == TOKEN_DOTTED_NAME || first.kind == TOKEN_NAME)
        return read_instruction(in, parts);
    if (!is_guarded && (first.kind == TOKEN_REG || first.kind == TOKEN_SPACE))
        return read_declaration(in, parts, first);
    return !is_guarded && first.kind == TOKEN_LOC && read_loc(in, parts);
}

/* With one value. */
static inline bool read_data(reader *in, node_data *data)
{
    const word first = take_word(in);
    node_data *value = NULL;

    data->kind = PTX_NODE_DATA;
    if (first.kind == TOKEN_INTEGER)
        value = put_word(in, PTX_NODE_INTEGER, PTX_FIELD_OPERAND, first);
    else if (first.kind == TOKEN_NAME || first.kind == TOKEN_DOT_WORD)
        value = read_sum(in, PTX_FIELD_OPERAND, first);
    const char next = next_character(in);

    return next != ',' && next != '+' && next != '-' && next != ':' && with_child(in, data, value);
}

static inline bool starts_bytes(const reader *in)
{
    return in->p->text_end - in->at > strlen(".b8 255\n") &&
           memcmp(in->text + in->at, ".b8 ", strlen(".b8 ")) == 0;
}

/* For numbers with only commas between them. */
static inline bool read_bytes(reader *in, node_data *line)
{
    parser *p = in->p;
    char values[128];
    size_t count = 0;
    uint32_t at = in->at + (uint32_t)strlen(".b8");

    do {
        const byte_word byte =
            p->text_end - at > sizeof(uint32_t) ? byte_at(in->text + at + 1) : (byte_word){0, 0};

        if (RARELY(byte.length == 0 || count == sizeof values))
            return false;
        values[count++] = (char)byte.value;
        at += 1 + byte.length;
    } while (in->text[at] == ',');
    move_past(in, at);
    if (in->at == at || next_character(in) == ',')
        return false;
    line->kind = PTX_NODE_BYTES;
    line->text = count < SHORT_ATOM ? atom_intern_short(&p->module->atoms, values, count)
                                    : atom_intern(&p->module->atoms, values, count);
    if (count == 1)
        p->single_bytes[(uint8_t)values[0]] = line->text;
    line->length = (at - line->start) & LONG_SPAN;
    return true;
}

static inline bool read_in_section(reader *in, node_data *statement)
{
    if (starts_bytes(in))
        return read_bytes(in, statement);
    const word first = take_word(in);

    statement->text = first.text;
    if (first.kind == TOKEN_DATA_WORD)
        return first.text != ATOM_B8 && read_data(in, statement);
    return first.kind == TOKEN_NAME && take_if(in, ':') && read_label(in, statement);
}

/* The statements of a run, which are neighbours and have one parent. */
typedef struct run {
    child_list statements;
    uint32_t group_end; /* before this id, that parent is the usual one and no statement is wide */
} run;

static inline void add_in_group(ptx_module *module, run *all, ptx_node statement)
{
    node_data *data = node_edit(module, statement);
    const ptrdiff_t distance = statement.id - all->statements.last.id;

    data->links |= link_to(LINK_PARENT, TO_USUAL_PARENT) | link_to(LINK_PREVIOUS, -distance);
    data[-distance].links |= link_to(LINK_NEXT, distance);
    all->statements.last = statement;
}

static inline void add_statement(ptx_module *module, run *all, ptx_node statement)
{
    const node_data *data = node_at(module, statement);

    if (!RARELY(statement.id >= all->group_end)) {
        add_in_group(module, all, statement);
        return;
    }
    children_add(module, &all->statements, PTX_FIELD_STATEMENT, statement);
    if (!data->is_wide && (int8_t)(data->links >> 8 * LINK_PARENT) == TO_USUAL_PARENT)
        all->group_end = (statement.id / NODES_IN_GROUP + 1) * NODES_IN_GROUP;
}

/* Half the lines of a debug build are `.b8 N`, with a number that has come before. There is room
 * for the rest of a group. */
static inline void take_single_bytes(reader *in, ptx_module *module, run *all)
{
    ptx_node line = {(uint32_t)module->nodes.count};

    for (; line.id < all->group_end && starts_bytes(in); line.id++) {
        const uint32_t start = in->at, digits = start + (uint32_t)strlen(".b8 ");
        const byte_word byte = byte_at(in->text + digits);
        const atom text = in->p->single_bytes[(uint8_t)byte.value];

        if (!byte.length || !text || memcmp(in->text + digits + byte.length, "\n.", 2) != 0)
            break;
        in->end = digits + byte.length;
        in->at = in->end + 1;
        in->next = node_edit(module, line);
        put(in, PTX_NODE_BYTES, PTX_FIELD_STATEMENT, text, start);
        add_in_group(module, all, line);
    }
    module->nodes.count = line.id;
}

static inline void take_run(parser *p, run *all, bool is_section)
{
    ptx_module *module = p->module;
    reader in = {.p = p, .text = p->input.text};

    for (move_past(&in, p->lookahead.span.end);;) {
        if (is_section)
            take_single_bytes(&in, module, all);
        next_character(&in);
        if (RARELY(module->nodes.capacity - module->nodes.count < MOST_NODES))
            module_reserve_nodes(module, MOST_NODES);
        const ptx_node statement = {(uint32_t)module->nodes.count};
        const uint32_t previous_end = in.end, start = in.at;
        node_data *data = node_edit(module, statement);

        node_prefetch_after(module, statement);
        *data = (node_data){.field = PTX_FIELD_STATEMENT, .start = start};
        in.next = data + 1;
        in.limit = data + MOST_NODES - MOST_NODES_OF_ITEM;
        if (RARELY(!(is_section ? read_in_section : read_in_body)(&in, data) ||
                   in.end - start >= LONG_SPAN)) {
            p->input.offset = p->lookahead.span.end = previous_end;
            return;
        }
        module->nodes.count += (size_t)(in.next - data);
        add_statement(module, all, statement);
    }
}

ALL_INLINED ptx_node take_plain_statements(parser *p, ptx_node list)
{
    if (!p->takes_shortcuts || p->braces_to_close > 0)
        return list;
    run all = {.statements = children_open(p->module, list)};

    /* A copy of the loop for each. */
    if (parser_in_section(p))
        take_run(p, &all, true);
    else
        take_run(p, &all, false);
    return children_close(p->module, &all.statements);
}
