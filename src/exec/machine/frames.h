/* The frames of a warp's calls. */
#ifndef PTX_EXEC_MACHINE_FRAMES_H
#define PTX_EXEC_MACHINE_FRAMES_H

#include "exec/machine/state.h"

/* Zeroed, and aligned to the lines of the host's cache. */
uint8_t *exec_allocate_slots(arena *memory, uint64_t size);

/* Puts the warp's lanes in a frame of the kernel. */
exec_frame *exec_enter_kernel(exec_warp *warp);

/* Puts running lanes in a frame for the running op's call. Stops the launch if the stack is full.
 */
exec_frame *exec_enter(exec_warp *warp, exec_lanes lanes, const exec_function *callee);

/* Takes lanes out of a frame. The last to leave frees it. */
void exec_leave(exec_warp *warp, exec_frame *frame, exec_lanes lanes);

/* The local address above all that a lane has in the frame. */
uint64_t exec_stack_top(const exec_frame *frame, unsigned lane);

/* Adds to the running frame for one lane, and returns the local address. */
uint64_t exec_grow_stack(exec_warp *warp, unsigned lane, uint64_t size, uint64_t alignment);

/* Drops what the lane added at or above that address. */
void exec_shrink_stack(exec_frame *frame, unsigned lane, uint64_t top);

#endif
