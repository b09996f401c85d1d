#include "exec/module/variables.h"

#include "ir/call_graph.h"
#include "resolve/declaration.h"
#include "resolve/layout.h"

typedef struct initializing {
    ptx_run_module *module;
    const exec_region *variable;
} initializing;

static bool is_managed(const ptx_module *tree, const symbol_facts *declared)
{
    FOR_EACH_FIELD(qualifier, tree, node_parent(tree, declared->definition), PTX_FIELD_QUALIFIER) {
        FOR_EACH_CHILD(attribute, tree, qualifier) {
            if (node_is(tree, attribute, ".managed"))
                return true;
        }
    }
    return false;
}

static void allocate(ptx_run_module *module, uint32_t id)
{
    ptx_run_device *device = module->device;
    const symbol_entry *symbol = symbol_at(module->symbols, id);
    const symbol_facts *declared = symbol->declared;
    exec_allocation_request request = {.kind = PTX_RUN_MEMORY_GLOBAL,
                                       .size = declared->size,
                                       .alignment = declared->alignment,
                                       .name = symbol_name(module->symbols, symbol)};

    if (declared->space == ISA_SPACE_CONST) {
        request.kind = PTX_RUN_MEMORY_CONST;
        layout_append(&module->const_bytes, declared, declared->size);
    } else if (is_managed(module->tree, declared)) {
        request.kind = PTX_RUN_MEMORY_MANAGED;
    }
    if (exec_fits(device->allocations.used, request.size, device->limits.memory))
        module->variables[id] = exec_allocate(&device->allocations, &request);
    if (!module->variables[id]) {
        exec_set_error(device, "the device has no memory for the variable '%s'", request.name);
        arena_fail(module->memory, PTX_ERROR_MEMORY);
    }
    module->variables[id]->is_variable = true;
}

static bool write_bytes(void *context, uint64_t offset, const uint8_t *bytes, size_t length)
{
    const exec_region *variable = ((initializing *)context)->variable;

    if (!exec_fits(offset, length, variable->size))
        return false;
    memcpy(variable->bytes + offset, bytes, length);
    return true;
}

static bool write_address(void *context, uint64_t offset, unsigned size, ptx_symbol target,
                          int64_t addend, bool generic, uint64_t mask)
{
    const initializing *job = context;
    const ptx_run_module *module = job->module;
    const symbol_entry *symbol = symbol_at(module->symbols, target.id);
    const exec_allocation *variable = module->variables[target.id];
    uint64_t address = (uint64_t)addend;

    if (variable) {
        address += variable->region.start - (generic ? 0 : exec_window(variable->region.space));
    } else if (symbol->declared->space == ISA_SPACE_GENERIC) {
        address += exec_function_address(
            module, symbol_id(module->symbols, ir_without_alias(module->symbols, symbol)));
    } else {
        exec_set_error(module->device, "'%s' holds the address of '%s', which is not defined here",
                       job->variable->name, symbol_name(module->symbols, symbol));
        return false;
    }
    if (mask)
        address = (address & mask) >> __builtin_ctzll(mask);
    return write_bytes(context, offset, (const uint8_t *)&address, exec_min(size, sizeof address));
}

void exec_load_variables(ptx_run_module *module)
{
    const ptx_symbols *symbols = module->symbols;
    const size_t count = symbols->symbols.count;

    module->variables = ARENA_ARRAY(module->memory, exec_allocation *, count);
    for (uint32_t id = 1; id < count; id++) {
        const ptx_area area = symbol_area(symbols, symbol_at(symbols, id));

        if (area >= PTX_AREA_ZEROED_GLOBAL && area <= PTX_AREA_CONST &&
            !symbol_is_range(symbols, symbol_at(symbols, id)))
            allocate(module, id);
    }
    for (uint32_t id = 1; id < count; id++) {
        if (!module->variables[id])
            continue;

        initializing job = {module, &module->variables[id]->region};
        const ptx_status status =
            ptx_symbol_initializer(symbols, (ptx_symbol){id}, write_bytes, write_address, &job);

        arena_require(module->memory, status == PTX_ERROR_WRITE ? PTX_ERROR_INPUT : status);
    }
}

void exec_release_variables(ptx_run_module *module)
{
    for (size_t id = 1; module->variables && id < module->symbols->symbols.count; id++) {
        if (module->variables[id])
            exec_release(&module->device->allocations, module->variables[id]);
    }
}
