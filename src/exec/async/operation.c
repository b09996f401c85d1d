#include "exec/async/operation.h"

#include "exec/machine/strands.h"

exec_async *exec_new_async(exec_warp *warp, exec_lanes lanes, isa_proxy proxy)
{
    exec_worker *worker = warp->worker;
    exec_async *async =
        worker->free_asyncs ? worker->free_asyncs : ARENA_NEW(worker->memory, exec_async);

    worker->free_asyncs = async->next_free;
    async->op = warp->op;
    async->warp = warp;
    async->lanes = async->unperformed = async->unawaited = lanes;
    async->number = ++warp->block->cluster->async_count;
    async->proxy = proxy;
    async->reduces = async->is_wanted = false;
    async->transfers.count = async->staged.count = async->followed.count = 0;
    async->mbarrier = (exec_spot){0};
    async->land = NULL;
    async->mode = async->counted_bytes = async->covered = async->fill = 0;
    async->holders = 1;
    return async;
}

static bool continues(const exec_transfer *first, const exec_transfer *second)
{
    return first->lane == second->lane &&
           exec_is_same_spot(exec_spot_after(first->to, first->bytes), second->to) &&
           exec_is_same_spot(exec_spot_after(first->from, first->bytes), second->from);
}

void exec_add_transfer(exec_async *async, exec_transfer transfer)
{
    if (async->transfers.count > 0 && continues(&VECTOR_LAST(&async->transfers), &transfer))
        VECTOR_LAST(&async->transfers).bytes += transfer.bytes;
    else if (transfer.bytes > 0)
        VECTOR_PUSH(async->warp->worker->memory, &async->transfers, transfer);
}

void exec_stage(exec_async *async, const void *bytes, size_t count)
{
    VECTOR_RESERVE(async->warp->worker->memory, &async->staged, count);
    memcpy(async->staged.items + async->staged.count, bytes, count);
    async->staged.count += count;
}

static void write_transfer(const exec_async *async, const exec_transfer *transfer,
                           const uint8_t *from)
{
    uint8_t *to = exec_spot_bytes(transfer->to);

    if (!from) {
        for (uint32_t i = 0; i < transfer->bytes; i++)
            to[i] = (uint8_t)(async->fill >> (i % 2 * 8));
    } else if (async->land) {
        async->land(async, transfer, from);
    } else {
        memmove(to, from, transfer->bytes);
    }
}

static void write_staged(exec_async *async)
{
    const uint8_t *from = async->staged.items;

    for (size_t i = 0; i < async->transfers.count; i++) {
        write_transfer(async, &async->transfers.items[i], from);
        from += async->transfers.items[i].bytes;
    }
    async->staged.count = 0;
}

static void write_from_sources(const exec_async *async, exec_lanes lanes)
{
    for (size_t i = 0; i < async->transfers.count; i++) {
        const exec_transfer *transfer = &async->transfers.items[i];

        if (transfer->to.region && (lanes & exec_lane_bit(transfer->lane)))
            write_transfer(async, transfer,
                           transfer->from.region ? exec_spot_bytes(transfer->from) : NULL);
    }
}

static void announce(exec_async *async, exec_lanes lanes)
{
    async->unperformed &= ~lanes;
    exec_notify_async(async->warp, (exec_async_event){
                                       .kind = EXEC_ASYNC_PERFORM, .async = async, .lanes = lanes});
}

void exec_perform(exec_async *async, exec_lanes lanes)
{
    lanes &= async->unperformed;
    if (!lanes && async->staged.count == 0)
        return;
    if (lanes)
        announce(async, lanes);
    if (async->staged.count > 0)
        write_staged(async);
    else
        write_from_sources(async, lanes);
    exec_progress(async->warp);
}

void exec_perform_reads(exec_async *async)
{
    if (!async->unperformed)
        return;
    announce(async, async->unperformed);
    for (size_t i = 0; i < async->transfers.count; i++)
        exec_stage(async, exec_spot_bytes(async->transfers.items[i].from),
                   async->transfers.items[i].bytes);
}

void exec_release_async(exec_async *async)
{
    exec_worker *worker = async->warp->worker;

    if (--async->holders > 0)
        return;
    exec_notify_async(
        async->warp,
        (exec_async_event){.kind = EXEC_ASYNC_RETIRE, .async = async, .lanes = async->lanes});
    async->next_free = worker->free_asyncs;
    worker->free_asyncs = async;
}
