#include "parser/shortcut.h"

#include "parser/actions.h"
#include "parser/words.h"

typedef struct reader {
    parser *p;
    ptx_module *module;
    const char *text; /* the module's, so an offset is an index */
    uint32_t at;      /* past the white space after the last token */
    uint32_t end;     /* of that token */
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

    move_past(in, taken.span.end);
    return taken;
}

static token next_token(const reader *in)
{
    in->p->input.offset = in->at;
    return parser_scan(in->p);
}

/* Passes comments, which are read only between statements, and returns what follows them. */
static inline char next_character(reader *in)
{
    if (RARELY(in->text[in->at] == '/' || in->text[in->at] == '#'))
        in->at = next_token(in).span.start;
    return in->text[in->at];
}

static inline ptx_node word_node(const reader *in, ptx_node_kind kind, word spelled)
{
    return node_create(in->module, kind, spelled.text, spelled.span);
}

/* Each of these returns NO_NODE if it finds anything else. */

static inline ptx_node read_only(reader *in, token_kind wanted, ptx_node_kind kind)
{
    const word next = take_word(in);

    return next.kind == wanted ? word_node(in, kind, next) : NO_NODE;
}

/* A node from `start` to here, around one child. */
static inline ptx_node wrap(const reader *in, ptx_node_kind kind, atom text, uint32_t start,
                            ptx_field field, ptx_node child)
{
    if (!child.id)
        return NO_NODE;
    child_list children = {.parent =
                               node_create(in->module, kind, text, (ptx_span){start, in->end})};

    children_add(in->module, &children, field, child);
    return children.parent;
}

/* `a`, `1`, `1.5` or `a.x`. */
static inline ptx_node read_word(reader *in)
{
    const word next = take_word(in);

    if (next.kind == TOKEN_NAME || next.kind == TOKEN_INTEGER)
        return word_node(in, next.kind == TOKEN_NAME ? PTX_NODE_NAME : PTX_NODE_INTEGER, next);
    if (next.kind == TOKEN_FLOAT)
        return word_node(in, PTX_NODE_FLOAT, next);
    return next.kind == TOKEN_DOTTED_NAME ? make_member(in->p, next.span) : NO_NODE;
}

/* `left` itself, or `left+1`. */
static inline ptx_node read_sum(reader *in, ptx_node left)
{
    if (!left.id || !take_if(in, '+'))
        return left;
    const ptx_node right = read_only(in, TOKEN_INTEGER, PTX_NODE_INTEGER);

    if (!right.id)
        return NO_NODE;
    const ptx_span span = {node_at(in->module, left)->start, in->end};
    child_list sides = {.parent = node_create(in->module, PTX_NODE_BINARY, ATOM_PLUS, span)};

    children_add(in->module, &sides, PTX_FIELD_LEFT, left);
    children_add(in->module, &sides, PTX_FIELD_RIGHT, right);
    return children_close(in->module, &sides);
}

/* After its `{`. */
static ptx_node read_vector(reader *in, uint32_t start)
{
    child_list elements = {.parent = make_node(in->p, PTX_NODE_VECTOR, (ptx_span){start, start})};

    do {
        const ptx_node element = read_word(in);
        if (!element.id)
            return NO_NODE;
        children_add(in->module, &elements, PTX_FIELD_ELEMENT, element);
    } while (take_if(in, ','));
    if (!take_if(in, '}'))
        return NO_NODE;
    return with_span(in->p, children_close(in->module, &elements), (ptx_span){start, in->end});
}

/* A word, `-word`, `[word]`, `[word+1]` or `{word, word}`. */
static inline ptx_node read_operand(reader *in)
{
    const uint32_t start = in->at;

    /* Most operands of compiler output are registers. */
    if (in->text[start] == '%')
        return read_word(in);
    if (take_if(in, '{'))
        return read_vector(in, start);
    const bool is_negative = take_if(in, '-'), is_address = !is_negative && take_if(in, '[');
    const ptx_node first = read_word(in);

    if (is_negative)
        return wrap(in, PTX_NODE_UNARY, ATOM_MINUS, start, PTX_FIELD_VALUE, first);
    if (!is_address)
        return first;
    const ptx_node inside = read_sum(in, first);

    return take_if(in, ']')
               ? wrap(in, PTX_NODE_ADDRESS, ATOM_EMPTY, start, PTX_FIELD_ELEMENT, inside)
               : NO_NODE;
}

/* After its `@`. */
static inline ptx_node read_guard(reader *in)
{
    const uint32_t start = in->at;
    const bool is_inverted = take_if(in, '!');
    const ptx_node name = read_only(in, TOKEN_NAME, PTX_NODE_NAME);

    return is_inverted ? wrap(in, PTX_NODE_UNARY, ATOM_NOT, start, PTX_FIELD_VALUE, name) : name;
}

