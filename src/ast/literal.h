/* The value of an integer literal. */
#ifndef PTX_AST_LITERAL_H
#define PTX_AST_LITERAL_H

#include "ast/node.h"

typedef struct integer_literal {
    uint64_t value;  /* modulo 2^64 */
    bool has_suffix; /* `U` */
    bool overflows;
} integer_literal;

/* `node` must be a PTX_NODE_INTEGER. */
integer_literal node_integer(const ptx_module *module, ptx_node node);

/* Whether the text has at most nine characters, so that as an integer it fits in 31 bits. */
static inline bool is_short_literal(const atom_table *atoms, atom literal)
{
    return atom_length(atoms, literal) <= strlen("999999999");
}

/* The value of an integer literal that is a short decimal, as nearly all are; else negative. */
static inline int32_t small_decimal(const atom_table *atoms, atom literal)
{
    const char *digit = atom_text(atoms, literal);
    int32_t value = digit[0] - '0';

    if (!is_short_literal(atoms, literal) || !is_digit(digit[0]))
        return -1;
    while (value != 0 && is_digit(digit[1]))
        value = value * 10 + (*++digit - '0');
    return digit[1] == '\0' ? value : -1;
}

#endif
