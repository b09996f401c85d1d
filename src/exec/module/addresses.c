#include "exec/module/addresses.h"

enum {
    FUNCTION_ALIGNMENT = 128
};

/* An image has a slot for the prologue, and one for each instruction. */
static uint64_t code_bytes(const ptx_module *tree, ptx_node function)
{
    const ptx_node body = function.id ? node_child(tree, function, PTX_FIELD_BODY) : NO_NODE;
    uint64_t slots = 1;

    for (ptx_node node = body; node.id; node = walk_statements(tree, body, node))
        slots += node_kind(tree, node) == PTX_NODE_INSTRUCTION;
    return slots * EXEC_INSTRUCTION_BYTES;
}

void exec_place_functions(ptx_run_module *module)
{
    const ptx_symbols *symbols = module->symbols;
    uint64_t end = 0;

    for (uint32_t id = 1; id < symbols->symbols.count; id++) {
        const symbol_facts *declared = symbol_at(symbols, id)->declared;
        const uint32_t unit = (uint32_t)(end / EXEC_INSTRUCTION_BYTES);

        if (declared->kind != PTX_SYMBOL_KERNEL && declared->kind != PTX_SYMBOL_FUNCTION)
            continue;
        *map_slot(module->memory, &module->function_slots, id) = unit;
        *map_slot(module->memory, &module->functions_by_address,
                  exec_function_address(module, id)) = id;
        /* The closing brace, which a thread can reach, lies in the gap. */
        end = exec_align(end + code_bytes(module->tree, declared->definition) + 1,
                         FUNCTION_ALIGNMENT);
    }
}
