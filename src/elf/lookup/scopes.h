/* The functions and inlined calls that the DIEs describe. */
#ifndef PTX_ELF_LOOKUP_SCOPES_H
#define PTX_ELF_LOOKUP_SCOPES_H

#include "dwarf/read/line_table.h"
#include "elf/report.h"

typedef struct scope {
    const char *function; /* NULL if it has no name */
    ptx_frame call;       /* if it is inlined */
    uint32_t parent;      /* the number, from 1, of the scope that it is inlined in; or 0 */
    uint64_t origin;      /* the offset of a DIE that may have its name, or 0 */
} scope;

typedef struct scope_table {
    VECTOR(scope) scopes;
    interval_map numbers;
} scope_table;

/* Lines are of use without DIEs, so a fault in the DIEs is only a warning. */
scope_table scopes_read(reporter *faults, arena *memory, dwarf_input *input,
                        const line_table *lines);

/* The innermost scope, or NULL. */
const scope *scope_at(const scope_table *table, uint64_t address);

#endif
