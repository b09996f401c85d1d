/* The state that the checks of a module's own DWARF share. */
#ifndef PTX_DWARF_CHECK_CHECKER_H
#define PTX_DWARF_CHECK_CHECKER_H

#include "dwarf/read/dies.h"
#include "dwarf/read/intervals.h"
#include <ptx/symbols.h>

/* Where a function's code lies, in the addresses that the sections use. */
typedef struct checked_function {
    const char *name;
    ptx_symbol symbol;
    uint64_t address, size;
} checked_function;

/* What the DWARF is checked against. */
typedef struct checked_module {
    const ptx_module *module;
    const ptx_symbols *symbols;
    const checked_function *functions;
    uint32_t function_count;
    bool has_own_lines; /* its lines are in a .debug_line that it supplies, not in `.loc` */
} checked_module;

/* Functions go by number, from 1; 0 means none. An `owner` is the number of the function that a DIE
 * lies in. */
typedef struct checker {
    const checked_module *subject;
    dwarf_input *input;
    die_reader dies;
    interval_map function_numbers; /* by address */
    VECTOR(uint32_t) owners;       /* of the current DIE and those around it, by depth */
} checker;

static inline const checked_function *function_numbered(const checker *state, uint32_t number)
{
    return &state->subject->functions[number - 1];
}

#endif
