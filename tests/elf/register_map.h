/* Reading .nv_debug_info_reg_sass, as a debugger does. */
#ifndef TESTS_ELF_REGISTER_MAP_H
#define TESTS_ELF_REGISTER_MAP_H

#include "dwarf/cuda.h"
#include "elf/cubin/cubin.h"

/* The first place of a piece of a register, or 0. */
static inline uint32_t register_place(const cubin *file, const char *function, const char *name,
                                      uint64_t piece)
{
    for (cursor in = cubin_contents(file, ".nv_debug_info_reg_sass"); cursor_has_more(&in);) {
        const bool is_function = strcmp(read_string(&in), function) == 0;
        for (uint64_t left = read_integer(&in, 4); left > 0; left--) {
            const bool is_piece = read_integer(&in, 4) == piece;
            const bool is_register = strcmp(read_string(&in), name) == 0;
            const uint32_t location = (uint32_t)read_integer(&in, 4);
            cursor_take(&in, 8);
            if (is_function && is_piece && is_register)
                return location;
        }
    }
    return 0;
}

#endif
