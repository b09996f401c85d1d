/* The types and values of numbers as they are written. */
#ifndef PTX_RESOLVE_LITERAL_H
#define PTX_RESOLVE_LITERAL_H

#include "resolve/constant_value.h"

/* `node` is a PTX_NODE_INTEGER or a PTX_NODE_FLOAT. */
constant_value literal_value(const ptx_module *module, ptx_node node);

/* The value of a PTX_NODE_INTEGER; 0 for any other node. */
uint64_t literal_integer(const ptx_module *module, ptx_node node);

#endif
