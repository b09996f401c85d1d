#include "inspect/diff/listing.h"

enum {
    ROW_LENGTH = 16
};

const register_declaration *listed_register(const listing *list, const symbol_entry *symbol)
{
    const ptx_node declaration = node_parent(list->symbols->module, symbol->declared->node);
    const uint32_t index = map_get(&list->register_index, declaration.id);

    return index ? &list->registers.items[index - 1] : NULL;
}

ptx_node row_end(const ptx_module *module, ptx_node first)
{
    const unsigned length = node_kind(module, first) == PTX_NODE_VECTOR ? 1 : ROW_LENGTH;

    for (unsigned taken = 0; taken < length; taken++)
        first = node_next_sibling(module, first);
    return first;
}
