/* What CUDA knows of an allocation, beyond what the device does. */
#ifndef CUDA_DRIVER_ALLOCATION_H
#define CUDA_DRIVER_ALLOCATION_H

#include "cuda/driver/core/state.h"

typedef struct usage {
    uint64_t now, most;
} usage;

struct cuda_pool {
    object base;
    ptx_run_memory_kind kind;
    int reuses[3];
    uint64_t release_threshold, max_size;
    usage used;
};

typedef struct allocation {
    object base;
    cuda_address address;
    ptx_run_memory_kind kind;
    uint64_t size;
    unsigned flags;
    cuda_pool *pool; /* or NULL; it may have been destroyed */
    uint64_t pool_id;
    unsigned char *advice; /* for each page of managed memory, once it has had any */
    /* A graph's memory keeps its address from launch to launch, so it stays while nodes name it. */
    size_t holders;
    bool is_freed;
    /* It may be the value of a conditional node, which each launch may reset to a default. */
    bool is_condition, has_default;
    uint32_t default_value;
} allocation;

/* It belongs to the current context. */
cuda_status allocation_new(ptx_run_memory_kind kind, uint64_t size, allocation **out);
cuda_status allocation_from_pool(cuda_pool *pool, uint64_t size, allocation **out);

/* The one that starts there, or NULL. */
allocation *allocation_at(cuda_address address);

/* Frees it for the program, and for good unless a node holds it. */
void allocation_free(allocation *memory);

void allocation_let_go(allocation *memory);

#endif
