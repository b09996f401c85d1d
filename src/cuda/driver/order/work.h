/* One piece of work for a stream or a graph. */
#ifndef CUDA_DRIVER_WORK_H
#define CUDA_DRIVER_WORK_H

#include <time.h>

#include "cuda/driver/code/invocation.h"

/* Start with a zeroed one, and free() its items. */
typedef struct node_list {
    cuda_node **items;
    size_t count;
} node_list;

struct cuda_event {
    object base;
    bool is_timed, is_recorded;
    struct timespec time;
    /* If it was last recorded in a capture: which, and the nodes that it follows there. */
    uint64_t capture_id;
    node_list follows;
};

typedef struct work {
    cuda_node_type type;
    union {
        invocation launch;
        cuda_copy copy;
        cuda_fill fill;
        cuda_host_call host;
        cuda_graph *graph;            /* that is graph.h's to look after */
        cuda_conditional conditional; /* and so are its bodies */
        cuda_event *event;
        cuda_address memory; /* which is allocated or freed */
    };
} work;

/* Checks what a program asks for, and makes a copy that needs nothing of the program's. */
cuda_status work_copy(const work *asked, work *out);

cuda_status work_perform(const work *job);
void work_free(work *job);

#endif
