/* The canonical spacing of tokens within a line. */
#ifndef PTX_EMIT_PHRASE_H
#define PTX_EMIT_PHRASE_H

#include "ast/schema.h"
#include "emit/printer.h"

#define WORDS (KIND(NAME) | KIND(INTEGER) | KIND(FLOAT))

static inline bool is_word(const ptx_module *module, ptx_node node)
{
    return kind_in(node_kind(module, node), WORDS);
}

/* By value: a space, the digits and a comma. */
extern const char byte_texts[][8];

/* Without the comma. */
static inline size_t byte_text_length(unsigned value)
{
    return 2U + (value >= 10) + (value >= 100);
}

void print_compound_phrase(printer *to, ptx_node node);

/* Prints a node that holds no statements without comments, and on one line but for the rows of an
 * initialiser. */
static inline void print_phrase(printer *to, ptx_node node)
{
    if (is_word(to->module, node))
        put_text_of(to, node);
    else
        print_compound_phrase(to, node);
}

#endif
