/* What an image says of its functions: their addresses, frames and registers. */
#ifndef PTX_ELF_CORE_CODE_MAP_H
#define PTX_ELF_CORE_CODE_MAP_H

#include "dwarf/read/intervals.h"
#include "elf/cubin/cubin.h"
#include "support/atoms.h"

/* Where 32 bits of a PTX register are, over a range of its function's code. */
typedef struct register_home {
    uint32_t piece, location, start, end;
    uint32_t next; /* the number, from 1, of another of the same register */
    atom function;
    size_t location_at; /* in the image */
} register_home;

typedef struct code_map {
    const cubin *image;
    interval_map functions; /* an address -> the index of a symbol */
    map frame_sizes;        /* by that index */
    atom_table names;
    map first_homes; /* the names of a function and a register -> a number in `homes` */
    VECTOR(register_home) homes;
    uint32_t register_limit; /* one more than the highest of the machine's that is a home */
} code_map;

void code_map_init(code_map *code, arena *memory, const cubin *image);

/* NULL if no function has the address. */
const cubin_symbol *code_function_at(const code_map *code, uint64_t address);

uint32_t code_frame_size(const code_map *code, const cubin_symbol *function);

/* The number of the register's first home, or 0. */
uint32_t code_first_home(const code_map *code, const cubin_symbol *function, const char *name);

#endif
