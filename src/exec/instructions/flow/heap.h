/* The memory that kernels allocate for themselves. */
#ifndef PTX_EXEC_INSTRUCTIONS_FLOW_HEAP_H
#define PTX_EXEC_INSTRUCTIONS_FLOW_HEAP_H

#include "exec/machine/state.h"

/* Returns 0 if the heap would grow past `limit` bytes. */
uint64_t exec_heap_allocate(exec_warp *warp, uint64_t size, uint64_t limit);

/* Stops the launch unless the address is 0 or starts a live block. */
void exec_heap_free(exec_warp *warp, unsigned lane, uint64_t address);

#endif
