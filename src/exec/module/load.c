/* <ptx/run_module.h> */
#include <ptx/check.h>
#include <string.h>

#include "exec/module/addresses.h"
#include "exec/module/kernels.h"
#include "exec/module/variables.h"
#include "support/options.h"

typedef struct loading {
    ptx_run_device *device;
    const char *text;
    size_t length;
    ptx_run_module_options options;
    ptx_run_module *module;
    ptx_diagnostics *errors;
} loading;

static void free_tree(void *tree)
{
    ptx_module_free(tree);
}

static void release_variables(void *module)
{
    exec_release_variables(module);
}

static void check(loading *job, const ptx_run_module *module)
{
    const ptx_run_device *device = job->device;
    const isa_target full = {device->target.number, ISA_ARCHITECTURE};
    const isa_target_name arch = isa_target_spell(isa_target_since(full) ? full : device->target);
    const ptx_check_options options = {.size = sizeof options,
                                       .arch = device->target.number ? arch.text : NULL};

    arena_require(module->memory, ptx_check(module->tree, &options, &job->errors, NULL));
    for (size_t i = 0; i < ptx_diagnostics_count(job->errors); i++) {
        const ptx_diagnostic *error = ptx_diagnostics_at(job->errors, i);
        const ptx_position at = ptx_diagnostic_position(error);

        if (ptx_diagnostic_severity(error) == PTX_ERROR) {
            exec_set_error(job->device, "%s:%u:%u: %s", module->path, at.line, at.column,
                           ptx_diagnostic_message(error));
            arena_fail(module->memory, PTX_ERROR_INPUT);
        }
    }
}

/* Keeps a place for the module in the device's list. */
static void make_room(arena *memory, void *context)
{
    ptx_run_device *device = context;

    VECTOR_RESERVE(memory, &device->modules, 1);
}

static uint32_t free_number(const ptx_run_device *device)
{
    uint32_t number = 0;

    while (number < device->modules.count && device->modules.items[number].module)
        number++;
    return number;
}

static void load(arena *memory, void *context)
{
    loading *job = context;
    ptx_run_device *device = job->device;
    const char *path = job->options.path ? job->options.path : "<ptx>";
    ptx_run_module *module = ARENA_NEW(memory, ptx_run_module);
    ptx_module *tree;

    arena_require(memory, arena_try(device->memory, make_room, device));
    arena_require(memory, ptx_parse(job->text, job->length, NULL, &tree));
    arena_defer(memory, free_tree, tree);
    *module = (ptx_run_module){.memory = memory,
                               .device = device,
                               .number = free_number(device),
                               .path = arena_string(memory, path, strlen(path)),
                               .tree = tree};
    check(job, module);

    ptx_symbols *symbols = resolve_module(memory, tree);

    if (symbols->address_size == 32) {
        exec_set_error(device, "%s: 32-bit addresses are not supported", path);
        arena_fail(memory, PTX_ERROR_INPUT);
    }
    reserve_indexes(symbols);
    module->symbols = symbols;
    module->program = ir_program_new(memory, symbols);
    arena_defer(memory, release_variables, module);
    exec_place_functions(module);
    exec_load_variables(module);
    exec_load_kernels(module);

    device->modules.count = exec_max(device->modules.count, module->number + 1);
    device->modules.items[module->number] = (exec_loaded){module, memory};
    job->module = module;
}

ptx_status ptx_run_module_load(ptx_run_device *device, const char *text, size_t length,
                               const ptx_run_module_options *options, ptx_run_module **out,
                               ptx_diagnostics **errors)
{
    loading job = {.device = device, .text = text, .length = length};
    char earlier_error[sizeof device->error];

    exec_lock(device);
    memcpy(earlier_error, device->error, sizeof earlier_error);
    device->error[0] = '\0';

    const ptx_status status = options_read(&job.options, sizeof job.options, options)
                                  ? arena_build(NULL, load, &job)
                                  : PTX_ERROR_ARGUMENT;

    if (!device->error[0])
        exec_set_error(device, "%s", status == PTX_OK ? earlier_error : ptx_status_message(status));
    if (job.module && device->attendant)
        device->attendant->on_load(job.module);
    *out = job.module;
    if (errors)
        *errors = job.errors;
    else
        ptx_diagnostics_free(job.errors);
    return exec_unlock(device, status);
}

void ptx_run_module_unload(ptx_run_module *module)
{
    if (!module)
        return;

    ptx_run_device *device = module->device;

    exec_lock(device);
    if (device->attendant)
        device->attendant->on_unload(module);
    exec_forget_module(&device->findings, module);
    device->modules.items[module->number] = (exec_loaded){0};
    arena_free(module->memory);
    exec_unlock(device, PTX_OK);
}

const ptx_module *ptx_run_module_tree(const ptx_run_module *module)
{
    return module->tree;
}

const char *ptx_run_module_path(const ptx_run_module *module)
{
    return module->path;
}

static uint32_t symbol_named(const ptx_run_module *module, const char *name)
{
    return ptx_symbols_find(module->symbols, (ptx_symbol){0}, name).id;
}

ptx_status ptx_run_module_variable(const ptx_run_module *module, const char *name,
                                   ptx_run_allocation *out)
{
    const exec_allocation *variable = module->variables[symbol_named(module, name)];

    if (!variable)
        return PTX_ERROR_NOT_FOUND;
    *out = exec_describe_allocation(&variable->region);
    return PTX_OK;
}

size_t ptx_run_kernel_count(const ptx_run_module *module)
{
    return module->kernels.count;
}

ptx_run_kernel *ptx_run_kernel_at(const ptx_run_module *module, size_t index)
{
    return index < module->kernels.count ? &module->kernels.items[index] : NULL;
}

ptx_run_kernel *ptx_run_kernel_find(const ptx_run_module *module, const char *name)
{
    const uint32_t number = map_get(&module->kernel_numbers, symbol_named(module, name));

    return number ? &module->kernels.items[number - 1] : NULL;
}

const ptx_run_kernel_info *ptx_run_kernel_describe(const ptx_run_kernel *kernel)
{
    return &kernel->info;
}
