/* The calls that launch a kernel or a function of the host. */
#include <string.h>

#include "cuda/driver/order/stream.h"

cuda_status cuLaunchKernelEx(const cuda_launch_config *config, cuda_function *function,
                             void **arguments, void **extra)
{
    REQUIRE(config && (config->attributes || config->attribute_count == 0));

    work asked = {NODE_KERNEL, .launch.call = {function, config->grid, config->block,
                                               config->shared, arguments, extra}};
    const cuda_launch_attribute *end = config->attributes + config->attribute_count;

    /* The attributes not named here are preferences, or loosen an order. */
    for (const cuda_launch_attribute *each = config->attributes; each != end; each++) {
        REQUIRE((unsigned)each->id < LAUNCH_ATTRIBUTES);
        if (each->id == LAUNCH_CLUSTER_DIMENSION)
            asked.launch.cluster = each->value.cluster;
        if (each->id == LAUNCH_COOPERATIVE)
            asked.launch.cooperative = each->value.number;
        if (each->id == LAUNCH_DEVICE_UPDATABLE_KERNEL_NODE && each->value.number)
            return ptx_cuda_unsupported("a kernel node that the device can update");
    }
    TRY(stream_submit(config->stream, &asked));
    for (const cuda_launch_attribute *each = config->attributes; each != end; each++) {
        if (each->id == LAUNCH_PROGRAMMATIC_EVENT || each->id == LAUNCH_LAUNCH_COMPLETION_EVENT)
            TRY(cuEventRecord(each->value.event, config->stream));
    }
    return STATUS_OK;
}

cuda_status cuLaunchKernel(cuda_function *function, unsigned grid_x, unsigned grid_y,
                           unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared, cuda_stream *stream, void **arguments, void **extra)
{
    const cuda_kernel_call call = {
        function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, arguments, extra};

    return stream_submit(stream, &(work){NODE_KERNEL, .launch.call = call});
}

cuda_status cuLaunchKernelEx_ptsz(const cuda_launch_config *config, cuda_function *function,
                                  void **arguments, void **extra)
{
    ptx_cuda_default_per_thread();
    return cuLaunchKernelEx(config, function, arguments, extra);
}

cuda_status cuLaunchKernel_ptsz(cuda_function *function, unsigned grid_x, unsigned grid_y,
                                unsigned grid_z, unsigned block_x, unsigned block_y,
                                unsigned block_z, unsigned shared, cuda_stream *stream,
                                void **arguments, void **extra)
{
    ptx_cuda_default_per_thread();
    return cuLaunchKernel(function, grid_x, grid_y, grid_z, block_x, block_y, block_z, shared,
                          stream, arguments, extra);
}

cuda_status cuLaunchCooperativeKernel(cuda_function *function, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned shared, cuda_stream *stream,
                                      void **arguments)
{
    const cuda_kernel_call call = {
        function, {grid_x, grid_y, grid_z}, {block_x, block_y, block_z}, shared, arguments, NULL};

    return stream_submit(stream, &(work){NODE_KERNEL, .launch = {call, .cooperative = true}});
}

cuda_status cuLaunchHostFunc(cuda_stream *stream, cuda_host_fn *function, void *data)
{
    return stream_submit(stream, &(work){NODE_HOST, .host = {function, data}});
}

/* The oldest way to launch, which PyCUDA still uses in part. */

#define ENTER_FUNCTION(function)                                                                   \
    ENTER(NEEDS_INIT);                                                                             \
    REQUIRE_HANDLE(function, FUNCTION)

cuda_status cuFuncSetBlockShape(cuda_function *function, unsigned x, unsigned y, unsigned z)
{
    ENTER_FUNCTION(function);
    function->block = (cuda_dim3){x, y, z};
    return STATUS_OK;
}

cuda_status cuFuncSetSharedSize(cuda_function *function, unsigned size)
{
    ENTER_FUNCTION(function);
    function->shared = size;
    return STATUS_OK;
}

cuda_status cuParamSetSize(cuda_function *function, unsigned size)
{
    ENTER_FUNCTION(function);
    function->argument_size = size;
    return STATUS_OK;
}

cuda_status cuParamSetv(cuda_function *function, unsigned offset, const void *bytes, unsigned size)
{
    ENTER_FUNCTION(function);
    REQUIRE(bytes && (uint64_t)offset + size <= function->info->parameter_bytes);
    memcpy(function->arguments + offset, bytes, size);
    return STATUS_OK;
}

cuda_status cuParamSeti(cuda_function *function, unsigned offset, unsigned value)
{
    return cuParamSetv(function, offset, &value, sizeof value);
}

cuda_status cuParamSetf(cuda_function *function, unsigned offset, float value)
{
    return cuParamSetv(function, offset, &value, sizeof value);
}

cuda_status cuLaunchGridAsync(cuda_function *function, unsigned x, unsigned y, cuda_stream *stream)
{
    ENTER_FUNCTION(function);

    const cuda_dim3 block = function->block;
    void *extra[] = {pointer_to(EXTRA_BUFFER_POINTER), function->arguments,
                     pointer_to(EXTRA_BUFFER_SIZE), &function->argument_size, NULL};

    return cuLaunchKernel(function, x, y, 1, block.x, block.y, block.z, function->shared, stream,
                          NULL, extra);
}

cuda_status cuLaunchGrid(cuda_function *function, unsigned x, unsigned y)
{
    return cuLaunchGridAsync(function, x, y, NULL);
}

cuda_status cuLaunch(cuda_function *function)
{
    return cuLaunchGrid(function, 1, 1);
}
