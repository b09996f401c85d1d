#include "exec/checks/sync.h"

#include <inttypes.h>

#include "exec/checks/once.h"
#include "exec/machine/barrier.h"
#include "exec/machine/meeting.h"
#include "exec/machine/strands.h"

/* The first warp to arrive at a barrier since it was last complete. */
typedef struct arrival {
    exec_site site; /* no op if there is none */
    uint32_t threads;
    uint32_t warps; /* all that have arrived, a bit for each */
} arrival;

static bool begin_launch(exec_launch *launch)
{
    return exec_checks(launch->device, PTX_RUN_SYNC);
}

static void begin_cluster(exec_cluster *cluster)
{
    exec_worker *worker = cluster->worker;

    if (!worker->observed[EXEC_SYNC_CHECK])
        worker->observed[EXEC_SYNC_CHECK] = ARENA_NEW(worker->memory, map);
    for (uint32_t rank = 0; rank < worker->launch->cluster_size; rank++) {
        void **state = &cluster->blocks[rank].observed[EXEC_SYNC_CHECK];

        if (!*state)
            *state = ARENA_ARRAY(worker->memory, arrival, EXEC_BARRIERS);
        for (unsigned i = 0; i < EXEC_BARRIERS; i++)
            ((arrival *)*state)[i].site.op = NULL;
    }
}

static bool is_new(const exec_warp *warp, const exec_op *op, const exec_op *other)
{
    return exec_is_new_pair(warp, warp->worker->observed[EXEC_SYNC_CHECK], op, other);
}

static const char *name_of(const exec_op *op)
{
    return exec_spelling(op)->text;
}

static bool is_aligned(const exec_op *op)
{
    return isa_has_effect(exec_spelling(op), ISA_EFFECT_aligned);
}

static exec_site site_of(const exec_warp *warp, const exec_strand *strand)
{
    return (exec_site){strand->op, strand->frame, warp->block->number,
                       exec_thread(warp, exec_first_lane(strand->lanes))};
}

/* Member masks. */

static void check_own_lanes(exec_warp *warp, const exec_sync *sync)
{
    FOR_EACH_LANE(lane, sync->lanes) {
        if (!(sync->members[lane] & exec_lane_bit(lane)) && is_new(warp, sync->op, sync->op))
            exec_report_once(warp,
                             exec_finding_at(warp, exec_here(warp, lane), PTX_RUN_SYNC,
                                             "lane %u executes '%s' with the mask 0x%08" PRIx32
                                             ", which leaves it out",
                                             lane, name_of(sync->op), sync->members[lane]));
    }
}

static void check_masks_agree(exec_warp *warp, const exec_sync *sync)
{
    for (exec_lanes left = sync->lanes; left;) {
        const unsigned lane = exec_first_lane(left);
        const exec_lanes mask = sync->members[lane];

        FOR_EACH_LANE(named, mask & sync->lanes) {
            if (sync->members[named] == mask)
                left &= ~exec_lane_bit(named);
            else if (is_new(warp, sync->op, sync->op))
                exec_report_once(warp,
                                 exec_finding_at(warp, exec_here(warp, lane), PTX_RUN_SYNC,
                                                 "lane %u executes '%s' with the mask 0x%08" PRIx32
                                                 ", but lane %u of that mask has 0x%08" PRIx32,
                                                 lane, name_of(sync->op), mask, named,
                                                 sync->members[named]));
        }
        left &= ~exec_lane_bit(lane);
    }
}

/* A matrix is spread over all 32 lanes. */
static void check_whole_warp(exec_warp *warp, const exec_sync *sync)
{
    if (sync->lanes != EXEC_ALL_LANES && exec_spelling(sync->op)->work_class == ISA_CLASS_matrix &&
        is_new(warp, sync->op, sync->op))
        exec_report_once(warp, exec_finding_at(warp, exec_here(warp, exec_first_lane(sync->lanes)),
                                               PTX_RUN_SYNC,
                                               "'%s' needs a whole warp, but the lanes 0x%08" PRIx32
                                               " have exited or do not exist",
                                               name_of(sync->op), ~sync->lanes));
}

