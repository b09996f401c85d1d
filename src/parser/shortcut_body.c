#include "parser/shortcut.h"
#include "parser/shortcut_run.h"

/* Operands. Each of these returns NULL if it finds anything else. */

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

/* Statements. Each gets its own node, with the text of its first word. */

static inline bool read_instruction(reader *in, family parts)
{
    parts.parent->kind = PTX_NODE_INSTRUCTION;
    do {
        if (!adopt(in, &parts, read_operand(in)))
            return false;
    } while (take_if(in, ','));
    return take_if(in, ';') && finish(in, parts);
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

ALL_INLINED static inline bool read_in_body(reader *in, node_data *statement)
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

ALL_INLINED static inline bool take_next(reader *in, run *all)
{
    return take_statement(in, all, read_in_body);
}

ALL_INLINED ptx_node take_plain_statements(parser *p, ptx_node block)
{
    return take_run(p, block, take_next);
}
