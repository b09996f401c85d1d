/* The calls that copy and fill. Each comes down to one cuda_copy or cuda_fill. */
#include "cuda/driver/order/stream.h"

#define UNWRAP(...) __VA_ARGS__

/* Defines a call, and its twin that takes a stream. The work may use the parameters. */
#define NOW_AND_ASYNC(now, async, parameters, ...)                                                 \
    NOW(now, parameters, __VA_ARGS__)                                                              \
    cuda_status async(UNWRAP parameters, cuda_stream *stream)                                      \
    {                                                                                              \
        const work asked = __VA_ARGS__;                                                            \
        return stream_submit(stream, &asked);                                                      \
    }

#define NOW(now, parameters, ...)                                                                  \
    cuda_status now(UNWRAP parameters)                                                             \
    {                                                                                              \
        const work asked = __VA_ARGS__;                                                            \
        return stream_submit_and_wait(&asked);                                                     \
    }

static cuda_copy_side host(const void *pointer)
{
    return (cuda_copy_side){.type = MEMORY_HOST, .host = pointer};
}

static cuda_copy_side device(cuda_address address)
{
    return (cuda_copy_side){.type = MEMORY_DEVICE, .device = address};
}

static cuda_copy_side either(cuda_address address)
{
    return (cuda_copy_side){.type = MEMORY_UNIFIED, .device = address};
}

static cuda_copy_side array(cuda_array *handle, size_t offset)
{
    return (cuda_copy_side){.type = MEMORY_ARRAY, .array = handle, .x = offset};
}

static work line(cuda_copy_side to, cuda_copy_side from, size_t size)
{
    return (work){NODE_MEMCPY, .copy = {from, to, size, 1, 1}};
}

/* A copy that is missing becomes one that fails its check. */
static work box(const cuda_copy *copy)
{
    return copy ? (work){NODE_MEMCPY, .copy = *copy} : line(host(NULL), host(NULL), 1);
}

static cuda_copy_side deepen(const cuda_plane_side *side)
{
    return (cuda_copy_side){side->x,      side->y,     .type = side->type,  side->host,
                            side->device, side->array, .pitch = side->pitch};
}

static work plane(const cuda_plane_copy *copy)
{
    if (!copy)
        return box(NULL);
    return box(&(cuda_copy){deepen(&copy->from), deepen(&copy->to), copy->width, copy->height, 1});
}

/* clang-format off */
NOW_AND_ASYNC(cuMemcpy, cuMemcpyAsync,
              (cuda_address to, cuda_address from, size_t size),
              line(either(to), either(from), size))
NOW_AND_ASYNC(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2,
              (cuda_address to, const void *from, size_t size),
              line(device(to), host(from), size))
NOW_AND_ASYNC(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2,
              (void *to, cuda_address from, size_t size),
              line(host(to), device(from), size))
NOW_AND_ASYNC(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2,
              (cuda_address to, cuda_address from, size_t size),
              line(device(to), device(from), size))
NOW_AND_ASYNC(cuMemcpyPeer, cuMemcpyPeerAsync,
              (cuda_address to, cuda_context *target, cuda_address from, cuda_context *source,
               size_t size),
              target && source ? line(device(to), device(from), size) : box(NULL))
NOW_AND_ASYNC(cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2,
              (cuda_array *to, size_t offset, const void *from, size_t size),
              line(array(to, offset), host(from), size))
NOW_AND_ASYNC(cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2,
              (void *to, cuda_array *from, size_t offset, size_t size),
              line(host(to), array(from, offset), size))
NOW(cuMemcpyDtoA_v2,
    (cuda_array *to, size_t offset, cuda_address from, size_t size),
    line(array(to, offset), device(from), size))
NOW(cuMemcpyAtoD_v2,
    (cuda_address to, cuda_array *from, size_t offset, size_t size),
    line(device(to), array(from, offset), size))
NOW(cuMemcpyAtoA_v2,
    (cuda_array *to, size_t to_offset, cuda_array *from, size_t from_offset, size_t size),
    line(array(to, to_offset), array(from, from_offset), size))
NOW_AND_ASYNC(cuMemcpy2D_v2, cuMemcpy2DAsync_v2, (const cuda_plane_copy *copy), plane(copy))
NOW_AND_ASYNC(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, (const cuda_copy *copy), box(copy))

#define FILLS(bits, type)                                                                          \
    NOW_AND_ASYNC(cuMemsetD##bits##_v2, cuMemsetD##bits##Async,                                    \
                  (cuda_address to, type value, size_t count),                                     \
                  {NODE_MEMSET, .fill = {to, 0, value, sizeof value, count, 1}})                   \
    NOW_AND_ASYNC(cuMemsetD2D##bits##_v2, cuMemsetD2D##bits##Async,                                \
                  (cuda_address to, size_t pitch, type value, size_t width, size_t height),        \
                  {NODE_MEMSET, .fill = {to, pitch, value, sizeof value, width, height}})

FILLS(8, uint8_t)
FILLS(16, uint16_t)
FILLS(32, uint32_t)
/* clang-format on */
