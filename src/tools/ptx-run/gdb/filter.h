/* Which blocks and threads stop at breakpoints and watchpoints. */
#ifndef PTX_RUN_GDB_FILTER_H
#define PTX_RUN_GDB_FILTER_H

#include <ptx/run_findings.h>
#include <stdio.h>

typedef struct axis_range {
    bool is_set;
    uint32_t first, last;
} axis_range;

/* A zeroed one lets all pass. */
typedef struct thread_filter {
    axis_range block[3], thread[3];
} thread_filter;

/* Reads a text such as "block 3,*,0 thread 0-31", or "off". After a mistake it changes nothing. */
bool filter_read(thread_filter *filter, const char *text);

void filter_write(const thread_filter *filter, FILE *out);

bool filter_passes(const thread_filter *filter, ptx_run_dim3 block, ptx_run_dim3 thread);

#endif
