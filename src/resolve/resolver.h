/* The state of resolve_module(), which resolve.c and resolve_debug.c share. */
#ifndef PTX_RESOLVE_RESOLVER_H
#define PTX_RESOLVE_RESOLVER_H

#include "resolve/scope.h"

typedef struct data_name {
    ptx_node node;
    atom text;
} data_name;

typedef struct resolver {
    ptx_symbols *table;
    const ptx_module *module;
    scopes scopes;
    uint32_t function;   /* whose body this is */
    ptx_node loc;        /* the latest in it */
    uint32_t slot_count; /* of code, so far */
    size_t range_budget;

    VECTOR(ptx_node) new_locs;    /* those that `positions` does not have yet */
    map lines, positions;         /* a file and line to a number; that and a column to a LOC */
    map used_files;               /* the indexes in `.loc`s so far */
    uint32_t *data_symbols;       /* by atom, what a name means in a section; NULL at first */
    uint32_t *first_locals;       /* by atom, the first symbol of that name in any function */
    VECTOR(data_name) data_names; /* resolved last, as they see all of the module */
} resolver;

static inline void record_conflict(resolver *pass, ptx_node node, uint32_t earlier)
{
    *map_slot(pass->table->memory, &pass->table->conflicts, node.id) = earlier;
}

void resolve_file(resolver *pass, ptx_node file);
void resolve_loc(resolver *pass, ptx_node loc);
void resolve_section(resolver *pass, ptx_node section);
void resolve_dwarf_line(resolver *pass, ptx_node line);

/* After each body. */
void note_local_symbols(resolver *pass);

/* After the last statement. */
void resolve_data_names(resolver *pass);

#endif
