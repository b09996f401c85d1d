/* The accesses of one phase to one variable are replayed thread by thread, over a table that holds
 * who has read and written each word. */
#include "analysis/threads/races.h"

#include "analysis/loops.h"
#include "analysis/threads/phases.h"
#include "analysis/threads/ranges.h"

enum {
    WORD = 4,
    TABLE_WORDS = 2048, /* words further apart share an entry, and the later one takes it */
    WIDEST_ACCESS = 32,
    REPLAYS_PER_ACCESS = 16, /* on average: one, and up to two for each loop around it */
    LARGEST_SCREENED = 256,  /* accesses of a group that are compared in pairs */
    SMALL_BLOCK = 64         /* tried where no array tells the size */
};

typedef struct candidate {
    const flow_access *access;
    flow_phase phase;
    uint32_t position; /* of its block, in dominator order */

    /* In the first turn, once its group is searched. `lowest` is above `highest` if the offsets are
     * not known; `spacing` is how far at least each thread's lies above those before it. */
    flow_numbers offsets;
    int64_t lowest, highest, spacing;
} candidate;

/* A run of candidates with one phase and one variable. */
typedef struct group {
    candidate *first, *end;
} group;

/* A candidate in one trial. */
typedef struct replay {
    const flow_access *access;
    uint32_t warp_phase;
    bool is_next_turn;
    flow_numbers offsets;
    flow_reach reach;
} replay;

typedef struct word_use {
    uint32_t replay; /* 1 + its number among all the function's replays */
    uint32_t thread;
} word_use;

/* Of two readers, one is not the thread that writes next. */
typedef struct word_uses {
    word_use first_read, last_read, write;
} word_uses;

typedef struct finder {
    flow_function *flow;
    arena *scratch;
    flow_phases phases;
    VECTOR(candidate) candidates;
    map groups; /* from a phase and a variable to 1 + the index of the group's first candidate */
    map racy_phases;
    flow_races races;
    flow_trial *trial; /* NULL until it is needed */
    size_t budget;     /* in threads of a replay */

    /* Of the group being replayed. */
    VECTOR(replay) replays;
    uint32_t earlier_replays;
    uint32_t phase;
    uint32_t latch; /* the block that leads to the next turn, or NO_INDEX */
    word_uses *words;
} finder;

static bool reads(const flow_access *access)
{
    return access->role != ISA_ROLE_STORE;
}

static bool writes(const flow_access *access)
{
    return access->role != ISA_ROLE_LOAD;
}

static bool is_strong(const flow_function *flow, const flow_access *access)
{
    return ir_spelling(flow->code, access->instruction)->ordering > ISA_ORDERING_weak;
}

static bool is_candidate(const flow_function *flow, const flow_access *access)
{
    return access->address.space == ISA_SPACE_SHARED && flow_variable_of(flow, &access->address) &&
           access->size > 0 && access->size <= WIDEST_ACCESS &&
           !(access->address.sources & (FLOW_FROM_DATA | FLOW_FROM_PEER)) &&
           !ir_has_effect(flow->code, access->instruction, ISA_EFFECT_async) &&
           !ir_operand_for(flow->code, access->instruction, ISA_PURPOSE_mbarrier) &&
           !flow_is_wrong_space(flow, &access->address, access->space);
}

static uint64_t key_of(const candidate *item)
{
    return map_pair(item->phase.of_block, item->access->address.base);
}

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;

    return key_of(a) != key_of(b) ? COMPARE(key_of(a), key_of(b))
                                  : COMPARE(a->position, b->position);
}

static group group_from(const finder *find, candidate *first)
{
    candidate *end = first;

    while (end < find->candidates.items + find->candidates.count && key_of(end) == key_of(first))
        end++;
    return (group){first, end};
}

static bool any_of(group items, bool (*test)(const flow_access *))
{
    for (const candidate *item = items.first; item < items.end; item++) {
        if (test(item->access))
            return true;
    }
    return false;
}

