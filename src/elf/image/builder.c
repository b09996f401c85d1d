#include "elf/image/builder.h"

static uint32_t small_integer(const ptx_module *module, ptx_node node)
{
    const uint64_t value = ptx_node_integer(module, node);

    return value <= UINT32_MAX ? (uint32_t)value : 0;
}

written_position read_position(const ptx_module *module, ptx_node node)
{
    const ptx_node file = ptx_node_first_child(module, node);
    const ptx_node line = ptx_node_next_sibling(module, file);
    const ptx_node column = ptx_node_next_sibling(module, line);
    const uint64_t index = ptx_node_integer(module, file);

    return (written_position){node, small_integer(module, line), small_integer(module, column),
                              (index < VAST_FILE_INDEX ? index : VAST_FILE_INDEX) & VAST_FILE_INDEX,
                              ptx_node_next_sibling(module, column).id != 0};
}

bool claim_name(builder *build, ptx_node node)
{
    const char *name = ptx_node_name(build->module, node);
    const uint32_t kind = ptx_node_kind_of(build->module, node) == PTX_NODE_FUNCTION ? 1 : 2;
    uint32_t *kinds = map_slot(build->memory, &build->claimed_names, (uintptr_t)name);

    if (*kinds & kind) {
        report(build->faults, PTX_ERROR, node, "'%s' is already defined", name);
        return false;
    }
    *kinds |= kind;
    return true;
}

place *own_place(builder *build, ptx_symbol symbol)
{
    uint32_t *number = &build->symbol_rows[symbol.id].place;

    if (*number == 0) {
        *number = (uint32_t)build->places.count;
        VECTOR_PUSH(build->memory, &build->places, (place){0});
    }
    return &build->places.items[*number];
}
