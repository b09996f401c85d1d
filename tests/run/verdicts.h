/* Kernels for the tests of checks, each with the finding that it must give under any schedule. */
#ifndef TESTS_RUN_VERDICTS_H
#define TESTS_RUN_VERDICTS_H

#include "rig.h"

typedef struct verdict {
    const char *name;
    const char *finding; /* part of the first one's message, or of its note's; NULL for none */
    uint32_t blocks, threads;
    const char *body;
} verdict;

/* Under several seeds, with one job and with two. `cluster` may be 0. */
void assert_verdict(const verdict *expected, ptx_run_kind kind, const char *outside,
                    uint32_t cluster);

#endif