/* Barriers of the block. */

static void check_barrier_number(exec_warp *warp, const exec_sync *sync)
{
    const exec_operand *id = exec_operand_for(sync->op, ISA_PURPOSE_barrier_id);

    FOR_EACH_LANE(lane, id->is_constant ? 0 : sync->lanes) {
        const uint32_t own = (uint32_t)exec_get(warp, id, 0, lane);

        if (own != sync->barrier && is_new(warp, sync->op, sync->op))
            exec_report_once(warp, exec_finding_at(warp, exec_here(warp, lane), PTX_RUN_SYNC,
                                                   "lanes of one warp name the barriers %" PRIu32
                                                   " and %" PRIu32 " in one '%s'",
                                                   sync->barrier, own, name_of(sync->op)));
    }
}

static void report_apart(exec_warp *warp, exec_site here, exec_site there, const char *who)
{
    if (!is_new(warp, here.op, there.op))
        return;

    ptx_run_finding *finding = exec_finding_at(
        warp, here, PTX_RUN_SYNC, "%s must all execute the same '%s', but some are at another", who,
        name_of(here.op));

    exec_note(warp, finding, there, "they are at this '%s'", name_of(there.op));
    exec_report_once(warp, finding);
}

/* All the warp's lanes have just arrived, and are its strands. */
static bool check_lanes_together(exec_warp *warp, exec_site here)
{
    FOR_EACH_STRAND(strand, warp) {
        const exec_op *op = strand->wait ? strand->op : strand->op - 1;

        if (op != here.op && (is_aligned(op) || is_aligned(here.op))) {
            exec_site there = site_of(warp, strand);

            there.op = op;
            report_apart(warp, here, there, "the lanes of a warp");
            return false;
        }
    }
    return true;
}

/* 0 if the op gives no count. */
static uint32_t threads_named(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    const exec_operand *count = exec_operand_for(op, ISA_PURPOSE_thread_count);

    return count ? (uint32_t)exec_get(warp, count, 0, lane) : 0;
}

PRINTF_LIKE(4, 5)
static void report_mismatch(exec_warp *warp, exec_site here, const arrival *first,
                            const char *format, ...)
{
    va_list arguments;

    if (!is_new(warp, here.op, first->site.op))
        return;
    va_start(arguments, format);

    const char *message = arena_vformat(warp->worker->memory, format, arguments);

    va_end(arguments);

    ptx_run_finding *finding = exec_finding_at(warp, here, PTX_RUN_SYNC, "%s", message);

    exec_note(warp, finding, first->site, "the first warp arrived here");
    exec_report_once(warp, finding);
}

static void compare_arrivals(exec_warp *warp, exec_site here, uint32_t id, uint32_t threads,
                             const arrival *first)
{
    const uint32_t all = warp->launch->warps * EXEC_LANES;
    const exec_op *other = first->site.op;

    if ((threads ? threads : all) != (first->threads ? first->threads : all))
        report_mismatch(warp, here, first,
                        "barrier %" PRIu32 " is for %" PRIu32 " threads here, but for %" PRIu32
                        " in a warp that has arrived",
                        id, threads ? threads : all, first->threads ? first->threads : all);
    else if ((here.op->mode >= EXEC_BARRIER_COUNT) != (other->mode >= EXEC_BARRIER_COUNT))
        report_mismatch(warp, here, first, "'%s' and '%s' meet at barrier %" PRIu32,
                        name_of(here.op), name_of(other), id);
    else if (first->warps & exec_lane_bit(warp->index))
        report_mismatch(warp, here, first,
                        "the warp arrives at barrier %" PRIu32 " again before it is complete", id);
    /* With a count, warps in different roles meet by design. */
    else if (here.op != other && !threads && !first->threads && is_aligned(here.op) &&
             is_aligned(other))
        report_apart(warp, here, first->site, "the threads of a block");
}

