/* The regions of global and constant memory. The caller keeps other threads out. */
#ifndef PTX_EXEC_DEVICE_ALLOCATIONS_H
#define PTX_EXEC_DEVICE_ALLOCATIONS_H

#include "exec/device/region.h"
#include "support/vector.h"

enum {
    EXEC_ALLOCATION_ALIGNMENT = 256
};

typedef struct exec_allocation {
    exec_region region;
    exec_trace trace;
    void *storage;                       /* to free(); NULL if the bytes are the caller's */
    bool is_variable;                    /* it goes with its module */
    struct exec_allocation *freed_later; /* in a queue of freed ones */
    char name[];
} exec_allocation;

/* Freed allocations are remembered for a while, so that a late use is told from a wild one. */
typedef struct exec_freed_queue {
    exec_allocation *oldest, *newest;
    size_t count;
} exec_freed_queue;

typedef struct exec_allocations {
    exec_allocation **sorted; /* by address; the freed ones that are remembered too */
    size_t count, capacity;
    uint64_t next_global, next_heap, next_const; /* addresses are not soon reused */
    uint64_t used, heap_used, host_used;         /* bytes */
    exec_freed_queue freed;
    exec_freed_queue freed_heap[64]; /* by the power of two that their storage has */
    /* A paused launch may still point to regions that have left the table, so they wait here. */
    size_t paused_launches;
    exec_freed_queue forgotten;
} exec_allocations;

typedef struct exec_allocation_request {
    ptx_run_memory_kind kind;
    uint64_t size;
    uint64_t alignment; /* a power of two, or 0 for EXEC_ALLOCATION_ALIGNMENT */
    const char *name;
    void *bytes; /* for mapped memory */
    bool starts_unwritten;
} exec_allocation_request;

/* NULL without memory. Mapped bytes must not overlap a live region. */
exec_allocation *exec_allocate(exec_allocations *table, const exec_allocation_request *request);

/* Only between launches, but for the heap: what a kernel frees stays mapped, as another thread of
 * the launch may have just looked it up. */
void exec_release(exec_allocations *table, exec_allocation *allocation);

/* All of it, from now on. Only between launches. */
void exec_count_as_written(exec_region *region);

/* A launch that was counted in `paused_launches` has ended. */
void exec_end_pause(exec_allocations *table);

void exec_release_all(exec_allocations *table);

/* The allocation nearest to an address, be it freed or not; NULL if there is none. */
exec_allocation *exec_nearest_allocation(const exec_allocations *table, uint64_t address);

/* The live allocation that holds all these bytes; else NULL. */
exec_allocation *exec_allocation_at(const exec_allocations *table, uint64_t address,
                                    uint64_t bytes);

bool exec_overlaps_allocation(const exec_allocations *table, uint64_t address, uint64_t bytes);

ptx_run_allocation exec_describe_allocation(const exec_region *region);

#endif
