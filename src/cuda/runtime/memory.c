/* Allocations, questions about pointers, and fills. */
#include "cuda/runtime/registry.h"

/* Unlike the driver, the runtime gives NULL for no bytes. */
static cuda_status nothing(cuda_address *out)
{
    REQUIRE(out);
    *out = 0;
    return STATUS_OK;
}

static cuda_status allocate_rows(cuda_address *out, size_t *pitch, size_t width, size_t rows)
{
    GIVE(pitch, 0);
    return width && rows ? cuMemAllocPitch_v2(out, pitch, width, rows, 4) : nothing(out);
}

static cuda_status allocate_box(cudart_pitched *out, cudart_extent extent)
{
    cuda_address address;
    size_t rows, pitch;

    REQUIRE(out);
    REQUIRE_OR(!__builtin_mul_overflow(extent.y, extent.z, &rows), OUT_OF_MEMORY);
    TRY(allocate_rows(&address, &pitch, extent.x, rows));
    *out = (cudart_pitched){pointer_to(address), pitch, extent.x, extent.y};
    return STATUS_OK;
}

static cuda_status describe(cudart_pointer_attributes *out, void *pointer)
{
    static const cuda_pointer_attribute asked[] = {POINTER_MEMORY_TYPE, POINTER_IS_MANAGED,
                                                   POINTER_DEVICE_ORDINAL, POINTER_DEVICE_POINTER,
                                                   POINTER_HOST_POINTER};
    unsigned is_managed = false;

    REQUIRE(out);
    *out = (cudart_pointer_attributes){0};
    TRY(cuPointerGetAttributes(
        COUNT_OF(asked), asked,
        (void *[]){&out->type, &is_managed, &out->device, &out->device_pointer, &out->host_pointer},
        address_of(pointer)));
    if (is_managed)
        out->type = TYPE_MANAGED;
    if (out->type == TYPE_UNREGISTERED)
        out->host_pointer = pointer;
    return STATUS_OK;
}

/* `stream` is NULL for a call that has none. */
static cuda_status fill(cudart_pitched to, int value, cudart_extent extent,
                        cuda_stream *const *stream)
{
    for (size_t layer = 0; layer < extent.z; layer++) {
        const cuda_address start = address_of(to.pointer) + layer * to.pitch * to.height;

        TRY(stream ? cuMemsetD2D8Async(start, to.pitch, (uint8_t)value, extent.x, extent.y, *stream)
                   : cuMemsetD2D8_v2(start, to.pitch, (uint8_t)value, extent.x, extent.y));
    }
    return STATUS_OK;
}

#define FILL(name, parameters, ...)                                                                \
    CALL(name, parameters, fill(__VA_ARGS__, NULL))                                                \
    CALL(name##Async, (UNWRAP parameters, cuda_stream * stream), fill(__VA_ARGS__, &stream))

/* clang-format off */
CALL(cudaMalloc, (cuda_address *out, size_t size), size ? cuMemAlloc_v2(out, size) : nothing(out))
CALL(cudaMallocManaged, (cuda_address *out, size_t size, unsigned flags),
     size ? cuMemAllocManaged(out, size, flags) : nothing(out))
CALL(cudaMallocPitch, (cuda_address *out, size_t *pitch, size_t width, size_t height),
     allocate_rows(out, pitch, width, height))
CALL(cudaMalloc3D, (cudart_pitched *out, cudart_extent extent), allocate_box(out, extent))
CALL(cudaPointerGetAttributes, (cudart_pointer_attributes *out, void *pointer),
     describe(out, pointer))
CALL(cudaGetSymbolAddress, (cuda_address *out, const void *key), variable_of(key, out, NULL))
CALL(cudaGetSymbolSize, (size_t *out, const void *key), variable_of(key, NULL, out))

FILL(cudaMemset, (void *to, int value, size_t size),
     (cudart_pitched){.pointer = to}, value, (cudart_extent){size, 1, 1})
FILL(cudaMemset2D, (void *to, size_t pitch, int value, size_t width, size_t height),
     (cudart_pitched){to, .pitch = pitch}, value, (cudart_extent){width, height, 1})
FILL(cudaMemset3D, (cudart_pitched to, int value, cudart_extent extent), to, value, extent)
/* clang-format on */
