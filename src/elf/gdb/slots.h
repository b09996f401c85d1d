/* The slots through which gdb reaches registers and variables. See <ptx/elf_gdb.h>. */
#ifndef PTX_ELF_GDB_SLOTS_H
#define PTX_ELF_GDB_SLOTS_H

#include <ptx/elf_gdb.h>

#include "support/buffer.h"
#include "support/map.h"
#include "support/vector.h"

enum {
    /* DWARF's numbers for the registers of x86-64. */
    X86_RSP = 7,
    X86_RIP = 16
};

typedef struct gdb_function {
    VECTOR(ptx_gdb_slot) slots;
    uint8_t integer_halves; /* of its result: a bit for each 8 bytes that hold more than floats */
} gdb_function;

struct ptx_gdb_image {
    arena *memory;
    const uint8_t *file, *code;
    size_t file_size, code_size;
    uint64_t code_address;
    VECTOR(gdb_function) functions;
    map function_numbers; /* a symbol id, or 0 for what belongs to no call -> index + 1 */
    map slot_numbers;     /* the ids of a function and a symbol -> index + 1, for offset 0 */
};

/* Adds it if it is new. The result lasts until the next call. */
gdb_function *gdb_function_of(ptx_gdb_image *image, ptx_symbol function);

/* These append an expression: for the place of a slot, and for the address that is in it. With no
 * `function`, the slot follows the code. */
void put_slot_place(ptx_gdb_image *image, buffer *out, ptx_symbol function, ptx_gdb_slot slot);
void put_slot_address(ptx_gdb_image *image, buffer *out, ptx_symbol function, ptx_gdb_slot slot);

#endif
