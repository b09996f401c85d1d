#include "cuda/driver/order/progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/stat.h>

enum {
    /* In a row. Kernels may keep each other busy until the host stops them. */
    MAX_SWEEPS = 8,
    /* A kernel may pass on a value without seeming to move, so one sweep proves nothing. */
    FUTILE_SWEEPS = 3,
    QUERIES_OF_A_WAIT = 100
};

/* The seconds of a standstill after which kernels' clocks follow the real one; and after which it
 * is a deadlock, if only a call of CUDA could end it. */
#define SECONDS_TO_CATCH_UP 0.1
#define SECONDS_TO_CALL 2.0

/* Since work last got anywhere. */
static struct standstill {
    uint64_t number;
    double start;
    unsigned waiting_threads, queries;
    bool is_swept; /* all of the backlog has had a look at memory as it is */
} still;

static bool has_poller, is_exiting;
static atomic_bool has_waited; /* ever */

static double seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool has_lasted(double seconds)
{
    return seconds_now() - still.start >= seconds;
}

static void note_movement(void)
{
    still = (struct standstill){.number = still.number + 1, .start = seconds_now()};
}

/* Returns what the work that is left waits for, and whether any has moved. */
static ptx_run_pause advance(ptx_run_resumption how)
{
    ptx_run_pause found = {0};

    for (unsigned i = 0; i < MAX_SWEEPS && !backlog_is_busy(); i++) {
        attempt now = {how, .is_routine = still.is_swept && how == PTX_RUN_RETRY};

        backlog_sweep(&now, NULL);
        found = (ptx_run_pause){found.has_moved || now.found.has_moved, now.found.polls_host,
                                now.found.is_restless};
        still.is_swept = !now.found.has_moved;
        if (still.is_swept)
            break;
        note_movement();
        how = PTX_RUN_RETRY;
    }
    return found;
}

static ptx_run_pause advance_patiently(void)
{
    return advance(has_lasted(SECONDS_TO_CATCH_UP) ? PTX_RUN_CATCH_UP : PTX_RUN_RETRY);
}

/* The blame goes to what the host waits for, if that is stuck by itself. */
static void give_up(const goal *wanted)
{
    attempt now = {.how = PTX_RUN_GIVE_UP};

    if (!wanted->point)
        backlog_sweep(&now, &wanted->at);
    if (!now.found.has_moved)
        backlog_sweep(&now, NULL);
    note_movement();
    advance(PTX_RUN_RETRY);
}

static bool is_reached(const goal *wanted)
{
    return wanted->point ? wanted->point->is_reached : !backlog_holds_up(&wanted->at);
}

cuda_status progress_query(goal wanted)
{
    if (is_reached(&wanted))
        return STATUS_OK;
    REQUIRE_OR(!backlog_is_busy(), NOT_READY);

    const ptx_run_pause found = advance_patiently();

    /* To ask again and again is to wait. */
    if (!found.polls_host && !found.is_restless && ++still.queries >= QUERIES_OF_A_WAIT &&
        has_lasted(SECONDS_TO_CALL) && !advance(PTX_RUN_TIME_OUT).has_moved)
        give_up(&wanted);
    return is_reached(&wanted) ? STATUS_OK : STATUS_NOT_READY;
}

/* The folder has one for each thread in it, and so that many links besides its own two. */
static bool do_all_threads_wait(void)
{
    struct stat tasks;

    return is_exiting || stat("/proc/self/task", &tasks) != 0 ||
           tasks.st_nlink <= 2 + (nlink_t)still.waiting_threads + has_poller;
}

cuda_status progress_wait(goal wanted)
{
    uint64_t counted_in = 0; /* the standstill */
    unsigned futile_sweeps = 0;

    while (!is_reached(&wanted)) {
        REQUIRE_OR(!backlog_is_busy(), NOT_PERMITTED);
        if (counted_in != still.number) {
            counted_in = still.number;
            still.waiting_threads++;
            futile_sweeps = 0;
        }

        /* Asked first, as a thread may set a flag and end at any time. */
        const bool is_alone = do_all_threads_wait();
        ptx_run_pause found = advance_patiently();
        const bool is_hopeless =
            !found.has_moved && (is_alone || (!found.polls_host && has_lasted(SECONDS_TO_CALL)));

        if (is_hopeless)
            found = advance(PTX_RUN_TIME_OUT);
        futile_sweeps =
            is_hopeless && !found.has_moved && !found.is_restless ? futile_sweeps + 1 : 0;
        if (futile_sweeps >= FUTILE_SWEEPS)
            give_up(&wanted);
        else if (!is_reached(&wanted))
            driver_sleep();
    }
    return STATUS_OK;
}

static void finish(cuda_context *context)
{
    progress_wait((goal){.at = backlog_end(context, 0, FOLLOWS_ALL)});
}

/* A program that ends must not leave work undone, nor a deadlock unreported. */
__attribute__((destructor)) static void finish_at_exit(void)
{
    if (!has_waited)
        return;

    const cuda_status entered = driver_enter(NEEDS_NOTHING);

    is_exiting = true;
    if (entered == STATUS_OK)
        finish(NULL);
    driver_leave(&entered);
}

static void *poll_backlog(void *unused)
{
    const cuda_status entered = driver_enter(NEEDS_NOTHING);

    while (!backlog_is_empty()) {
        driver_sleep();
        advance_patiently();
    }
    has_poller = false;
    driver_leave(&entered);
    return unused;
}

/* The host's signals are not for it. */
static bool start_poller(void)
{
    sigset_t all, earlier;
    pthread_t thread;

    has_waited = true;
    driver.finish_work = finish;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    has_poller = pthread_create(&thread, NULL, poll_backlog, NULL) == 0;
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (has_poller)
        pthread_detach(thread);
    return has_poller;
}

cuda_status progress_submit(const position *at, const work *asked)
{
    attempt now = {.how = PTX_RUN_RETRY};
    work job;

    TRY(graph_take_work(asked, &job));

    cuda_status status = backlog_holds_up(at) ? STATUS_NOT_READY : graph_perform(&job, &now);
    const bool is_first = backlog_is_empty();

    if (status != STATUS_NOT_READY) {
        graph_drop_work(&job);
    } else if (has_poller || start_poller()) {
        status = backlog_add(at, &job);
    } else {
        graph_drop_work(&job);
        status = STATUS_OUT_OF_MEMORY;
    }
    if (!backlog_is_empty() && (is_first || now.found.has_moved)) {
        note_movement();
        advance(PTX_RUN_RETRY);
    }
    return status;
}
