/* PTX ISA, "Contents of the mbarrier object". All of one is in its 8 bytes of shared memory. */
#ifndef PTX_EXEC_ASYNC_MBARRIER_H
#define PTX_EXEC_ASYNC_MBARRIER_H

#include "exec/machine/observer.h"

enum {
    EXEC_MBARRIER_BYTES = 8,
    EXEC_MBARRIER_MAX = (1 << 20) - 1 /* of each count */
};

typedef struct exec_mbarrier {
    bool is_valid;
    bool parity;                /* of the current phase */
    uint32_t expected, pending; /* arrivals */
    int32_t bytes;              /* that are due; negative if more have come than were expected */
} exec_mbarrier;

exec_mbarrier exec_read_mbarrier(exec_spot spot);
void exec_write_mbarrier(exec_spot spot, exec_mbarrier state);

static inline bool exec_is_phase_over(exec_mbarrier state)
{
    return state.is_valid && state.pending == 0 && state.bytes == 0;
}

/* Writes it, and begins the next phase if nothing more is due. */
void exec_update_mbarrier(exec_warp *warp, const exec_op *op, exec_spot spot, exec_mbarrier state);

/* The mbarrier at a shared address, which `lanes` of the running op access in that direction. */
exec_spot exec_touch_mbarrier(exec_warp *warp, exec_lanes lanes, uint64_t address,
                              exec_direction direction);

/* The lanes have found the phase incomplete. If they do so for ever, a deadlock says what is due.
 */
void exec_poll_mbarrier(exec_warp *warp, exec_lanes lanes, exec_spot spot);

static inline void exec_notify_mbarrier(exec_warp *warp, exec_mbarrier_event event)
{
    EXEC_NOTIFY(warp->launch, on_mbarrier, warp, &event);
}

#endif
