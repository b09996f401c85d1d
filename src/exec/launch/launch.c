/* ptx_run_launch() */
#include <stdio.h>
#include <stdlib.h>

#include "exec/compile/compile.h"
#include "exec/launch/observers.h"
#include "exec/launch/refusal.h"
#include "exec/launch/threads.h"

enum {
    GRID_WORKSPACE_BYTES = 8 /* its own size, and a barrier */
};

typedef struct launching {
    exec_launch launch;
    const ptx_run_launch_options *options;
    exec_allocation *workspace;
} launching;

static void set_shape(exec_launch *launch, const ptx_run_launch_options *options)
{
    const ptx_run_dim3 grid = options->grid;
    const ptx_run_dim3 cluster = options->cluster.x ? options->cluster : (ptx_run_dim3){1, 1, 1};

    launch->grid = grid;
    launch->block = options->block;
    launch->cluster = cluster;
    launch->cluster_grid =
        (ptx_run_dim3){grid.x / cluster.x, grid.y / cluster.y, grid.z / cluster.z};
    launch->threads = (uint32_t)exec_volume(options->block);
    launch->warps = (launch->threads + EXEC_LANES - 1) / EXEC_LANES;
    launch->cluster_size = (uint32_t)exec_volume(cluster);
    launch->cluster_count = exec_volume(launch->cluster_grid);
    launch->has_clusters = options->cluster.x != 0;
    launch->is_cooperative = options->cooperative;
    launch->worker_count = (uint32_t)exec_min(launch->device->options.jobs, launch->cluster_count);
}

static void set_thread_ids(exec_launch *launch)
{
    exec_thread_ids *ids = ARENA_ARRAY(launch->memory, exec_thread_ids, launch->warps);

    for (uint32_t thread = 0; thread < launch->threads; thread++) {
        const ptx_run_dim3 id = exec_position(thread, launch->block);
        exec_thread_ids *warp = &ids[thread / EXEC_LANES];

        warp->along[0][thread % EXEC_LANES] = id.x;
        warp->along[1][thread % EXEC_LANES] = id.y;
        warp->along[2][thread % EXEC_LANES] = id.z;
    }
    launch->thread_ids = ids;
}

static void set_parameters(exec_launch *launch, const ptx_run_launch_options *options)
{
    const ptx_run_kernel_info *info = &launch->kernel->info;
    uint8_t *bytes = ARENA_ARRAY(launch->memory, uint8_t, info->parameter_bytes + 1);

    if (options->packed_arguments)
        memcpy(bytes, options->packed_arguments, info->parameter_bytes);
    for (uint32_t i = 0; !options->packed_arguments && i < info->parameter_count; i++)
        memcpy(bytes + info->parameters[i].offset, options->arguments[i], info->parameters[i].size);
    launch->parameters.start = EXEC_PARAM_WINDOW + EXEC_PARAM_START;
    launch->parameters.size = info->parameter_bytes;
    launch->parameters.bytes = bytes;
    launch->parameters.space = ISA_SPACE_PARAM;
    launch->parameters.is_read_only = true;
}

static void set_shared(exec_launch *launch, const ptx_run_launch_options *options)
{
    const ptx_run_kernel *kernel = launch->kernel;
    const size_t reserved = launch->program->uses_reserved_shared;
    const size_t count = reserved + kernel->shared.count;
    exec_region *regions = ARENA_ARRAY(launch->memory, exec_region, count);
    exec_region *dynamic = &regions[count - 1];

    /* For a kernel that does not ask where that is, it is a gap like any other. */
    if (reserved) {
        regions->start = EXEC_SHARED_WINDOW + EXEC_RESERVED_SHARED_START;
        regions->size = EXEC_SHARED_START - EXEC_RESERVED_SHARED_START;
        regions->offset = EXEC_RESERVED_SHARED_START;
        regions->space = ISA_SPACE_SHARED;
        regions->name = "%reserved_smem";
    }
    memcpy(regions + reserved, kernel->shared.items, kernel->shared.count * sizeof *regions);
    dynamic->size = launch->dynamic_shared = (uint32_t)options->dynamic_shared;
    launch->shared = regions;
    launch->shared_count = (uint32_t)count - (dynamic->size == 0 && !kernel->has_dynamic_shared);
    launch->shared_end = dynamic->offset + launch->dynamic_shared;
}

