#include "exec/launch/worker.h"

#include <fenv.h>
#include <sched.h>
#include <time.h>

#include "exec/async/signals.h"
#include "exec/launch/clusters.h"
#include "exec/launch/deadlock.h"
#include "exec/launch/probe.h"
#include "exec/launch/turn.h"
#include "exec/machine/frames.h"
#include "exec/machine/observer.h"

enum {
    TURN = 1 << 13, /* ops */
    PROBED_TURN = 1 << 8,
    SHUFFLED_TURN = 1 << 7, /* at most */
    WORK_BETWEEN_REPORTS = 1 << 18,
    /* Before the first probe. It doubles each time that the threads turn out to be moving. */
    PATIENCE = 1 << 19,
    PATIENCE_OF_VIGIL = 4 * PATIENCE, /* it rises no further while they keep looking at a flag */
    SPINNING_COST = 1 << 10,          /* what a round counts against that, if it is only spinning */
    PROBES_BEFORE_COMPANY = 4,
    /* On a busy host a yield costs milliseconds, and a loop that polls may be at work too. */
    SPINS_BEFORE_YIELD = 256,
    /* The nanoseconds that a stuck worker sleeps between probes. */
    WORKERS_TURN = 100000,
    HOSTS_TURN = 2000000,
    /* About what the largest GPUs hold at once. Threads that wait for more would hang on any. */
    MAX_RESIDENT_WARPS = 1 << 14
};

#define SECONDS_BETWEEN_REPORTS 0.1
#define SECONDS_OF_LONG_WAIT 1.0

typedef struct exec_runner {
    exec_worker *worker;
    exec_pool *pool;
    uint64_t next_cluster, end_cluster; /* of its batch */
    uint64_t finished_clusters;         /* not yet added to the pool's */

    uint64_t waited, patience; /* since it last finished a cluster or a probe */
    bool has_spun;             /* in that time */
    uint32_t spinning_probes;  /* that found it moving, though it had spun */
    bool has_all_company;      /* it could start no more clusters after the last of those */
    uint32_t spun_rounds;
    double behind_since; /* seconds; its clocks lack the time since, if it still waits */
    bool was_probing;    /* when the launch paused */
    exec_stall stall;
} runner;

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static uint64_t next_random(exec_worker *worker)
{
    worker->random = hash_mix(worker->random, 1);
    return worker->random;
}

/* False if none is left. */
static bool start_next_cluster(runner *run)
{
    exec_pool *pool = run->pool;

    if (run->next_cluster == run->end_cluster) {
        const uint64_t first = atomic_fetch_add(&pool->next_cluster, pool->batch);

        run->next_cluster = exec_min(first, pool->launch->cluster_count);
        run->end_cluster = exec_min(first + pool->batch, pool->launch->cluster_count);
    }
    if (run->next_cluster == run->end_cluster)
        return false;
    exec_start_cluster(run->worker, run->next_cluster++);
    return true;
}

/* Whether it has started any, on the way to running `wanted` at once. */
static bool start_clusters(runner *run, uint64_t wanted)
{
    const exec_launch *launch = run->pool->launch;
    const size_t running = run->worker->clusters.count;

    wanted = exec_min(wanted, MAX_RESIDENT_WARPS / (launch->cluster_size * launch->warps));
    while (run->worker->clusters.count < wanted && start_next_cluster(run))
        continue;
    return run->worker->clusters.count > running;
}

/* Those that are running may be waiting for ones that are not. */
static bool start_company(runner *run)
{
    return start_clusters(run, 2 * run->worker->clusters.count);
}

