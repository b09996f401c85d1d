/* Running one kernel of a PTX file, with no host code. */
#ifndef PTX_RUN_KERNEL_H
#define PTX_RUN_KERNEL_H

#include <ptx/run.h>

#include "tools/common/cli.h"

typedef struct kernel_request {
    char **operands; /* the file, the kernel and its arguments */
    size_t operand_count;
    ptx_run_launch_options launch; /* a block of zeroes is the one that the kernel requires, or 1 */
} kernel_request;

/* Findings that do not stop the kernel are ptx-run's to count. */
exit_status run_kernel(const kernel_request *request);

#endif
