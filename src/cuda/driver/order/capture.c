/* Capturing streams into graphs, and events, which tie captured streams together. */
#include <stdlib.h>

#include "cuda/driver/order/stream.h"

enum {
    MODE_RELAXED = 2,
    CAPTURE_NONE = 0,
    CAPTURE_ACTIVE = 1,
    CAPTURE_INVALIDATED = 2,
    SET_DEPENDENCIES = 1,
    EVENT_DISABLE_TIMING = 2,
    EVENT_INTERPROCESS = 4,
    EVENT_FLAGS = 7,
    EVENT_EXTERNAL = 1 /* it becomes a node of the graph */
};

static _Thread_local unsigned thread_mode;

static cuda_status check_captures(void)
{
    for (cuda_stream *each = capturing_streams; each; each = each->next_capturing) {
        if (thread_mode != MODE_RELAXED && !each->capture.is_relaxed &&
            is_captured_by_this_thread(each)) {
            each->capture.is_invalid = true;
            return STATUS_STREAM_CAPTURE_UNSUPPORTED;
        }
    }
    return STATUS_OK;
}

static void enlist(cuda_stream *stream, uint64_t id, cuda_graph *graph, cuda_stream *origin)
{
    stream->capture = (capture){.id = id, .graph = graph, .origin = origin};
    stream->next_capturing = capturing_streams;
    capturing_streams = stream;
}

static cuda_status check_beginning(const cuda_stream *stream, unsigned mode)
{
    REQUIRE(mode <= MODE_RELAXED);
    REQUIRE_OR(!stream_is_legacy(stream), STREAM_CAPTURE_UNSUPPORTED);
    REQUIRE_OR(!stream->capture.id, ILLEGAL_STATE);
    return STATUS_OK;
}

/* Edge data only loosens an order, and the strict one is always allowed. */
cuda_status cuStreamBeginCaptureToGraph(cuda_stream *stream, cuda_graph *graph,
                                        cuda_node *const *dependencies, const cuda_edge_data *data,
                                        size_t count, unsigned mode)
{
    static uint64_t last_id;

    ENTER_STREAM(stream);
    (void)data;
    TRY(check_beginning(stream, mode));
    REQUIRE(object_is(graph, OBJECT_GRAPH));
    TRY(graph_check_nodes(graph, dependencies, count));
    enlist(stream, ++last_id, graph, stream);
    stream->capture.thread = pthread_self();
    stream->capture.is_relaxed = mode == MODE_RELAXED;
    driver.check_captures = check_captures;
    return node_list_join(&stream->capture.tips, dependencies, count);
}

cuda_status cuStreamBeginCapture_v2(cuda_stream *stream, unsigned mode)
{
    ENTER_STREAM(stream);

    cuda_graph *graph;

    TRY(check_beginning(stream, mode));
    TRY(cuGraphCreate(&graph, 0));
    TRY(cuStreamBeginCaptureToGraph(stream, graph, NULL, NULL, 0, mode));
    stream->capture.owns_graph = true;
    return STATUS_OK;
}

cuda_status cuStreamBeginCapture_v2_ptsz(cuda_stream *stream, unsigned mode)
{
    ptx_cuda_default_per_thread();
    return cuStreamBeginCapture_v2(stream, mode);
}

/* Whether the origin waits for all that the other streams did. */
static bool is_joined(const cuda_stream *origin)
{
    const node_list *nodes = &origin->capture.graph->nodes;

    for (size_t i = 0; i < nodes->count; i++)
        nodes->items[i]->is_marked = node_list_has(&origin->capture.tips, nodes->items[i]);
    for (size_t i = nodes->count; i-- > 0;) {
        const cuda_node *node = nodes->items[i];

        for (size_t j = 0; node->is_marked && j < node->dependencies.count; j++)
            node->dependencies.items[j]->is_marked = true;
    }
    for (const cuda_stream *each = capturing_streams; each; each = each->next_capturing) {
        for (size_t i = 0; each->capture.origin == origin && i < each->capture.tips.count; i++) {
            const cuda_node *tip = each->capture.tips.items[i];

            if (object_is(tip, OBJECT_NODE) && !tip->is_marked)
                return false;
        }
    }
    return true;
}