/* Gives each warp of the cluster a turn, and returns the busiest. */
static exec_turn run_cluster(exec_worker *worker, exec_cluster *cluster)
{
    const exec_launch *launch = worker->launch;
    const bool is_shuffled = launch->device->options.seed != 0;
    const uint32_t count = launch->cluster_size * launch->warps;
    const uint32_t first = is_shuffled ? (uint32_t)(next_random(worker) % count) : 0;
    uint32_t rank = first / launch->warps, index = first % launch->warps;
    exec_turn busiest = EXEC_TURN_IDLE;

    for (uint32_t i = 0; i < count; i++) {
        exec_warp *warp = &cluster->blocks[rank].warps[index];
        int64_t budget = worker->is_probing ? PROBED_TURN : TURN;

        if (is_shuffled && !worker->is_probing)
            budget = 1 + (int64_t)(next_random(worker) % SHUFFLED_TURN);
        if (warp->live)
            busiest = (exec_turn)exec_max(busiest, exec_run_warp(warp, budget));
        if (++index == launch->warps) {
            index = 0;
            rank = rank + 1 == launch->cluster_size ? 0 : rank + 1;
        }
    }
    return busiest;
}

/* The completion of an asynchronous operation counts as work. */
static exec_turn advance_asyncs(exec_cluster *cluster, exec_turn turn)
{
    exec_pace pace = EXEC_PACE_BUSY;

    if (turn != EXEC_TURN_WORKED)
        pace = turn == EXEC_TURN_IDLE || cluster->worker->is_probing ? EXEC_PACE_STUCK
                                                                     : EXEC_PACE_WAITING;
    return cluster->async_count > 0 && exec_advance_asyncs(cluster, pace) ? EXEC_TURN_WORKED : turn;
}

static void report_work(runner *run, exec_cluster *cluster)
{
    exec_pool *pool = run->pool;
    exec_launch *launch = pool->launch;
    const ptx_run_device_options *options = &launch->device->options;
    const uint64_t work = atomic_fetch_add(&pool->work, run->worker->work) + run->worker->work;
    bool goes_on = true;

    pool->finished_clusters += run->finished_clusters;
    run->worker->work = run->finished_clusters = 0;
    if (options->work_limit && work > options->work_limit)
        exec_report_work_limit(cluster);
    if (!options->progress)
        return;
    pthread_mutex_lock(&launch->lock);
    if (pool->last_progress == 0) {
        pool->last_progress = seconds_now();
    } else if (seconds_now() - pool->last_progress >= SECONDS_BETWEEN_REPORTS) {
        const ptx_run_progress progress = {
            launch->kernel->info.name, pool->finished_clusters * launch->cluster_size,
            launch->cluster_count * launch->cluster_size, work, pool->host_wait};

        goes_on = options->progress(options->context, &progress);
        pool->last_progress = seconds_now();
    }
    pthread_mutex_unlock(&launch->lock);
    if (!goes_on)
        arena_fail(run->worker->memory, PTX_ERROR_WRITE);
}

static exec_turn run_round(runner *run)
{
    exec_worker *worker = run->worker;
    const bool has_limit = worker->launch->device->options.work_limit != 0;
    exec_turn busiest = EXEC_TURN_IDLE;

    for (size_t i = 0; i < worker->clusters.count; i++) {
        exec_cluster *cluster = worker->clusters.items[i];
        const uint64_t earlier_work = worker->work;
        const exec_turn turn = advance_asyncs(cluster, run_cluster(worker, cluster));

        /* Only a cluster's own threads can wake those that wait. */
        if (turn == EXEC_TURN_IDLE && cluster->live_blocks > 0)
            exec_report_deadlock(&cluster, 1, false);
        busiest = (exec_turn)exec_max(busiest, turn);
        run->waited += worker->work - earlier_work;
        if (worker->work >= WORK_BETWEEN_REPORTS || has_limit)
            report_work(run, cluster);
        if (cluster->live_blocks == 0) {
            exec_end_cluster(worker, i--);
            run->finished_clusters++;
            run->waited = run->spinning_probes = 0;
            run->has_all_company = false;
            worker->vigil.repeats = 0;
        }
    }
    return busiest;
}

static void begin_probe(runner *run)
{
    pthread_mutex_lock(&run->pool->launch->lock);
    run->stall.probe_epoch = run->pool->standstill.epoch;
    pthread_mutex_unlock(&run->pool->launch->lock);
    exec_begin_probe(run->worker);
}

