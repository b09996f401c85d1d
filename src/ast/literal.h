/* The value of an integer literal. */
#ifndef PTX_AST_LITERAL_H
#define PTX_AST_LITERAL_H

#include "ast/node.h"

enum {
    SHORT_INTEGER_LENGTH = 9 /* a literal of so many characters fits in 31 bits, in any base */
};

typedef struct integer_literal {
    uint64_t value;  /* modulo 2^64 */
    bool has_suffix; /* `U` */
    bool overflows;
} integer_literal;

/* `node` must be a PTX_NODE_INTEGER. */
integer_literal node_integer(const ptx_module *module, ptx_node node);

/* The value of an integer literal that is a decimal of up to 8 digits, as nearly all are; else
 * negative. Each step joins neighbours: digits into pairs, those into fours, and those into one. */
static inline int32_t small_decimal(const atom_table *atoms, atom literal)
{
    const char *digits = atom_text(atoms, literal);
    const size_t length = atom_length(atoms, literal);
    uint64_t parts;

    if (length > sizeof parts || literal == ATOM_WARP_SZ || ((digits[0] == '0') & (length > 1)) ||
        digits[length - 1] == 'U')
        return -1;
    parts =
        le64toh(load_word(digits)) << 8 * (sizeof parts - length) & UINT64_C(0x0f0f0f0f0f0f0f0f);
    parts = (parts * 10 + (parts >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    parts = (parts * 100 + (parts >> 16)) & UINT64_C(0x0000ffff0000ffff);
    return (int32_t)((parts * 10000 + (parts >> 32)) & INT32_MAX);
}

#endif
