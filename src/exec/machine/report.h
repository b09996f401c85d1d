/* Making findings while a kernel runs. */
#ifndef PTX_EXEC_MACHINE_REPORT_H
#define PTX_EXEC_MACHINE_REPORT_H

#include "exec/machine/state.h"

/* A thread at an op. */
typedef struct exec_site {
    const exec_op *op;
    const exec_frame *frame; /* gives the callers; NULL if they are no longer known */
    uint64_t block;          /* its number in the grid */
    uint32_t thread;
} exec_site;

/* Where a lane of the running strand is. */
static inline exec_site exec_here(const exec_warp *warp, unsigned lane)
{
    return (exec_site){warp->op, warp->frame, warp->block->number, exec_thread(warp, lane)};
}

static inline bool exec_is_checked(const exec_launch *launch, ptx_run_kind kind)
{
    return exec_checks(launch->device, kind);
}

/* The stack of an op that is reached from `caller`, which may be NULL. */
const ptx_run_frame *exec_stack_at(arena *memory, const ptx_run_module *module, const exec_op *op,
                                   const ptx_run_frame *caller);

/* A finding in the worker's arena, for exec_report() or exec_stop(). */
ptx_run_finding *exec_finding_at(const exec_warp *warp, exec_site site, ptx_run_kind kind,
                                 const char *format, ...) PRINTF_LIKE(4, 5);

/* Adds a note after the others. With no op in `site` it has no place. */
void exec_note(const exec_warp *warp, ptx_run_finding *finding, exec_site site, const char *format,
               ...) PRINTF_LIKE(4, 5);

/* Hands a finding to the device. The launch goes on. */
void exec_report(exec_warp *warp, const ptx_run_finding *finding);

/* The same, but it stops the launch. Only the first to do so is kept. */
_Noreturn void exec_stop(exec_warp *warp, ptx_run_finding *finding);

/* Stops the launch with a finding at the running op. */
_Noreturn void exec_fault(exec_warp *warp, unsigned lane, ptx_run_kind kind, const char *format,
                          ...) PRINTF_LIKE(4, 5);

#endif