/* The most threads that keep all the accesses inside their arrays. */
static uint32_t fitting_threads(const finder *find)
{
    flow_trial *trial = flow_witness_trial(find->flow);
    uint32_t most = NO_INDEX;

    for (size_t i = 0; i < find->candidates.count; i++) {
        const flow_access *access = find->candidates.items[i].access;
        const flow_numbers offsets = flow_offsets_in(trial, access);

        if (!offsets.parts || flow_valid_starts(find->flow, access) == UINT64_MAX)
            continue;

        flow_reach reach = flow_reach_of_access(trial, access);
        const flow_thread_set lower =
            thread_set_of_range(thread_set_first(&reach.threads.may) + 1,
                                flow_fewer(most, flow_trial_shape(trial)->threads));

        thread_set_keep(&reach.threads.may, &lower);
        most =
            flow_fewer(most, flow_first_outside(find->flow, access, &offsets, &reach.threads.may));
    }
    if (most == NO_INDEX)
        return flow_fewer(SMALL_BLOCK, flow_trial_shape(trial)->threads);
    return most < IR_WARP_SIZE ? most : most - most % IR_WARP_SIZE;
}

/* Along several axes, the first few threads are in any block that is worth launching. */
static flow_shape guess_shape(const finder *find)
{
    const unsigned sources = flow_sources_used(find->flow);
    flow_shape shape = {{1, 1, 1}, 1, FLOW_FROM_TID | FLOW_FROM_BLOCK_SIZE};

    if (flow_knows_warps(find->flow, sources)) {
        shape.size[0] = fitting_threads(find);
        shape.known |= FLOW_FROM_LANE;
    } else {
        shape.size[0] = sources & FLOW_FROM_TID_X ? 8 : 1;
        shape.size[1] = sources & FLOW_FROM_TID_Y ? 2 : 1;
        shape.size[2] = sources & FLOW_FROM_TID_Z ? 2 : 1;
    }
    shape.threads = shape.size[0] * shape.size[1] * shape.size[2];
    return shape;
}

static flow_trial *first_turn(finder *find)
{
    if (find->trial)
        return find->trial;
    find->races.is_declared = flow_declared_shape(find->flow, &find->races.shape);
    if (!find->races.is_declared)
        find->races.shape = guess_shape(find);
    find->words = ARENA_ARRAY(find->scratch, word_uses, TABLE_WORDS);
    return find->trial = flow_trial_of(find->flow, &find->races.shape, FLOW_FIRST_TURN);
}

static bool implies(const finder *find, const flow_reach *narrower, const flow_reach *wider)
{
    return !wider->has_open_guard &&
           flow_dominates(&find->flow->dominators, wider->condition, narrower->condition);
}

/* Whether one run makes both, whatever the tests that the trial left open give. */
static bool can_both_run(const finder *find, const replay *earlier, const replay *later)
{
    if (earlier->is_next_turn != later->is_next_turn)
        return !earlier->reach.has_open_guard &&
               flow_dominates(&find->flow->dominators, earlier->reach.condition, find->latch);
    return implies(find, &earlier->reach, &later->reach) ||
           implies(find, &later->reach, &earlier->reach);
}

static bool overlap(const replay *a, uint32_t in_a, const replay *b, uint32_t in_b)
{
    const int64_t gap = flow_offset_in(&a->offsets, in_a) - flow_offset_in(&b->offsets, in_b);

    return gap < b->access->size && -gap < a->access->size;
}

static int64_t gap_in(const replay *a, const replay *b, uint32_t thread)
{
    return flow_offset_in(&a->offsets, thread) - flow_offset_in(&b->offsets, thread);
}

/* In a smaller block than the guessed one, `a[t]` and `a[t + 64]` are two rows that never meet. */
static bool may_be_two_rows(const finder *find, const replay *a, uint32_t in_a, const replay *b,
                            uint32_t in_b)
{
    const uint32_t threads = find->races.shape.threads;

    return !find->races.is_declared && in_a % IR_WARP_SIZE == in_b % IR_WARP_SIZE &&
           gap_in(a, b, in_a) == gap_in(a, b, in_b) &&
           thread_set_count(&a->reach.threads.sure) == threads &&
           thread_set_count(&b->reach.threads.sure) == threads;
}

/* Lanes that run in step read before any of them writes. Code that means to rely on that for a
 * write too makes its accesses volatile. */
static bool is_ordered_in_warp(const finder *find, const replay *earlier, const replay *later)
{
    const flow_function *flow = find->flow;
    const bool knows_warps = find->races.shape.known & FLOW_FROM_LANE;

    return earlier->warp_phase != later->warp_phase || is_strong(flow, earlier->access) ||
           is_strong(flow, later->access) ||
           (knows_warps && (!writes(earlier->access) || flow_has_lockstep(flow)));
}

