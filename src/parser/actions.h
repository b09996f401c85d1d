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
    const atom text =
        atom_intern(&p->module->atoms, parser_text_at(p, word.start), word.end - word.start);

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
