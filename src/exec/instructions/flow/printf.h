/* The text that `vprintf` writes. */
#ifndef PTX_EXEC_INSTRUCTIONS_FLOW_PRINTF_H
#define PTX_EXEC_INSTRUCTIONS_FLOW_PRINTF_H

#include "exec/instructions/binding.h"

/* Appends the string at a generic address, or its first `limit` bytes. */
void exec_read_string(exec_warp *warp, unsigned lane, uint64_t address, uint64_t limit,
                      buffer *text);

/* Appends `format` with the values at the generic address `arguments`. Returns how many it took. */
unsigned exec_format(exec_warp *warp, unsigned lane, const char *format, uint64_t arguments,
                     buffer *text);

#endif
