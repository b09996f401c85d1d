/* The entry points of <ptx/debug_data.h>. */
#include <ptx/debug_data.h>

#include "dwarf/check/check.h"
#include "dwarf/model/load.h"
#include "dwarf/model/print.h"

typedef struct request {
    const ptx_module *module;
    ptx_diagnostics *list;
    ptx_write_fn *write;
    void *context;
} request;

static void tell(arena *memory, const request *asked, ptx_severity severity, ptx_node node,
                 const char *message)
{
    if (asked->list)
        arena_require(memory, ptx_diagnostics_add(asked->list, severity,
                                                  node.id ? asked->module : NULL, node, message));
}

static const ptx_symbols *resolve_cleanly(arena *memory, const request *asked)
{
    if (asked->module->syntax_errors->entries.count > 0) {
        tell(memory, asked, PTX_ERROR, NO_NODE, "the module has syntax errors");
        arena_fail(memory, PTX_ERROR_SYNTAX);
    }
    return resolve_module(memory, asked->module);
}

static void check(arena *memory, void *context)
{
    const request *asked = context;
    dwarf_data *data = dwarf_data_new(memory, resolve_cleanly(memory, asked));
    ptx_status status = PTX_OK;

    if (!data)
        return;
    check_dwarf(data);
    for (size_t index = 0; index < data->input.faults.count; index++) {
        const dwarf_fault *fault = &data->input.faults.items[index];
        const bool is_sound =
            fault->kind == FAULT_ADDRESS_CLASS || fault->kind == FAULT_BEYOND_PTXAS;
        tell(memory, asked, is_sound ? PTX_WARNING : PTX_ERROR, dwarf_origin_of(data, fault->place),
             fault_description(memory, fault));
        status = is_sound ? status : PTX_ERROR_INPUT;
    }
    arena_require(memory, data->input.is_exhausted ? PTX_ERROR_LIMIT : status);
}

ptx_status ptx_debug_check(const ptx_module *module, ptx_diagnostics *diagnostics)
{
    return arena_scratch(arena_allocator(module->memory), check,
                         &(request){module, .list = diagnostics});
}

static void print(arena *memory, void *context)
{
    const request *asked = context;
    load_failure failure;
    const dwarf_model *model = dwarf_load(memory, resolve_cleanly(memory, asked), &failure);

    if (!model) {
        tell(memory, asked, PTX_ERROR, failure.node, failure.message);
        arena_fail(memory, failure.status);
    }
    dwarf_print(model, asked->write, asked->context);
}

ptx_status ptx_debug_print(const ptx_module *module, ptx_diagnostics *diagnostics,
                           ptx_write_fn *write, void *context)
{
    return arena_scratch(arena_allocator(module->memory), print,
                         &(request){module, diagnostics, write, context});
}
