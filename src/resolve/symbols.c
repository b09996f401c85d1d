#include "resolve/symbols.h"

const symbol_entry *range_target(const ptx_symbols *table, ptx_node range, uint64_t index)
{
    if (index > UINT32_MAX)
        return NULL;
    return symbol_at(table, map_get(&table->range_targets, map_pair(range.id, (uint32_t)index)));
}

ptx_node covering_loc(const ptx_symbols *table, ptx_node node)
{
    const ptx_module *module = table->module;

    while (node.id && node_field(module, node) != PTX_FIELD_STATEMENT)
        node = node_parent(module, node);
    if (node.id >= table->node_limit)
        return NO_NODE;
    switch (node_kind(module, node)) {
    case PTX_NODE_LABEL:
    case PTX_NODE_CALL_PROTOTYPE:
    case PTX_NODE_CALL_TARGETS:
    case PTX_NODE_BRANCH_TARGETS:
        return table->symbols.items[table->bindings[node.id]].declared->loc;
    case PTX_NODE_FUNCTION:
    case PTX_NODE_SECTION:
    case PTX_NODE_DWARF:
        return NO_NODE;
    default:
        return (ptx_node){table->bindings[node.id]};
    }
}
