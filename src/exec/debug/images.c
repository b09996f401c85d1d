/* The images of a loaded module, at the addresses that the device has given it. */
#include <ptx/run_debug.h>
#include <string.h>

#include "exec/module/module.h"

typedef struct placing {
    const ptx_run_module *module;
} placing;

static uint32_t symbol_named(const ptx_run_module *module, const char *name)
{
    return ptx_symbols_find(module->symbols, (ptx_symbol){0}, name).id;
}

/* As under NVIDIA's driver, data sections stay at 0, and each variable has an address. */
static uint64_t section_address(void *context, const char *name, ptx_section_kind kind,
                                uint64_t size, uint64_t alignment)
{
    const ptx_run_module *module = ((const placing *)context)->module;

    (void)size, (void)alignment;
    if (kind != PTX_SECTION_CODE)
        return 0;
    return exec_function_address(module, symbol_named(module, name + strlen(".text.")));
}

static uint64_t variable_address(void *context, const char *name, ptx_section_kind kind,
                                 uint64_t size, uint64_t alignment)
{
    const ptx_run_module *module = ((const placing *)context)->module;
    const exec_allocation *found = module->variables[symbol_named(module, name)];

    (void)kind, (void)size, (void)alignment;
    /* It may be declared in a function. */
    for (size_t id = 1; !found && id < module->symbols->symbols.count; id++) {
        if (module->variables[id] && strcmp(module->variables[id]->name, name) == 0)
            found = module->variables[id];
    }
    return found ? found->region.start : 0;
}

/* NULL if the kernel does not use it. */
static const exec_region *shared_in(const ptx_run_kernel *kernel, uint32_t id)
{
    const uint32_t number = kernel ? map_get(&kernel->shared_numbers, id) : 0;

    return number ? &kernel->shared.items[number - 1] : NULL;
}

static ptx_status place_shared(ptx_layout *layout, const ptx_run_module *module,
                               const ptx_run_kernel *kernel)
{
    ptx_status status = PTX_OK;

    for (uint32_t id = 1; status == PTX_OK && id < module->symbols->symbols.count; id++) {
        const symbol_facts *declared = symbol_at(module->symbols, id)->declared;

        if (declared->space != ISA_SPACE_SHARED || declared->range)
            continue;

        const exec_region *region = shared_in(kernel, id);

        for (size_t i = 0; !region && i < module->kernels.count; i++)
            region = shared_in(&module->kernels.items[i], id);
        if (region)
            status = ptx_layout_set_offset(
                layout, declared->definition.id ? declared->definition : declared->node,
                region->offset);
    }
    return status;
}

ptx_status ptx_run_debug_images(const ptx_run_module *module, const ptx_run_kernel *kernel,
                                ptx_images **out)
{
    ptx_layout *layout = NULL;
    ptx_status status = ptx_layout_new(module->tree, &layout);
    const ptx_image_options options = {.size = sizeof options,
                                       .section_address = section_address,
                                       .variable_address = variable_address,
                                       .context = &(placing){module},
                                       .layout = layout,
                                       .ptx_name = module->path,
                                       .keeps_registers_in_frames = true};

    *out = NULL;
    if (status == PTX_OK)
        status = place_shared(layout, module, kernel);
    if (status == PTX_OK)
        status = ptx_images_build(module->tree, &options, NULL, out);
    ptx_layout_free(layout);
    return status;
}

const ptx_symbols *ptx_run_debug_symbols(const ptx_run_module *module)
{
    return module->symbols;
}
