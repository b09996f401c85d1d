/* What the grammar's rules do. Each returns the node that the rule stands for. */
#ifndef PTX_PARSER_ACTIONS_H
#define PTX_PARSER_ACTIONS_H

#include "parser/parser.h"

static inline ptx_node make_node(parser *p, ptx_node_kind kind, ptx_span span)
{
    return node_create(p->module, kind, ATOM_EMPTY, span);
}

/* A node whose text is the source text of `word`. */
static inline ptx_node make_word(parser *p, ptx_node_kind kind, ptx_span word)
{
    const atom text = atom_intern_within(&p->module->atoms, parser_text_at(p, word.start),
                                         word.end - word.start, p->text_end - word.start);

    return node_create(p->module, kind, text, word);
}

static inline ptx_node with_span(parser *p, ptx_node node, ptx_span span)
{
    node_set_span(p->module, node, span);
    return node;
}

static inline ptx_node with_kind(parser *p, ptx_node node, ptx_node_kind kind)
{
    node_edit(p->module, node)->kind = (uint8_t)kind;
    return node;
}

/* A node whose text is the tokens of `words` with nothing between them. */
ptx_node make_joined(parser *p, ptx_node_kind kind, ptx_span words);

ptx_node make_string(parser *p, ptx_span quoted);

/* Splits `%tid.x`. */
ptx_node make_member(parser *p, ptx_span dotted_name);

ptx_node make_binary(parser *p, ptx_node left, ptx_span symbol, ptx_node right);

/* Reads a decimal of up to three digits. */
static inline unsigned read_small_decimal(const char **text)
{
    unsigned value = 0;

    for (int digits = 0; digits < 3 && is_digit(**text); digits++)
        value = value * 10 + (unsigned)(*(*text)++ - '0');
    return value;
}

/* Whether what that read is a byte, spelled as it would be printed. */
static inline bool is_plain_byte(const char *start, const char *end, unsigned value)
{
    return end > start && (*start != '0' || end == start + 1) && value <= UINT8_MAX;
}

/* Most lists have only one value, so their atoms are kept at hand. */
static inline ptx_node make_single_byte(parser *p, unsigned value, ptx_span list)
{
    if (!p->single_bytes)
        p->single_bytes = ARENA_ARRAY(p->scratch, atom, UINT8_MAX + 1);
    if (!p->single_bytes[value])
        p->single_bytes[value] = atom_intern(&p->module->atoms, &(char){(char)value}, 1);
    return node_create(p->module, PTX_NODE_BYTES, p->single_bytes[value], list);
}

/* From a TOKEN_BYTE_LIST. */
ptx_node make_bytes(parser *p, ptx_span list);

/* Turns the newest data directive into the node that make_bytes() would give, if there is one:
 * the tree must not depend on which way the lexer took. */
ptx_node pack_data(parser *p, ptx_node data);

/* Reads the rest of a directive that we don't know: up to a `;` or the end of the line, with all
 * that it brackets. NO_NODE if that runs into a bad token, which becomes the lookahead. */
ptx_node make_unknown(parser *p, ptx_span directive);

ptx_node without_semicolon(parser *p, ptx_node function);

/* False, after a report, if blocks nest too deeply. */
bool open_brace(parser *p, ptx_span brace);
void close_brace(parser *p);

#endif