cuda_status cuStreamEndCapture(cuda_stream *stream, cuda_graph **out)
{
    ENTER_STREAM(stream);

    capture *taking = &stream->capture;

    GIVE(out, NULL);
    REQUIRE_OR(taking->id, ILLEGAL_STATE);
    REQUIRE_OR(taking->origin == stream, STREAM_CAPTURE_UNMATCHED);
    REQUIRE_OR(taking->is_relaxed || is_captured_by_this_thread(stream),
               STREAM_CAPTURE_WRONG_THREAD);

    const cuda_status status = taking->is_invalid || !object_is(taking->graph, OBJECT_GRAPH)
                                   ? STATUS_STREAM_CAPTURE_INVALIDATED
                               : is_joined(stream) ? STATUS_OK
                                                   : STATUS_STREAM_CAPTURE_UNJOINED;

    if (status == STATUS_OK && out) {
        *out = taking->graph;
        taking->owns_graph = false;
    }
    stream_stop_capturing(stream);
    return status;
}

cuda_status cuStreamGetCaptureInfo_v3(cuda_stream *stream, unsigned *state, uint64_t *id,
                                      cuda_graph **graph, cuda_node ***tips,
                                      const cuda_edge_data **data, size_t *count)
{
    ENTER_STREAM(stream);

    static cuda_edge_data *zeroes;
    const capture *taking = &stream->capture;

    REQUIRE(state);
    *state = !taking->id                          ? CAPTURE_NONE
             : taking->origin->capture.is_invalid ? CAPTURE_INVALIDATED
                                                  : CAPTURE_ACTIVE;
    GIVE(id, taking->id);
    GIVE(graph, taking->graph);
    GIVE(tips, taking->tips.items);
    GIVE(count, taking->tips.count);
    if (data) {
        free(zeroes);
        *data = zeroes = calloc(taking->tips.count + 1, sizeof *zeroes);
        REQUIRE_OR(zeroes, OUT_OF_MEMORY);
    }
    return STATUS_OK;
}

cuda_status cuStreamGetCaptureInfo_v2(cuda_stream *stream, unsigned *state, uint64_t *id,
                                      cuda_graph **graph, cuda_node ***tips, size_t *count)
{
    return cuStreamGetCaptureInfo_v3(stream, state, id, graph, tips, NULL, count);
}

cuda_status cuStreamGetCaptureInfo(cuda_stream *stream, unsigned *state, uint64_t *id)
{
    return cuStreamGetCaptureInfo_v2(stream, state, id, NULL, NULL, NULL);
}

cuda_status cuStreamIsCapturing(cuda_stream *stream, unsigned *state)
{
    return cuStreamGetCaptureInfo(stream, state, NULL);
}

cuda_status cuStreamUpdateCaptureDependencies(cuda_stream *stream, cuda_node *const *nodes,
                                              size_t count, unsigned flags)
{
    ENTER_STREAM(stream);

    node_list *tips = &stream->capture.tips, fresh = {0};

    REQUIRE(flags <= SET_DEPENDENCIES);
    REQUIRE_OR(stream->capture.id, ILLEGAL_STATE);
    TRY(graph_check_nodes(stream->capture.graph, nodes, count));

    /* `nodes` may be the very list that is replaced. */
    cuda_status status = node_list_join(&fresh, tips->items, flags ? 0 : tips->count);

    if (status == STATUS_OK)
        status = node_list_join(&fresh, nodes, count);
    free(tips->items);
    *tips = fresh;
    return status;
}

cuda_status cuStreamUpdateCaptureDependencies_v2(cuda_stream *stream, cuda_node *const *nodes,
                                                 const cuda_edge_data *data, size_t count,
                                                 unsigned flags)
{
    (void)data;
    return cuStreamUpdateCaptureDependencies(stream, nodes, count, flags);
}

cuda_status cuThreadExchangeStreamCaptureMode(unsigned *mode)
{
    const unsigned earlier = thread_mode;

    REQUIRE(mode && *mode <= MODE_RELAXED);
    thread_mode = *mode;
    *mode = earlier;
    return STATUS_OK;
}

/* Events */

static void release_event(void *self)
{
    cuda_event *event = self;

    mark_let_go(event->recorded);
    free(event->follows.items);
}

