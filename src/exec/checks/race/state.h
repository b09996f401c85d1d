/* What the race check keeps beside each part of the machine. */
#ifndef PTX_EXEC_CHECKS_RACE_STATE_H
#define PTX_EXEC_CHECKS_RACE_STATE_H

#include "exec/checks/race/history.h"
#include "exec/checks/race/lane_views.h"

/* The agents that a clock has for each warp, and then for the cluster. */
typedef enum race_channel {
    RACE_THREADS,
    /* Their accesses again, but known only by way of a fence to the async proxy. */
    RACE_FENCED_SHARED,
    RACE_FENCED_GLOBAL,
    RACE_COPIES, /* cp.async */
    RACE_BULK_READS,
    RACE_BULK_WRITES,
    RACE_WGMMA,
    /* From here on, one for each mbarrier: the operations that complete on it. */
    RACE_FIRST_MBARRIER,
    RACE_CHANNELS = 1 << RACE_CHANNEL_BITS
} race_channel;

/* How far a release carries: to the block, the cluster or the device. */
typedef enum race_level {
    RACE_IN_BLOCK,
    RACE_IN_CLUSTER,
    RACE_IN_DEVICE,
    RACE_LEVELS
} race_level;

/* What the check makes of an op's accesses. */
typedef struct race_op {
    const exec_op *op;
    isa_memory_scope scope; /* none if they are weak */
    bool acquires, releases;
    bool observes;     /* it is a strong read that can begin an acquire pattern */
    bool has_mbarrier; /* on which it orders by events of its own */
    /* A load, and the store that stands for it too. See idioms.c. */
    bool is_ignored, replaces_load;
} race_op;

typedef struct race_launch {
    const race_op *ops; /* by number */
    uint32_t cluster_warps;
    uint32_t agents;
    uint8_t places[RACE_FIRST_MBARRIER]; /* of a channel among a clock's; 0 if it is not in use */
    uint32_t mbarrier_agents, first_mbarrier_agent;
    bool has_patterns; /* release and acquire, through fences or ordered accesses */
    bool has_barriers;
    bool has_plain_blocks; /* no other block and no asynchronous operation touches shared memory */
    atomic_bool shadows_lock;
} race_launch;

/* Views that have been released through memory, by a key for each location. */
typedef struct race_mailboxes {
    map numbers; /* to 1 + an index */
    VECTOR(struct race_mailbox {
        race_view view;
        uint32_t warp; /* that released last, and its: */
        exec_lanes lanes;
    })
    all;
} race_mailboxes;

typedef struct race_worker {
    race_views views;
    race_histories shared_histories, global_histories;
    race_mailboxes mailboxes; /* for the device; then there is only one worker */
    map reported;
} race_worker;

/* An mbarrier, or the cluster's barrier. */
typedef struct race_barrier {
    race_view arrived, completed; /* so far, and up to the end of the latest phase */
} race_barrier;

static inline void race_clear_barrier(race_views *views, race_barrier *barrier)
{
    race_forget(views, &barrier->arrived);
    race_forget(views, &barrier->completed);
}

typedef struct race_cluster {
    uint32_t number, first_warp;
    race_mailboxes mailboxes;
    race_barrier barrier;
    map mbarrier_numbers; /* to 1 + an index */
    VECTOR(race_barrier) mbarriers;
} race_cluster;

/* A read of shared memory that is in no line yet. */
typedef struct race_postponed {
    race_record record; /* with only its warp, time and op */
    exec_lanes lanes;
    uint32_t bytes;
    const exec_region *region;
    uint32_t offsets[EXEC_LANES];
} race_postponed;

typedef struct race_block {
    race_line *lines; /* of its shared memory */
    VECTOR(race_line *) used_lines;
    /* While those are none, reads wait here. Mostly a barrier comes before any write does. */
    VECTOR(race_postponed) postponed;
    race_view arrived[EXEC_BARRIERS];
    race_view released; /* by the barrier that was complete last */
    race_view exited;
    uint32_t passed; /* a bit for each barrier at which a warp has arrived without waiting */
} race_block;

/* What fences need, by race_level. */
typedef struct race_fences {
    race_lane_views released[RACE_LEVELS];         /* known at the latest one */
    uint32_t released_at[RACE_LEVELS][EXEC_LANES]; /* its time, or 0 */
    race_lane_views observed[RACE_LEVELS];         /* for the next one to acquire */
} race_fences;

typedef struct race_warp {
    race_launch *launch;
    race_worker *worker;
    race_cluster *cluster;
    uint32_t agent;    /* its number in the cluster */
    exec_lanes absent; /* past the end of the block */
    uint32_t time;
    uint32_t met; /* the time up to which its lanes know each other, whatever `known` says */
    race_lane_views known;
    /* Up to where each of `copiers` has waited for its `cp.async`, which it alone may know. */
    uint32_t copied[EXEC_LANES];
    exec_lanes copiers;
    race_fences *fences; /* NULL unless the launch has patterns */
} race_warp;

static inline race_warp *race_of_warp(const exec_warp *warp)
{
    return warp->observed[EXEC_RACE_CHECK];
}

static inline race_block *race_of_block(const exec_block *block)
{
    return block->observed[EXEC_RACE_CHECK];
}

static inline uint32_t race_grid_warp(const race_warp *self)
{
    return self->cluster->first_warp + self->agent;
}

/* `warp` counts in its cluster. */
static inline uint32_t race_agent(const race_launch *launch, uint32_t channel, uint32_t warp)
{
    if (channel >= RACE_FIRST_MBARRIER)
        return launch->first_mbarrier_agent + channel - RACE_FIRST_MBARRIER;
    return launch->places[channel] * launch->cluster_warps + warp;
}

#endif
