#include "cuda/driver/order/stream.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "cuda/driver/memory/transfer.h"

enum {
    HANDLE_LEGACY = 1,
    HANDLE_PER_THREAD = 2,
    NON_BLOCKING = 1
};

cuda_stream *capturing_streams;

static atomic_bool has_own_default_stream; /* each thread */
static cuda_stream legacy;
static _Thread_local cuda_stream *per_thread;
static _Thread_local uint64_t per_thread_id;

void stream_stop_capturing(cuda_stream *stream)
{
    for (cuda_stream **link = &capturing_streams, *each; (each = *link);) {
        if (each != stream && each->capture.origin != stream) {
            link = &each->next_capturing;
            continue;
        }
        *link = each->next_capturing;
        if (each->capture.owns_graph)
            object_destroy(each->capture.graph, OBJECT_GRAPH);
        free(each->capture.tips.items);
        each->capture = (capture){0};
    }
}

static void release(void *self)
{
    stream_stop_capturing(self);
}

cuda_status cuStreamCreateWithPriority(cuda_stream **out, unsigned flags, int priority)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    int least, greatest;

    REQUIRE(out && flags <= NON_BLOCKING);
    TRY(cuCtxGetStreamPriorityRange(&least, &greatest));
    *out = object_new(OBJECT_STREAM, sizeof **out, current_context, release);
    REQUIRE_OR(*out, OUT_OF_MEMORY);
    (*out)->flags = flags;
    (*out)->priority = priority > least ? least : priority < greatest ? greatest : priority;
    return STATUS_OK;
}

cuda_status cuStreamCreate(cuda_stream **out, unsigned flags)
{
    return cuStreamCreateWithPriority(out, flags, 0);
}

cuda_status cuStreamDestroy_v2(cuda_stream *stream)
{
    ENTER(NEEDS_INIT);
    return object_destroy(stream, OBJECT_STREAM);
}

void ptx_cuda_default_per_thread(void)
{
    has_own_default_stream = true;
}

cuda_status stream_resolve(cuda_stream **handle)
{
    if (address_of(*handle) == HANDLE_PER_THREAD || (!*handle && has_own_default_stream)) {
        if (!object_is(per_thread, OBJECT_STREAM) || per_thread->base.id != per_thread_id)
            TRY(cuStreamCreate(&per_thread, 0));
        per_thread_id = per_thread->base.id;
        *handle = per_thread;
    } else if (address_of(*handle) <= HANDLE_LEGACY) {
        *handle = &legacy;
    }
    REQUIRE_OR(*handle == &legacy || object_is(*handle, OBJECT_STREAM), INVALID_HANDLE);
    return STATUS_OK;
}

bool stream_is_legacy(const cuda_stream *stream)
{
    return stream == &legacy;
}

static cuda_status record(cuda_stream *stream, const work *asked)
{
    capture *taking = &stream->capture;
    cuda_node *node;

    REQUIRE_OR(!taking->origin->capture.is_invalid, STREAM_CAPTURE_INVALIDATED);
    REQUIRE_HANDLE(taking->graph, GRAPH);
    TRY(graph_add(&node, taking->graph, taking->tips.items, taking->tips.count, asked));
    taking->tips.count = 0;
    return node_list_add(&taking->tips, node);
}

static position end_of(const cuda_stream *stream)
{
    return backlog_end(current_context, stream->base.id,
                       stream == &legacy               ? FOLLOWS_BLOCKING
                       : stream->flags == NON_BLOCKING ? FOLLOWS_NO_OTHER
                                                       : FOLLOWS_LEGACY);
}

/* The legacy stream waits for every blocking one, which it cannot do for one that is capturing. */
static cuda_status forbid_blocking_captures(void)
{
    for (cuda_stream *each = capturing_streams; each; each = each->next_capturing) {
        if (is_captured_by_this_thread(each) && each->flags != NON_BLOCKING) {
            each->capture.is_invalid = true;
            return STATUS_STREAM_CAPTURE_IMPLICIT;
        }
    }
    return STATUS_OK;
}

static cuda_status context_status(void)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    return STATUS_OK;
}

