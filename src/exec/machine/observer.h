/* The hooks through which checks, the profiler and the debugger see a launch. Any may be NULL. All
 * but the first four run on a worker's thread, and may use its arena and report findings. */
#ifndef PTX_EXEC_MACHINE_OBSERVER_H
#define PTX_EXEC_MACHINE_OBSERVER_H

#include "exec/machine/flight.h"

typedef enum exec_direction {
    EXEC_READ = 1,
    EXEC_WRITE = 2,
    EXEC_UPDATE = EXEC_READ | EXEC_WRITE
} exec_direction;

/* A region as one warp sees it. */
typedef struct exec_place {
    const exec_region *region; /* NULL for none */
    uint64_t start;            /* its generic address */
    uint8_t *bytes;            /* where the host holds it, for lane 0 */
    uint64_t lane_stride;      /* 0 unless each lane has its own */
    exec_block *block;         /* that owns it, if it is shared */
    exec_frame *frame;         /* that owns it, if it is local */
} exec_place;

/* Lanes are about to touch one region. The op's form tells with what ordering and scope. */
typedef struct exec_touch {
    const exec_op *op;
    exec_place place;
    exec_direction direction;
    uint64_t bytes; /* for each lane */
    exec_lanes lanes;
    const uint64_t *offsets; /* in the region, by lane */
    bool has_runs; /* all lanes take part, and in each group their bytes follow each other */
} exec_touch;

typedef enum exec_sync_kind {
    EXEC_SYNC_REACH,  /* `lanes` come to a barrier, or with `members` to a meeting that is not whole
                       */
    EXEC_SYNC_MEET,   /* `lanes` do a collective together, perhaps from several ops */
    EXEC_SYNC_ARRIVE, /* the warp's `lanes` count as arrived at `barrier` */
    EXEC_SYNC_RELEASE, /* `barrier` is complete; the block still lists the warps that arrived */
    EXEC_SYNC_RESUME,  /* then, for each warp that waited, its `lanes` go on */
    EXEC_SYNC_CLUSTER_ARRIVE,
    EXEC_SYNC_CLUSTER_RELEASE, /* all of the cluster's threads have arrived or exited */
    EXEC_SYNC_CLUSTER_RESUME,  /* `lanes` pass their wait for the latest release */
    EXEC_SYNC_FENCE,
    EXEC_SYNC_EXIT
} exec_sync_kind;

typedef struct exec_sync {
    exec_sync_kind kind;
    const exec_op *op; /* NULL for a release, which an exit can bring about too */
    exec_lanes lanes;
    const exec_word *members; /* by lane: the mask that it names; or NULL */
    uint32_t barrier;
    const struct exec_meeting *meeting; /* of a MEET; NULL for an `.aligned` instruction */
} exec_sync;

/* In the order in which they come. Each but the first and last is about the part of `lanes`. */
typedef enum exec_async_kind {
    EXEC_ASYNC_ISSUE,       /* its transfers are final; on_access() hears nothing of them */
    EXEC_ASYNC_PERFORM,     /* they happen now, though the warp may be elsewhere, or gone */
    EXEC_ASYNC_AWAIT_READS, /* the lanes have waited for its reads */
    EXEC_ASYNC_AWAIT,       /* or for all of it; each warp of a warpgroup does so for a `wgmma` */
    EXEC_ASYNC_SIGNAL,      /* it is released into the current phase of `mbarrier` */
    EXEC_ASYNC_RETIRE       /* nothing more will be said of it */
} exec_async_kind;

typedef struct exec_async_event {
    exec_async_kind kind;
    exec_async *async;
    exec_lanes lanes;
    exec_spot mbarrier;
} exec_async_event;

/* Every instruction on an mbarrier is an access to its bytes too, which comes first. */
typedef enum exec_mbarrier_kind {
    EXEC_MBARRIER_INIT,
    EXEC_MBARRIER_INVALIDATE,
    EXEC_MBARRIER_ARRIVE,   /* in the current phase */
    EXEC_MBARRIER_COMPLETE, /* that phase ends; it has no lanes */
    EXEC_MBARRIER_PASS      /* a wait succeeds, on the latest phase that has ended, if any */
} exec_mbarrier_kind;

typedef struct exec_mbarrier_event {
    exec_mbarrier_kind kind;
    const exec_op *op;
    exec_lanes lanes;
    exec_spot mbarrier;
} exec_mbarrier_event;

typedef struct exec_observer {
    /* Sets up `launch->observed`, and returns whether to watch this launch. */
    bool (*on_launch)(exec_launch *launch);
    void (*on_launch_end)(exec_launch *launch); /* however it ends */
    void (*on_pause)(exec_worker *worker);      /* other launches may run between these two */
    void (*on_resume)(exec_worker *worker);
    void (*on_worker_end)(exec_worker *worker); /* however it ends, under the launch's lock */
    void (*on_cluster)(exec_cluster *cluster);
    void (*on_cluster_end)(exec_cluster *cluster);

    /* `lanes` enter a frame, which other lanes may be in already; its parameters are set. */
    void (*on_call)(exec_warp *warp, exec_frame *frame, exec_lanes lanes);
    void (*on_return)(exec_warp *warp, exec_frame *frame, exec_lanes lanes);

    /* `lanes` passed the guard, and may be none. An op that waits for lanes can run again. */
    void (*before_op)(exec_warp *warp, const exec_op *op, exec_lanes lanes);
    void (*after_op)(exec_warp *warp, const exec_op *op, exec_lanes lanes);
    bool picks_warps; /* it needs those two only for a warp that `is_watched` */

    void (*on_access)(exec_warp *warp, const exec_touch *touch);
    void (*on_synchronize)(exec_warp *warp, const exec_sync *sync);
    void (*on_async)(exec_warp *warp, const exec_async_event *event);
    void (*on_mbarrier)(exec_warp *warp, const exec_mbarrier_event *event);

    /* Before the device gets it, and before a fatal one unwinds the worker. */
    void (*on_finding)(exec_warp *warp, const ptx_run_finding *finding);
    void (*after_finding)(exec_warp *warp, const ptx_run_finding *finding); /* once it has it */
} exec_observer;

/* Calls a hook of every observer that has it. */
#define EXEC_NOTIFY(launch, hook, ...)                                                             \
    do {                                                                                           \
        for (uint32_t observer = 0; observer < (launch)->observer_count; observer++) {             \
            if ((launch)->observers[observer]->hook)                                               \
                (launch)->observers[observer]->hook(__VA_ARGS__);                                  \
        }                                                                                          \
    } while (0)

static inline void exec_notify_sync(exec_warp *warp, exec_sync sync)
{
    EXEC_NOTIFY(warp->launch, on_synchronize, warp, &sync);
}

#endif
