/* A kernel's attributes and occupancy. */
#include "cuda/driver/code/module.h"

enum {
    WARP_SIZE = 32,
    PORTABLE_CLUSTER = 8,
    LAST_CACHE_CONFIG = 3,
    LOADED = 1
};

/* Starts an entry point that answers into `out`. */
#define ENTER_QUERY(function, out)                                                                 \
    ENTER(NEEDS_INIT);                                                                             \
    REQUIRE(out);                                                                                  \
    REQUIRE_HANDLE(function, FUNCTION)

cuda_status cuFuncGetAttribute(int *value, cuda_function_attribute attribute,
                               cuda_function *function)
{
    ENTER_QUERY(function, value);
    REQUIRE((unsigned)attribute < FUNCTION_MAX);
    *value = function->attributes[attribute];
    return STATUS_OK;
}

cuda_status cuFuncSetAttribute(cuda_function *function, cuda_function_attribute attribute,
                               int value)
{
    ENTER(NEEDS_INIT);
    REQUIRE_HANDLE(function, FUNCTION);
    switch (attribute) {
    case FUNCTION_MAX_DYNAMIC_SHARED_SIZE_BYTES:
        REQUIRE(value >= 0 && (uint64_t)value + function->info->shared_bytes <=
                                  driver.limits->shared_per_block_optin);
        break;
    case FUNCTION_PREFERRED_SHARED_MEMORY_CARVEOUT:
        REQUIRE(value >= -1 && value <= 100);
        break;
    case FUNCTION_REQUIRED_CLUSTER_WIDTH:
    case FUNCTION_REQUIRED_CLUSTER_HEIGHT:
    case FUNCTION_REQUIRED_CLUSTER_DEPTH:
        REQUIRE_OR(function->info->required_cluster.x == 0, NOT_PERMITTED);
        REQUIRE(value >= 0);
        break;
    case FUNCTION_NON_PORTABLE_CLUSTER_SIZE_ALLOWED:
    case FUNCTION_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
        break;
    default:
        return STATUS_INVALID_VALUE;
    }
    function->attributes[attribute] = value;
    return STATUS_OK;
}

cuda_status cuKernelGetAttribute(int *value, cuda_function_attribute attribute,
                                 cuda_function *kernel, int device)
{
    REQUIRE_DEVICE(device);
    return cuFuncGetAttribute(value, attribute, kernel);
}

cuda_status cuKernelSetAttribute(cuda_function_attribute attribute, int value,
                                 cuda_function *kernel, int device)
{
    REQUIRE_DEVICE(device);
    return cuFuncSetAttribute(kernel, attribute, value);
}

cuda_status cuFuncLoad(cuda_function *function)
{
    ENTER(NEEDS_INIT);
    REQUIRE_HANDLE(function, FUNCTION);
    return STATUS_OK;
}

cuda_status cuFuncIsLoaded(unsigned *state, cuda_function *function)
{
    ENTER_QUERY(function, state);
    *state = LOADED;
    return STATUS_OK;
}

/* A preference, which changes nothing here. */
cuda_status cuFuncSetCacheConfig(cuda_function *function, unsigned config)
{
    REQUIRE(config <= LAST_CACHE_CONFIG);
    return cuFuncLoad(function);
}

cuda_status cuKernelSetCacheConfig(cuda_function *kernel, unsigned config, int device)
{
    REQUIRE_DEVICE(device);
    return cuFuncSetCacheConfig(kernel, config);
}

cuda_status cuKernelGetFunction(cuda_function **out, cuda_function *kernel)
{
    ENTER_QUERY(kernel, out);
    *out = kernel;
    return STATUS_OK;
}

cuda_status cuFuncGetModule(cuda_module **out, cuda_function *function)
{
    ENTER_QUERY(function, out);
    *out = function->module;
    return STATUS_OK;
}

cuda_status cuFuncGetName(const char **name, cuda_function *function)
{
    ENTER_QUERY(function, name);
    *name = function->info->name;
    return STATUS_OK;
}

cuda_status cuFuncGetParamInfo(cuda_function *function, size_t index, size_t *offset, size_t *size)
{
    ENTER_QUERY(function, offset);
    REQUIRE(index < function->info->parameter_count);
    *offset = function->info->parameters[index].offset;
    GIVE(size, function->info->parameters[index].size);
    return STATUS_OK;
}