static void get_moving(runner *run)
{
    if (run->stall.was_stuck) {
        pthread_mutex_lock(&run->pool->launch->lock);
        exec_stir(&run->pool->standstill);
        run->pool->host_wait_start = 0;
        run->pool->host_wait = NULL;
        pthread_mutex_unlock(&run->pool->launch->lock);
    }
    run->stall.was_stuck = run->has_spun = false;
    run->behind_since = 0;
    run->waited = 0;
}

/* Tells the other workers that this one gets nowhere, and does what follows if none does. */
static exec_outlook join_standstill(runner *run, const exec_diagnosis *found)
{
    exec_worker *worker = run->worker;
    exec_pool *pool = run->pool;

    pthread_mutex_lock(&worker->launch->lock);

    const exec_outlook outlook =
        exec_get_stuck(worker->launch, &pool->standstill, &run->stall, found);

    if ((outlook == EXEC_WAITS_FOR_HOST || outlook == EXEC_PAUSES) && pool->host_wait_start == 0)
        pool->host_wait_start = seconds_now();
    if (outlook == EXEC_PAUSES)
        pool->is_pausing = true;

    const bool is_news = found->polled && !pool->host_wait && pool->host_wait_start > 0 &&
                         (exec_is_hosts(found->polled) || !pool->standstill.polls_host) &&
                         seconds_now() - pool->host_wait_start >= SECONDS_OF_LONG_WAIT;

    pthread_mutex_unlock(&worker->launch->lock);
    if (is_news)
        pool->host_wait =
            exec_describe_host_wait(worker->clusters.items, worker->clusters.count, found->polled);
    if (outlook == EXEC_DEADLOCKED || outlook == EXEC_DEADLOCKED_WITH_HOST)
        exec_report_deadlock(worker->clusters.items, worker->clusters.count,
                             outlook == EXEC_DEADLOCKED_WITH_HOST);
    /* A worker that mostly sleeps would take seconds to do the work for its next report. */
    if (worker->clusters.count > 0)
        report_work(run, worker->clusters.items[0]);
    return outlook;
}

static void stay_stuck(runner *run, const exec_diagnosis *found)
{
    if (join_standstill(run, found) == EXEC_WAITS_FOR_HOST)
        nanosleep(&(struct timespec){.tv_nsec = HOSTS_TURN}, NULL);
    else if (run->pool->launch->worker_count > 1)
        nanosleep(&(struct timespec){.tv_nsec = WORKERS_TURN}, NULL);
    begin_probe(run);
}

/* Threads that count their attempts, or work between them, never look stuck. The launch pauses for
 * them all the same, as they may be waiting to be told to stop. */
static void stay_restless(runner *run, const exec_diagnosis *found)
{
    if (run->pool->launch->may_pause)
        join_standstill(run, found);
    else
        get_moving(run);
    run->has_spun = false;
    run->waited = 0;
}

static void keep_moving(runner *run, const exec_diagnosis *found)
{
    const exec_vigil *vigil = &run->worker->vigil;

    if (run->has_spun && ++run->spinning_probes % PROBES_BEFORE_COMPANY == 0)
        run->has_all_company = !start_company(run);
    if (vigil->repeats > 0 && (run->has_all_company || run->patience >= PATIENCE_OF_VIGIL)) {
        stay_restless(run, &(exec_diagnosis){EXEC_RESTLESS, vigil->region, vigil->seen});
    } else if (found->verdict == EXEC_RESTLESS && run->has_spun && run->has_all_company) {
        stay_restless(run, found);
    } else {
        if (!run->has_spun)
            run->patience = exec_min(2 * run->patience, UINT64_C(64) * PATIENCE);
        get_moving(run);
    }
}

static void act_on(runner *run, exec_diagnosis found)
{
    if (found.verdict == EXEC_UNDECIDED)
        return;
    if (found.verdict != EXEC_STUCK)
        keep_moving(run, &found);
    else if (start_company(run))
        get_moving(run);
    else
        stay_stuck(run, &found);
    run->worker->vigil.repeats = 0;
}