static void check_arrival(exec_warp *warp, const exec_sync *sync)
{
    arrival *first = (arrival *)warp->block->observed[EXEC_SYNC_CHECK] + sync->barrier;
    unsigned lane = exec_first_lane(sync->lanes);

    FOR_EACH_STRAND(strand, warp) {
        if (strand->frame == warp->frame &&
            (strand->wait ? strand->op : strand->op - 1) == sync->op)
            lane = exec_first_lane(strand->lanes);
    }

    exec_site here = exec_here(warp, lane);
    const uint32_t threads = threads_named(warp, sync->op, lane);

    if (check_lanes_together(warp, here) && first->site.op)
        compare_arrivals(warp, here, sync->barrier, threads, first);
    if (!first->site.op) {
        here.frame = NULL; /* after an arrival that does not wait, it may return */
        *first = (arrival){.site = here, .threads = threads};
    }
    first->warps |= exec_lane_bit(warp->index);
}

static void synchronize(exec_warp *warp, const exec_sync *sync)
{
    switch (sync->kind) {
    case EXEC_SYNC_REACH:
        if (!sync->members) {
            check_barrier_number(warp, sync);
        } else {
            check_own_lanes(warp, sync);
            check_masks_agree(warp, sync);
        }
        break;
    case EXEC_SYNC_MEET:
        if (!sync->meeting)
            check_whole_warp(warp, sync);
        break;
    case EXEC_SYNC_ARRIVE:
        check_arrival(warp, sync);
        break;
    case EXEC_SYNC_RELEASE:
        ((arrival *)warp->block->observed[EXEC_SYNC_CHECK])[sync->barrier].site.op = NULL;
        break;
    default:
        break;
    }
}

/* Deadlocks. */

static bool waits_for_lanes(const exec_strand *strand)
{
    return strand->wait && strand->wait->is_for_lanes;
}

static void check_stuck_warp(exec_warp *warp)
{
    const exec_strand *first = NULL;

    FOR_EACH_STRAND(strand, warp) {
        if (!waits_for_lanes(strand))
            return;
        /* A barrier is more often in its right place than a collective. */
        if (!first || isa_has_effect(exec_spelling(first->op), ISA_EFFECT_barrier))
            first = strand;
    }
    if (!first || !is_new(warp, first->op, first->op))
        return;

    buffer text = {.memory = warp->worker->memory};

    first->wait->explain(&text, warp, first);

    ptx_run_finding *finding =
        exec_finding_at(warp, site_of(warp, first), PTX_RUN_SYNC,
                        "the thread waits for %s, and they never do", buffer_text(&text));

    FOR_EACH_STRAND(strand, warp) {
        if (strand != first)
            exec_note(warp, finding, site_of(warp, strand), "the lanes 0x%08" PRIx32 " are at '%s'",
                      strand->lanes, name_of(strand->op));
    }
    exec_report_once(warp, finding);
}

/* Where a warp's lanes all wait for each other, that is the cause, and comes first. */
static void explain_deadlock(exec_warp *warp, const ptx_run_finding *finding)
{
    const exec_cluster *cluster = warp->block->cluster;

    if (finding->kind != PTX_RUN_DEADLOCK)
        return;
    for (uint32_t rank = 0; rank < warp->launch->cluster_size; rank++) {
        for (uint32_t i = 0; i < warp->launch->warps; i++)
            check_stuck_warp(&cluster->blocks[rank].warps[i]);
    }
}

const exec_observer exec_sync_check = {
    .on_launch = begin_launch,
    .on_cluster = begin_cluster,
    .on_synchronize = synchronize,
    .on_finding = explain_deadlock,
};
