/* Launches, and what is asked about a kernel. */
#include <limits.h>

#include "cuda/runtime/registry.h"

enum {
    MAX_PENDING = 16 /* a launch's arguments may hold launches themselves */
};

static _Thread_local cudart_launch_config pending[MAX_PENDING];
static _Thread_local size_t pending_count;

static bool fits(cuda_dim3 size, cuda_device_attribute limit_of_x)
{
    const uint32_t sides[] = {size.x, size.y, size.z};

    for (unsigned i = 0; i < COUNT_OF(sides); i++) {
        int most = 0;

        cuDeviceGetAttribute(&most, limit_of_x + i, 0);
        if (sides[i] == 0 || sides[i] > (uint32_t)most)
            return false;
    }
    return true;
}

static bool has_valid_shape(const cudart_launch_config *config)
{
    const cuda_dim3 block = config->block;
    int most = 0;

    cuDeviceGetAttribute(&most, DEVICE_MAX_THREADS_PER_BLOCK, 0);
    return fits(config->grid, DEVICE_MAX_GRID_DIM_X) && fits(block, DEVICE_MAX_BLOCK_DIM_X) &&
           block.x * block.y * block.z <= (uint32_t)most;
}

static cuda_launch_config for_driver(const cudart_launch_config *config)
{
    return (cuda_launch_config){config->grid,
                                config->block,
                                config->shared < UINT_MAX ? (unsigned)config->shared : UINT_MAX,
                                config->stream,
                                config->attributes,
                                config->attribute_count};
}

static cuda_status launch(const cudart_launch_config *config, const void *key, void **arguments)
{
    cuda_function *function;

    REQUIRE(config);
    TRY(function_of(key, &function));

    const cuda_launch_config converted = for_driver(config);
    const cuda_status status = cuLaunchKernelEx(&converted, function, arguments, NULL);

    return status == STATUS_INVALID_VALUE && !has_valid_shape(config) ? STATUS_INVALID_CONFIGURATION
                                                                      : status;
}

static cuda_status describe(cudart_function_attributes *out, cuda_function *function)
{
    int values[FUNCTION_MAX];

    REQUIRE(out);
    for (unsigned i = 0; i < FUNCTION_MAX; i++)
        TRY(cuFuncGetAttribute(&values[i], i, function));
    *out = (cudart_function_attributes){
        .shared = (size_t)values[FUNCTION_SHARED_SIZE_BYTES],
        .constant = (size_t)values[FUNCTION_CONST_SIZE_BYTES],
        .local = (size_t)values[FUNCTION_LOCAL_SIZE_BYTES],
        .max_threads = values[FUNCTION_MAX_THREADS_PER_BLOCK],
        .cluster_policy = values[FUNCTION_CLUSTER_SCHEDULING_POLICY_PREFERENCE],
        .allows_large_clusters = values[FUNCTION_NON_PORTABLE_CLUSTER_SIZE_ALLOWED]};
    for (size_t i = 0; i < COUNT_OF(out->from_registers); i++)
        out->from_registers[i] = values[FUNCTION_NUM_REGS + i];
    return STATUS_OK;
}

typedef cuda_status cluster_query(int *out, cuda_function *function,
                                  const cuda_launch_config *config);

static cuda_status ask(cluster_query *query, int *out, cuda_function *function,
                       const cudart_launch_config *config)
{
    REQUIRE(config);

    const cuda_launch_config converted = for_driver(config);

    return query(out, function, &converted);
}

/* Like CALL, for one that has a kernel's `key`. The expression gets its `function`. */
#define KERNEL_CALL(name, parameters, ...)                                                         \
    CUDA_API cuda_status name parameters;                                                          \
    cuda_status name parameters                                                                    \
    {                                                                                              \
        cuda_function *function = NULL;                                                            \
        cuda_status status = runtime_begin();                                                      \
        if (status == STATUS_OK)                                                                   \
            status = function_of(key, &function);                                                  \
        return runtime_end(status != STATUS_OK ? status : (__VA_ARGS__));                          \
    }

/* clang-format off */
CALL(cudaLaunchKernelExC, (const cudart_launch_config *config, const void *key, void **arguments),
     launch(config, key, arguments))
CALL(cudaLaunchKernel,
     (const void *key, cuda_dim3 grid, cuda_dim3 block, void **arguments, size_t shared,
      cuda_stream *stream),
     launch(&(cudart_launch_config){grid, block, shared, stream, NULL, 0}, key, arguments))
