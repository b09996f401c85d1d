/* A launch while it runs. A worker is one thread of the host; it runs whole clusters, so nothing
 * below a worker needs a lock. A launch without clusters has one block in each. */
#ifndef PTX_EXEC_MACHINE_STATE_H
#define PTX_EXEC_MACHINE_STATE_H

#include <stdatomic.h>

#include "exec/machine/children.h"
#include "exec/machine/code.h"
#include "support/buffer.h"

enum {
    EXEC_WARPGROUP = 4, /* warps */
    EXEC_BARRIERS = 16,
    EXEC_RECENT_GLOBALS = 8
};

typedef struct exec_launch exec_launch;
typedef struct exec_worker exec_worker;
typedef struct exec_cluster exec_cluster;
typedef struct exec_block exec_block;
typedef struct exec_frame exec_frame;
typedef struct exec_strand exec_strand;
typedef VECTOR(struct exec_async *) exec_asyncs;

/* What one lane got from `alloca`. */
typedef struct exec_alloca {
    exec_region region; /* with a generic address, and bytes of its own */
    struct exec_alloca *earlier;
} exec_alloca;

/* One call of a function, for the lanes of a warp that made it from the same place. Frames are used
 * again, so registers and variables start with stale values. */
struct exec_frame {
    const exec_function *function;
    uint8_t *registers;
    uint8_t *locals;                          /* `local_bytes` for each lane */
    uint64_t local_base;                      /* the local address that its variables count from */
    uint64_t stack_used;                      /* by each lane, with the callers' frames */
    exec_alloca **allocas;                    /* each lane's latest; NULL until there is one */
    exec_lanes lanes;                         /* that are in it, or in a call from it */
    uint32_t depth;                           /* 0 for the kernel */
    const exec_op *call;                      /* in the caller */
    exec_frame *caller, *first_callee, *next; /* `next` links callees, and free frames */
    void *observed[EXEC_OBSERVER_COUNT];      /* kept when the frame is used again */
};

/* A reason for lanes to wait at an op. */
typedef struct exec_wait {
    /* It depends on which lanes of the warp are alive, so the op runs again when one exits. */
    bool is_for_lanes;
    bool is_for_warpgroup; /* likewise when another warp of its warpgroup ends */
    /* Appends what is awaited, for a deadlock: "barrier 0, which 32 of 64 threads have reached". */
    void (*explain)(buffer *text, const exec_warp *warp, const exec_strand *strand);
} exec_wait;

/* Lanes of a warp that are at the same place. */
struct exec_strand {
    const exec_op *op; /* the next to run, or the one that they wait at */
    exec_frame *frame;
    exec_lanes lanes;
    bool has_yielded;      /* the warp's other lanes go first */
    const exec_wait *wait; /* NULL if they can run */
    uint64_t key;          /* tells the waiter's owner which object they wait for */
};

struct exec_warp {
    /* The strand that is running. */
    uint8_t *registers;
    exec_frame *frame;
    const exec_op *op;
    exec_lanes lanes; /* before any guard */
    const exec_op
        *next; /* where those go on, if the op has done anything to the schedule; or NULL */

    exec_worker *worker;
    exec_launch *launch;
    exec_block *block;
    uint32_t index;  /* in the block */
    exec_lanes live; /* that exist, and have not exited */
    bool has_started;
    bool is_watched; /* observers see its ops, from the next block or exec_detach() on */

    uint64_t rival; /* the least exec_priority() among the other strands that can run */
    uint32_t strand_count;
    uint32_t held;  /* ops in turns that it used up, since a strand last had to give way */
    uint64_t clock; /* cycles: one for each op, and those that it slept */

    /* What the loop's present and previous rounds saw of other threads. See exec_poll(). */
    uint64_t polled, last_polled;
    uint32_t poll_count;
    exec_strand polled_at; /* the latest poll; its `wait` is from exec_poll_for(), or NULL */

    struct exec_groups *groups; /* of asynchronous operations; NULL until it has any */
    /* Lanes that have arrived in its present round, and in the last one without waiting since. */
    exec_lanes at_cluster_barrier, past_cluster_barrier;

    void *observed[EXEC_OBSERVER_COUNT];
    exec_strand strands[EXEC_LANES]; /* all but the running one */
};

typedef struct exec_barrier {
    uint32_t arrived;       /* warps, a bit for each */
    uint32_t arrivals;      /* more than those if a warp has come twice */
    uint32_t expected;      /* warps; 0 for all that are alive */
    uint32_t voters, votes; /* threads, for a reduction */
} exec_barrier;

