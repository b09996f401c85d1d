/* Working on many files at once, with output in the order of the files. */
#ifndef TOOLS_JOBS_H
#define TOOLS_JOBS_H

#include "tools/common/cli.h"

enum {
    MAX_THREADS = 1024
};

/* Does job number `index`, on any thread. It writes to `out` and `errors`, which end up on
 * standard output and standard error. */
typedef exit_status job_fn(void *context, size_t index, FILE *out, FILE *errors);

/* Runs jobs 0 to `count` - 1 and returns the worst status. 0 threads means one for each core. */
exit_status jobs_run(size_t count, size_t threads, job_fn *job, void *context);

/* Ends job number `index`. It may write to standard output and standard error itself. */
typedef exit_status finish_fn(void *context, size_t index);

/* The same, and calls `finish` after each job's output: one call at a time, in their order. */
exit_status jobs_run_and_finish(size_t count, size_t threads, job_fn *job, finish_fn *finish,
                                void *context);

#endif
