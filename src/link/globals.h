/* Which declarations of the inputs mean one thing, and which definition prevails. */
#ifndef PTX_LINK_GLOBALS_H
#define PTX_LINK_GLOBALS_H

#include "link/linker.h"

/* Fills each unit's `globals`, and reports clashes and mismatches. */
void link_resolve_globals(linker *link);

/* Whether the symbol must keep its name. A host finds even a private kernel by it. */
static inline bool link_is_external(const symbol_entry *symbol)
{
    return symbol->declared->linkage != PTX_LINKAGE_NONE ||
           symbol->declared->kind == PTX_SYMBOL_KERNEL;
}

#endif