/* Occupancy. The flags are about caching. */

static int blocks_at_once(const cuda_function *function, int threads, size_t shared)
{
    if (shared > (size_t)function->attributes[FUNCTION_MAX_DYNAMIC_SHARED_SIZE_BYTES])
        return 0;
    return (int)ptx_run_occupancy(function->kernel, (uint32_t)threads, shared);
}

cuda_status cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cuda_function *function,
                                                        int threads, size_t shared)
{
    ENTER_QUERY(function, blocks);
    REQUIRE(threads > 0);
    *blocks = blocks_at_once(function, threads, shared);
    return STATUS_OK;
}

cuda_status cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
                                                                 cuda_function *function,
                                                                 int threads, size_t shared,
                                                                 unsigned flags)
{
    REQUIRE(flags <= 1);
    return cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared);
}

cuda_status cuOccupancyMaxPotentialBlockSize(int *grid, int *block, cuda_function *function,
                                             cuda_shared_size_fn *shared_for, size_t shared,
                                             int limit)
{
    ENTER_QUERY(function, grid && block && limit >= 0);

    const int most = function->attributes[FUNCTION_MAX_THREADS_PER_BLOCK];
    int best = 0;

    *grid = *block = 0;
    for (int threads = limit > 0 && limit < most ? limit : most; threads > 0;
         threads = (threads - 1) / WARP_SIZE * WARP_SIZE) {
        const int blocks =
            blocks_at_once(function, threads, shared_for ? shared_for(threads) : shared);

        if (blocks * threads > best) {
            best = blocks * threads;
            *block = threads;
            *grid = blocks * (int)driver.limits->multiprocessors;
        }
    }
    return STATUS_OK;
}

cuda_status cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block,
                                                      cuda_function *function,
                                                      cuda_shared_size_fn *shared_for,
                                                      size_t shared, int limit, unsigned flags)
{
    REQUIRE(flags <= 1);
    return cuOccupancyMaxPotentialBlockSize(grid, block, function, shared_for, shared, limit);
}

cuda_status cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared, cuda_function *function,
                                                    int blocks, int threads)
{
    ENTER_QUERY(function, shared);
    REQUIRE(blocks > 0 && threads > 0 && blocks_at_once(function, threads, 0) >= blocks);
    *shared = 0;
    for (size_t bit = (size_t)1 << 20; bit > 0; bit /= 2) {
        if (blocks_at_once(function, threads, *shared | bit) >= blocks)
            *shared |= bit;
    }
    return STATUS_OK;
}

cuda_status cuOccupancyMaxPotentialClusterSize(int *size, cuda_function *function,
                                               const cuda_launch_config *config)
{
    ENTER_QUERY(function, size && config);

    const cuda_dim3 required = function->info->required_cluster;
    uint32_t most = driver.limits->blocks_per_cluster;

    if (most > PORTABLE_CLUSTER &&
        !function->attributes[FUNCTION_NON_PORTABLE_CLUSTER_SIZE_ALLOWED])
        most = PORTABLE_CLUSTER;
    if (function->info->max_cluster_blocks && function->info->max_cluster_blocks < most)
        most = function->info->max_cluster_blocks;
    *size = (int)(required.x ? required.x * required.y * required.z : most);
    return STATUS_OK;
}

cuda_status cuOccupancyMaxActiveClusters(int *clusters, cuda_function *function,
                                         const cuda_launch_config *config)
{
    ENTER_QUERY(function, clusters && config);

    cuda_dim3 cluster = function->info->required_cluster;
    const cuda_dim3 block = config->block;

    for (unsigned i = 0; i < config->attribute_count; i++) {
        if (config->attributes[i].id == LAUNCH_CLUSTER_DIMENSION)
            cluster = config->attributes[i].value.cluster;
    }

    const uint32_t size = cluster.x * cluster.y * cluster.z;

    REQUIRE_OR(size > 0 && size <= driver.limits->blocks_per_cluster, INVALID_CLUSTER_SIZE);
    TRY(cuOccupancyMaxActiveBlocksPerMultiprocessor(
        clusters, function, (int)(block.x * block.y * block.z), config->shared));
    *clusters = *clusters * (int)driver.limits->multiprocessors / (int)size;
    return STATUS_OK;
}
