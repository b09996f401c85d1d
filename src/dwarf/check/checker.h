/* The state that the checks of a module's DWARF share. */
#ifndef PTX_DWARF_CHECK_CHECKER_H
#define PTX_DWARF_CHECK_CHECKER_H

#include "dwarf/data.h"
#include "dwarf/read/dies.h"
#include "dwarf/register_index.h"

enum {
    SEEN_STRIDE = 64,
    KNOWN_RANGES = 31
};

typedef struct seen_die {
    uint32_t offset, tag;
} seen_die;

/* A reference, which is checked when all DIEs have been seen. */
typedef struct seen_reference {
    uint32_t name; /* of its attribute */
    uint32_t place, target;
} seen_reference;

/* The current DIE, or one around it. */
typedef struct open_scope {
    const data_function *owner; /* the function that it lies in, or NULL */
    placed_number sibling;      /* has no place if the DIE has no DW_AT_sibling */
} open_scope;

/* A `%r<N>` that a sound location has named a register of, as most others in its function do. */
typedef struct known_range {
    const data_function *owner;
    uint64_t stem; /* the `%r`, as a location spells it */
    uint32_t count;
} known_range;

typedef struct checker {
    const dwarf_data *data;
    dwarf_input *input;
    die_reader dies;
    register_index registers;
    VECTOR(open_scope) scopes; /* by depth */
    VECTOR(seen_die) seen;
    VECTOR(uint32_t) first_seen; /* the index of the first at or after each SEEN_STRIDE bytes */
    VECTOR(seen_reference) references;
    size_t passed_references; /* of the data's, in .debug_info */
    known_range known_ranges[KNOWN_RANGES];
} checker;

static inline const char *function_name(const checker *state, const data_function *function)
{
    return symbol_name(state->data->symbols, symbol_at(state->data->symbols, function->symbol));
}

#endif
