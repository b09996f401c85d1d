/* Calls and returns. */
#ifndef PTX_EXEC_INSTRUCTIONS_FLOW_CALL_H
#define PTX_EXEC_INSTRUCTIONS_FLOW_CALL_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_call(const ir_form *form);

/* `ret`, which a closing brace does too. */
exec_binding exec_bind_return(void);

/* The `data` of a call. Its carriers lie in the frame of the caller. */
typedef struct exec_call {
    const exec_operand *pointer; /* NULL in a direct call */
    uint32_t callee;             /* the symbol id, in a direct call */
    VECTOR(exec_carrier) arguments, results;
} exec_call;

/* Both take the value's first `size` bytes, or as many as the carrier has. */
void exec_read_carrier(const exec_frame *frame, const exec_carrier *from, unsigned lane,
                       void *bytes, uint32_t size);
void exec_write_carrier(const exec_frame *frame, const exec_carrier *to, unsigned lane,
                        const void *bytes, uint32_t size);

#endif