/* `other` is the thread of the earlier one. */
static bool is_race(const finder *find, const replay *earlier, uint32_t other, const replay *later,
                    uint32_t thread)
{
    flow_function *flow = find->flow;
    const bool is_read_last = !reads(earlier->access) || !writes(later->access);
    const replay *write = is_read_last ? earlier : later, *read = is_read_last ? later : earlier;
    const uint32_t reader = is_read_last ? thread : other;

    if (other == thread || !overlap(earlier, other, later, thread) ||
        (is_strong(flow, earlier->access) && is_strong(flow, later->access)) ||
        (other / IR_WARP_SIZE == thread / IR_WARP_SIZE && is_ordered_in_warp(find, earlier, later)))
        return false;
    /* Threads that all store one value may each read it back. */
    if (!reads(write->access) && thread_set_has(&write->reach.threads.may, reader) &&
        overlap(write, reader, read, reader) && earlier->is_next_turn == later->is_next_turn)
        return false;
    return can_both_run(find, earlier, later) &&
           !may_be_two_rows(find, earlier, other, later, thread) &&
           (writes(read->access) || !flow_may_discard(flow, read->access));
}

/* Whether the latest replay races with that use of a word; it is then recorded. */
NOT_INLINED static bool record_race(finder *find, word_use use, uint32_t thread)
{
    const replay *earlier = &find->replays.items[use.replay - find->earlier_replays - 1];
    const replay *later = &VECTOR_LAST(&find->replays);

    if (earlier == later || !is_race(find, earlier, use.thread, later, thread))
        return false;

    const int64_t one = flow_offset_in(&earlier->offsets, use.thread);
    const int64_t other = flow_offset_in(&later->offsets, thread);

    VECTOR_PUSH(find->flow->memory, &find->races.found,
                (flow_race){{earlier->access, use.thread},
                            {later->access, thread},
                            one > other ? one : other,
                            find->phase,
                            later->is_next_turn && !earlier->is_next_turn});
    return true;
}

/* What the threads of the latest replay do with each word. */
typedef struct toucher {
    bool reads, writes;
    uint32_t earlier_replays; /* whose uses are of other groups */
} toucher;

static inline bool races_with(finder *find, toucher how, word_use earlier, uint32_t thread)
{
    return earlier.replay > how.earlier_replays && earlier.thread != thread &&
           record_race(find, earlier, thread);
}

/* Returns whether that use of the word is a race. */
static inline bool touch(finder *find, toucher how, word_uses *word, word_use use)
{
    if ((how.reads && races_with(find, how, word->write, use.thread)) ||
        (how.writes && (races_with(find, how, word->first_read, use.thread) ||
                        races_with(find, how, word->last_read, use.thread))))
        return true;
    if (!how.writes) {
        word->last_read = use;
        if (word->first_read.replay <= how.earlier_replays)
            word->first_read = use;
    } else if (!how.reads || word->write.replay <= how.earlier_replays) {
        /* An atomic counts as a write, but never takes the place of a plain one. */
        word->write = use;
    }
    return false;
}

/* The first two lanes and the last. Trying only those readers spares most of the work, and a warp
 * whose ends read nothing of another thread's seldom has a lane that does. */
static uint32_t ends_of(uint32_t lanes)
{
    const uint32_t after_first = lanes & (lanes - 1),
                   after_second = after_first & (after_first - 1);

    return after_second ? (lanes ^ after_second) | UINT32_C(0x80000000) >> __builtin_clz(lanes)
                        : lanes;
}

static bool spend(finder *find, size_t work)
{
    if (find->budget < work) {
        find->flow->shortfall = "too many of its loops share their accesses to shared memory";
        return false;
    }
    find->budget -= work;
    return true;
}

/* Takes the threads of the latest replay through their words, until one of them races. */
static inline bool touch_words(finder *find, bool is_read, bool is_write)
{
    const replay *latest = &VECTOR_LAST(&find->replays);
    const toucher how = {is_read, is_write, find->earlier_replays};
    const uint32_t number = find->earlier_replays + (uint32_t)find->replays.count;
    const uint64_t starts = flow_valid_starts(find->flow, latest->access);
    const uint64_t last_byte = latest->access->size - 1;
    const flow_numbers offsets = latest->offsets;
    word_uses *words = find->words;

    for (uint32_t first = 0; first < find->races.shape.threads; first += IR_WARP_SIZE) {
        const uint32_t sure = latest->reach.threads.sure.warps[first / IR_WARP_SIZE];

        for (uint32_t lanes = is_write ? sure : ends_of(sure); lanes; lanes &= lanes - 1) {
            const word_use use = {number, first + flow_trailing_zeros(lanes)};
            const uint64_t offset = (uint64_t)flow_offset_in(&offsets, use.thread);

            if (offset >= starts)
                continue;
            for (uint64_t word = offset / WORD; word <= (offset + last_byte) / WORD; word++) {
                if (touch(find, how, &words[word % TABLE_WORDS], use))
                    return true;
            }
        }
    }
    return false;
}

