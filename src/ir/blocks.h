/* Basic blocks, and the edges between them. */
#ifndef PTX_IR_BLOCKS_H
#define PTX_IR_BLOCKS_H

#include "ir/function.h"

/* Fills in the function's blocks and edges, and the block of each instruction. */
void ir_find_blocks(ir_function *code);

#endif
