/* Myers's greedy algorithm, cut off at a fixed number of differences. A gap that has more is first
 * split at the keys that occur once on each side, as in patience diff. */
#include "inspect/diff/align.h"

#include "support/map.h"
#include "support/vector.h"

enum {
    MAX_EDITS = 128,
    UNREACHED = -1
};

typedef struct gap {
    uint32_t old_start, old_end, new_start, new_end;
} gap;

typedef struct aligner {
    arena *memory;
    const uint64_t *old_keys, *new_keys;
    uint32_t *partners;
    VECTOR(int32_t) reach; /* for each path, how many old keys it consumes */
} aligner;

/* The furthest path with `edits` differences, of which `removals` are old keys. */
typedef struct path {
    int32_t edits, removals;
} path;

static int32_t *reach_of(const aligner *job, path at)
{
    return &job->reach.items[at.edits * (at.edits + 1) / 2 + at.removals];
}

/* How many new keys the path has consumed, when it has consumed `old` ones. */
static int32_t new_reach(path at, int32_t old)
{
    return old - at.removals + (at.edits - at.removals);
}

/* Where the path stands just after its last edit, or UNREACHED. Sets the path that it extends. */
static int32_t after_last_edit(const aligner *job, gap range, path at, path *before)
{
    const path by_removal = {at.edits - 1, at.removals - 1};
    const path by_addition = {at.edits - 1, at.removals};
    int32_t removed = at.removals > 0 ? *reach_of(job, by_removal) : UNREACHED;
    int32_t added = at.removals < at.edits ? *reach_of(job, by_addition) : UNREACHED;

    if (removed != UNREACHED && (uint32_t)++removed > range.old_end - range.old_start)
        removed = UNREACHED;
    if (added != UNREACHED && (uint32_t)new_reach(at, added) > range.new_end - range.new_start)
        added = UNREACHED;
    *before = removed > added ? by_removal : by_addition;
    return at.edits == 0 ? 0 : removed > added ? removed : added;
}

/* What is left of the gap once the path has consumed `old` keys. */
static gap rest_of(gap range, path at, int32_t old)
{
    range.old_start += (uint32_t)old;
    range.new_start += (uint32_t)new_reach(at, old);
    return range;
}

static uint32_t size_of(gap range)
{
    return (range.old_end - range.old_start) + (range.new_end - range.new_start);
}

static bool has_both_sides(gap range)
{
    return range.old_start < range.old_end && range.new_start < range.new_end;
}

static uint32_t common_prefix(const aligner *job, gap range)
{
    const uint32_t start = range.old_start;

    while (has_both_sides(range) &&
           job->old_keys[range.old_start] == job->new_keys[range.new_start]) {
        range.old_start++;
        range.new_start++;
    }
    return range.old_start - start;
}

/* The shortest path through the gap or, if that has too many edits, the one that gets furthest. */
static path explore(aligner *job, gap range)
{
    path best = {0, 0}, before;
    uint32_t least_left = UINT32_MAX;

    job->reach.count = 0;
    for (path at = {0, 0}; at.edits <= MAX_EDITS && least_left > 0; at.edits++) {
        for (at.removals = 0; at.removals <= at.edits; at.removals++) {
            int32_t old = after_last_edit(job, range, at, &before);

            if (old != UNREACHED)
                old += (int32_t)common_prefix(job, rest_of(range, at, old));
            VECTOR_PUSH(job->memory, &job->reach, old);
            if (old != UNREACHED && size_of(rest_of(range, at, old)) < least_left) {
                least_left = size_of(rest_of(range, at, old));
                best = at;
            }
        }
    }
    return best;
}

/* Pairs the keys along an explored path, and returns the rest of the gap. */
static gap follow(aligner *job, gap range, path end)
{
    for (path at = end, before; at.edits >= 0; at = before) {
        for (int32_t old = after_last_edit(job, range, at, &before); old < *reach_of(job, at);
             old++) {
            const gap here = rest_of(range, at, old);

            job->partners[here.old_start] = here.new_start + 1;
        }
    }
    return rest_of(range, end, *reach_of(job, end));
}

static gap pair_common_ends(aligner *job, gap range)
{
    for (uint32_t length = common_prefix(job, range); length > 0; length--)
        job->partners[range.old_start++] = ++range.new_start;
    while (has_both_sides(range) &&
           job->old_keys[range.old_end - 1] == job->new_keys[range.new_end - 1])
        job->partners[--range.old_end] = range.new_end--;
    return range;
}

static void align_stepwise(aligner *job, gap range)
{
    for (range = pair_common_ends(job, range); has_both_sides(range);)
        range = follow(job, range, explore(job, range));
}

