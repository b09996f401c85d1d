/* The one layout of data: the inside of <ptx/areas.h>. */
#ifndef PTX_RESOLVE_LAYOUT_H
#define PTX_RESOLVE_LAYOUT_H

#include <ptx/areas.h>

#include "resolve/symbols.h"

ptx_area symbol_area(const ptx_symbols *table, const symbol_entry *symbol);

/* Places `size` bytes, with the declared alignment, in an area that so far ends at `*end`. Returns
 * their offset and moves the end. Both stop at UINT64_MAX. */
uint64_t layout_append(uint64_t *end, const symbol_facts *declared, uint64_t size);

#endif