struct exec_block {
    exec_cluster *cluster;
    ptx_run_dim3 index; /* in the grid */
    uint64_t number;    /* the same, counted with x fastest */
    uint32_t rank;      /* in the cluster */
    exec_warp *warps;
    uint32_t live_warps;
    uint8_t *shared;        /* by shared address */
    uint32_t used_barriers; /* a bit for each that a warp has ever arrived at */
    exec_barrier barriers[EXEC_BARRIERS];
    void *observed[EXEC_OBSERVER_COUNT];
};

/* Clusters are used again, with their blocks and warps, and keep what `observed` points to. */
struct exec_cluster {
    exec_worker *worker;
    ptx_run_dim3 index;
    uint64_t number;
    exec_block *blocks; /* by rank */
    uint32_t live_blocks, live_threads;
    uint32_t arrivals;      /* of live threads at its barrier */
    uint64_t async_count;   /* operations issued */
    exec_asyncs signalling; /* those that have yet to signal an mbarrier, oldest first */
    uint32_t busy_rounds;   /* since those last had a chance */
    exec_cluster *next_free;
    void *observed[EXEC_OBSERVER_COUNT];
};

/* Bytes that an op is about to touch. */
typedef struct exec_watch {
    const uint8_t *bytes;
    uint64_t size, hash;
    const exec_function *owner; /* if they are in a variable of a frame; then: */
    uint32_t offset;            /* in a lane's part of that */
    bool is_read, is_written;
    const exec_region *global; /* that holds them, if they are in global memory */
} exec_watch;

/* Where a load or a store is known to be allowed. */
typedef struct exec_shortcut {
    uint64_t start;  /* the value of the address's base that leads to the region's first byte */
    uint64_t size;   /* 0 if there is none */
    uint8_t *bytes;  /* NULL if it is shared; then: */
    uint32_t offset; /* in a block's shared memory */
    const exec_region *region;
} exec_shortcut;

/* The latest strong load of global memory. */
typedef struct exec_vigil {
    const exec_region *region;
    uint64_t seen;    /* a hash of where, and of what was there */
    uint32_t repeats; /* how often it was the same as the one before */
} exec_vigil;

struct exec_worker {
    arena *memory;         /* a root, until the launch ends; failing through it stops the launch */
    arena *stretch_memory; /* a child, which is replaced after a pause */
    exec_launch *launch;
    uint32_t index;
    struct exec_runner *runner;
    VECTOR(exec_cluster *) clusters; /* that are running */
    exec_cluster *free_clusters;
    struct exec_async *free_asyncs;
    exec_frame **free_frames;           /* by function */
    uint64_t frame_bytes;               /* of all its frames for calls */
    const exec_region **recent_regions; /* by op: the one that it touched last, or NULL */
    const exec_region *recent_globals[EXEC_RECENT_GLOBALS]; /* of any op; the latest first */
    exec_shortcut *shortcuts;                               /* by op */
    void *spare;                                            /* room for one slot; see exec_open() */
    uint64_t work;                                          /* not yet added to the launch's */
    uint64_t random;
    uint64_t time_skipped; /* cycles that all its warps' clocks have jumped ahead */
    map last_errors;       /* by thread of the grid: what cudaGetLastError() gives it */

    /* While it looks whether its threads get anywhere: */
    bool is_probing, has_progressed;
    VECTOR(exec_watch) watches;
    struct exec_probe *probe;
    exec_vigil vigil; /* since the last probe */

    void *observed[EXEC_OBSERVER_COUNT];
};

/* %tid */
typedef struct exec_thread_ids {
    uint32_t along[3][EXEC_LANES];
} exec_thread_ids;

struct exec_launch {
    arena *memory; /* not for workers */
    ptx_run_device *device;
    const ptx_run_module *module;
    const ptx_run_kernel *kernel;
    const exec_program *program;

    ptx_run_dim3 grid, block, cluster;
    ptx_run_dim3 cluster_grid;
    uint32_t threads, warps; /* of a block */
    uint32_t cluster_size;   /* in blocks */
    uint64_t cluster_count;
    bool has_clusters, is_cooperative;
    uint64_t id;
    uint64_t stretch; /* its run up to the next pause, numbered among those of the whole device */
    bool may_pause, may_time_out, catches_up; /* see ptx_run_resumption */
    bool waits_for_host_threads;              /* where it does not pause */
    bool has_paused;
    uint64_t grid_workspace; /* the address that `grid.sync()` finds in %envreg1 and %envreg2 */
    uint64_t start_time;
    uint64_t earlier_work;             /* of the grids that the same call of the host has run */
    exec_children *children;           /* which that call has yet to run */
    const exec_thread_ids *thread_ids; /* by warp */
    uint32_t worker_count;             /* an observer may lower it in on_launch() */

