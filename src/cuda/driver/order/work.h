/* One piece of work for a stream or a graph. */
#ifndef CUDA_DRIVER_WORK_H
#define CUDA_DRIVER_WORK_H

#include "cuda/driver/order/mark.h"
#include "cuda/driver/order/signal.h"

/* Start with a zeroed one, and free() its items. */
typedef struct node_list {
    cuda_node **items;
    size_t count;
} node_list;

struct cuda_event {
    object base;
    bool is_timed;
    mark *recorded; /* last; or NULL */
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
        stream_signal signal;
    };
    /* It may stand in for the function of `host`, and is called even after a kernel has failed. */
    struct {
        cuda_stream_fn *function;
        cuda_stream *handle;
    } callback;

    /* Once it has been given to a stream: */
    mark *awaited, *reached; /* before it begins, and when it ends; or NULL */
    bool has_begun;
    uint32_t body; /* of a conditional node that has begun */
} work;

/* Checks what a program asks for, and makes a copy that needs nothing of the program's. */
cuda_status work_copy(const work *asked, work *out);

/* STATUS_NOT_READY if it waits; the next call then goes on with it. */
cuda_status work_perform(work *job, attempt *now);

void work_free(work *job);

#endif