/* Returns whether it found a race. */
ALL_INLINED static bool play(finder *find, flow_trial *trial, const candidate *item,
                             uint32_t warp_phase)
{
    const flow_access *access = item->access;
    const flow_numbers offsets = flow_offsets_in(trial, access);

    if (offsets.certainty != FLOW_EXACT || !spend(find, find->races.shape.threads))
        return false;
    VECTOR_PUSH(find->scratch, &find->replays,
                (replay){access, warp_phase, trial != find->trial, offsets,
                         flow_reach_of_access(trial, access)});
    /* Each kind of access gets a loop of its own. */
    if (!writes(access))
        return touch_words(find, true, false);
    return reads(access) ? touch_words(find, true, true) : touch_words(find, false, true);
}

static void start_group(finder *find, uint32_t phase, uint32_t latch)
{
    find->phase = phase;
    find->earlier_replays += (uint32_t)find->replays.count;
    find->replays.count = 0;
    find->latch = latch;
}

static void mark_racy(finder *find, uint32_t phase)
{
    *map_slot(find->scratch, &find->racy_phases, phase) = true;
}

/* Whether each thread's two addresses lie in a piece of memory that is its own, or in two stretches
 * that lie apart. This spares unrolled code the replay. */
static bool are_apart(const candidate *a, const candidate *b)
{
    const int64_t gap = (int32_t)(uint32_t)(b->offsets.common - a->offsets.common);
    const int64_t span = gap >= 0 ? gap + b->access->size : a->access->size - gap;

    if (a->lowest > a->highest || b->lowest > b->highest)
        return true;
    return a->highest + a->access->size <= b->lowest || b->highest + b->access->size <= a->lowest ||
           (a->offsets.parts == b->offsets.parts && span <= a->spacing &&
            a->access->size <= a->spacing && b->access->size <= a->spacing);
}

static bool may_meet_another(group items, const candidate *item)
{
    if (items.end - items.first > LARGEST_SCREENED)
        return true;
    for (const candidate *other = items.first; other < items.end; other++) {
        if (other != item && (writes(item->access) || writes(other->access)) &&
            (reads(item->access) || reads(other->access)) && !are_apart(item, other))
            return true;
    }
    return false;
}

/* Sets the candidate's offsets, and their bounds over the whole block. */
static void measure(finder *find, candidate *item, const candidate *before)
{
    const uint32_t threads = flow_trial_shape(first_turn(find))->threads;

    item->offsets = flow_offsets_in(find->trial, item->access);
    item->lowest = INT64_MAX;
    item->highest = INT64_MIN;
    item->spacing = INT32_MAX;
    if (item->offsets.certainty != FLOW_EXACT)
        return;
    if (before && before->offsets.parts && before->offsets.parts == item->offsets.parts) {
        const int64_t shift = (int32_t)(uint32_t)(item->offsets.common - before->offsets.common);

        item->lowest = before->lowest + shift;
        item->highest = before->highest + shift;
        item->spacing = before->spacing;
        return;
    }
    for (uint32_t thread = 0; thread < (item->offsets.parts ? threads : 2); thread++) {
        const int64_t offset = flow_offset_in(&item->offsets, thread);

        if (thread > 0 && offset - item->highest < item->spacing)
            item->spacing = offset - item->highest;
        item->lowest = offset < item->lowest ? offset : item->lowest;
        item->highest = offset > item->highest ? offset : item->highest;
    }
}

static void search_group(finder *find, group items)
{
    if (items.end - items.first < 2 || !any_of(items, reads) || !any_of(items, writes))
        return;
    start_group(find, items.first->phase.of_block, NO_INDEX);
    for (candidate *item = items.first; item < items.end; item++)
        measure(find, item, item == items.first ? NULL : item - 1);
    for (const candidate *item = items.first; item < items.end; item++) {
        if (may_meet_another(items, item) &&
            play(find, first_turn(find), item, item->phase.of_warp))
            mark_racy(find, item->phase.of_block);
    }
}

