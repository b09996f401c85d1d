#include "exec/device/texture.h"

#include "support/options.h"

typedef struct adding {
    ptx_run_device *device;
    ptx_run_texture_options texture;
} adding;

static bool is_one_two_or_four(uint32_t count)
{
    return count == 1 || count == 2 || count == 4;
}

static uint64_t row_bytes(const ptx_run_texture_options *texture)
{
    return (uint64_t)texture->width * texture->channels * texture->channel_bytes;
}

static bool is_valid(const ptx_run_texture_options *texture)
{
    for (size_t i = 0; i < COUNT_OF(texture->address_modes); i++) {
        if ((unsigned)texture->address_modes[i] > PTX_RUN_BORDER)
            return false;
    }
    return texture->width > 0 && is_one_two_or_four(texture->channels) &&
           is_one_two_or_four(texture->channel_bytes) &&
           (unsigned)texture->channel_kind <= PTX_RUN_CHANNEL_FLOAT &&
           (texture->channel_kind != PTX_RUN_CHANNEL_FLOAT || texture->channel_bytes > 1) &&
           (!texture->normalized_values ||
            (texture->channel_kind != PTX_RUN_CHANNEL_FLOAT && texture->channel_bytes < 4)) &&
           (texture->pitch == 0 || texture->pitch >= row_bytes(texture));
}

static void add(arena *memory, void *context)
{
    adding *job = context;

    VECTOR_PUSH(memory, &job->device->textures, job->texture);
}

ptx_status ptx_run_texture_new(ptx_run_device *device, const ptx_run_texture_options *options,
                               uint64_t *handle)
{
    adding job = {.device = device};

    *handle = 0;
    if (!options_read(&job.texture, sizeof job.texture, options) || !is_valid(&job.texture))
        return PTX_ERROR_ARGUMENT;
    job.texture.size = sizeof job.texture;
    job.texture.pitch = exec_max(job.texture.pitch, row_bytes(&job.texture));
    exec_lock(device);

    const ptx_status status = arena_try(device->memory, add, &job);

    if (status == PTX_OK)
        *handle = device->textures.count;
    return exec_unlock(device, status);
}

const ptx_run_texture_options *exec_texture_of(const ptx_run_device *device, uint64_t handle)
{
    return handle - 1 < device->textures.count && device->textures.items[handle - 1].size
               ? &device->textures.items[handle - 1]
               : NULL;
}

ptx_status ptx_run_texture_free(ptx_run_device *device, uint64_t handle)
{
    exec_lock(device);
    if (!exec_texture_of(device, handle))
        return exec_unlock(device, PTX_ERROR_NOT_FOUND);
    device->textures.items[handle - 1].size = 0;
    return exec_unlock(device, PTX_OK);
}
