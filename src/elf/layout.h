/* What a back end has said about its code. */
#ifndef PTX_ELF_GIVEN_LAYOUT_H
#define PTX_ELF_GIVEN_LAYOUT_H

#include <ptx/elf_layout.h>

#include "support/map.h"
#include "support/vector.h"

/* An entry of .nv_debug_info_reg_sass. */
typedef struct register_piece {
    const char *name;
    uint32_t piece, location, start, end;
} register_piece;

typedef struct code_relocation {
    uint32_t offset;
    ptx_relocation type;
    ptx_node target;
    int64_t addend;
} code_relocation;

typedef struct function_layout {
    const char *code; /* NULL if none was given */
    uint32_t code_size;
    bool has_frame;
    uint32_t frame_size, prologue_size;
    VECTOR(register_piece) registers;
    VECTOR(code_relocation) relocations;
} function_layout;

struct ptx_layout {
    arena *memory;
    const ptx_module *module;
    VECTOR(function_layout) functions;
    map function_numbers; /* node id -> index + 1 */
    map offsets;          /* node id -> offset + 1 */
};

/* Both accept a NULL layout. */

/* Never NULL: a function that the layout does not mention has nothing set. */
const function_layout *layout_of_function(const ptx_layout *layout, ptx_node function);

static inline bool layout_offset(const ptx_layout *layout, ptx_node node, uint32_t *offset)
{
    const uint32_t stored = layout ? map_get(&layout->offsets, node.id) : 0;

    if (stored != 0)
        *offset = stored - 1;
    return stored != 0;
}

#endif
