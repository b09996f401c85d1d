/* Which parts of a function's result are floats, as gdb looks for those in other registers. */
#ifndef PTX_ELF_GDB_RESULTS_H
#define PTX_ELF_GDB_RESULTS_H

#include "dwarf/read/dies.h"

/* What matters of a DIE. */
typedef struct type_die {
    uint32_t tag, depth;
    uint64_t type; /* the offset of the DIE that has its type; or 0 */
    uint64_t size, position, count;
    bool is_float, is_declaration;
} type_die;

typedef struct type_index {
    VECTOR(type_die) dies;
    map numbers; /* the offset of a DIE -> index + 1 */
} type_index;

/* Adds the reader's current DIE. */
void index_die(arena *memory, type_index *index, const die_reader *reader);

/* For the function whose DIE is at that offset: see gdb_function. */
uint8_t integer_halves_of(const type_index *index, uint64_t offset);

#endif