/* After its opcode. `guard` may be NO_NODE. */
static inline ptx_node read_instruction(reader *in, ptx_node guard, word opcode)
{
    child_list parts = {.parent = word_node(in, PTX_NODE_INSTRUCTION, opcode)};

    if (guard.id)
        children_add(in->module, &parts, PTX_FIELD_GUARD, guard);
    do {
        const ptx_node operand = read_operand(in);
        if (!operand.id)
            return NO_NODE;
        children_add(in->module, &parts, PTX_FIELD_OPERAND, operand);
    } while (take_if(in, ','));
    return take_if(in, ';') ? children_close(in->module, &parts) : NO_NODE;
}

/* After its `:`. A prototype or a list of targets starts in the same way. */
static inline ptx_node read_label(reader *in, word name)
{
    const token_set labelled =
        TOKEN_BIT(CALL_PROTOTYPE) | TOKEN_BIT(CALL_TARGETS) | TOKEN_BIT(BRANCH_TARGETS);

    if (next_character(in) == '.' && token_in(next_token(in).kind, labelled))
        return NO_NODE;
    return word_node(in, PTX_NODE_LABEL, name);
}

static inline ptx_node read_loc(reader *in, word keyword)
{
    child_list position = {.parent = make_node(in->p, PTX_NODE_LOC, keyword.span)};

    for (ptx_field field = PTX_FIELD_FILE; field <= PTX_FIELD_COLUMN; field++) {
        const ptx_node number = read_only(in, TOKEN_INTEGER, PTX_NODE_INTEGER);
        if (!number.id)
            return NO_NODE;
        children_add(in->module, &position, field, number);
    }
    return next_character(in) != ',' ? children_close(in->module, &position) : NO_NODE;
}

static inline ptx_node read_in_body(reader *in)
{
    const bool is_guarded = take_if(in, '@');
    const ptx_node guard = is_guarded ? read_guard(in) : NO_NODE;
    const word first = take_word(in);

    if (is_guarded && !guard.id)
        return NO_NODE;
    if (!is_guarded && first.kind == TOKEN_LOC)
        return read_loc(in, first);
    if (!is_guarded && first.kind == TOKEN_NAME && take_if(in, ':'))
        return read_label(in, first);
    return first.kind == TOKEN_DOTTED_NAME || first.kind == TOKEN_NAME
               ? read_instruction(in, guard, first)
               : NO_NODE;
}

/* With one value. */
static inline ptx_node read_data(reader *in, word keyword)
{
    const word first = take_word(in);
    ptx_node value = NO_NODE;

    if (first.kind == TOKEN_INTEGER)
        value = word_node(in, PTX_NODE_INTEGER, first);
    else if (first.kind == TOKEN_NAME || first.kind == TOKEN_DOT_WORD)
        value = read_sum(in, word_node(in, PTX_NODE_NAME, first));
    const char next = next_character(in);

    if (next == ',' || next == '+' || next == '-' || next == ':')
        return NO_NODE;
    return wrap(in, PTX_NODE_DATA, keyword.text, keyword.span.start, PTX_FIELD_OPERAND, value);
}

static inline ptx_node read_byte_list(reader *in, uint32_t start)
{
    in->at = start;
    const token list = next_token(in);

    move_past(in, list.span.end);
    return list.kind == TOKEN_BYTE_LIST ? make_bytes(in->p, list.span) : NO_NODE;
}

/* At `.b8 `. Half the lines of a debug build have only one byte after that. */
static inline ptx_node read_bytes(reader *in)
{
    const uint32_t start = in->at;
    const char *const digits = in->text + start + strlen(".b8 "), *end = digits;
    const unsigned value = read_small_decimal(&end);

    if (*end == '\n' && end[1] == '.' && is_plain_byte(digits, end, value)) {
        in->end = (uint32_t)(end - in->text);
        in->at = in->end + 1;
        return make_single_byte(in->p, value, (ptx_span){start, in->end});
    }
    return read_byte_list(in, start);
}

static inline ptx_node read_in_section(reader *in)
{
    if (in->p->text_end - in->at > strlen(".b8 ") &&
        memcmp(in->text + in->at, ".b8 ", strlen(".b8 ")) == 0)
        return read_bytes(in);
    const word first = take_word(in);

    if (first.kind == TOKEN_DATA_WORD)
        return first.text == ATOM_B8 ? read_byte_list(in, first.span.start) : read_data(in, first);
    return first.kind == TOKEN_NAME && take_if(in, ':') ? read_label(in, first) : NO_NODE;
}

ALL_INLINED void take_plain_statements(parser *p, ptx_node list)
{
    if (!p->takes_shortcuts)
        return;
    reader in = {.p = p, .module = p->module, .text = p->input.text};
    child_list statements = children_open(in.module, list);

    words_start(p);
    for (move_past(&in, p->lookahead.span.end);;) {
        next_character(&in);
        const size_t node_count = in.module->nodes.count;
        const uint32_t previous_end = in.end, start = in.at;
        const ptx_node statement = parser_in_section(p) ? read_in_section(&in) : read_in_body(&in);

        if (RARELY(!statement.id)) {
            in.module->nodes.count = node_count;
            p->input.offset = p->lookahead.span.end = previous_end;
            children_close(in.module, &statements);
            return;
        }
        with_span(p, statement, (ptx_span){start, in.end});
        children_add(in.module, &statements, PTX_FIELD_STATEMENT, statement);
    }
}