/* If the call is not to return before the work is done, it waits for its turn first. */
static cuda_status perform(const cuda_stream *stream, const work *asked, bool blocks)
{
    const position at = end_of(stream);

    if (stream == &legacy)
        TRY(forbid_blocking_captures());
    if (backlog_holds_up(&at) &&
        (blocks || (asked->type == NODE_MEMCPY && copy_is_pageable(&asked->copy)))) {
        TRY(progress_wait((goal){.at = at}));
        TRY(context_status());
    }
    return progress_submit(&at, asked);
}

cuda_status stream_submit(cuda_stream *stream, const work *asked)
{
    ENTER_STREAM(stream);
    return stream->capture.id ? record(stream, asked) : perform(stream, asked, false);
}

/* As on a GPU, the host does not wait for what stays within the device. */
cuda_status stream_submit_and_wait(const work *asked)
{
    cuda_stream *stream = NULL;

    ENTER_STREAM(stream);
    return perform(stream, asked,
                   asked->type == NODE_MEMCPY ? copy_involves_host(&asked->copy)
                                              : !ptx_run_is_device_address(asked->fill.address));
}

static cuda_status spoil_capture(cuda_stream *stream)
{
    stream->capture.origin->capture.is_invalid = true;
    return STATUS_STREAM_CAPTURE_UNSUPPORTED;
}

static cuda_status ask_about(cuda_stream *stream, cuda_status (*ask)(goal wanted))
{
    ENTER_STREAM(stream);
    if (stream->capture.id)
        return spoil_capture(stream);

    position at = end_of(stream);

    /* Only work that is put into it would wait for the legacy stream. */
    if (stream != &legacy)
        at.follows = FOLLOWS_NO_OTHER;
    TRY(ask((goal){.at = at}));
    return context_status();
}

cuda_status cuStreamQuery(cuda_stream *stream)
{
    return ask_about(stream, progress_query);
}

cuda_status cuStreamSynchronize(cuda_stream *stream)
{
    return ask_about(stream, progress_wait);
}

cuda_status cuStreamAddCallback(cuda_stream *stream, cuda_stream_fn *function, void *data,
                                unsigned flags)
{
    const work asked = {NODE_HOST, .host.data = data, .callback = {function, stream}};

    REQUIRE(function && flags == 0);
    ENTER_STREAM(stream);
    return stream->capture.id ? spoil_capture(stream) : perform(stream, &asked, false);
}

#define STREAM_QUERY(name, type, answer)                                                           \
    cuda_status cuStreamGet##name(cuda_stream *stream, __typeof__(type) *out)                      \
    {                                                                                              \
        ENTER_STREAM(stream);                                                                      \
        REQUIRE(out);                                                                              \
        *out = answer;                                                                             \
        return STATUS_OK;                                                                          \
    }

STREAM_QUERY(Flags, unsigned, stream->flags)
STREAM_QUERY(Priority, int, stream->priority)
STREAM_QUERY(Id, uint64_t, stream->base.id)
STREAM_QUERY(Device, int, 0)
STREAM_QUERY(Ctx, cuda_context *, stream->base.owner ? stream->base.owner : current_context)

cuda_status cuStreamGetCtx_v2(cuda_stream *stream, cuda_context **out, void **green_context)
{
    GIVE(green_context, NULL);
    return cuStreamGetCtx(stream, out);
}

/* A stream's attributes are preferences, which are kept and change nothing here. */

cuda_status cuStreamGetAttribute(cuda_stream *stream, unsigned id, cuda_launch_value *value)
{
    ENTER_STREAM(stream);
    REQUIRE(value && id < LAUNCH_ATTRIBUTES);
    *value = stream->attributes[id];
    if (id == LAUNCH_PRIORITY)
        value->number = stream->priority;
    return STATUS_OK;
}

cuda_status cuStreamSetAttribute(cuda_stream *stream, unsigned id, const cuda_launch_value *value)
{
    ENTER_STREAM(stream);
    REQUIRE(value && id < LAUNCH_ATTRIBUTES);
    stream->attributes[id] = *value;
    if (id == LAUNCH_PRIORITY)
        stream->priority = value->number;
    return STATUS_OK;
}

cuda_status cuStreamCopyAttributes(cuda_stream *stream, cuda_stream *from)
{
    ENTER_STREAM(stream);
    TRY(stream_resolve(&from));
    for (size_t id = 0; id < LAUNCH_ATTRIBUTES; id++)
        stream->attributes[id] = from->attributes[id];
    stream->priority = from->priority;
    return STATUS_OK;
}