/* Replays the end of a loop's first turn, and then the start of its second. */
static void search_turns(finder *find, uint32_t loop, uint32_t latch, group tail, group head)
{
    flow_function *flow = find->flow;
    const uint32_t head_phase = find->phases.entering[flow->loops->items[loop].header].of_warp;
    const uint32_t tail_phase = find->phases.leaving[latch].of_warp;
    flow_trial *second = flow_trial_next_turn(first_turn(find), loop);
    const uint32_t head_block_phase = head.first->phase.of_block;

    if (!second)
        return;
    start_group(find,
                map_get(&find->racy_phases, head_block_phase) ? head_block_phase
                                                              : tail.first->phase.of_block,
                latch);
    for (const candidate *item = tail.first; item < tail.end; item++) {
        if (flow_loop_contains(flow->loops, loop, flow_block_of(flow, item->access->instruction)))
            play(find, find->trial, item, item->phase.of_warp);
    }
    /* No warp phase lies between the two turns; any other of the second gets a number of its own.
     */
    for (const candidate *item = head.first; item < head.end; item++) {
        if (flow_loop_contains(flow->loops, loop, flow_block_of(flow, item->access->instruction)))
            play(find, second, item,
                 item->phase.of_warp == head_phase ? tail_phase : ~item->phase.of_warp);
    }
}

static void search_back_edge(finder *find, uint32_t loop, uint32_t latch)
{
    const uint32_t tail_phase = find->phases.leaving[latch].of_block;
    const uint32_t head_phase =
        find->phases.entering[find->flow->loops->items[loop].header].of_block;
    const uint32_t first = map_get(&find->groups, map_pair(tail_phase, 0));
    const candidate *end = find->candidates.items + find->candidates.count;

    if (!first)
        return;
    for (candidate *item = &find->candidates.items[first - 1];
         item < end && item->phase.of_block == tail_phase;) {
        const group tail = group_from(find, item);
        const uint32_t start =
            map_get(&find->groups, map_pair(head_phase, item->access->address.base));
        const group head =
            start ? group_from(find, &find->candidates.items[start - 1]) : (group){0};
        const size_t size = (size_t)((tail.end - tail.first) + (head.end - head.first));

        if (!spend(find, size))
            return;
        if ((any_of(tail, writes) && any_of(head, reads)) ||
            (any_of(tail, reads) && any_of(head, writes)))
            search_turns(find, loop, latch, tail, head);
        item = tail.end;
    }
}

static void search(finder *find)
{
    flow_function *flow = find->flow;
    candidate *items = find->candidates.items;

    find->phases = flow_find_phases(flow, find->scratch);
    for (size_t i = 0; i < find->candidates.count; i++)
        items[i].phase = find->phases.at[items[i].access->instruction];
    sort_items(find->scratch, items, find->candidates.count, sizeof *items, compare_candidates);
    for (candidate *item = items; item < items + find->candidates.count;) {
        const group run = group_from(find, item);
        const uint32_t number = (uint32_t)(item - items) + 1;

        /* With no variable, a key stands for the phase's first group. */
        if (item == items || item[-1].phase.of_block != item->phase.of_block)
            *map_slot(find->scratch, &find->groups, map_pair(item->phase.of_block, 0)) = number;
        *map_slot(find->scratch, &find->groups, key_of(item)) = number;
        search_group(find, run);
        item = run.end;
    }
    for (uint32_t loop = 0; loop < flow->loops->count; loop++) {
        FOR_EACH_TARGET(from, &flow->code->predecessors, flow->loops->items[loop].header) {
            if (flow_loop_contains(flow->loops, loop, *from))
                search_back_edge(find, loop, *from);
        }
    }
}

flow_races flow_find_races(flow_function *flow)
{
    const flow_accesses *accesses = flow_accesses_of(flow);
    finder find = {.flow = flow, .scratch = arena_child(flow->memory)};
    bool has_read = false, has_write = false;

    for (size_t index = 0; index < accesses->count; index++) {
        const flow_access *access = &accesses->items[index];

        if (!is_candidate(flow, access))
            continue;
        has_read |= reads(access);
        has_write |= writes(access);
        VECTOR_PUSH(
            find.scratch, &find.candidates,
            (candidate){access,
                        .position =
                            flow->dominators.position[flow_block_of(flow, access->instruction)]});
    }
    find.budget =
        flow_work_limit(flow) + find.candidates.count * REPLAYS_PER_ACCESS * IR_MAX_THREADS;
    if (has_read && has_write)
        search(&find);
    arena_free(find.scratch);
    return find.races;
}
