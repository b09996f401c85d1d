/* A debugger's life, and the events of modules, launches and findings. */
#include "exec/debug/steer.h"
#include "exec/debug/stops.h"
#include "exec/launch/turn.h"

static ptx_run_debugger *debugger_on(const ptx_run_device *device)
{
    return device->attendant->debugger;
}

static void tell_of_load(const ptx_run_module *module)
{
    ptx_run_debugger *debugger = debugger_on(module->device);
    ptx_run_event event = {PTX_RUN_EVENT_LOAD, .module = module, .path = module->path};
    ptx_images *images;

    if (!(debugger->events & PTX_RUN_EVENT_LOAD))
        return;
    event.status = ptx_run_debug_images(module, NULL, &images);
    event.images = images;
    if (images)
        ptx_images_get(images, &event.relocated, &event.nonrelocated, &event.size);
    exec_tell(debugger, event);
    ptx_images_free(images);
}

static void tell_of_unload(const ptx_run_module *module)
{
    exec_tell(debugger_on(module->device),
              (ptx_run_event){PTX_RUN_EVENT_UNLOAD, .module = module, .path = module->path});
}

/* A warp gets its frame only when it first runs, but the client may look at any. */
static void start_warps(exec_cluster *cluster)
{
    const exec_launch *launch = cluster->worker->launch;

    for (uint32_t rank = 0; rank < launch->cluster_size; rank++) {
        for (uint32_t index = 0; index < launch->warps; index++) {
            exec_warp *warp = &cluster->blocks[rank].warps[index];

            if (warp->has_started)
                continue;
            exec_start_warp(warp);
            if (!warp->observed[EXEC_DEBUGGER])
                warp->observed[EXEC_DEBUGGER] = ARENA_NEW(warp->worker->memory, exec_trail);
            ((exec_trail *)warp->observed[EXEC_DEBUGGER])->seen = 0;
        }
    }
}

static void steer_cluster(exec_cluster *cluster)
{
    exec_debugger_of(cluster->worker->launch)->worker = cluster->worker;
    start_warps(cluster);
}

static uint64_t number_of(ptx_run_dim3 position, ptx_run_dim3 size)
{
    return ((uint64_t)position.z * size.y + position.y) * size.x + position.x;
}

static void tell_of_finding(exec_warp *warp, const ptx_run_finding *finding)
{
    const exec_launch *launch = warp->launch;
    ptx_run_debugger *debugger = exec_debugger_of(launch);
    const ptx_run_thread blamed = {number_of(finding->block, launch->grid),
                                   (uint32_t)number_of(finding->thread, launch->block)};

    for (size_t i = 0; i < warp->worker->clusters.count; i++)
        start_warps(warp->worker->clusters.items[i]);
    pthread_mutex_lock(&debugger->lock);
    debugger->worker = warp->worker;
    exec_tell(debugger,
              (ptx_run_event){PTX_RUN_EVENT_FINDING, .finding = finding,
                              .thread = finding->stack ? blamed : exec_name_thread(warp, 0)});
    pthread_mutex_unlock(&debugger->lock);
}

static void tell_of_end(exec_launch *launch)
{
    ptx_run_debugger *debugger = exec_debugger_of(launch);

    debugger->worker = NULL;
    debugger->step = (exec_step){0};
    exec_tell(debugger, (ptx_run_event){PTX_RUN_EVENT_END, .status = launch->status});
    debugger->launch = NULL;
}

static void focus_on(ptx_run_debugger *debugger, exec_launch *launch)
{
    debugger->launch = launch;
    debugger->observer.on_cluster = launch->steer ? steer_cluster : NULL;
    debugger->observer.on_return = launch->steer ? exec_note_return : NULL;
    debugger->observer.on_access = launch->steer ? exec_watch_access : NULL;
    memset(&debugger->watch_hits, 0, sizeof debugger->watch_hits);
}

static bool attend_launch(exec_launch *launch)
{
    ptx_run_debugger *debugger = debugger_on(launch->device);

    launch->observed[EXEC_DEBUGGER] = debugger;
    debugger->launch = launch;
    debugger->until_tick = debugger->others_turn = 0;
    debugger->step = (exec_step){0}; /* of a launch that has paused */
    exec_tell(debugger, (ptx_run_event){.kind = PTX_RUN_EVENT_START});
    if (debugger->events & EXEC_STEERING_EVENTS) {
        launch->steer = exec_steer;
        launch->observes_ops = true;
        launch->worker_count = 1;
    }
    focus_on(debugger, launch);
    return true;
}

static void look_away(exec_worker *worker)
{
    ptx_run_debugger *debugger = exec_debugger_of(worker->launch);

    debugger->launch = NULL;
    debugger->worker = NULL;
}

static void look_back(exec_worker *worker)
{
    exec_launch *launch = worker->launch;
    ptx_run_debugger *debugger = exec_debugger_of(launch);

    focus_on(debugger, launch);
    debugger->worker = launch->steer ? worker : NULL;
    if (debugger->step.warp && debugger->step.warp->launch != launch)
        debugger->step = (exec_step){0};
}

static void make_debugger(arena *memory, void *context)
{
    ptx_run_debugger **out = context, *debugger = ARENA_NEW(memory, ptx_run_debugger);

    debugger->memory = memory;
    debugger->observer = (exec_observer){.on_launch = attend_launch,
                                         .on_launch_end = tell_of_end,
                                         .on_pause = look_away,
                                         .on_resume = look_back,
                                         .after_finding = tell_of_finding};
    debugger->attendant =
        (exec_attendant){debugger, &debugger->observer, tell_of_load, tell_of_unload};
    if (pthread_mutex_init(&debugger->lock, NULL) != 0)
        arena_fail(memory, PTX_ERROR_MEMORY);
    *out = debugger;
}

ptx_status ptx_run_debugger_new(ptx_run_device *device, uint32_t events, ptx_run_event_fn *on_event,
                                void *context, ptx_run_debugger **out)
{
    *out = NULL;
    exec_lock(device);

    const ptx_status status =
        device->attendant ? PTX_ERROR_CONFLICT : arena_build(NULL, make_debugger, out);

    if (*out) {
        (*out)->device = device;
        (*out)->events = events;
        (*out)->on_event = on_event;
        (*out)->context = context;
        device->attendant = &(*out)->attendant;
    }
    return exec_unlock(device, status);
}

void ptx_run_debugger_free(ptx_run_debugger *debugger)
{
    if (!debugger)
        return;
    exec_lock(debugger->device);
    debugger->device->attendant = NULL;
    exec_unlock(debugger->device, PTX_OK);
    pthread_mutex_destroy(&debugger->lock);
    arena_free(debugger->memory);
}

void ptx_run_debug_listen(ptx_run_debugger *debugger, uint32_t events)
{
    debugger->events = events;
}
