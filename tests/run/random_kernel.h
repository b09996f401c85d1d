/* Valid kernels that are made at random, and what must hold of any of them. This needs no Check, as
 * `make fuzz-run` uses it too. */
#ifndef TESTS_RUN_RANDOM_KERNEL_H
#define TESTS_RUN_RANDOM_KERNEL_H

#include <ptx/run.h>

#include "dice.h"

enum {
    RANDOM_BLOCKS = 4,
    RANDOM_BYTES = 1 << 14 /* of each block's own buffer */
};

typedef struct random_kernel {
    char *text; /* of a module with the kernel `k`; to free() */
    uint32_t threads, cluster;
    bool is_wild;     /* it may fault, hang, or touch what is not its own */
    bool reads_order; /* even without a race, its results may depend on the schedule */
} random_kernel;

/* It has statements for as long as the dice last. */
random_kernel random_kernel_of(dice luck);

typedef struct random_run {
    bool has_ended;
    uint32_t kinds; /* of its findings */
    uint8_t results[RANDOM_BLOCKS + 1][RANDOM_BYTES];
} random_run;

/* Runs it without checks, on one job. */
void random_kernel_run(const random_kernel *kernel, random_run *out);

/* How many comparisons have been made. */
typedef struct random_tally {
    size_t with_checks, with_jobs, with_shuffle;
} random_tally;

/* Runs it in all ways. Returns NULL, or how the runs disagree. */
const char *random_kernel_judge(const random_kernel *kernel, random_tally *tally);

#endif
