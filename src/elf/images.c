/* The pair of images, and the two ways to get one. */
#include <ptx/elf.h>

#include "elf/cubin/relocate.h"
#include "elf/image/build.h"
#include "elf/image_options.h"

struct ptx_images {
    arena *memory;
    uint8_t *nonrelocated, *relocated;
    size_t size;
};

typedef struct images_job {
    const ptx_module *module; /* or else: */
    const void *cubin;
    size_t cubin_size;
    ptx_image_options options;
    ptx_diagnostics *diagnostics;
    ptx_images *images;
} images_job;

static void make_images(arena *memory, void *context)
{
    images_job *job = context;
    ptx_images *images = ARENA_NEW(memory, ptx_images);
    reporter faults = {arena_child(memory), job->diagnostics, job->module, 0};

    if (job->module) {
        images->nonrelocated = build_image(&faults, &job->options, memory, &images->size);
    } else {
        images->nonrelocated = cubin_copy(&faults, memory, job->cubin, job->cubin_size);
        images->size = job->cubin_size;
    }
    const cubin file = cubin_open(&faults, images->nonrelocated, images->size);
    if (cubin_is_relocated(&file))
        refuse(&faults, "already relocated: its code has an address");
    images->relocated = cubin_copy(&faults, memory, images->nonrelocated, images->size);
    relocate(&faults, &file, &job->options, RELOCATE_ALL, images->relocated);
    arena_free(faults.memory);
    images->memory = memory;
    job->images = images;
}

static ptx_status run(images_job *job, const ptx_image_options *options, ptx_images **out)
{
    const ptx_status status = image_options_read(&job->options, options, job->module)
                                  ? arena_build(job->options.allocator, make_images, job)
                                  : PTX_ERROR_ARGUMENT;

    *out = job->images;
    return status;
}

ptx_status ptx_images_build(const ptx_module *module, const ptx_image_options *options,
                            ptx_diagnostics *diagnostics, ptx_images **out)
{
    return run(&(images_job){.module = module, .diagnostics = diagnostics}, options, out);
}

ptx_status ptx_images_relocate(const void *bytes, size_t size, const ptx_image_options *options,
                               ptx_diagnostics *diagnostics, ptx_images **out)
{
    return run(&(images_job){.cubin = bytes, .cubin_size = size, .diagnostics = diagnostics},
               options, out);
}

void ptx_images_free(ptx_images *images)
{
    if (images)
        arena_free(images->memory);
}

uint32_t ptx_images_size(const ptx_images *images)
{
    return (uint32_t)images->size;
}

void ptx_images_get(const ptx_images *images, const void **relocated, const void **nonrelocated,
                    uint32_t *size)
{
    if (relocated)
        *relocated = images->relocated;
    if (nonrelocated)
        *nonrelocated = images->nonrelocated;
    if (size)
        *size = ptx_images_size(images);
}

ptx_status ptx_images_copy(const ptx_images *images, ptx_image_kind kind, void *out, size_t size)
{
    if (size < images->size || (kind != PTX_IMAGE_NONRELOCATED && kind != PTX_IMAGE_RELOCATED))
        return PTX_ERROR_ARGUMENT;
    memcpy(out, kind == PTX_IMAGE_RELOCATED ? images->relocated : images->nonrelocated,
           images->size);
    return PTX_OK;
}
