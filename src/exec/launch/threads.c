#include "exec/launch/threads.h"

#include <signal.h>

#include "exec/launch/worker.h"
#include "exec/machine/observer.h"

enum {
    BATCH_WARPS = 256, /* a worker takes clusters that follow each other, with up to this many */
    LEAST_BATCHES = 64 /* for each worker, so that all end at about the same time */
};

typedef struct thread {
    exec_worker worker;
    exec_pool *pool;
    pthread_t id;
    bool is_running, has_left;
    char apart[128]; /* keeps the next worker off this one's lines of the cache */
} thread;

struct exec_crew {
    exec_pool pool;
    thread *threads; /* the first is the caller's */
};

static void dismiss(thread *it)
{
    if (!it->has_left)
        exec_leave_pool(it->pool, &it->worker);
    it->has_left = true;
}

static void *run_thread(void *context)
{
    thread *it = context;

    if (!it->has_left && !exec_work(it->pool, &it->worker))
        dismiss(it);
    return NULL;
}

static uint64_t batch_size(const exec_launch *launch)
{
    const uint64_t share =
        (launch->cluster_count + launch->worker_count - 1) / launch->worker_count;

    if (launch->is_cooperative)
        return share;
    /* Blocks that poll tend to wait for the one before, which must then not lie in a batch. */
    if (launch->program->polls)
        return 1;
    return exec_max(
        1, exec_min(share / LEAST_BATCHES, BATCH_WARPS / (launch->cluster_size * launch->warps)));
}

exec_crew *exec_new_crew(exec_launch *launch)
{
    exec_crew *crew = ARENA_NEW(launch->memory, exec_crew);

    crew->threads = ARENA_ARRAY(launch->memory, thread, launch->worker_count);
    crew->pool = (exec_pool){.launch = launch,
                             .batch = batch_size(launch),
                             .work = launch->earlier_work,
                             .standstill = {.live_workers = launch->worker_count, .epoch = 1}};
    for (uint32_t i = 0; i < launch->worker_count; i++) {
        crew->threads[i].pool = &crew->pool;
        crew->threads[i].worker = (exec_worker){
            .launch = launch, .index = i, .random = hash_mix(launch->device->options.seed, i)};
    }
    return crew;
}

/* The host's signals are not for these. The others can do the share of one that cannot start,
 * unless it has begun that before a pause. */
static void start_threads(thread *first, const thread *end)
{
    sigset_t all, earlier;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    for (thread *it = first; it < end; it++) {
        it->is_running = false;
        if (it->has_left)
            continue;
        it->is_running = pthread_create(&it->id, NULL, run_thread, it) == 0;
        if (it->is_running)
            continue;
        if (it->worker.memory)
            it->pool->launch->status = PTX_ERROR_MEMORY;
        dismiss(it);
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

static void end_pause(exec_crew *crew, const thread *end)
{
    exec_launch *launch = crew->pool.launch;

    crew->pool.is_pausing = false;
    exec_look_again(&crew->pool.standstill, launch->may_pause);
    for (thread *it = crew->threads; it < end; it++) {
        if (it->has_left)
            continue;
        if (exec_refresh_worker(&it->worker) != PTX_OK)
            launch->status = PTX_ERROR_MEMORY;
        EXEC_NOTIFY(launch, on_resume, &it->worker);
    }
}

static void begin_pause(exec_crew *crew, const thread *end, ptx_run_pause *pause)
{
    const exec_standstill *all = &crew->pool.standstill;

    *pause = (ptx_run_pause){all->has_moved, all->polls_host, all->is_restless};
    for (thread *it = crew->threads; it < end; it++) {
        if (!it->has_left)
            EXEC_NOTIFY(crew->pool.launch, on_pause, &it->worker);
    }
}

bool exec_run_grid(exec_crew *crew, ptx_run_pause *pause, uint64_t *work)
{
    exec_launch *launch = crew->pool.launch;
    thread *const threads = crew->threads, *const end = threads + launch->worker_count;

    launch->stretch = ++launch->device->stretch_count;
    if (launch->has_paused)
        end_pause(crew, end);
    if (launch->worker_count > 1)
        start_threads(threads + 1, end);
    run_thread(threads);
    for (const thread *it = threads + 1; it < end; it++) {
        if (it->is_running)
            pthread_join(it->id, NULL);
    }
    if (launch->status == PTX_OK && crew->pool.standstill.live_workers > 0) {
        begin_pause(crew, end, pause);
        return true;
    }
    for (thread *it = threads; it < end; it++)
        dismiss(it);
    EXEC_NOTIFY(launch, on_launch_end, launch);
    for (const thread *it = threads; it < end; it++)
        arena_free(it->worker.memory);
    *work = crew->pool.work;
    return false;
}
