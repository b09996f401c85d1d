/* Arrays, and texture and surface objects. */
#include <string.h>

#include "cuda/api/formats.h"
#include "cuda/runtime/call.h"

cudart_channels cudaCreateChannelDesc(int x, int y, int z, int w, unsigned kind)
{
    return (cudart_channels){{x, y, z, w}, kind};
}

static cudart_channels channels_of(cuda_format format, unsigned count)
{
    const struct texel_format texel = texel_format_of(format);
    cudart_channels made = {.kind = texel.kind == PTX_RUN_CHANNEL_FLOAT    ? CHANNEL_FLOAT
                                    : texel.kind == PTX_RUN_CHANNEL_SIGNED ? CHANNEL_SIGNED
                                                                           : CHANNEL_UNSIGNED};

    for (unsigned i = 0; i < count && i < COUNT_OF(made.bits); i++)
        made.bits[i] = 8 * (int)texel.bytes;
    return made;
}

static cuda_status format_of(const cudart_channels *channels, cuda_format *format, unsigned *count)
{
    REQUIRE(channels);
    if (channels->kind > CHANNEL_NONE)
        return ptx_cuda_unsupported("a channel format that is normalized, planar or compressed");
    for (size_t i = 0; i < COUNT_OF(texel_formats); i++) {
        *format = texel_formats[i].format;
        for (*count = 1; *count <= COUNT_OF(channels->bits); *count *= 2) {
            const cudart_channels candidate = channels_of(*format, *count);

            if (memcmp(&candidate, channels, sizeof candidate) == 0)
                return STATUS_OK;
        }
    }
    return STATUS_INVALID_CHANNEL_DESCRIPTOR;
}

static cuda_status allocate(cuda_array **out, const cudart_channels *channels, cudart_extent extent,
                            unsigned flags)
{
    cuda_array_shape shape = {extent.x, extent.y, extent.z, .flags = flags};

    TRY(format_of(channels, &shape.format, &shape.channels));
    return cuArray3DCreate_v2(out, &shape);
}

static cuda_status describe_array(cudart_channels *channels, cudart_extent *extent, unsigned *flags,
                                  cuda_array *array)
{
    cuda_array_shape shape;

    TRY(cuArray3DGetDescriptor_v2(&shape, array));
    GIVE(channels, channels_of(shape.format, shape.channels));
    GIVE(extent, ((cudart_extent){shape.width, shape.height, shape.depth}));
    GIVE(flags, shape.flags);
    return STATUS_OK;
}

/* Also gives the channels of the texels. */
static cuda_status convert_resource(const cudart_resource *given, cuda_resource *out,
                                    cudart_channels *channels)
{
    REQUIRE(given);
    *out = (cuda_resource){.type = given->type};
    if (given->type == RESOURCE_ARRAY)
        return describe_array(channels, NULL, NULL, out->array = given->array);
    *channels = given->memory.channels;
    out->memory.address = given->memory.address;
    out->memory.width = given->memory.width;
    out->memory.height = given->memory.height;
    out->memory.pitch = given->memory.pitch;
    return format_of(channels, &out->memory.format, &out->memory.channels);
}

static cuda_status create_texture(uint64_t *out, const cudart_resource *resource,
                                  const cudart_sampler *given, const void *view)
{
    cuda_resource converted;
    cudart_channels channels;

    REQUIRE(given);
    TRY(convert_resource(resource, &converted, &channels));

    const bool is_integer = channels.kind != CHANNEL_FLOAT;
    cuda_sampler sampler = {
        .filter = given->filter,
        .flags = (given->normalizes_values ? 0 : TEXTURE_READ_AS_INTEGER) |
                 (given->normalizes_coordinates ? TEXTURE_NORMALIZED_COORDINATES : 0) |
                 (given->is_srgb ? TEXTURE_SRGB : 0) |
                 (given->is_seamless ? TEXTURE_SEAMLESS_CUBEMAP : 0)};

    REQUIRE_OR(!given->normalizes_values || channels.bits[0] <= 16, INVALID_NORM_SETTING);
    REQUIRE_OR(!given->filter || !is_integer || given->normalizes_values ||
                   resource->type == RESOURCE_LINEAR,
               INVALID_FILTER_SETTING);
    memcpy(sampler.address_modes, given->address_modes, sizeof sampler.address_modes);
    memcpy(sampler.border, given->border, sizeof sampler.border);
    return cuTexObjectCreate(out, &converted, &sampler, view);
}

static cuda_status create_surface(uint64_t *out, const cudart_resource *resource)
{
    cuda_resource converted;

    TRY(convert_resource(resource, &converted, &(cudart_channels){0}));
    return cuSurfObjectCreate(out, &converted);
}

static cuda_status describe_resource(cudart_resource *out, uint64_t handle)
{
    cuda_resource found;

    REQUIRE(out);
    TRY(cuTexObjectGetResourceDesc(&found, handle));
    if (found.type == RESOURCE_ARRAY)
        *out = (cudart_resource){found.type, .array = found.array};
    else
        *out = (cudart_resource){
            found.type, .memory = {found.memory.address,
                                   channels_of(found.memory.format, found.memory.channels),
                                   found.memory.width, found.memory.height, found.memory.pitch}};
    return STATUS_OK;
}

static cuda_status describe_sampler(cudart_sampler *out, uint64_t handle)
{
    cuda_sampler found;

    REQUIRE(out);
    TRY(cuTexObjectGetTextureDesc(&found, handle));
    *out = (cudart_sampler){.filter = found.filter,
                            .normalizes_values = !(found.flags & TEXTURE_READ_AS_INTEGER),
                            .normalizes_coordinates =
                                (found.flags & TEXTURE_NORMALIZED_COORDINATES) != 0};
    memcpy(out->address_modes, found.address_modes, sizeof found.address_modes);
    memcpy(out->border, found.border, sizeof found.border);
    return STATUS_OK;
}

/* clang-format off */
CALL(cudaMalloc3DArray,
     (cuda_array **out, const cudart_channels *channels, cudart_extent extent, unsigned flags),
     allocate(out, channels, extent, flags))
CALL(cudaMallocArray,
     (cuda_array **out, const cudart_channels *channels, size_t width, size_t height,
      unsigned flags),
     allocate(out, channels, (cudart_extent){width, height, 0}, flags))
CALL(cudaArrayGetInfo,
     (cudart_channels *channels, cudart_extent *extent, unsigned *flags, cuda_array *array),
     describe_array(channels, extent, flags, array))
CALL(cudaGetChannelDesc, (cudart_channels *channels, cuda_array *array),
     describe_array(channels, NULL, NULL, array))
CALL(cudaCreateTextureObject,
     (uint64_t *out, const cudart_resource *resource, const cudart_sampler *sampler,
      const void *view),
     create_texture(out, resource, sampler, view))
CALL(cudaCreateSurfaceObject, (uint64_t *out, const cudart_resource *resource),
     create_surface(out, resource))
CALL(cudaGetTextureObjectResourceDesc, (cudart_resource *out, uint64_t handle),
     describe_resource(out, handle))
CALL(cudaGetTextureObjectTextureDesc, (cudart_sampler *out, uint64_t handle),
     describe_sampler(out, handle))
/* clang-format on */
