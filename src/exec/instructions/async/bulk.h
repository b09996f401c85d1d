/* What bulk copies, tensor copies, `st.async` and `red.async` have in common. */
#ifndef PTX_EXEC_INSTRUCTIONS_ASYNC_BULK_H
#define PTX_EXEC_INSTRUCTIONS_ASYNC_BULK_H

#include "exec/async/operation.h"
#include "exec/instructions/binding.h"

/* Gives one lane's operation its transfers and its count of bytes. `to` is the address of its
 * destination, unless that is a tensor. */
typedef void exec_planner(exec_async *async, unsigned lane, uint64_t to);

/* Issues the running op for each lane, and for each block that it goes to. Its first operand is its
 * destination. */
void exec_issue_bulk(exec_warp *warp, exec_lanes lanes, exec_planner *plan);

/* Makes the operation combine elements of this type with its destination, as its op says. */
void exec_reduce_as(exec_async *async, isa_type type);

/* Whether the spelling asks for nothing that the executor lacks in such operations. */
bool exec_is_plain_bulk(const isa_spelling *spelling);

#endif
