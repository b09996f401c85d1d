/* The types and values of numbers as they are written. */
#ifndef PTX_SEMA_LITERAL_H
#define PTX_SEMA_LITERAL_H

#include "sema/constant.h"

/* `node` is a PTX_NODE_INTEGER or a PTX_NODE_FLOAT. */
sema_value sema_literal(const ptx_module *module, ptx_node node);

/* The value of a PTX_NODE_INTEGER; 0 for any other node. */
uint64_t sema_integer(const ptx_module *module, ptx_node node);

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

#endif
