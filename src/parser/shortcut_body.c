#include "parser/shortcut.h"
#include "parser/shortcut_run.h"

/* Operands. Each of these returns NULL if it finds anything else. */

/* `a.x`. */
static inline node_data *put_member(reader *in, ptx_field field, word dotted)
{
    atom_table *atoms = &in->p->module->atoms;
    const uint32_t start = in->end - dotted.length, dot = (uint32_t)strcspn(in->text + start, ".");
    const atom text = atom_intern(atoms, in->text + start + dot, dotted.length - dot);
    family member = open_family(in, start);
    node_data *base = in->next++;

    *base =
        node_from(PTX_NODE_NAME, PTX_FIELD_BASE, atom_intern(atoms, in->text + start, dot), start);
    base->length = dot & LONG_SPAN;
    return adopt(in, &member, base) ? finish(in, member, PTX_NODE_MEMBER, field, text) : NULL;
}

/* `a`, `1`, `1.5` or `a.x`. */
static inline node_data *read_word(reader *in, ptx_field field)
{
    const word next = take_word(in);

    if (!RARELY(next.kind != TOKEN_NAME && next.kind != TOKEN_INTEGER))
        return put_word(in, next.kind == TOKEN_NAME ? PTX_NODE_NAME : PTX_NODE_INTEGER, field,
                        next);
    if (next.kind == TOKEN_FLOAT)
        return put_word(in, PTX_NODE_FLOAT, field, next);
    return next.kind == TOKEN_DOTTED_NAME ? put_member(in, field, next) : NULL;
}

/* Takes the character that opens it. */
static inline family open_operand(reader *in)
{
    const uint32_t start = in->at;

    move_past(in, start + 1);
    return open_family(in, start);
}

static inline node_data *read_address(reader *in)
{
    family inside = open_operand(in);
    const word base = take_word(in);

    return base.kind == TOKEN_NAME && adopt(in, &inside, read_sum(in, PTX_FIELD_ELEMENT, base)) &&
                   take_if(in, ']')
               ? finish(in, inside, PTX_NODE_ADDRESS, PTX_FIELD_OPERAND, ATOM_EMPTY)
               : NULL;
}

static inline node_data *read_elements(reader *in, ptx_node_kind kind, char closing)
{
    family elements = open_operand(in);

    do {
        if (!adopt(in, &elements, read_word(in, PTX_FIELD_ELEMENT)))
            return NULL;
    } while (take_if(in, ','));
    return take_if(in, closing) ? finish(in, elements, kind, PTX_FIELD_OPERAND, ATOM_EMPTY) : NULL;
}

/* A word, `-word`, `[name]`, `[name+1]`, `{word, word}` or `(word, word)`. */
static inline node_data *read_operand(reader *in)
{
    const char first = in->text[in->at];

    if (first == '[')
        return read_address(in);
    if (RARELY(first == '{' || first == '('))
        return read_elements(in, first == '{' ? PTX_NODE_VECTOR : PTX_NODE_LIST,
                             first == '{' ? '}' : ')');
    if (!RARELY(first == '-'))
        return read_word(in, PTX_FIELD_OPERAND);
    family minus = open_operand(in);

    return adopt(in, &minus, read_word(in, PTX_FIELD_VALUE))
               ? finish(in, minus, PTX_NODE_UNARY, PTX_FIELD_OPERAND, ATOM_MINUS)
               : NULL;
}

/* After its `@`. */
static inline node_data *read_guard(reader *in)
{
    if (in->text[in->at] != '!')
        return read_only(in, TOKEN_NAME, PTX_NODE_NAME, PTX_FIELD_GUARD);
    family inverse = open_operand(in);

    return adopt(in, &inverse, read_only(in, TOKEN_NAME, PTX_NODE_NAME, PTX_FIELD_VALUE))
               ? finish(in, inverse, PTX_NODE_UNARY, PTX_FIELD_GUARD, ATOM_NOT)
               : NULL;
}

/* Statements, each after its first word. */

static inline bool read_instruction(reader *in, family parts, word opcode)
{
    do {
        if (!adopt(in, &parts, read_operand(in)))
            return false;
    } while (take_if(in, ','));
    return take_if(in, ';') &&
           finish(in, parts, PTX_NODE_INSTRUCTION, PTX_FIELD_STATEMENT, opcode.text);
}

static inline bool read_loc(reader *in, family position)
{
    for (ptx_field field = PTX_FIELD_FILE; field <= PTX_FIELD_COLUMN; field++) {
        if (!adopt(in, &position, read_integer(in, field)))
            return false;
    }
    return next_character(in) != ',' &&
           finish(in, position, PTX_NODE_LOC, PTX_FIELD_STATEMENT, ATOM_EMPTY);
}

/* `a` or `a<2>`. */
static inline node_data *read_variable(reader *in, word name)
{
    if (in->text[in->at] != '<')
        return put_word(in, PTX_NODE_VARIABLE, PTX_FIELD_VARIABLE, name);
    family count = open_family(in, in->end - name.length);

    take_if(in, '<');
    return adopt(in, &count, read_integer(in, PTX_FIELD_COUNT)) && take_if(in, '>')
               ? finish(in, count, PTX_NODE_VARIABLE, PTX_FIELD_VARIABLE, name.text)
               : NULL;
}

/* One variable, with any plain qualifiers. */
static inline bool read_declaration(reader *in, family parts, word next)
{
    do {
        if (!adopt(in, &parts, put_word(in, PTX_NODE_QUALIFIER, PTX_FIELD_QUALIFIER, next)))
            return false;
        next = take_word(in);
    } while (next.kind == TOKEN_DOT_WORD || next.kind == TOKEN_DATA_WORD);
    return next.kind == TOKEN_NAME && adopt(in, &parts, read_variable(in, next)) &&
           take_if(in, ';') &&
           finish(in, parts, PTX_NODE_DECLARATION, PTX_FIELD_STATEMENT, ATOM_EMPTY);
}

ALL_INLINED static inline bool read_in_body(reader *in, family parts)
{
    const bool is_guarded = take_if(in, '@');

    if (is_guarded && !adopt(in, &parts, read_guard(in)))
        return false;
    const word first = take_word(in);

    if (!is_guarded && first.kind == TOKEN_NAME && take_if(in, ':'))
        return read_label(in, parts, first);
    if (first.kind == TOKEN_DOTTED_NAME || first.kind == TOKEN_NAME)
        return read_instruction(in, parts, first);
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
