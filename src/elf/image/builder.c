#include "elf/image/builder.h"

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
    uint32_t *number = &build->place_numbers[symbol.id];

    if (*number == 0) {
        *number = (uint32_t)build->places.count;
        VECTOR_PUSH(build->memory, &build->places, (place){0});
    }
    return &build->places.items[*number];
}