static void set_workspace(launching *job)
{
    const exec_allocation_request request = {
        .kind = PTX_RUN_MEMORY_GLOBAL, .size = GRID_WORKSPACE_BYTES, .name = "grid.sync()"};

    job->workspace = exec_allocate(&job->launch.device->allocations, &request);
    if (!job->workspace)
        arena_fail(job->launch.memory, PTX_ERROR_MEMORY);
    memcpy(job->workspace->region.bytes, &(uint32_t){GRID_WORKSPACE_BYTES}, sizeof(uint32_t));
    job->launch.grid_workspace = job->workspace->region.start;
}

static void run(arena *memory, void *context)
{
    launching *job = context;
    exec_launch *launch = &job->launch;

    launch->memory = memory;
    set_shape(launch, job->options);
    set_thread_ids(launch);
    set_parameters(launch, job->options);
    set_shared(launch, job->options);
    if (launch->is_cooperative)
        set_workspace(job);
    exec_attach_observers(launch);
    exec_run_grid(launch);
    arena_require(memory, launch->status);
}

static ptx_status launch_kernel(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                                exec_children *children, uint64_t earlier_work)
{
    ptx_run_device *device = kernel->info.module->device;
    ptx_status status = exec_compile(kernel);
    launching job = {.launch = {.device = device,
                                .module = kernel->info.module,
                                .kernel = kernel,
                                .program = kernel->program,
                                .id = ++device->launch_count,
                                .start_time = device->time,
                                .earlier_work = earlier_work,
                                .children = children,
                                .lock = PTHREAD_MUTEX_INITIALIZER},
                     .options = options};

    if (status == PTX_OK)
        status = arena_scratch(NULL, run, &job);
    if (job.workspace)
        exec_release(&device->allocations, job.workspace);
    if (status == PTX_ERROR_WRITE)
        exec_set_error(device, "a callback stopped the launch");
    else if (status != PTX_OK && status != PTX_ERROR_FAULT && status != PTX_ERROR_LIMIT)
        exec_set_error(device, "%s", ptx_status_message(status));
    return status;
}

/* The thread that asked for it is gone, so a refusal stops all. */
static ptx_status launch_child(const exec_child *child, exec_children *children,
                               uint64_t earlier_work)
{
    ptx_run_device *device = child->kernel->info.module->device;
    ptx_run_launch_options known;
    char message[sizeof device->error + 64];

    if (exec_read_launch(child->kernel, &child->options, &known) == PTX_RUN_ACCEPTED)
        return launch_kernel(child->kernel, &known, children, earlier_work);
    snprintf(message, sizeof message, "a launch from a kernel is refused: %s", device->error);
    return exec_add_finding(
               device,
               &(ptx_run_finding){.kind = PTX_RUN_TRAP, .is_fatal = true, .message = message})
               ? PTX_ERROR_FAULT
               : PTX_ERROR_MEMORY;
}

static ptx_status launch_family(ptx_run_kernel *kernel, const ptx_run_launch_options *options)
{
    const ptx_run_device *device = kernel->info.module->device;
    const uint64_t start_time = device->time;
    exec_children children = {0};
    ptx_status status = launch_kernel(kernel, options, &children, 0);

    for (exec_child *child; (child = exec_take_child(&children)); free(child)) {
        if (status == PTX_OK)
            status = launch_child(child, &children, device->time - start_time);
    }
    return status;
}

ptx_status ptx_run_launch(ptx_run_kernel *kernel, const ptx_run_launch_options *options)
{
    ptx_run_device *device = kernel->info.module->device;
    ptx_run_launch_options known;

    exec_lock(device);
    if (exec_read_launch(kernel, options, &known) != PTX_RUN_ACCEPTED)
        return exec_unlock(device, PTX_ERROR_ARGUMENT);
    return exec_unlock(device, launch_family(kernel, &known));
}
