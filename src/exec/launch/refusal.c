#include "exec/launch/refusal.h"

#include <inttypes.h>

#include "exec/device/wording.h"
#include "exec/machine/code.h"
#include "support/options.h"

#define DIM3 "%" PRIu32 "x%" PRIu32 "x%" PRIu32

#define REFUSE(kernel, refusal, ...)                                                               \
    (exec_set_error((kernel)->info.module->device, __VA_ARGS__), refusal)

typedef ptx_run_refusal launch_check(const ptx_run_kernel *kernel,
                                     const ptx_run_launch_options *options);

static const ptx_run_limits *limits_of(const ptx_run_kernel *kernel)
{
    return &kernel->info.module->device->limits;
}

static bool is_within(ptx_run_dim3 size, ptx_run_dim3 most)
{
    return size.x - 1 < most.x && size.y - 1 < most.y && size.z - 1 < most.z;
}

static bool is_given(ptx_run_dim3 size)
{
    return size.x || size.y || size.z;
}

static bool are_equal(ptx_run_dim3 a, ptx_run_dim3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static ptx_run_refusal check_shape(const ptx_run_kernel *kernel,
                                   const ptx_run_launch_options *options)
{
    const ptx_run_limits *limits = limits_of(kernel);
    const ptx_run_kernel_info *info = &kernel->info;
    const ptx_run_dim3 block = options->block;

    if (!is_within(options->grid, limits->grid))
        return REFUSE(kernel, PTX_RUN_BAD_GRID,
                      "a grid of " DIM3 " blocks is not from 1x1x1 to " DIM3, SIDES(options->grid),
                      SIDES(limits->grid));
    if (!is_within(block, limits->block) || exec_volume(block) > limits->threads_per_block)
        return REFUSE(kernel, PTX_RUN_BAD_BLOCK,
                      "a block of " DIM3 " threads is not from 1x1x1 to " DIM3
                      ", with at most %" PRIu32 " in all",
                      SIDES(block), SIDES(limits->block), limits->threads_per_block);
    if (is_given(info->required_block) && !are_equal(block, info->required_block))
        return REFUSE(kernel, PTX_RUN_BAD_KERNEL_BLOCK,
                      "'%s' requires blocks of " DIM3 " threads, not " DIM3, info->name,
                      SIDES(info->required_block), SIDES(block));
    if (exec_volume(block) > info->max_threads)
        return REFUSE(kernel, PTX_RUN_BAD_KERNEL_BLOCK,
                      "'%s' allows %" PRIu32 " threads in a block, not %" PRIu64, info->name,
                      info->max_threads, exec_volume(block));
    return PTX_RUN_ACCEPTED;
}

static ptx_run_refusal check_cluster(const ptx_run_kernel *kernel,
                                     const ptx_run_launch_options *options)
{
    const ptx_run_kernel_info *info = &kernel->info;
    const ptx_run_dim3 cluster = options->cluster, grid = options->grid;
    const uint64_t most =
        exec_min(exec_max(limits_of(kernel)->blocks_per_cluster, 1),
                 info->max_cluster_blocks ? info->max_cluster_blocks : UINT32_MAX);

    if (!is_given(cluster))
        return info->needs_cluster ? REFUSE(kernel, PTX_RUN_BAD_CLUSTER,
                                            "'%s' must be launched with a cluster size", info->name)
                                   : PTX_RUN_ACCEPTED;
    if (is_given(info->required_cluster) && !are_equal(cluster, info->required_cluster))
        return REFUSE(kernel, PTX_RUN_BAD_CLUSTER,
                      "'%s' requires clusters of " DIM3 " blocks, not " DIM3, info->name,
                      SIDES(info->required_cluster), SIDES(cluster));
    if (!is_within(cluster, grid) || grid.x % cluster.x || grid.y % cluster.y || grid.z % cluster.z)
        return REFUSE(kernel, PTX_RUN_BAD_CLUSTER,
                      "clusters of " DIM3 " blocks do not divide a grid of " DIM3, SIDES(cluster),
                      SIDES(grid));
    if (exec_volume(cluster) > most)
        return REFUSE(kernel, PTX_RUN_BAD_CLUSTER,
                      "a cluster of %" PRIu64 " blocks is past the limit of %" PRIu64,
                      exec_volume(cluster), most);
    return PTX_RUN_ACCEPTED;
}

static ptx_run_refusal check_resources(const ptx_run_kernel *kernel,
                                       const ptx_run_launch_options *options)
{
    const ptx_run_limits *limits = limits_of(kernel);
    const ptx_run_kernel_info *info = &kernel->info;
    const uint64_t dynamic = options->dynamic_shared;
    const uint64_t resident =
        (uint64_t)limits->multiprocessors *
        ptx_run_occupancy(kernel, (uint32_t)exec_volume(options->block), dynamic);

    if (!exec_fits(info->shared_bytes, dynamic, limits->shared_per_block_optin))
        return REFUSE(kernel, PTX_RUN_TOO_MUCH_SHARED,
                      "%" PRIu64 " static and %" PRIu64
                      " dynamic bytes of shared memory are past the limit of %" PRIu32 " on %s",
                      info->shared_bytes, dynamic, limits->shared_per_block_optin, limits->arch);
    if (options->max_dynamic_shared && dynamic > *options->max_dynamic_shared)
        return REFUSE(kernel, PTX_RUN_TOO_MUCH_SHARED,
                      "%" PRIu64 " bytes of dynamic shared memory are past the %" PRIu32
                      " that '%s' is set to allow",
                      dynamic, *options->max_dynamic_shared, info->name);
    if (info->local_bytes > limits->stack)
        return REFUSE(kernel, PTX_RUN_TOO_MUCH_LOCAL,
                      "%" PRIu64 " bytes of local memory are past a thread's limit of %" PRIu64,
                      info->local_bytes, limits->stack);
    if (options->cooperative && exec_volume(options->grid) > resident)
        return REFUSE(kernel, PTX_RUN_TOO_MANY_BLOCKS,
                      "a cooperative launch of %" PRIu64 " blocks is past the %" PRIu64
                      " that can run at once",
                      exec_volume(options->grid), resident);
    return PTX_RUN_ACCEPTED;
}

static ptx_run_refusal check_arguments(const ptx_run_kernel *kernel,
                                       const ptx_run_launch_options *options)
{
    const ptx_run_kernel_info *info = &kernel->info;

    if (options->packed_arguments && options->packed_size < info->parameter_bytes)
        return REFUSE(kernel, PTX_RUN_BAD_ARGUMENTS,
                      "'%s' takes %" PRIu32 " bytes of arguments, not %zu", info->name,
                      info->parameter_bytes, options->packed_size);
    for (uint32_t i = 0; !options->packed_arguments && i < info->parameter_count; i++) {
        if (!options->arguments || !options->arguments[i])
            return REFUSE(kernel, PTX_RUN_BAD_ARGUMENTS, "the argument for '%s' is missing",
                          info->parameters[i].name);
    }
    return PTX_RUN_ACCEPTED;
}

ptx_run_refusal exec_read_launch(const ptx_run_kernel *kernel, const ptx_run_launch_options *given,
                                 ptx_run_launch_options *options)
{
    static launch_check *const checks[] = {check_shape, check_cluster, check_resources,
                                           check_arguments};
    ptx_run_refusal refusal = PTX_RUN_ACCEPTED;

    if (!options_read(options, sizeof *options, given))
        return REFUSE(kernel, PTX_RUN_BAD_ARGUMENTS, "the launch's options are malformed");
    if (!is_given(options->cluster))
        options->cluster = kernel->info.required_cluster;
    for (size_t i = 0; i < COUNT_OF(checks) && !refusal; i++)
        refusal = checks[i](kernel, options);
    return refusal;
}

ptx_run_refusal ptx_run_launch_refusal(ptx_run_kernel *kernel,
                                       const ptx_run_launch_options *options)
{
    ptx_run_launch_options known;

    exec_lock(kernel->info.module->device);

    const ptx_run_refusal refusal = exec_read_launch(kernel, options, &known);

    exec_unlock(kernel->info.module->device, PTX_OK);
    return refusal;
}

uint32_t ptx_run_occupancy(const ptx_run_kernel *kernel, uint32_t threads, uint64_t dynamic_shared)
{
    const ptx_run_limits *limits = limits_of(kernel);

    if (threads - 1 >= kernel->info.max_threads ||
        !exec_fits(kernel->info.shared_bytes, dynamic_shared, limits->shared_per_block_optin))
        return 0;

    const uint64_t shared =
        kernel->info.shared_bytes + dynamic_shared + limits->reserved_shared_per_block;

    return (uint32_t)exec_min(
        exec_min(limits->blocks_per_multiprocessor,
                 limits->threads_per_multiprocessor / exec_align(threads, EXEC_LANES)),
        limits->shared_per_multiprocessor / exec_max(shared, 1));
}
