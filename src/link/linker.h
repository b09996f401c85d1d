/* The state of one link, and how its steps report. The inputs are never changed: each step notes
 * what it decides, and statements are then copied to the output with those decisions applied. */
#ifndef PTX_LINK_LINKER_H
#define PTX_LINK_LINKER_H

#include "resolve/symbols.h"
#include "support/buffer.h"

/* One input. */
typedef struct link_unit {
    const ptx_module *module;
    const char *name;
    const ptx_symbols *table;
    struct link_global **globals; /* by symbol; NULL unless it is of the module's scope */
    const char **new_names;       /* by symbol; NULL if it keeps its name */
    map file_numbers;             /* from the index of a `.file` to that in the output */
} link_unit;

/* A variable or function of the output, which one input or several declare. */
typedef struct link_global {
    /* The definition that prevails or, if there is none, the declaration that says most. */
    link_unit *unit;
    const symbol_entry *symbol;
    uint32_t alignment; /* the greatest that any input asks for */
    bool is_used;
    bool is_declared; /* in the output, so far */
} link_global;

typedef struct linker {
    arena *memory;
    link_unit *units;
    size_t unit_count;
    ptx_diagnostics *errors;

    atom_table external_names;
    VECTOR(link_global *) externals; /* by the atom of the name */

    isa_header header;
    unsigned address_size, target_options;
    uint32_t file_count;
    ptx_module *output;
} linker;

/* `unit` points to each input. */
#define FOR_EACH_INPUT(unit, link)                                                                 \
    for (link_unit * (unit) = (link)->units; (unit) < (link)->units + (link)->unit_count; (unit)++)

/* Each gives what it adds the name of the unit, for a path. */
ptx_diagnostic *link_error(linker *link, const link_unit *unit, ptx_node node, const char *format,
                           ...) PRINTF_LIKE(4, 5);
void link_note(linker *link, ptx_diagnostic *error, const link_unit *unit, ptx_node node,
               const char *message);

/* Ends the link with `status`, if there is an error. */
void link_stop_on_error(const linker *link, ptx_status status);

/* The definition if there is one, and else the first declaration. */
static inline ptx_node link_node_of(const symbol_facts *facts)
{
    return facts->definition.id ? facts->definition : facts->node;
}

static inline link_global *link_global_of(const link_unit *unit, const symbol_entry *symbol)
{
    if (!symbol)
        return NULL;
    return unit->globals[symbol->declared->range ? symbol->declared->range
                                                 : symbol_id(unit->table, symbol)];
}

/* False for a function whose definition has lost to another input's, and for all inside it. */
static inline bool link_keeps(const link_unit *unit, const symbol_entry *symbol)
{
    const symbol_entry *owner =
        symbol->declared->function ? symbol_at(unit->table, symbol->declared->function) : symbol;
    const link_global *global = link_global_of(unit, owner);

    return !global || global->unit == unit || owner->declared->space ||
           !owner->declared->definition.id;
}

#endif
