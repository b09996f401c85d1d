/* The state of ptx_check_dwarf(), which reads a module's own DWARF back from its image. */
#ifndef PTX_DWARF_CHECKER_H
#define PTX_DWARF_CHECKER_H

#include "dwarf/builder.h"
#include "dwarf/read/dies.h"
#include "dwarf/read/intervals.h"

typedef struct checker {
    builder build;
    cubin file; /* relocated */
    dwarf_input input;
    die_reader dies;
    interval_map function_numbers; /* by address */
    cursor locations;              /* .debug_loc */
    map section_numbers;           /* the address of a name -> the number of the supplied section */
    map reported;                  /* the bytes that have a message already */
    VECTOR(uint32_t) owners;       /* by depth: the number of the function that a DIE lies in */
} checker;

/* The section of function number `number`, from 1. */
static inline const Elf64_Shdr *code_of(const checker *state, uint32_t number)
{
    return &state->file.sections[state->build.functions.items[number - 1].text->index].header;
}

/* attributes.c: checks the reader's current DIE. */
void check_die(checker *state);

/* ranges.c: checks that a range lies in one function, which unless it is 0 must be number `owner`.
 * Returns the number of that function, or 0. */
uint32_t check_range(checker *state, const code_range *range, uint32_t owner);
void check_location_list(checker *state, const attribute *list, uint32_t owner);

/* expression.c: `bytes` lies in `section_name`, and describes a place in function number `owner`.
 */
void check_expression(checker *state, const char *section_name, cursor bytes, uint32_t owner);

#endif
