/* Finding a thread of the launch, and where it stands. */
#ifndef PTX_EXEC_DEBUG_THREADS_H
#define PTX_EXEC_DEBUG_THREADS_H

#include "exec/debug/debugger.h"

/* NULL unless the thread's block is there. */
exec_warp *exec_warp_of(const ptx_run_debugger *debugger, ptx_run_thread thread);

/* The strand that has a lane, be it running or listed. It has no lanes if the lane has exited. */
exec_strand exec_strand_of(const exec_warp *warp, unsigned lane);

/* NULL if there is no such thread or call. */
exec_frame *exec_frame_of(const ptx_run_debugger *debugger, ptx_run_thread thread, uint32_t depth);

/* That of the op's instruction in the relocated image. */
uint64_t exec_op_address(const ptx_run_module *module, const exec_op *op);

#endif
