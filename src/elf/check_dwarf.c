/* ptx_check_dwarf(): libptx checks the DWARF, and laying the module out finds what else would stop
 * its images. */
#include <ptx/debug_data.h>

#include "elf/image/build.h"

typedef struct check_job {
    const ptx_module *module;
    ptx_diagnostics *diagnostics;
} check_job;

static void lay_out(arena *memory, void *context)
{
    static const ptx_image_options defaults = {0};
    const check_job *job = context;
    reporter faults = {memory, job->diagnostics, job->module, 0};

    build_object(&(builder){0}, &faults, &defaults);
}

ptx_status ptx_check_dwarf(const ptx_module *module, ptx_diagnostics *diagnostics)
{
    const ptx_status status = ptx_debug_check(module, diagnostics);

    return status != PTX_OK ? status
                            : arena_scratch(ptx_module_allocator(module), lay_out,
                                            &(check_job){module, diagnostics});
}
