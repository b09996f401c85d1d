#include "cuda/runtime/copy.h"

#include "cuda/api/formats.h"
#include "cuda/runtime/registry.h"

static cuda_copy_side memory(const void *pointer, size_t pitch)
{
    return (cuda_copy_side){.host = pointer, .device = address_of(pointer), .pitch = pitch};
}

static cuda_copy_side array(cuda_array *handle, size_t x, size_t y)
{
    return (cuda_copy_side){x, y, .type = MEMORY_ARRAY, .array = handle};
}

static cuda_status set_type(cuda_copy_side *side, const cuda_copy *copy, cudart_direction direction,
                            bool is_on_device)
{
    if (side->type == MEMORY_ARRAY) {
        REQUIRE_OR(is_on_device || direction == BY_ADDRESS, INVALID_MEMCPY_DIRECTION);
        return STATUS_OK;
    }
    REQUIRE_OR(copy->width <= side->pitch || (copy->height <= 1 && copy->depth <= 1),
               INVALID_PITCH_VALUE);
    side->type = direction == BY_ADDRESS ? MEMORY_UNIFIED
                 : is_on_device          ? MEMORY_DEVICE
                                         : MEMORY_HOST;
    return STATUS_OK;
}

static cuda_status set_types(cuda_copy *copy, cudart_direction direction)
{
    REQUIRE_OR((unsigned)direction <= BY_ADDRESS, INVALID_MEMCPY_DIRECTION);
    TRY(set_type(&copy->from, copy, direction,
                 direction == DEVICE_TO_HOST || direction == DEVICE_TO_DEVICE));
    return set_type(&copy->to, copy, direction,
                    direction == HOST_TO_DEVICE || direction == DEVICE_TO_DEVICE);
}

static planned_copy plan(cuda_copy_side to, cuda_copy_side from, cudart_extent extent,
                         cudart_direction direction)
{
    planned_copy made = {.copy = {from, to, extent.x, extent.y, extent.z}};

    made.status = set_types(&made.copy, direction);
    return made;
}

static planned_copy plan_plane(cuda_copy_side to, cuda_copy_side from, size_t width, size_t height,
                               cudart_direction direction)
{
    return plan(to, from, (cudart_extent){width, height, 1}, direction);
}

planned_copy plan_line(void *to, const void *from, size_t size, cudart_direction direction)
{
    return plan_plane(memory(to, size), memory(from, size), size, 1, direction);
}

/* 1 if there is no such array, which the driver then reports. */
static size_t element_size(cuda_array *handle)
{
    cuda_array_shape shape;

    return handle && cuArray3DGetDescriptor_v2(&shape, handle) == STATUS_OK
               ? texel_format_of(shape.format).bytes * shape.channels
               : 1;
}

static cuda_copy_side box_side(const cudart_copy_side *given)
{
    cuda_copy_side side = given->array ? array(given->array, 0, 0)
                                       : memory(given->memory.pointer, given->memory.pitch);

    side.x = given->position.x * element_size(given->array);
    side.y = given->position.y;
    side.z = given->position.z;
    side.height = given->memory.height;
    return side;
}

planned_copy plan_box(const cudart_copy *given)
{
    if (!given || !given->from.array == !given->from.memory.pointer ||
        !given->to.array == !given->to.memory.pointer)
        return (planned_copy){.status = STATUS_INVALID_VALUE};

    cudart_extent extent = given->extent;

    extent.x *= element_size(given->from.array ? given->from.array : given->to.array);
    return plan(box_side(&given->to), box_side(&given->from), extent, given->direction);
}

static cudart_copy_side describe_side(const cuda_copy_side *side, size_t width)
{
    void *pointer = pointer_to(side->type == MEMORY_HOST ? address_of(side->host) : side->device);

    if (side->type == MEMORY_ARRAY)
        return (cudart_copy_side){
            side->array, .position = {side->x / element_size(side->array), side->y, side->z}};
    return (cudart_copy_side){
        NULL, {side->x, side->y, side->z}, {pointer, side->pitch, width, side->height}};
}

cuda_status describe_copy(const cuda_copy *copy, cudart_copy *out)
{
    const cuda_memory_type from = copy->from.type, to = copy->to.type;

    REQUIRE(out);
    out->from = describe_side(&copy->from, copy->width);
    out->to = describe_side(&copy->to, copy->width);
    out->extent = (cudart_extent){
        copy->width / element_size(out->from.array ? out->from.array : out->to.array), copy->height,
        copy->depth};
    out->direction = from == MEMORY_UNIFIED || to == MEMORY_UNIFIED
                         ? BY_ADDRESS
                         : (cudart_direction)(2 * (from != MEMORY_HOST) + (to != MEMORY_HOST));
    return STATUS_OK;
}

/* `usual` is the direction between the variable and the host. */
static cuda_status find_part(const void *key, size_t size, size_t offset,
                             cudart_direction direction, cudart_direction usual, void **out)
{
    cuda_address address;
    size_t whole;

    REQUIRE_OR(direction == usual || direction >= DEVICE_TO_DEVICE, INVALID_MEMCPY_DIRECTION);
    TRY(variable_of(key, &address, &whole));
    REQUIRE(offset <= whole && size <= whole - offset);
    *out = pointer_to(address + offset);
    return STATUS_OK;
}