cuda_status cuEventCreate(cuda_event **out, unsigned flags)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    REQUIRE(out && flags <= EVENT_FLAGS);
    REQUIRE(!(flags & EVENT_INTERPROCESS) || flags & EVENT_DISABLE_TIMING);
    *out = object_new(OBJECT_EVENT, sizeof **out, current_context, release_event);
    REQUIRE_OR(*out, OUT_OF_MEMORY);
    (*out)->is_timed = !(flags & EVENT_DISABLE_TIMING);
    return STATUS_OK;
}

cuda_status cuEventDestroy_v2(cuda_event *event)
{
    ENTER(NEEDS_INIT);
    return object_destroy(event, OBJECT_EVENT);
}

cuda_status cuEventRecordWithFlags(cuda_event *event, cuda_stream *stream, unsigned flags)
{
    ENTER_STREAM(stream);
    REQUIRE(flags <= EVENT_EXTERNAL);
    REQUIRE_HANDLE(event, EVENT);
    if (!stream->capture.id || flags == EVENT_EXTERNAL)
        return stream_submit(stream, &(work){NODE_EVENT_RECORD, .event = event});
    event->capture_id = stream->capture.id;
    event->follows.count = 0;
    return node_list_join(&event->follows, stream->capture.tips.items, stream->capture.tips.count);
}

cuda_status cuEventRecord(cuda_event *event, cuda_stream *stream)
{
    return cuEventRecordWithFlags(event, stream, 0);
}

/* The one in which the event was last recorded, if that is still going on. */
static const capture *capture_of(const cuda_event *event)
{
    for (const cuda_stream *each = capturing_streams; each; each = each->next_capturing) {
        if (each->capture.id == event->capture_id)
            return &each->capture;
    }
    return NULL;
}

cuda_status cuStreamWaitEvent(cuda_stream *stream, cuda_event *event, unsigned flags)
{
    ENTER_STREAM(stream);
    REQUIRE(flags <= EVENT_EXTERNAL);
    REQUIRE_HANDLE(event, EVENT);

    const capture *source = capture_of(event);

    if (flags == EVENT_EXTERNAL ||
        (!source && !stream->capture.id && !mark_is_reached(event->recorded)))
        return stream_submit(stream, &(work){NODE_WAIT_EVENT, .event = event});
    if (!source)
        return STATUS_OK;
    REQUIRE_OR(!stream_is_legacy(stream), STREAM_CAPTURE_IMPLICIT);
    if (!stream->capture.id)
        enlist(stream, source->id, source->graph, source->origin);
    REQUIRE_OR(stream->capture.id == source->id, STREAM_CAPTURE_MERGE);
    return node_list_join(&stream->capture.tips, event->follows.items, event->follows.count);
}

static cuda_status ask_about(cuda_event *event, cuda_status (*ask)(goal wanted))
{
    ENTER(NEEDS_INIT);
    REQUIRE_HANDLE(event, EVENT);
    REQUIRE_OR(!capture_of(event), CAPTURED_EVENT);

    const cuda_context *owner = event->base.owner;
    mark *recorded = mark_hold(event->recorded);
    const cuda_status status = recorded ? ask((goal){.point = recorded}) : STATUS_OK;

    mark_let_go(recorded);
    TRY(status);
    return object_is(owner, OBJECT_CONTEXT) ? owner->fault : STATUS_CONTEXT_IS_DESTROYED;
}

cuda_status cuEventQuery(cuda_event *event)
{
    return ask_about(event, progress_query);
}

cuda_status cuEventSynchronize(cuda_event *event)
{
    return ask_about(event, progress_wait);
}

cuda_status cuEventElapsedTime_v2(float *milliseconds, cuda_event *start, cuda_event *end)
{
    ENTER(NEEDS_INIT);
    REQUIRE(milliseconds);
    TRY(cuEventQuery(start));
    TRY(cuEventQuery(end));
    REQUIRE_OR(start->is_timed && start->recorded && end->is_timed && end->recorded,
               INVALID_HANDLE);

    const struct timespec from = start->recorded->time, to = end->recorded->time;

    *milliseconds = (float)((double)(to.tv_sec - from.tv_sec) * 1e3 +
                            (double)(to.tv_nsec - from.tv_nsec) / 1e6);
    return STATUS_OK;
}
