/* From the tree to the decoded form. No other code takes an instruction's node apart. */
#ifndef PTX_IR_DECODE_H
#define PTX_IR_DECODE_H

#include "ir/function.h"

/* Decodes the body of a PTX_NODE_FUNCTION, in linear time. The result lives in `memory`, so freeing
 * that drops the function again. */
ir_function *ir_decode(arena *memory, ir_program *program, ptx_node function);

/* Whether a statement of the module is a kernel or function with a body. */
static inline bool ir_has_body(const ptx_module *module, ptx_node statement)
{
    return node_kind(module, statement) == PTX_NODE_FUNCTION &&
           node_kind(module, node_last_child(module, statement)) == PTX_NODE_BLOCK;
}

#endif
