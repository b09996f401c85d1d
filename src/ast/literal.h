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

#endif
