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
    char apart[128]; /* keeps the next worker off this one's lines of the cache */
} thread;

static void *run_thread(void *context)
{
    thread *it = context;

    exec_work(it->pool, &it->worker);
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

/* Returns how many there are now, with the caller. The host's signals are not for the new ones. */
static uint32_t start_threads(thread *threads, uint32_t count)
{
    sigset_t all, earlier;
    uint32_t started = 1;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    while (started < count &&
           pthread_create(&threads[started].id, NULL, run_thread, &threads[started]) == 0)
        started++;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    return started;
}

void exec_run_grid(exec_launch *launch)
{
    const uint32_t count = launch->worker_count;
    thread *threads = ARENA_ARRAY(launch->memory, thread, count);
    exec_pool pool = {.launch = launch,
                      .batch = batch_size(launch),
                      .work = launch->earlier_work,
                      .standstill = {.live_workers = count, .epoch = 1}};

    for (uint32_t i = 0; i < count; i++) {
        threads[i].pool = &pool;
        threads[i].worker = (exec_worker){
            .launch = launch, .index = i, .random = hash_mix(launch->device->options.seed, i)};
    }

    const uint32_t started = count > 1 ? start_threads(threads, count) : 1;

    for (uint32_t i = started; i < count; i++)
        exec_leave_pool(&pool, &threads[i].worker);
    run_thread(&threads[0]);
    for (uint32_t i = 1; i < started; i++)
        pthread_join(threads[i].id, NULL);
    EXEC_NOTIFY(launch, on_launch_end, launch);
    for (uint32_t i = 0; i < started; i++)
        arena_free(threads[i].worker.memory);
    launch->device->time += pool.work - launch->earlier_work;
}
