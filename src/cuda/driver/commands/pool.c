/* Memory pools, and allocation in the order of a stream. A pool keeps no memory in reserve, so a
 * use after a free is found at once. */
#include <string.h>

#include "cuda/driver/memory/allocation.h"
#include "cuda/driver/order/stream.h"

enum {
    ALLOCATION_PINNED = 1,
    ALLOCATION_MANAGED = 2,
    ACCESS_READ_WRITE = 3
};

typedef enum pool_attribute {
    POOL_FIRST_REUSE = 1,
    POOL_RELEASE_THRESHOLD = 4,
    POOL_RESERVED_NOW,
    POOL_RESERVED_MOST,
    POOL_USED_NOW,
    POOL_USED_MOST
} pool_attribute;

/* For device, managed and pinned memory. */
static struct {
    cuda_pool *by_default, *chosen;
} pools[PTX_RUN_MEMORY_PINNED + 1];

static const cuda_location on_device = {LOCATION_DEVICE, 0};

static cuda_status kind_for(const cuda_location *home, unsigned type, ptx_run_memory_kind *kind)
{
    REQUIRE(home && (type == ALLOCATION_MANAGED || (type == ALLOCATION_PINNED && home->type)));
    REQUIRE(home->type != LOCATION_DEVICE || home->id == 0);
    *kind = type == ALLOCATION_MANAGED      ? PTX_RUN_MEMORY_MANAGED
            : home->type == LOCATION_DEVICE ? PTX_RUN_MEMORY_DEVICE
                                            : PTX_RUN_MEMORY_PINNED;
    return STATUS_OK;
}

cuda_status cuMemPoolCreate(cuda_pool **out, const cuda_pool_properties *properties)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out && properties);

    ptx_run_memory_kind kind;

    TRY(kind_for(&properties->location, properties->allocation_type, &kind));
    if (properties->handle_types)
        return ptx_cuda_unsupported("a memory pool that other processes share");
    *out = object_new(OBJECT_POOL, sizeof **out, NULL, NULL);
    REQUIRE_OR(*out, OUT_OF_MEMORY);
    **out = (cuda_pool){
        .base = (*out)->base, .kind = kind, .reuses = {1, 1, 1}, .max_size = properties->max_size};
    return STATUS_OK;
}

#define ENTER_POOL(pool)                                                                           \
    ENTER(NEEDS_INIT);                                                                             \
    REQUIRE(object_is(pool, OBJECT_POOL))

cuda_status cuMemPoolDestroy(cuda_pool *pool)
{
    ENTER_POOL(pool);
    REQUIRE(pool != pools[pool->kind].by_default);
    if (pool == pools[pool->kind].chosen)
        pools[pool->kind].chosen = NULL;
    object_delete(pool);
    return STATUS_OK;
}

cuda_status cuMemGetDefaultMemPool(cuda_pool **out, const cuda_location *home, unsigned type)
{
    ENTER(NEEDS_INIT);

    ptx_run_memory_kind kind;

    REQUIRE(out);
    TRY(kind_for(home, type, &kind));
    if (!pools[kind].by_default)
        TRY(cuMemPoolCreate(&pools[kind].by_default,
                            &(cuda_pool_properties){type, .location = *home}));
    *out = pools[kind].by_default;
    return STATUS_OK;
}

cuda_status cuMemGetMemPool(cuda_pool **out, const cuda_location *home, unsigned type)
{
    ENTER(NEEDS_INIT);
    TRY(cuMemGetDefaultMemPool(out, home, type));
    if (pools[(*out)->kind].chosen)
        *out = pools[(*out)->kind].chosen;
    return STATUS_OK;
}

cuda_status cuMemSetMemPool(const cuda_location *home, unsigned type, cuda_pool *pool)
{
    ENTER_POOL(pool);

    ptx_run_memory_kind kind;

    TRY(kind_for(home, type, &kind));
    REQUIRE(kind == pool->kind);
    pools[kind].chosen = pool;
    return STATUS_OK;
}

cuda_status cuDeviceGetDefaultMemPool(cuda_pool **out, int device)
{
    REQUIRE_DEVICE(device);
    return cuMemGetDefaultMemPool(out, &on_device, ALLOCATION_PINNED);
}

