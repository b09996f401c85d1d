/* Lines are aligned with their names erased. Each aligned pair then claims that its names
 * correspond, and the pairs whose claims are contested least are kept first.
 *
 * Shapes alone align unrolled code badly, so other alignments are tried too. They can only improve
 * the result: whether two lines are equal is decided by keep_consistent() alone. */
#include "inspect/diff/matching.h"

#include <string.h>

#include "inspect/diff/align.h"

enum {
    CONTEXT_DEPTH = 3,
    MAX_REFINEMENTS = 3
};

/* A key for each line of each side. */
typedef struct keying {
    uint64_t *keys[SIDE_COUNT];
} keying;

typedef struct claim {
    uint32_t old_line;
    bool is_respelled; /* of two that contest only each other, such a one loses */
    uint64_t contests;
} claim;

typedef struct matcher {
    arena *memory;
    const listing *const *sides;
    matching best;
} matcher;

typedef struct line_pair {
    const uint32_t *old_names, *new_names;
    uint32_t name_count;
} line_pair;

static line_pair pair_at(const matcher *job, const matching *found, uint32_t old_line)
{
    const listing *old = job->sides[PTX_DIFF_OLD], *new = job->sides[PTX_DIFF_NEW];
    const listed_line *line = &old->lines.items[old_line];

    return (line_pair){line_names(old, line),
                       line_names(new, &new->lines.items[found->lines[old_line] - 1]),
                       line->name_count};
}

static const char *spelling_of(const listing *list, uint32_t name)
{
    return symbol_name(list->symbols, list->names.items[name]);
}

static int compare_claims(const void *left, const void *right)
{
    const claim *a = left, *b = right;

    return a->contests != b->contests ? COMPARE(a->contests, b->contests)
                                      : COMPARE(a->is_respelled, b->is_respelled);
}

/* Counts, for each aligned pair, the mentions in other pairs that give one of its names another
 * partner. A single changed line is contested by all that contest anything, and so comes last. */
static void weigh_claims(const matcher *job, arena *memory, const matching *found, claim *claims,
                         size_t count)
{
    const listing *old = job->sides[PTX_DIFF_OLD], *new = job->sides[PTX_DIFF_NEW];
    uint32_t *old_mentions = ARENA_ARRAY(memory, uint32_t, old->names.count);
    uint32_t *new_mentions = ARENA_ARRAY(memory, uint32_t, new->names.count);
    map votes = {0};

    for (size_t index = 0; index < count; index++) {
        const line_pair pair = pair_at(job, found, claims[index].old_line);

        for (uint32_t i = 0; i < pair.name_count; i++) {
            old_mentions[pair.old_names[i]]++;
            new_mentions[pair.new_names[i]]++;
            ++*map_slot(memory, &votes, map_pair(pair.old_names[i], pair.new_names[i]));
        }
    }
    for (size_t index = 0; index < count; index++) {
        const line_pair pair = pair_at(job, found, claims[index].old_line);

        for (uint32_t i = 0; i < pair.name_count; i++) {
            const uint32_t a = pair.old_names[i], b = pair.new_names[i];
            const uint32_t agreeing = map_get(&votes, map_pair(a, b));

            claims[index].contests += (old_mentions[a] - agreeing) + (new_mentions[b] - agreeing);
            claims[index].is_respelled |= strcmp(spelling_of(old, a), spelling_of(new, b)) != 0;
        }
    }
}

/* Pairs all of the line's names, or none. `fresh` has room for as many as it has. */
static bool grant(matching *found, line_pair pair, uint32_t *fresh)
{
    uint32_t *forward = found->names[PTX_DIFF_OLD], *backward = found->names[PTX_DIFF_NEW];
    size_t fresh_count = 0;

    for (uint32_t i = 0; i < pair.name_count; i++) {
        const uint32_t a = pair.old_names[i], b = pair.new_names[i];

        if (!forward[a] && !backward[b]) {
            forward[a] = b + 1;
            backward[b] = a + 1;
            fresh[fresh_count++] = a;
        } else if (forward[a] != b + 1) {
            while (fresh_count-- > 0) {
                backward[forward[fresh[fresh_count]] - 1] = 0;
                forward[fresh[fresh_count]] = 0;
            }
            return false;
        }
    }
    return true;
}

