#include "tools/common/jobs.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "tools/common/text_stream.h"

/* How far, per thread, work may run ahead of output. It bounds the output held in memory. */
enum {
    LOOKAHEAD = 8
};

typedef struct held_output {
    text_stream out, errors;
    exit_status status;
    bool ready;
} held_output;

typedef struct pool {
    job_fn *job;
    finish_fn *finish; /* or NULL */
    void *context;
    size_t count, window;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t progress;
    size_t started, written;
    held_output *outputs; /* job i uses entry i % window */
    exit_status status;
    int write_error;
} pool;

static held_output run_held(const pool *work, size_t index)
{
    held_output held = {.ready = true};

    held.status = work->job(work->context, index, text_stream_open(&held.out),
                            text_stream_open(&held.errors));
    text_stream_close(&held.out);
    text_stream_close(&held.errors);
    return held;
}

static void write_ready_outputs(pool *work)
{
    for (held_output *held; (held = &work->outputs[work->written % work->window])->ready;
         work->written++) {
        if (!cli_write(stdout, held->out.bytes, held->out.length))
            work->write_error = errno;
        cli_write(stderr, held->errors.bytes, held->errors.length);
        work->status = worse(work->status, held->status);
        if (work->finish) {
            work->status = worse(work->status, work->finish(work->context, work->written));
            if (ferror(stdout) && work->write_error == 0)
                work->write_error = errno;
        }
        free(held->out.bytes);
        free(held->errors.bytes);
        held->ready = false;
    }
}

static void *worker(void *context)
{
    pool *work = context;

    pthread_mutex_lock(&work->lock);
    while (work->started < work->count) {
        if (work->started - work->written == work->window) {
            pthread_cond_wait(&work->progress, &work->lock);
            continue;
        }
        const size_t index = work->started++;
        pthread_mutex_unlock(&work->lock);
        const held_output held = run_held(work, index);
        pthread_mutex_lock(&work->lock);
        work->outputs[index % work->window] = held;
        write_ready_outputs(work);
        pthread_cond_broadcast(&work->progress);
    }
    pthread_mutex_unlock(&work->lock);
    return NULL;
}

static exit_status run_on_threads(size_t count, size_t threads, job_fn *job, finish_fn *finish,
                                  void *context)
{
    pool work = {.job = job,
                 .finish = finish,
                 .context = context,
                 .count = count,
                 .window = threads * LOOKAHEAD,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .progress = PTHREAD_COND_INITIALIZER};
    pthread_t others[MAX_THREADS];
    size_t running = 0;

    work.outputs = cli_allocated(calloc(work.window, sizeof *work.outputs));
    while (running + 1 < threads && pthread_create(&others[running], NULL, worker, &work) == 0)
        running++;
    worker(&work);
    while (running > 0)
        pthread_join(others[--running], NULL);
    free(work.outputs);
    errno = work.write_error; /* cli_finish() reports it, on this thread */
    return work.status;
}

exit_status jobs_run_and_finish(size_t count, size_t threads, job_fn *job, finish_fn *finish,
                                void *context)
{
    exit_status status = EXIT_CLEAN;

    if (count > 1 && threads == 0) {
        const long cores = sysconf(_SC_NPROCESSORS_ONLN);
        threads = cores < 1 ? 1 : cores > MAX_THREADS ? MAX_THREADS : (size_t)cores;
    }
    if (count > 1 && threads > 1)
        return run_on_threads(count, threads < count ? threads : count, job, finish, context);
    for (size_t index = 0; index < count; index++) {
        status = worse(status, job(context, index, stdout, stderr));
        if (finish)
            status = worse(status, finish(context, index));
    }
    return status;
}

exit_status jobs_run(size_t count, size_t threads, job_fn *job, void *context)
{
    return jobs_run_and_finish(count, threads, job, NULL, context);
}
