/* An unoptimised build keeps the constant value of a struct, such as `aligned_size_t<16>(64)`, in a
 * global variable of its own making, which nothing writes. */
#ifndef PTX_ANALYSIS_CALLS_TEMPORARIES_H
#define PTX_ANALYSIS_CALLS_TEMPORARIES_H

#include "resolve/symbols.h"

/* Reads up to 8 bytes that lie within a global variable. False unless it is one of those, is small,
 * and holds no address. */
bool flow_read_temporary(arena *memory, const ptx_symbols *symbols, const symbol_entry *variable,
                         uint32_t offset, uint32_t bytes, uint64_t *bits);

#endif
