/* PTX ISA, "Shared Memory Matrix Layout": the factors that `wgmma` reads through descriptors. */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_DESCRIPTOR_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_DESCRIPTOR_H

#include "exec/instructions/matrix/fragment.h"
#include "exec/machine/flight.h"

/* Fills a factor whose size is set, with the lines from `first_line` on, and lists the reads for
 * the observers of `async`. A transposed one has elements of 16 bits. */
void matrix_read_described(exec_async *async, uint64_t descriptor, bool is_transposed,
                           unsigned first_line, matrix_factor *factor);

#endif