CALL(cudaLaunchKernelExC_ptsz,
     (const cudart_launch_config *config, const void *key, void **arguments),
     (ptx_cuda_default_per_thread(), launch(config, key, arguments)))
CALL(cudaLaunchKernel_ptsz,
     (const void *key, cuda_dim3 grid, cuda_dim3 block, void **arguments, size_t shared,
      cuda_stream *stream),
     (ptx_cuda_default_per_thread(), cudaLaunchKernel(key, grid, block, arguments, shared, stream)))
CALL(cudaLaunchCooperativeKernel,
     (const void *key, cuda_dim3 grid, cuda_dim3 block, void **arguments, size_t shared,
      cuda_stream *stream),
     launch(&(cudart_launch_config){grid, block, shared, stream,
                                    &(cuda_launch_attribute){LAUNCH_COOPERATIVE, {.number = 1}}, 1},
            key, arguments))
CALL(cudaGetKernel, (cuda_function **out, const void *key), function_of(key, out))

KERNEL_CALL(cudaFuncGetAttributes, (cudart_function_attributes *out, const void *key),
            describe(out, function))
KERNEL_CALL(cudaFuncSetAttribute, (const void *key, cuda_function_attribute attribute, int value),
            cuFuncSetAttribute(function, attribute, value))
KERNEL_CALL(cudaKernelSetAttributeForDevice,
            (const void *key, cuda_function_attribute attribute, int value, int device),
            cuKernelSetAttribute(attribute, value, function, device))
KERNEL_CALL(cudaFuncSetCacheConfig, (const void *key, unsigned config),
            cuFuncSetCacheConfig(function, config))
KERNEL_CALL(cudaFuncGetName, (const char **name, const void *key), cuFuncGetName(name, function))
KERNEL_CALL(cudaFuncGetParamInfo, (const void *key, size_t index, size_t *offset, size_t *size),
            cuFuncGetParamInfo(function, index, offset, size))
KERNEL_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor,
            (int *blocks, const void *key, int threads, size_t shared),
            cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, shared))
KERNEL_CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
            (int *blocks, const void *key, int threads, size_t shared, unsigned flags),
            cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared,
                                                                 flags))
KERNEL_CALL(cudaOccupancyAvailableDynamicSMemPerBlock,
            (size_t *shared, const void *key, int blocks, int threads),
            cuOccupancyAvailableDynamicSMemPerBlock(shared, function, blocks, threads))
KERNEL_CALL(cudaOccupancyMaxActiveClusters,
            (int *clusters, const void *key, const cudart_launch_config *config),
            ask(cuOccupancyMaxActiveClusters, clusters, function, config))
KERNEL_CALL(cudaOccupancyMaxPotentialClusterSize,
            (int *size, const void *key, const cudart_launch_config *config),
            ask(cuOccupancyMaxPotentialClusterSize, size, function, config))
/* clang-format on */

/* NOLINTBEGIN(bugprone-reserved-identifier): `<<<...>>>` becomes calls of these. */

unsigned __cudaPushCallConfiguration(cuda_dim3 grid, cuda_dim3 block, size_t shared,
                                     cuda_stream *stream)
{
    if (pending_count == MAX_PENDING)
        return runtime_end(STATUS_INVALID_CONFIGURATION);
    pending[pending_count++] = (cudart_launch_config){grid, block, shared, stream, NULL, 0};
    return STATUS_OK;
}

cuda_status __cudaPopCallConfiguration(cuda_dim3 *grid, cuda_dim3 *block, size_t *shared,
                                       cuda_stream **stream)
{
    if (pending_count == 0)
        return runtime_end(STATUS_MISSING_CONFIGURATION);

    const cudart_launch_config *config = &pending[--pending_count];

    *grid = config->grid;
    *block = config->block;
    *shared = config->shared;
    *stream = config->stream;
    return STATUS_OK;
}

cuda_status __cudaLaunchKernel(const void *key, cuda_dim3 grid, cuda_dim3 block, void **arguments,
                               size_t shared, cuda_stream *stream)
{
    const cuda_status status = cudaLaunchKernel(key, grid, block, arguments, shared, stream);

    if (status != STATUS_OK)
        runtime_expect_question();
    return status;
}

cuda_status __cudaLaunchKernel_ptsz(const void *key, cuda_dim3 grid, cuda_dim3 block,
                                    void **arguments, size_t shared, cuda_stream *stream)
{
    ptx_cuda_default_per_thread();
    return __cudaLaunchKernel(key, grid, block, arguments, shared, stream);
}

/* NOLINTEND(bugprone-reserved-identifier) */