cuda_status cuDeviceGetMemPool(cuda_pool **out, int device)
{
    REQUIRE_DEVICE(device);
    return cuMemGetMemPool(out, &on_device, ALLOCATION_PINNED);
}

cuda_status cuDeviceSetMemPool(int device, cuda_pool *pool)
{
    REQUIRE_DEVICE(device);
    return cuMemSetMemPool(&on_device, ALLOCATION_PINNED, pool);
}

cuda_status cuMemPoolGetAttribute(cuda_pool *pool, unsigned attribute, void *value)
{
    ENTER_POOL(pool);
    REQUIRE(value && attribute >= POOL_FIRST_REUSE && attribute <= POOL_USED_MOST);
    if (attribute < POOL_RELEASE_THRESHOLD)
        *(int *)value = pool->reuses[attribute - POOL_FIRST_REUSE];
    else if (attribute == POOL_RELEASE_THRESHOLD)
        *(uint64_t *)value = pool->release_threshold;
    else if (attribute == POOL_RESERVED_NOW || attribute == POOL_USED_NOW)
        *(uint64_t *)value = pool->used.now;
    else
        *(uint64_t *)value = pool->used.most;
    return STATUS_OK;
}

cuda_status cuMemPoolSetAttribute(cuda_pool *pool, unsigned attribute, const void *value)
{
    ENTER_POOL(pool);
    REQUIRE(value && attribute >= POOL_FIRST_REUSE);
    if (attribute < POOL_RELEASE_THRESHOLD) {
        pool->reuses[attribute - POOL_FIRST_REUSE] = *(const int *)value;
    } else if (attribute == POOL_RELEASE_THRESHOLD) {
        memcpy(&pool->release_threshold, value, sizeof pool->release_threshold);
    } else {
        REQUIRE(attribute == POOL_RESERVED_MOST || attribute == POOL_USED_MOST);
        REQUIRE(*(const uint64_t *)value == 0);
        pool->used.most = pool->used.now;
    }
    return STATUS_OK;
}

cuda_status cuMemPoolTrimTo(cuda_pool *pool, size_t kept)
{
    ENTER_POOL(pool);
    (void)kept;
    return STATUS_OK;
}

cuda_status cuMemPoolGetAccess(unsigned *flags, cuda_pool *pool, const cuda_location *location)
{
    ENTER_POOL(pool);
    REQUIRE(flags && location);
    REQUIRE_OR(location->type != LOCATION_DEVICE || location->id == 0, INVALID_DEVICE);
    *flags = location->type == LOCATION_DEVICE || pool->kind != PTX_RUN_MEMORY_DEVICE
                 ? ACCESS_READ_WRITE
                 : 0;
    return STATUS_OK;
}

cuda_status cuMemPoolSetAccess(cuda_pool *pool, const cuda_access *accesses, size_t count)
{
    REQUIRE(accesses || count == 0);
    for (size_t i = 0; i < count; i++) {
        unsigned flags;

        TRY(cuMemPoolGetAccess(&flags, pool, &accesses[i].location));
        if (flags != accesses[i].flags)
            return ptx_cuda_unsupported("changing who can reach a memory pool");
    }
    return STATUS_OK;
}

cuda_status cuMemAllocFromPoolAsync(cuda_address *out, size_t size, cuda_pool *pool,
                                    cuda_stream *stream)
{
    ENTER_STREAM(stream);

    allocation *memory;

    REQUIRE(out && object_is(pool, OBJECT_POOL));
    *out = 0;
    if (size == 0)
        return STATUS_OK;
    TRY(allocation_from_pool(pool, size, &memory));
    /* It counts as freed until the work is done, which in a graph is later, or never. */
    memory->is_freed = true;
    *out = memory->address;
    return stream_submit(stream, &(work){NODE_MEM_ALLOC, .memory = *out});
}

cuda_status cuMemAllocAsync(cuda_address *out, size_t size, cuda_stream *stream)
{
    cuda_pool *pool;

    TRY(cuDeviceGetMemPool(&pool, 0));
    return cuMemAllocFromPoolAsync(out, size, pool, stream);
}

cuda_status cuMemFreeAsync(cuda_address address, cuda_stream *stream)
{
    return address ? stream_submit(stream, &(work){NODE_MEM_FREE, .memory = address}) : STATUS_OK;
}
