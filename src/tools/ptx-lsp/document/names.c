#include "tools/ptx-lsp/document/names.h"

#include <string.h>

#include "tools/common/array.h"

ptx_span name_span(const ptx_module *module, ptx_node node)
{
    const ptx_node name = ptx_node_child(module, node, PTX_FIELD_NAME);
    const uint32_t start = ptx_node_span(module, name.id ? name : node).start;

    return (ptx_span){start, start + (uint32_t)strlen(ptx_node_name(module, node))};
}

static void add_name(name_index *index, ptx_node node)
{
    const ptx_module *module = index->module;
    const ptx_node parent = ptx_node_parent(module, node);
    occurrence found = {.node = node, .declares = true};

    switch (ptx_node_kind_of(module, node)) {
    case PTX_NODE_NAME:
        found.declares = ptx_node_field(module, node) == PTX_FIELD_NAME &&
                         ptx_node_kind_of(module, parent) != PTX_NODE_ALIAS;
        found.symbol = ptx_symbol_of(index->symbols, found.declares ? parent : node);
        break;
    case PTX_NODE_NAME_RANGE:
        found.declares = false;
        break;
    case PTX_NODE_VARIABLE:
    case PTX_NODE_LABEL:
    case PTX_NODE_CALL_PROTOTYPE:
    case PTX_NODE_CALL_TARGETS:
    case PTX_NODE_BRANCH_TARGETS:
        found.symbol = ptx_symbol_of(index->symbols, node);
        break;
    default:
        return;
    }
    found.span = name_span(module, node);
    ARRAY_PUSH(index->names, index->count, found);
}

name_index names_of(const ptx_module *module)
{
    const ptx_node root = ptx_module_root(module);
    name_index index = {.module = module};

    if (!cli_succeeded(ptx_symbols_new(module, &index.symbols)))
        return index;
    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node))
        add_name(&index, node);
    return index;
}

void names_free(name_index *index)
{
    ptx_symbols_free(index->symbols);
    free(index->names);
    *index = (name_index){0};
}

static int compare_start(const void *offset, const void *name)
{
    const uint32_t wanted = *(const uint32_t *)offset;
    const uint32_t start = ((const occurrence *)name)->span.start;

    return (wanted > start) - (wanted < start);
}

const occurrence *name_starting_at(const name_index *index, uint32_t offset)
{
    if (index->count == 0)
        return NULL;
    return bsearch(&offset, index->names, index->count, sizeof *index->names, compare_start);
}

occurrence *occurrences_of(const name_index *index, ptx_symbol symbol, size_t *count)
{
    const ptx_symbols *symbols = index->symbols;
    const ptx_symbol range = ptx_symbol_range(symbols, symbol, NULL);
    size_t use_count;
    const ptx_node *uses = ptx_symbol_uses(symbols, symbol, &use_count);
    /* The `L<4>` of a list of targets uses several symbols, so it has none of its own. */
    bool *is_use = cli_allocated(calloc(ptx_module_node_limit(index->module), sizeof *is_use));
    occurrence *found = NULL;

    for (size_t at = 0; at < use_count; at++)
        is_use[uses[at].id] = true;
    *count = 0;
    for (size_t at = 0; symbol.id && at < index->count; at++) {
        const occurrence *name = &index->names[at];

        if (is_use[name->node.id] || name->symbol.id == symbol.id ||
            (range.id && name->symbol.id == range.id) ||
            ptx_symbol_range(symbols, name->symbol, NULL).id == symbol.id)
            ARRAY_PUSH(found, *count, *name);
    }
    free(is_use);
    return found;
}

ptx_node enclosing(const ptx_module *module, ptx_node node, ptx_node_kind kind)
{
    while (node.id && ptx_node_kind_of(module, node) != kind)
        node = ptx_node_parent(module, node);
    return node;
}

const char *space_name(ptx_space space)
{
    static const char *const names[] = {
        [PTX_SPACE_NONE] = "",        [PTX_SPACE_REG] = ".reg",       [PTX_SPACE_SREG] = ".sreg",
        [PTX_SPACE_CONST] = ".const", [PTX_SPACE_GLOBAL] = ".global", [PTX_SPACE_LOCAL] = ".local",
        [PTX_SPACE_PARAM] = ".param", [PTX_SPACE_SHARED] = ".shared", [PTX_SPACE_TEX] = ".tex"};

    return space <= PTX_SPACE_TEX ? names[space] : "";
}
