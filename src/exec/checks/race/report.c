#include "exec/checks/race/report.h"

#include <inttypes.h>

#include "exec/checks/once.h"
#include "exec/device/wording.h"

static exec_site site_of(const exec_warp *warp, const race_record *record, unsigned lane)
{
    const exec_launch *launch = warp->launch;
    const race_launch *plan = race_of_warp(warp)->launch;
    const uint32_t agent = record->warp % plan->cluster_warps;
    const ptx_run_dim3 size = launch->cluster;
    const ptx_run_dim3 corner =
        exec_position(record->warp / plan->cluster_warps, launch->cluster_grid);
    const ptx_run_dim3 within = exec_position(agent / launch->warps, size);
    const uint64_t x = corner.x * size.x + within.x, y = corner.y * size.y + within.y,
                   z = corner.z * size.z + within.z;

    return (exec_site){.op = plan->ops[record->op].op,
                       .block = (z * launch->grid.y + y) * launch->grid.x + x,
                       .thread = agent % launch->warps * EXEC_LANES + lane};
}

/* For example "atomic update". */
static void word_access(buffer *text, const race_record *record)
{
    static const char *const nouns[] = {
        [EXEC_READ] = "read", [EXEC_WRITE] = "write", [EXEC_UPDATE] = "update"};

    if (record->channel != RACE_THREADS)
        buffer_string(text, "asynchronous ");
    else if (record->reach != RACE_WEAK)
        buffer_string(text, "atomic ");
    buffer_string(text, nouns[record->direction]);
}

static const char *relation(exec_site a, exec_site b)
{
    if (a.block != b.block)
        return "another block";
    if (a.thread / EXEC_LANES != b.thread / EXEC_LANES)
        return "another warp";
    return a.thread != b.thread ? "another lane of the warp" : "the same thread";
}

static const char *cause(const race_pair *pair, exec_site later, exec_site earlier)
{
    if (pair->lacks_proxy_fence)
        return "no 'fence.proxy.async' between";
    if (pair->earlier->channel != RACE_THREADS)
        return "no wait for it between";
    if (pair->earlier->reach != RACE_WEAK && pair->later->reach != RACE_WEAK)
        return "a scope that is too narrow in one of them";
    if (later.block != earlier.block)
        return "no release and acquire of a wide enough scope between";
    return later.thread / EXEC_LANES == earlier.thread / EXEC_LANES ? "no 'bar.warp.sync' between"
                                                                    : "no barrier between";
}

void race_report(exec_warp *warp, const race_pair *pair)
{
    const exec_site later = exec_here(warp, pair->later_lane);
    const exec_site earlier = site_of(warp, pair->earlier, pair->earlier_lane);
    buffer text = {.memory = warp->worker->memory}, other = {.memory = warp->worker->memory};

    word_access(&other, pair->earlier);
    word_access(&text, pair->later);
    buffer_format(&text, " at offset %" PRIu64 " of ", pair->offset);
    exec_word_region(&text, pair->region);

    ptx_run_finding *finding = exec_finding_at(
        warp, later, PTX_RUN_RACE, "%s races with %s %s by %s", buffer_text(&text),
        buffer_text(&other)[0] == 'a' ? "an" : "a", buffer_text(&other), relation(later, earlier));

    exec_note(warp, finding, earlier, "the %s is here, with %s", buffer_text(&other),
              cause(pair, later, earlier));
    exec_report_once(warp, finding);
}

void race_report_early_exit(exec_warp *warp, const race_record *access, unsigned lane,
                            uint32_t rank)
{
    const exec_site site = site_of(warp, access, lane);
    buffer text = {.memory = warp->worker->memory};

    if (!exec_is_new_pair(warp, &race_of_warp(warp)->worker->reported, site.op,
                          warp->launch->program->functions->ops))
        return;
    word_access(&text, access);
    exec_report_once(warp, exec_finding_at(warp, site, PTX_RUN_RACE,
                                           "%s of the shared memory of the cluster's block %" PRIu32
                                           " races with the exit of that block, which does not "
                                           "wait for it",
                                           buffer_text(&text), rank));
}