static void for_each_gap(aligner *job, gap range, void (*align)(aligner *, gap))
{
    for (uint32_t old = range.old_start; old < range.old_end; old++) {
        const uint32_t partner = job->partners[old];

        if (partner) {
            align(job, (gap){range.old_start, old, range.new_start, partner - 1});
            range.old_start = old + 1;
            range.new_start = partner;
        }
    }
    align(job, range);
}

/* Maps each key to 1 + its index, or to UINT32_MAX if it is there twice. */
static map index_keys(arena *memory, const uint64_t *keys, uint32_t start, uint32_t end)
{
    map places = {0};

    for (uint32_t index = start; index < end; index++) {
        uint32_t *place = map_slot(memory, &places, keys[index]);

        *place = *place ? UINT32_MAX : index + 1;
    }
    return places;
}

/* Pairs the longest rising series of unique keys, found by patience sorting. */
static void pair_unique_keys(aligner *job, gap range)
{
    typedef struct card {
        uint32_t old, partner;
        const struct card *below;
    } card;
    arena *memory = arena_child(job->memory);
    const map old_places = index_keys(memory, job->old_keys, range.old_start, range.old_end);
    const map new_places = index_keys(memory, job->new_keys, range.new_start, range.new_end);
    const card **piles = ARENA_ARRAY(memory, const card *, old_places.count + 1);
    size_t pile_count = 0; /* they count from 1 */

    for (uint32_t old = range.old_start; old < range.old_end; old++) {
        const uint32_t partner = map_get(&new_places, job->old_keys[old]);
        size_t low = 1, high = pile_count + 1;

        if (!partner || partner == UINT32_MAX ||
            map_get(&old_places, job->old_keys[old]) == UINT32_MAX)
            continue;
        while (low < high) {
            const size_t middle = low + (high - low) / 2;

            if (piles[middle]->partner < partner)
                low = middle + 1;
            else
                high = middle;
        }
        card *top = ARENA_NEW(memory, card);
        *top = (card){old, partner, piles[low - 1]};
        piles[low] = top;
        pile_count += low > pile_count;
    }
    for (const card *taken = piles[pile_count]; taken; taken = taken->below)
        job->partners[taken->old] = taken->partner;
    arena_free(memory);
}

static void align_shared_keys(aligner *job, gap range)
{
    const path best = explore(job, range);

    if (size_of(rest_of(range, best, *reach_of(job, best))) == 0) {
        follow(job, range, best);
    } else {
        pair_unique_keys(job, range);
        for_each_gap(job, range, align_stepwise);
    }
}

/* Some keys of one side, and where each came from. */
typedef struct selection {
    uint64_t *keys;
    uint32_t *origins;
    uint32_t count;
} selection;

static selection select_keys(arena *memory, const uint64_t *keys, uint32_t start, uint32_t end,
                             map wanted)
{
    selection kept = {ARENA_ARRAY(memory, uint64_t, end - start),
                      ARENA_ARRAY(memory, uint32_t, end - start), 0};

    for (uint32_t index = start; index < end; index++) {
        if (map_get(&wanted, keys[index])) {
            kept.keys[kept.count] = keys[index];
            kept.origins[kept.count++] = index;
        }
    }
    return kept;
}

/* Keys that only one side has are left out first, so that they use up no edits. */
static void align_gap(aligner *job, gap range)
{
    range = pair_common_ends(job, range);
    if (!has_both_sides(range))
        return;

    arena *memory = arena_child(job->memory);
    const selection old =
        select_keys(memory, job->old_keys, range.old_start, range.old_end,
                    index_keys(memory, job->new_keys, range.new_start, range.new_end));
    const selection new = select_keys(memory, job->new_keys, range.new_start, range.new_end,
                                      index_keys(memory, old.keys, 0, old.count));
    aligner shared = {memory, old.keys, new.keys, ARENA_ARRAY(memory, uint32_t, old.count), {0}};

    align_shared_keys(&shared, (gap){0, old.count, 0, new.count});
    for (uint32_t index = 0; index < old.count; index++) {
        if (shared.partners[index])
            job->partners[old.origins[index]] = new.origins[shared.partners[index] - 1] + 1;
    }
    arena_free(memory);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is written through the job */
void align_keys(arena *memory, key_list old_keys, key_list new_keys, uint32_t *partners)
{
    aligner job = {memory, old_keys.keys, new_keys.keys, partners, {0}};

    for_each_gap(&job, (gap){0, old_keys.count, 0, new_keys.count}, align_gap);
}
