/* Streams. Work is done by the call that submits it, which is one of the orders that CUDA allows,
 * unless it has to wait: see backlog.h. A stream that is capturing adds it to a graph instead. */
#ifndef CUDA_DRIVER_STREAM_H
#define CUDA_DRIVER_STREAM_H

#include <pthread.h>

#include "cuda/driver/order/progress.h"

typedef struct capture {
    uint64_t id; /* 0 if the stream is not capturing */
    cuda_graph *graph;
    bool owns_graph, is_invalid, is_relaxed;
    pthread_t thread;    /* that began it */
    cuda_stream *origin; /* which began it; only its flags count */
    node_list tips;      /* what the stream's next node depends on */
} capture;

struct cuda_stream {
    object base;
    unsigned flags;
    int priority;
    cuda_launch_value attributes[LAUNCH_ATTRIBUTES];
    capture capture;
    cuda_stream *next_capturing;
};

/* All that are capturing. */
extern cuda_stream *capturing_streams;

/* Replaces a handle, which may name a default stream, with its stream. */
cuda_status stream_resolve(cuda_stream **handle);

/* Starts an entry point that takes a stream. */
#define ENTER_STREAM(stream)                                                                       \
    ENTER(NEEDS_SOUND_CONTEXT);                                                                    \
    TRY(stream_resolve(&(stream)))

static inline bool is_captured_by_this_thread(const cuda_stream *stream)
{
    return stream->capture.origin == stream &&
           pthread_equal(stream->capture.thread, pthread_self());
}

bool stream_is_legacy(const cuda_stream *stream);

/* These two take a handle. The second is for a call that has no stream and cannot be captured. */
cuda_status stream_submit(cuda_stream *stream, const work *asked);
cuda_status stream_submit_and_wait(const work *asked);

/* Ends the capture for the stream and, if it began it, for all that joined. */
void stream_stop_capturing(cuda_stream *stream);

#endif
