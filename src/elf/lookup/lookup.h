/* What is known of one image. lookup.c gathers it, and locations.c answers from it. */
#ifndef PTX_ELF_LOOKUP_LOOKUP_H
#define PTX_ELF_LOOKUP_LOOKUP_H

#include <ptx/elf_lookup.h>

#include "elf/cubin/cubin.h"
#include "elf/lookup/scopes.h"
#include "support/atoms.h"

typedef VECTOR(const char *) text_lines;

struct ptx_lookup {
    arena *memory;
    /* Always relocated, so that functions do not overlap. If the caller's image was not, answers
     * have these addresses taken off again. */
    cubin file;
    bool was_relocated;
    interval_map symbol_numbers;
    line_table source_lines, ptx_lines;
    scope_table scopes;
    atom_table text_names;    /* of the sections that hold PTX */
    VECTOR(text_lines) texts; /* by atom, less one */
};

/* The innermost function with code at the address, or NULL. */
const cubin_symbol *lookup_symbol_at(const ptx_lookup *lookup, uint64_t address);

/* The name of the function that a symbol stands for. */
const char *function_name_of(const cubin_symbol *symbol);

/* The text of a row of `ptx_lines`, or NULL. */
const char *lookup_ptx_text(const ptx_lookup *lookup, const table_row *row);

#endif
