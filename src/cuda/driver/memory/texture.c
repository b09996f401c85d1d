/* Texture and surface objects. */
#include <search.h>

#include "cuda/api/formats.h"
#include "cuda/driver/memory/array.h"

enum {
    FILTER_LINEAR = 1,
    ALIGNMENT = 32
};

typedef struct texture {
    object base;
    uint64_t handle;
    cuda_resource resource;
    cuda_sampler sampler;
} texture;

static void *by_handle;

static int compare_handles(const void *a, const void *b)
{
    const texture *left = a, *right = b;

    return (left->handle > right->handle) - (left->handle < right->handle);
}

static texture *texture_of(uint64_t handle)
{
    texture **found = tfind(&(texture){.handle = handle}, &by_handle, compare_handles);

    return found ? *found : NULL;
}

static void release(void *self)
{
    tdelete(self, &by_handle, compare_handles);
    ptx_run_texture_free(driver.device, ((texture *)self)->handle);
}

static cuda_status describe_texels(const cuda_resource *resource, ptx_run_texture_options *out)
{
    cuda_array_shape shape = {resource->memory.width,  resource->memory.height,   0,
                              resource->memory.format, resource->memory.channels, 0};

    if (resource->type == RESOURCE_ARRAY) {
        TRY(cuArray3DGetDescriptor_v2(&shape, resource->array));
        out->address = resource->array->address;
    } else {
        REQUIRE(resource->type == RESOURCE_LINEAR || resource->type == RESOURCE_PITCH2D);
        out->address = resource->memory.address;
        REQUIRE(out->address % ALIGNMENT == 0 &&
                cuMemGetAddressRange_v2(NULL, NULL, out->address) == STATUS_OK);
    }

    const struct texel_format format = texel_format_of(shape.format);

    REQUIRE(format.bytes > 0 && shape.channels > 0 && shape.channels <= 4);
    if (resource->type == RESOURCE_LINEAR) {
        shape.width /= format.bytes * shape.channels;
        shape.height = 0;
    }
    REQUIRE(shape.width <= INT32_MAX && shape.height <= INT32_MAX);
    out->width = (uint32_t)shape.width;
    out->height = (uint32_t)shape.height;
    out->depth = (uint32_t)shape.depth;
    out->layered = shape.flags & ARRAY_LAYERED;
    out->cubemap = shape.flags & ARRAY_CUBEMAP;
    out->channels = shape.channels;
    out->channel_bytes = format.bytes;
    out->channel_kind = format.kind;
    out->pitch = resource->type == RESOURCE_PITCH2D ? resource->memory.pitch : 0;
    return STATUS_OK;
}

static cuda_status describe_sampling(const cuda_sampler *sampler, bool is_linear_memory,
                                     ptx_run_texture_options *out)
{
    if (sampler->flags & (TEXTURE_SRGB | TEXTURE_SEAMLESS_CUBEMAP))
        return ptx_cuda_unsupported("an sRGB texture or a seamless cube map");
    out->normalized_values = !(sampler->flags & TEXTURE_READ_AS_INTEGER) &&
                             out->channel_kind != PTX_RUN_CHANNEL_FLOAT && out->channel_bytes < 4;
    /* Linear memory is only fetched from, and reads as 0 outside. */
    if (is_linear_memory) {
        out->address_modes[0] = PTX_RUN_BORDER;
        return STATUS_OK;
    }
    out->normalized_coordinates = sampler->flags & TEXTURE_NORMALIZED_COORDINATES;
    out->linear_filter = sampler->filter == FILTER_LINEAR;
    for (size_t i = 0; i < COUNT_OF(out->address_modes); i++)
        out->address_modes[i] = (ptx_run_address_mode)sampler->address_modes[i];
    for (size_t i = 0; i < COUNT_OF(out->border); i++)
        out->border[i] = sampler->border[i];
    return STATUS_OK;
}

cuda_status cuTexObjectCreate(uint64_t *out, const cuda_resource *resource,
                              const cuda_sampler *sampler, const void *view)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    ptx_run_texture_options options = {.size = sizeof options};

    REQUIRE(out && resource && sampler);
    if (view)
        return ptx_cuda_unsupported("a texture with a resource view");
    TRY(describe_texels(resource, &options));
    TRY(describe_sampling(sampler, resource->type == RESOURCE_LINEAR, &options));

    texture *made = object_new(OBJECT_TEXTURE, sizeof *made, current_context, release);

    REQUIRE_OR(made, OUT_OF_MEMORY);
    made->resource = *resource;
    made->sampler = *sampler;

    cuda_status status = status_from(ptx_run_texture_new(driver.device, &options, &made->handle));

    if (status == STATUS_OK && !tsearch(made, &by_handle, compare_handles))
        status = STATUS_OUT_OF_MEMORY;
    if (status == STATUS_OK)
        *out = made->handle;
    else
        object_delete(made);
    return status;
}

cuda_status cuSurfObjectCreate(uint64_t *out, const cuda_resource *resource)
{
    REQUIRE(resource && resource->type == RESOURCE_ARRAY);
    return cuTexObjectCreate(out, resource, &(cuda_sampler){.flags = TEXTURE_READ_AS_INTEGER},
                             NULL);
}

cuda_status cuTexObjectDestroy(uint64_t handle)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(handle == 0 || texture_of(handle));
    return handle ? object_destroy(texture_of(handle), OBJECT_TEXTURE) : STATUS_OK;
}

cuda_status cuTexObjectGetResourceDesc(cuda_resource *out, uint64_t handle)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(out && texture_of(handle));
    *out = texture_of(handle)->resource;
    return STATUS_OK;
}

cuda_status cuTexObjectGetTextureDesc(cuda_sampler *out, uint64_t handle)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(out && texture_of(handle));
    *out = texture_of(handle)->sampler;
    return STATUS_OK;
}
