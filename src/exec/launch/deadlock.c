#include "exec/launch/deadlock.h"

#include <inttypes.h>

#include "exec/device/wording.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"

enum {
    MAX_PLACES = 16
};

#define DIM3 "(%" PRIu32 ",%" PRIu32 ",%" PRIu32 ")"

/* The threads that are held at one op. */
typedef struct holdup {
    exec_warp *warp; /* of the first of them */
    exec_strand strand;
    bool spins;
    uint64_t threads;
} holdup;

typedef struct survey {
    holdup places[MAX_PLACES];
    size_t count;
} survey;

/* A strand that spins is somewhere in its loop. It is better shown at the op that polls. */
static exec_strand shown_as(const exec_warp *warp, const exec_strand *strand)
{
    exec_strand shown = warp->polled_at;

    if (strand->wait || !(shown.lanes & strand->lanes))
        return *strand;
    /* That op's frame is gone if its function has returned. */
    shown.frame = strand->frame->function == shown.op->function ? strand->frame : NULL;
    shown.lanes &= strand->lanes;
    return shown;
}

static void add_warp(survey *found, exec_warp *warp)
{
    FOR_EACH_STRAND(strand, warp) {
        const exec_strand shown = shown_as(warp, strand);
        size_t i = 0;

        while (i < found->count && found->places[i].strand.op != shown.op)
            i++;
        if (i == MAX_PLACES)
            continue;
        if (i == found->count)
            found->places[found->count++] = (holdup){warp, shown, !strand->wait, 0};
        found->places[i].threads += (unsigned)__builtin_popcount(strand->lanes);
    }
}

static survey survey_of(exec_cluster *const *clusters, size_t count)
{
    const exec_launch *launch = clusters[0]->worker->launch;
    survey found = {0};

    for (size_t i = 0; i < count; i++) {
        for (uint32_t rank = 0; rank < launch->cluster_size; rank++) {
            for (uint32_t index = 0; index < launch->warps; index++)
                add_warp(&found, &clusters[i]->blocks[rank].warps[index]);
        }
    }
    return found;
}

static exec_site site_of(const holdup *place)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): in a deadlock, some thread waits. */
    return (exec_site){place->strand.op, place->strand.frame, place->warp->block->number,
                       exec_thread(place->warp, exec_first_lane(place->strand.lanes))};
}

static const char *describe(const holdup *place)
{
    const bool is_one = place->threads == 1;
    buffer text = {.memory = place->warp->worker->memory};

    buffer_format(&text, "%" PRIu64 " thread%s ", place->threads, exec_plural(place->threads));
    if (place->strand.wait) {
        buffer_string(&text, is_one ? "waits for " : "wait for ");
        place->strand.wait->explain(&text, place->warp, &place->strand);
    } else {
        buffer_format(&text, "%s in a loop that nothing ends", is_one ? "spins" : "spin");
    }
    return buffer_text(&text);
}

/* Those who wait at a barrier are mostly held up by others, so a spinning thread is the better one
 * to blame. */
static const holdup *most_telling(const survey *found)
{
    for (size_t i = 0; i < found->count; i++) {
        if (found->places[i].spins)
            return &found->places[i];
    }
    return found->places;
}

void exec_report_deadlock(exec_cluster *const *clusters, size_t count, bool depends_on_host)
{
    const survey found = survey_of(clusters, count);
    const holdup *first = most_telling(&found);
    ptx_run_finding *finding = exec_finding_at(first->warp, site_of(first), PTX_RUN_DEADLOCK,
                                               "no thread can make progress: %s", describe(first));

    for (const holdup *place = found.places; place < found.places + found.count; place++) {
        if (place != first)
            exec_note(first->warp, finding, site_of(place), "%s", describe(place));
    }
    if (depends_on_host)
        exec_note(first->warp, finding, (exec_site){0},
                  "the host could end the wait, but it waits for this launch");
    exec_stop(first->warp, finding);
}

const char *exec_describe_host_wait(exec_cluster *const *clusters, size_t count,
                                    const exec_region *polled)
{
    const survey found = survey_of(clusters, count);
    const holdup *first = most_telling(&found);
    const ptx_run_finding *at =
        exec_finding_at(first->warp, site_of(first), PTX_RUN_DEADLOCK, "%s", "");
    const ptx_run_frame *line = at->stack;
    buffer text = {.memory = first->warp->worker->memory};

    /* The innermost line is often in a toolkit's header. */
    for (const ptx_run_frame *outer = line->caller; outer; outer = outer->caller)
        line = outer->source_file ? outer : line;
    buffer_format(&text, "at %s:%" PRIu32 ", thread " DIM3 " of block " DIM3 " polls ",
                  line->source_file ? line->source_file : at->path,
                  (line->source_file ? line->source_position : line->position).line,
                  SIDES(at->thread), SIDES(at->block));
    exec_word_region(&text, polled);
    return buffer_text(&text);
}

void exec_report_work_limit(exec_cluster *cluster)
{
    const survey found = survey_of(&cluster, 1);
    const holdup *first = most_telling(&found);
    exec_warp *warp = found.count > 0 ? first->warp : cluster->blocks->warps;

    exec_stop(warp, exec_finding_at(warp, found.count > 0 ? site_of(first) : (exec_site){0},
                                    PTX_RUN_WORK_LIMIT,
                                    "the launch has run past its limit of %" PRIu64 " instructions",
                                    warp->launch->device->options.work_limit));
}