    exec_region parameters;
    exec_region *shared; /* as the kernel's, with the size of the dynamic memory */
    uint32_t shared_count, dynamic_shared;
    uint32_t shared_end; /* the address */

    const struct exec_observer *observers[EXEC_OBSERVER_COUNT]; /* those that are on */
    uint32_t observer_count;
    bool observes_ops, observes_accesses;
    /* A debugger may stand in for exec_run_strand(), which then runs one instruction a call. */
    int64_t (*steer)(exec_warp *warp, int64_t budget);
    void *observed[EXEC_OBSERVER_COUNT];

    /* Workers hold this to use the device: its allocations, findings and callbacks. */
    pthread_mutex_t lock;
    _Atomic uint32_t fences;   /* to change it orders a worker with the others */
    _Atomic ptx_status status; /* any but PTX_OK stops all workers */
};

/* Types through which any slot may be read and written. */
typedef uint32_t __attribute__((may_alias)) exec_word;
typedef uint64_t __attribute__((may_alias)) exec_long;

static inline exec_word *exec_words(const exec_warp *warp, exec_slot slot)
{
    return (exec_word *)(void *)(warp->registers + slot);
}

static inline exec_long *exec_longs(const exec_warp *warp, exec_slot slot)
{
    return (exec_long *)(void *)(warp->registers + slot);
}

static inline exec_lanes exec_predicate(const exec_warp *warp, exec_slot slot)
{
    return *exec_words(warp, slot);
}

static inline void exec_set_predicate(const exec_warp *warp, exec_slot slot, exec_lanes lanes,
                                      exec_lanes values)
{
    *exec_words(warp, slot) = (exec_predicate(warp, slot) & ~lanes) | (values & lanes);
}

/* One lane of a slot in any frame's registers. */
static inline uint64_t exec_read_cell(const uint8_t *registers, exec_slot slot, exec_cell cell,
                                      unsigned lane)
{
    const void *at = registers + slot;

    if (cell == EXEC_PREDICATE)
        return *(const exec_word *)at >> lane & 1;
    return cell == EXEC_WORD ? ((const exec_word *)at)[lane] : ((const exec_long *)at)[lane];
}

static inline void exec_write_cell(uint8_t *registers, exec_slot slot, exec_cell cell,
                                   unsigned lane, uint64_t value)
{
    void *at = registers + slot;

    if (cell == EXEC_PREDICATE)
        *(exec_word *)at = (*(exec_word *)at & ~exec_lane_bit(lane)) | (uint32_t)(value != 0)
                                                                           << lane;
    else if (cell == EXEC_WORD)
        ((exec_word *)at)[lane] = (uint32_t)value;
    else
        ((exec_long *)at)[lane] = value;
}

/* One element of an operand in one lane. For an address, this is only its base. */
static inline uint64_t exec_get(const exec_warp *warp, const exec_operand *operand,
                                unsigned element, unsigned lane)
{
    return exec_read_cell(warp->registers, operand->slots[element], operand->cell, lane);
}

static inline void exec_set(const exec_warp *warp, const exec_operand *operand, unsigned element,
                            unsigned lane, uint64_t value)
{
    exec_write_cell(warp->registers, operand->slots[element], operand->cell, lane, value);
}

static inline uint64_t exec_address(const exec_warp *warp, const exec_operand *operand,
                                    unsigned lane)
{
    return exec_get(warp, operand, 0, lane) + operand->offset;
}

/* The thread's number in its block. */
static inline uint32_t exec_thread(const exec_warp *warp, unsigned lane)
{
    return warp->index * EXEC_LANES + lane;
}

/* The position that has this number, when x counts fastest. */
static inline ptx_run_dim3 exec_position(uint64_t number, ptx_run_dim3 size)
{
    if (number < size.x)
        return (ptx_run_dim3){(uint32_t)number, 0, 0};
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): a launch has no side of 0. */
    return (ptx_run_dim3){(uint32_t)(number % size.x), (uint32_t)(number / size.x % size.y),
                          (uint32_t)(number / size.x / size.y)};
}

#endif