/* Memory may be freed during a pause, so nothing stays in flight. */
static void come_to_rest(runner *run)
{
    exec_worker *worker = run->worker;

    if (run->behind_since == 0 && worker->clusters.count > 0)
        run->behind_since = seconds_now();
    run->was_probing = worker->is_probing;
    if (worker->is_probing)
        exec_end_probe(worker);
    for (size_t i = 0; i < worker->clusters.count; i++) {
        while (exec_advance_asyncs(worker->clusters.items[i], EXEC_PACE_STUCK))
            continue;
    }
}

static void run_clusters(arena *memory, void *context)
{
    runner *run = context;
    exec_worker *worker = run->worker;
    const exec_launch *launch = worker->launch;

    (void)memory;
    if (run->was_probing)
        begin_probe(run);
    if (launch->is_cooperative && !launch->has_paused)
        start_clusters(run, run->pool->batch);
    while (launch->status == PTX_OK && !run->pool->is_pausing &&
           (worker->clusters.count > 0 || start_next_cluster(run))) {
        if (run_round(run) == EXEC_TURN_SPUN) {
            run->has_spun = true;
            run->waited += SPINNING_COST * worker->clusters.count;
            if (launch->worker_count > 1 && !worker->is_probing &&
                ++run->spun_rounds % SPINS_BEFORE_YIELD == 0)
                sched_yield();
        }
        if (worker->is_probing)
            act_on(run, exec_probe_round(worker));
        else if (run->waited > run->patience * worker->clusters.count)
            begin_probe(run);
    }
    if (launch->status == PTX_OK)
        come_to_rest(run);
}

static void equip(arena *memory, void *context)
{
    const runner *first = context;
    exec_worker *worker = first->worker;
    const exec_program *program = worker->launch->program;

    worker->runner = memcpy(ARENA_NEW(memory, runner), first, sizeof *first);
    worker->free_frames = ARENA_ARRAY(memory, exec_frame *, program->function_count);
    worker->recent_regions = ARENA_ARRAY(memory, const exec_region *, program->op_count);
    worker->shortcuts = ARENA_ARRAY(memory, exec_shortcut, program->op_count);
    worker->spare = exec_allocate_slots(memory, exec_slot_bytes(EXEC_LONG));
    worker->stretch_memory = arena_child(memory);
    worker->memory = memory;
}

bool exec_work(exec_pool *pool, exec_worker *worker)
{
    ptx_status status = PTX_OK, running = PTX_OK;
    fenv_t hosts;

    if (!worker->memory)
        status = arena_build(NULL, equip,
                             &(runner){.worker = worker, .pool = pool, .patience = PATIENCE});
    /* The program may have chosen another rounding, or to flush subnormals. */
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    if (status == PTX_OK)
        status = arena_try(worker->memory, run_clusters, worker->runner);
    fesetenv(&hosts);
    atomic_compare_exchange_strong(&pool->launch->status, &running, status);
    return status == PTX_OK && pool->is_pausing;
}

static void renew_stretch_memory(arena *memory, void *context)
{
    exec_worker *worker = context;

    arena_free(worker->stretch_memory);
    worker->stretch_memory = NULL;
    worker->stretch_memory = arena_child(memory);
}

ptx_status exec_refresh_worker(exec_worker *worker)
{
    const size_t op_count = worker->launch->program->op_count;
    runner *run = worker->runner;

    if (worker->launch->catches_up && run->behind_since > 0) {
        const double now = seconds_now();

        worker->time_skipped += (uint64_t)(1e9 * (now - run->behind_since));
        run->behind_since = now;
    }
    memset(worker->recent_regions, 0, op_count * sizeof(const exec_region *));
    memset(worker->shortcuts, 0, op_count * sizeof *worker->shortcuts);
    memset(worker->recent_globals, 0, sizeof worker->recent_globals);
    return arena_try(worker->memory, renew_stretch_memory, worker);
}

void exec_leave_pool(exec_pool *pool, exec_worker *worker)
{
    pthread_mutex_lock(&pool->launch->lock);
    if (worker->memory)
        EXEC_NOTIFY(pool->launch, on_worker_end, worker);
    pool->work += worker->work;
    pool->standstill.live_workers--;
    pool->standstill.is_caller_idle |= worker->index == 0;
    exec_stir(&pool->standstill);
    pthread_mutex_unlock(&pool->launch->lock);
}
