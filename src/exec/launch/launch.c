/* ptx_run_launch(), and the launches that pause. */
#include <stdio.h>
#include <stdlib.h>

#include "exec/compile/compile.h"
#include "exec/launch/observers.h"
#include "exec/launch/refusal.h"
#include "exec/launch/threads.h"

enum {
    GRID_WORKSPACE_BYTES = 8 /* its own size, and a barrier */
};

/* One call of the host: its grid, and then those that kernels launch, one at a time. */
typedef struct launching {
    ptx_run_pause pause;
    ptx_run_device *device;
    bool can_pause;
    ptx_run_resumption how;
    exec_children children;
    uint64_t work; /* of the grids that have ended */

    /* Of the present grid. */
    exec_launch launch;
    const ptx_run_launch_options *options; /* until it runs */
    exec_allocation *workspace;
    exec_crew *crew; /* NULL between grids */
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

static void prepare(arena *memory, void *context)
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
    job->crew = exec_new_crew(launch);
}

static ptx_status end_grid(launching *job, ptx_status status)
{
    ptx_run_device *device = job->device;

    if (job->workspace)
        exec_release(&device->allocations, job->workspace);
    if (job->launch.has_paused)
        exec_end_pause(&device->allocations);
    job->workspace = NULL;
    job->crew = NULL;
    if (status == PTX_ERROR_WRITE)
        exec_set_error(device, job->how == PTX_RUN_CANCEL ? "the launch was cancelled"
                                                          : "a callback stopped the launch");
    else if (status != PTX_OK && status != PTX_ERROR_FAULT && status != PTX_ERROR_LIMIT)
        exec_set_error(device, "%s", ptx_status_message(status));
    return status;
}

/* It has paused if it leaves a `crew`. */
static ptx_status continue_grid(launching *job)
{
    exec_launch *launch = &job->launch;

    launch->may_pause = job->can_pause && job->how != PTX_RUN_GIVE_UP;
    launch->may_time_out = !job->can_pause || job->how >= PTX_RUN_TIME_OUT;
    launch->catches_up = job->how == PTX_RUN_CATCH_UP;
    launch->waits_for_host_threads = !job->can_pause;
    if (job->how == PTX_RUN_CANCEL)
        launch->status = PTX_ERROR_WRITE;
    if (exec_run_grid(job->crew, &job->pause, &job->work)) {
        job->device->allocations.paused_launches += !launch->has_paused;
        launch->has_paused = true;
        return PTX_OK;
    }
    job->device->time += job->work - launch->earlier_work;
    arena_free(launch->memory);
    return end_grid(job, launch->status);
}

static ptx_status start_grid(launching *job, ptx_run_kernel *kernel,
                             const ptx_run_launch_options *options)
{
    ptx_run_device *device = job->device;
    ptx_status status = exec_compile(kernel);

    job->launch = (exec_launch){.device = device,
                                .module = kernel->info.module,
                                .kernel = kernel,
                                .program = kernel->program,
                                .id = ++device->launch_count,
                                .start_time = device->time,
                                .earlier_work = job->work,
                                .children = &job->children,
                                .lock = PTHREAD_MUTEX_INITIALIZER};
    job->options = options;
    if (status == PTX_OK)
        status = arena_build(NULL, prepare, job);
    return status == PTX_OK ? continue_grid(job) : end_grid(job, status);
}

/* The thread that asked for it is gone, so a refusal stops all. */
static ptx_status start_child(launching *job, const exec_child *child)
{
    ptx_run_device *device = job->device;
    ptx_run_launch_options known;
    char message[sizeof device->error + 64];

    if (exec_read_launch(child->kernel, &child->options, &known) == PTX_RUN_ACCEPTED)
        return start_grid(job, child->kernel, &known);
    snprintf(message, sizeof message, "a launch from a kernel is refused: %s", device->error);
    return exec_add_finding(
               device,
               &(ptx_run_finding){.kind = PTX_RUN_TRAP, .is_fatal = true, .message = message})
               ? PTX_ERROR_FAULT
               : PTX_ERROR_MEMORY;
}

/* Until one pauses. `status` is that of the grid before them. */
static ptx_status run_children(launching *job, ptx_status status)
{
    for (exec_child *child; !job->crew && (child = exec_take_child(&job->children)); free(child)) {
        if (status == PTX_OK)
            status = start_child(job, child);
    }
    return status;
}

static ptx_status start(launching *job, ptx_run_kernel *kernel,
                        const ptx_run_launch_options *options)
{
    ptx_run_device *device = job->device = kernel->info.module->device;
    ptx_run_launch_options known;

    exec_lock(device);
    if (exec_read_launch(kernel, options, &known) != PTX_RUN_ACCEPTED)
        return exec_unlock(device, PTX_ERROR_ARGUMENT);
    return exec_unlock(device, run_children(job, start_grid(job, kernel, &known)));
}

ptx_status ptx_run_launch(ptx_run_kernel *kernel, const ptx_run_launch_options *options)
{
    return start(&(launching){0}, kernel, options);
}

static ptx_status hand_over(launching *job, ptx_status status, ptx_run_pause **pause)
{
    *pause = job && job->crew ? &job->pause : NULL;
    if (!*pause)
        free(job);
    return status;
}

ptx_status ptx_run_launch_start(ptx_run_kernel *kernel, const ptx_run_launch_options *options,
                                ptx_run_pause **pause)
{
    launching *job = malloc(sizeof *job);

    if (job)
        *job = (launching){.can_pause = true};
    return hand_over(job, job ? start(job, kernel, options) : PTX_ERROR_MEMORY, pause);
}

ptx_status ptx_run_launch_resume(ptx_run_pause **pause, ptx_run_resumption how)
{
    launching *job = (launching *)(void *)*pause;

    exec_lock(job->device);
    job->how = how;
    return hand_over(job, exec_unlock(job->device, run_children(job, continue_grid(job))), pause);
}