/* Parts the aligned lines that are not equal under one renaming. */
static void keep_consistent(const matcher *job, matching *found)
{
    const listing *old = job->sides[PTX_DIFF_OLD], *new = job->sides[PTX_DIFF_NEW];
    arena *memory = arena_child(job->memory);
    claim *claims = ARENA_ARRAY(memory, claim, old->lines.count);
    uint32_t *fresh = ARENA_ARRAY(memory, uint32_t, old->names.count);
    size_t count = 0;

    for (uint32_t line = 0; line < old->lines.count; line++) {
        const uint32_t partner = found->lines[line];

        if (partner && old->lines.items[line].shape == new->lines.items[partner - 1].shape)
            claims[count++].old_line = line;
        else
            found->lines[line] = 0;
    }
    weigh_claims(job, memory, found, claims, count);
    sort_items(memory, claims, count, sizeof *claims, compare_claims);
    for (size_t index = 0; index < count; index++) {
        if (grant(found, pair_at(job, found, claims[index].old_line), fresh))
            found->paired_lines++;
        else
            found->lines[claims[index].old_line] = 0;
    }
    arena_free(memory);
}

static key_list keys_of(const matcher *job, const keying *by, ptx_diff_side side)
{
    return (key_list){by->keys[side], (uint32_t)job->sides[side]->lines.count};
}

/* Aligns by each keying in turn, from the last to the first. True if that beats the best so far. */
static bool attempt(matcher *job, const keying *keyings, size_t count)
{
    const listing *old = job->sides[PTX_DIFF_OLD], *new = job->sides[PTX_DIFF_NEW];
    matching found = {.lines = ARENA_ARRAY(job->memory, uint32_t, old->lines.count),
                      .names = {ARENA_ARRAY(job->memory, uint32_t, old->names.count),
                                ARENA_ARRAY(job->memory, uint32_t, new->names.count)}};

    while (count-- > 0)
        align_keys(job->memory, keys_of(job, &keyings[count], PTX_DIFF_OLD),
                   keys_of(job, &keyings[count], PTX_DIFF_NEW), found.lines);
    keep_consistent(job, &found);
    if (job->best.lines && found.paired_lines <= job->best.paired_lines)
        return false;
    job->best = found;
    return true;
}

/* Keys each line by its shape and, unless `colors` is NULL, the colours of its names. */
static uint64_t *color_lines(arena *memory, const listing *list, const uint64_t *colors)
{
    uint64_t *keys = ARENA_ARRAY(memory, uint64_t, list->lines.count);

    for (size_t index = 0; index < list->lines.count; index++) {
        const listed_line *line = &list->lines.items[index];

        keys[index] = hash_mix(0, line->shape);
        for (uint32_t i = 0; colors && i < line->name_count; i++)
            keys[index] = hash_mix(keys[index], colors[line_names(list, line)[i]]);
    }
    return keys;
}

/* Colours a name by the line that first mentions it, which mostly defines it. */
static uint64_t *add_context(arena *memory, const listing *list, const uint64_t *keys)
{
    uint64_t *colors = ARENA_ARRAY(memory, uint64_t, list->names.count);

    for (size_t index = list->lines.count; index-- > 0;) {
        const listed_line *line = &list->lines.items[index];

        for (uint32_t i = line->name_count; i-- > 0;)
            colors[line_names(list, line)[i]] = hash_mix(keys[index], i);
    }
    return color_lines(memory, list, colors);
}

/* Gives the names that the best matching pairs one colour each. */
static uint64_t *add_renaming(const matcher *job, ptx_diff_side side)
{
    const listing *list = job->sides[side];
    uint64_t *colors = ARENA_ARRAY(job->memory, uint64_t, list->names.count);

    for (size_t name = 0; name < list->names.count; name++) {
        const uint32_t partner = job->best.names[side][name];

        colors[name] = side == PTX_DIFF_NEW && partner ? name + 1 : partner;
    }
    return color_lines(job->memory, list, colors);
}

static bool can_improve(const matcher *job)
{
    return job->best.paired_lines < job->sides[PTX_DIFF_OLD]->lines.count &&
           job->best.paired_lines < job->sides[PTX_DIFF_NEW]->lines.count;
}

matching match_listings(arena *memory, const listing *const sides[SIDE_COUNT])
{
    matcher job = {memory, sides, {0}};
    keying keyings[1 + CONTEXT_DEPTH];

    for (int side = 0; side < SIDE_COUNT; side++)
        keyings[0].keys[side] = color_lines(memory, sides[side], NULL);
    attempt(&job, keyings, 1);
    if (!can_improve(&job))
        return job.best;

    for (int depth = 1; depth <= CONTEXT_DEPTH; depth++) {
        for (int side = 0; side < SIDE_COUNT; side++)
            keyings[depth].keys[side] =
                add_context(memory, sides[side], keyings[depth - 1].keys[side]);
    }
    attempt(&job, keyings, COUNT_OF(keyings));

    for (int round = 0; round < MAX_REFINEMENTS && can_improve(&job); round++) {
        keyings[1] = (keying){{add_renaming(&job, PTX_DIFF_OLD), add_renaming(&job, PTX_DIFF_NEW)}};
        if (!attempt(&job, keyings, 2))
            break;
    }
    return job.best;
}
