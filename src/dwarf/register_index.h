/* Finding a function's register by the name that DWARF has for it. */
#ifndef PTX_DWARF_REGISTER_INDEX_H
#define PTX_DWARF_REGISTER_INDEX_H

#include "resolve/symbols.h"

typedef struct register_index {
    const ptx_symbols *symbols;
    map plain, ranges; /* the id of a function and a name or prefix -> the id of a symbol */
} register_index;

register_index register_index_new(arena *memory, const ptx_symbols *symbols);

/* The register or, for an element of `%r<N>`, that range: an element has a symbol only if code uses
 * it. NULL if neither the function nor the module declares it. */
const symbol_entry *register_index_find(const register_index *index, uint32_t function,
                                        const char *name);

#endif
