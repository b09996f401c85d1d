#include "exec/async/groups.h"

enum {
    /* A thread need never wait for copies that signal an mbarrier, nor for a bulk copy's writes.
     * Only so many of those are kept whole. */
    KEPT = 16
};

typedef struct queue {
    exec_asyncs asyncs;             /* in the order of issue */
    uint32_t committed[EXEC_LANES]; /* groups */
} queue;

typedef struct exec_groups {
    queue copies, bulk, products;
    exec_asyncs writing; /* bulk copies whose reads alone have been awaited */
} exec_groups;

static queue *queue_in(exec_groups *groups, isa_completion kind)
{
    if (kind == ISA_COMPLETION_copy_group)
        return &groups->copies;
    return kind == ISA_COMPLETION_bulk_group ? &groups->bulk : &groups->products;
}

static queue *queue_of(exec_warp *warp, isa_completion kind)
{
    if (!warp->groups)
        warp->groups = ARENA_NEW(warp->worker->memory, exec_groups);
    return queue_in(warp->groups, kind);
}

void exec_issue_in_group(exec_async *async, isa_completion kind)
{
    exec_warp *warp = async->warp;
    queue *issued = queue_of(warp, kind);

    memcpy(async->groups, issued->committed, sizeof async->groups);
    VECTOR_PUSH(warp->worker->memory, &issued->asyncs, async);
    exec_notify_async(
        warp, (exec_async_event){.kind = EXEC_ASYNC_ISSUE, .async = async, .lanes = async->lanes});
}

void exec_commit_group(exec_warp *warp, exec_lanes lanes, isa_completion kind)
{
    queue *issued = queue_of(warp, kind);

    FOR_EACH_LANE(lane, lanes)
        issued->committed[lane]++;
}

static exec_lanes due_lanes(const queue *issued, const exec_async *async, exec_lanes lanes,
                            uint32_t pending)
{
    exec_lanes due = 0;

    FOR_EACH_LANE(lane, lanes & async->unawaited)
        due |= issued->committed[lane] - async->groups[lane] > pending ? exec_lane_bit(lane) : 0;
    return due;
}

bool exec_has_groups_due(const exec_warp *warp, isa_completion kind, uint32_t pending)
{
    const queue *issued = warp->groups ? queue_in(warp->groups, kind) : NULL;

    for (size_t i = 0; issued && i < issued->asyncs.count; i++) {
        if (due_lanes(issued, issued->asyncs.items[i], EXEC_ALL_LANES, pending))
            return true;
    }
    return false;
}

static void tell_witnesses(const exec_group_wait *wait, exec_async *async, exec_lanes lanes)
{
    const exec_async_kind kind = wait->is_for_reads ? EXEC_ASYNC_AWAIT_READS : EXEC_ASYNC_AWAIT;

    for (uint32_t i = 0; i < wait->witness_count; i++)
        exec_notify_async(&wait->witnesses[i],
                          (exec_async_event){.kind = kind, .async = async, .lanes = lanes});
}

/* An old one lands, and gives up its memory. Only observers need what is left of it. */
static void keep_writing(exec_warp *warp, exec_async *async)
{
    exec_asyncs *writing = &warp->groups->writing;

    VECTOR_PUSH(warp->worker->memory, writing, async);
    if (writing->count <= KEPT)
        return;

    exec_async *old = writing->items[writing->count - 1 - KEPT];

    exec_perform(old, EXEC_ALL_LANES);
    arena_release(old->transfers.items);
    arena_release(old->staged.items);
    memset(&old->transfers, 0, sizeof old->transfers);
    memset(&old->staged, 0, sizeof old->staged);
}

/* Returns whether it stays in its list. */
static bool await(exec_async *async, exec_lanes lanes, const exec_group_wait *wait)
{
    if (wait->is_for_reads) {
        exec_perform_reads(async);
        tell_witnesses(wait, async, lanes);
        keep_writing(async->warp, async);
        return false;
    }
    /* The lanes of a bulk copy share its transfers. */
    exec_perform(async, wait->kind == ISA_COMPLETION_bulk_group ? async->lanes : lanes);
    tell_witnesses(wait, async, lanes);
    async->unawaited &= ~lanes;
    if (async->unawaited)
        return true;
    exec_release_async(async);
    return false;
}

static void await_list(const queue *issued, exec_asyncs *list, const exec_group_wait *wait)
{
    size_t kept = 0;

    for (size_t i = 0; i < list->count; i++) {
        exec_async *async = list->items[i];
        const exec_lanes due = due_lanes(issued, async, wait->lanes, wait->pending);

        if (!due || await(async, due, wait))
            list->items[kept++] = async;
    }
    list->count = kept;
}

void exec_wait_for_groups(exec_warp *warp, const exec_group_wait *wait)
{
    queue *issued = queue_of(warp, wait->kind);

    if (wait->kind == ISA_COMPLETION_bulk_group && !wait->is_for_reads)
        await_list(issued, &warp->groups->writing, wait);
    await_list(issued, &issued->asyncs, wait);
}

void exec_follow_copies(exec_async *arrival)
{
    exec_asyncs *copies = &queue_of(arrival->warp, ISA_COMPLETION_copy_group)->asyncs;
    size_t kept = 0;

    for (size_t i = 0; i < copies->count; i++) {
        exec_async *copy = copies->items[i];

        if (i + KEPT < copies->count && !copy->unperformed && !(copy->unawaited & ~copy->covered)) {
            exec_release_async(copy);
            continue;
        }
        copies->items[kept++] = copy;
        if (copy->unawaited & arrival->lanes) {
            copy->covered |= arrival->lanes;
            copy->holders++;
            VECTOR_PUSH(arrival->warp->worker->memory, &arrival->followed, copy);
        }
    }
    copies->count = kept;
}

static void perform_all(exec_warp *warp, bool forgets)
{
    exec_groups *groups = warp->groups;

    if (!groups)
        return;

    exec_asyncs *const lists[] = {&groups->copies.asyncs, &groups->writing, &groups->bulk.asyncs,
                                  &groups->products.asyncs};

    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            exec_perform(lists[list]->items[i], EXEC_ALL_LANES);
            if (forgets)
                exec_release_async(lists[list]->items[i]);
        }
        if (forgets)
            lists[list]->count = 0;
    }
}

void exec_perform_groups(exec_warp *warp)
{
    perform_all(warp, false);
}

void exec_end_groups(exec_warp *warp)
{
    perform_all(warp, true);
}
