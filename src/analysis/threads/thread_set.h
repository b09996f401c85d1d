/* Sets of the threads of one block, by their linear index. */
#ifndef PTX_ANALYSIS_THREADS_THREAD_SET_H
#define PTX_ANALYSIS_THREADS_THREAD_SET_H

#include "ir/launch.h"
#include "support/graph.h"

enum {
    FLOW_MOST_WARPS = IR_MAX_THREADS / IR_WARP_SIZE,
    FLOW_WARPGROUP_SIZE = 4 * IR_WARP_SIZE
};

typedef struct flow_thread_set {
    uint32_t warps[FLOW_MOST_WARPS]; /* a mask of lanes for each */
} flow_thread_set;

static inline bool thread_set_has(const flow_thread_set *set, uint32_t thread)
{
    return set->warps[thread / IR_WARP_SIZE] >> thread % IR_WARP_SIZE & 1;
}

static inline void thread_set_add(flow_thread_set *set, uint32_t thread)
{
    set->warps[thread / IR_WARP_SIZE] |= UINT32_C(1) << thread % IR_WARP_SIZE;
}

/* The threads from `first` up to `end`. */
static inline flow_thread_set thread_set_of_range(uint32_t first, uint32_t end)
{
    flow_thread_set set = {0};

    for (uint32_t thread = first; thread < end;) {
        const bool is_whole_warp = thread % IR_WARP_SIZE == 0 && end - thread >= IR_WARP_SIZE;

        if (is_whole_warp)
            set.warps[thread / IR_WARP_SIZE] = UINT32_MAX;
        else
            thread_set_add(&set, thread);
        thread += is_whole_warp ? IR_WARP_SIZE : 1;
    }
    return set;
}

/* Its lowest thread from `from` on; NO_INDEX if there is none. */
static inline uint32_t thread_set_next(const flow_thread_set *set, uint32_t from)
{
    for (uint32_t warp = from / IR_WARP_SIZE; warp < FLOW_MOST_WARPS; warp++, from = 0) {
        const uint32_t lanes = set->warps[warp] & UINT32_MAX << from % IR_WARP_SIZE;

        if (lanes)
            return warp * IR_WARP_SIZE + (uint32_t)__builtin_ctz(lanes);
    }
    return NO_INDEX;
}

#define FOR_EACH_THREAD(thread, set)                                                               \
    for (uint32_t(thread) = thread_set_next(set, 0); (thread) != NO_INDEX;                         \
         (thread) = thread_set_next(set, (thread) + 1))

static inline uint32_t thread_set_first(const flow_thread_set *set)
{
    return thread_set_next(set, 0);
}

static inline bool thread_set_is_empty(const flow_thread_set *set)
{
    return thread_set_first(set) == NO_INDEX;
}

static inline uint32_t thread_set_count(const flow_thread_set *set)
{
    uint32_t count = 0;

    for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
        count += (uint32_t)__builtin_popcount(set->warps[warp]);
    return count;
}

/* Removes the threads that `other` lacks. */
static inline void thread_set_keep(flow_thread_set *set, const flow_thread_set *other)
{
    for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
        set->warps[warp] &= other->warps[warp];
}

/* Adds the threads that are in both `a` and `b`. */
static inline void thread_set_add_common(flow_thread_set *set, const flow_thread_set *a,
                                         const flow_thread_set *b)
{
    for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
        set->warps[warp] |= a->warps[warp] & b->warps[warp];
}

static inline void thread_set_add_all(flow_thread_set *set, const flow_thread_set *other)
{
    thread_set_add_common(set, other, other);
}

static inline bool thread_set_overlaps(const flow_thread_set *a, const flow_thread_set *b)
{
    uint32_t common = 0;

    for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
        common |= a->warps[warp] & b->warps[warp];
    return common != 0;
}

static inline bool thread_set_includes(const flow_thread_set *set, const flow_thread_set *part)
{
    uint32_t missing = 0;

    for (size_t warp = 0; warp < FLOW_MOST_WARPS; warp++)
        missing |= part->warps[warp] & ~set->warps[warp];
    return missing == 0;
}

#endif
