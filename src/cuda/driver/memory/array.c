#include "cuda/driver/memory/array.h"

#include "cuda/api/formats.h"

enum {
    MAX_SIDE = 131072,
    CUBE_FACES = 6
};

static void release(void *self)
{
    ptx_run_free(driver.device, ((cuda_array *)self)->address);
}

static bool is_valid(const cuda_array_shape *shape)
{
    if (shape->width == 0 || shape->width > MAX_SIDE || shape->height > MAX_SIDE ||
        shape->depth > MAX_SIDE || shape->channels == 0 || shape->channels == 3 ||
        shape->channels > 4)
        return false;
    if (shape->flags & ARRAY_CUBEMAP)
        return shape->width == shape->height && shape->depth > 0 && shape->depth % CUBE_FACES == 0;
    return shape->flags & ARRAY_LAYERED ? shape->depth > 0 : shape->height > 0 || shape->depth == 0;
}

cuda_status cuArray3DCreate_v2(cuda_array **out, const cuda_array_shape *shape)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    REQUIRE(out && shape && shape->format && is_valid(shape));

    const size_t texel_bytes = texel_format_of(shape->format).bytes * shape->channels;

    if (texel_bytes == 0)
        return ptx_cuda_unsupported("an array of packed, planar or compressed texels");

    cuda_array *array = object_new(OBJECT_ARRAY, sizeof *array, current_context, release);

    REQUIRE_OR(array, OUT_OF_MEMORY);
    array->shape = *shape;
    array->row_bytes = shape->width * texel_bytes;
    array->rows = shape->height ? shape->height : 1;
    array->layers = shape->depth ? shape->depth : 1;
    if (ptx_run_allocate(driver.device, PTX_RUN_MEMORY_DEVICE,
                         array->row_bytes * array->rows * array->layers, "a CUDA array",
                         &array->address) != PTX_OK) {
        object_delete(array);
        return STATUS_OUT_OF_MEMORY;
    }
    *out = array;
    return STATUS_OK;
}

cuda_status cuArrayCreate_v2(cuda_array **out, const cuda_plane_shape *shape)
{
    REQUIRE(shape);
    return cuArray3DCreate_v2(out, &(cuda_array_shape){shape->width, shape->height, 0,
                                                       shape->format, shape->channels, 0});
}

cuda_status cuArray3DGetDescriptor_v2(cuda_array_shape *shape, cuda_array *array)
{
    ENTER(NEEDS_CONTEXT);
    REQUIRE(shape);
    REQUIRE_HANDLE(array, ARRAY);
    *shape = array->shape;
    return STATUS_OK;
}

cuda_status cuArrayGetDescriptor_v2(cuda_plane_shape *shape, cuda_array *array)
{
    cuda_array_shape whole;

    REQUIRE(shape);
    TRY(cuArray3DGetDescriptor_v2(&whole, array));
    *shape = (cuda_plane_shape){whole.width, whole.height, whole.format, whole.channels};
    return STATUS_OK;
}

cuda_status cuArrayDestroy(cuda_array *array)
{
    ENTER(NEEDS_CONTEXT);
    finish_work(current_context);
    return object_destroy(array, OBJECT_ARRAY);
}