planned_copy plan_to_symbol(const void *key, const void *from, size_t size, size_t offset,
                            cudart_direction direction)
{
    void *to;
    const cuda_status status = find_part(key, size, offset, direction, HOST_TO_DEVICE, &to);

    return status ? (planned_copy){.status = status} : plan_line(to, from, size, direction);
}

planned_copy plan_from_symbol(void *to, const void *key, size_t size, size_t offset,
                              cudart_direction direction)
{
    void *from;
    const cuda_status status = find_part(key, size, offset, direction, DEVICE_TO_HOST, &from);

    return status ? (planned_copy){.status = status} : plan_line(to, from, size, direction);
}

/* `stream` is NULL for a call that has none. */
static cuda_status submit(planned_copy planned, cuda_stream *const *stream)
{
    TRY(planned.status);
    return stream ? cuMemcpy3DAsync_v2(&planned.copy, *stream) : cuMemcpy3D_v2(&planned.copy);
}

/* Between a run of bytes and an array, in which it may go on from row to row. */
static cuda_status submit_run(planned_copy planned, cuda_stream *const *stream)
{
    cuda_copy *copy = &planned.copy;
    cuda_copy_side *rows = copy->to.array ? &copy->to : &copy->from;
    cuda_copy_side *run = copy->to.array ? &copy->from : &copy->to;
    cuda_array_shape shape;

    TRY(planned.status);
    TRY(cuArray3DGetDescriptor_v2(&shape, rows->array));

    const size_t row = shape.width * element_size(rows->array);

    REQUIRE(rows->x < row);
    for (size_t left = copy->width; left > 0; left -= copy->width, rows->x = 0, rows->y++) {
        copy->width = left < row - rows->x ? left : row - rows->x;
        TRY(submit(planned, stream));
        run->x += copy->width;
    }
    return STATUS_OK;
}

static cuda_status submit_batch(void *const *to, const void *const *from, const size_t *sizes,
                                size_t count, cuda_stream *stream)
{
    REQUIRE(to && from && sizes);
    for (size_t i = 0; i < count; i++)
        TRY(submit(plan_line(to[i], from[i], sizes[i], BY_ADDRESS), &stream));
    return STATUS_OK;
}

#define COPY_BY(how, name, parameters, planned)                                                    \
    CALL(name, parameters, how(planned, NULL))                                                     \
    CALL(name##Async, (UNWRAP parameters, cuda_stream * stream), how(planned, &stream))

#define COPY(...) COPY_BY(submit, __VA_ARGS__)

/* clang-format off */
COPY(cudaMemcpy, (void *to, const void *from, size_t size, cudart_direction direction),
     plan_line(to, from, size, direction))
COPY(cudaMemcpyPeer, (void *to, int target, const void *from, int source, size_t size),
     target || source ? (planned_copy){.status = STATUS_INVALID_DEVICE}
                      : plan_line(to, from, size, DEVICE_TO_DEVICE))
COPY(cudaMemcpyToSymbol,
     (const void *key, const void *from, size_t size, size_t offset, cudart_direction direction),
     plan_to_symbol(key, from, size, offset, direction))
COPY(cudaMemcpyFromSymbol,
     (void *to, const void *key, size_t size, size_t offset, cudart_direction direction),
     plan_from_symbol(to, key, size, offset, direction))
COPY(cudaMemcpy2D,
     (void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
      cudart_direction direction),
     plan_plane(memory(to, to_pitch), memory(from, from_pitch), width, height, direction))
COPY(cudaMemcpy2DToArray,
     (cuda_array *to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
      size_t height, cudart_direction direction),
     plan_plane(array(to, x, y), memory(from, pitch), width, height, direction))
COPY(cudaMemcpy2DFromArray,
     (void *to, size_t pitch, cuda_array *from, size_t x, size_t y, size_t width, size_t height,
      cudart_direction direction),
     plan_plane(memory(to, pitch), array(from, x, y), width, height, direction))
COPY(cudaMemcpy3D, (const cudart_copy *given), plan_box(given))
COPY_BY(submit_run, cudaMemcpyToArray,
        (cuda_array *to, size_t x, size_t y, const void *from, size_t size,
         cudart_direction direction),
        plan_plane(array(to, x, y), memory(from, size), size, 1, direction))
COPY_BY(submit_run, cudaMemcpyFromArray,
        (void *to, cuda_array *from, size_t x, size_t y, size_t size, cudart_direction direction),
        plan_plane(memory(to, size), array(from, x, y), size, 1, direction))
CALL(cudaMemcpy2DArrayToArray,
     (cuda_array *to, size_t to_x, size_t to_y, cuda_array *from, size_t from_x, size_t from_y,
      size_t width, size_t height, cudart_direction direction),
     submit(plan_plane(array(to, to_x, to_y), array(from, from_x, from_y), width, height, direction),
            NULL))
/* The attributes only loosen the order of the copies. */
CALL(cudaMemcpyBatchAsync,
     (void *const *to, const void *const *from, const size_t *sizes, size_t count,
      const void *attributes, const size_t *starts, size_t attribute_count, cuda_stream *stream),
     attributes && starts && attribute_count ? submit_batch(to, from, sizes, count, stream)
                                             : STATUS_INVALID_VALUE)
/* clang-format on */
