/* The second half of flow_function_new(). */
#ifndef PTX_ANALYSIS_BLOCKS_H
#define PTX_ANALYSIS_BLOCKS_H

#include "analysis/function.h"

/* Fills in the blocks, their edges, and the block of each instruction and of the one past the last.
 * `numbers` has, by symbol, the instruction that follows each of the function's labels; its
 * entries for callees are for this function to use. */
void flow_find_blocks(flow_function *flow, flow_instruction *instructions, uint32_t *numbers);

#endif
