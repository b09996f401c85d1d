/* A block that passes at most N cluster barriers needs no more than N arrivals from its peers. So
 * it can be gone before an access that a peer makes after its own Nth. */
#include "lint/protocol/leavers.h"

#include "analysis/values/values.h"

enum {
    LARGEST_CLUSTER = 16
};

/* The barriers that one rank has waited at when it enters each block. */
typedef struct course {
    const lint_rank *values;
    uint32_t *fewest, *most; /* `fewest` is NO_INDEX where it does not come */
    bool may_stay; /* for any time: in a loop with a barrier, or at another kind of wait */
} course;

static bool is_cluster_wait(const ir_function *code, uint32_t instruction)
{
    return ir_spelling(code, instruction)->participants == ISA_PARTICIPANTS_cluster &&
           ir_spelling(code, instruction)->operation == ISA_OPERATION_barrier_wait;
}

static uint32_t waits_at(const flow_function *flow, const course *way, uint32_t instruction)
{
    return is_cluster_wait(flow->code, instruction) &&
           !lint_rank_guard_is(way->values, instruction, false);
}

static void leave_block(const flow_function *flow, course *way, uint32_t block, uint32_t waits)
{
    const uint32_t fewest = way->fewest[block] + waits, most = way->most[block] + waits;

    FOR_EACH_TARGET(next, &flow->code->successors, block) {
        if (!lint_rank_can_take(way->values, block, *next))
            continue;
        if (flow->dominators.position[*next] <= flow->dominators.position[block]) {
            way->may_stay |= most > way->most[*next] || way->fewest[*next] == NO_INDEX;
            continue;
        }
        way->fewest[*next] = flow_fewer(way->fewest[*next], fewest);
        way->most[*next] = most > way->most[*next] ? most : way->most[*next];
    }
}

static course follow(flow_function *flow, lint_cluster cluster, uint32_t rank, const bool *may_wait)
{
    const ir_function *code = flow->code;
    course way = {.values = lint_rank_new(flow, cluster, rank),
                  .fewest = no_index_array(flow->memory, code->block_count),
                  .most = ARENA_ARRAY(flow->memory, uint32_t, code->block_count)};

    way.fewest[IR_ENTRY] = 0;
    for (uint32_t at = 0; at < flow->dominators.count; at++) {
        const uint32_t block = flow->dominators.order[at];
        uint32_t waits = 0;

        if (way.fewest[block] == NO_INDEX)
            continue;
        for (uint32_t i = code->blocks[block].first; i < code->blocks[block].end; i++) {
            waits += waits_at(flow, &way, i);
            way.may_stay |= may_wait[i] && !is_cluster_wait(code, i);
        }
        leave_block(flow, &way, block, waits);
    }
    return way;
}

static bool disagree(const course *one, const course *other, uint32_t instruction)
{
    const bool passes = lint_rank_guard_is(one->values, instruction, true);

    return lint_rank_guard_is(one->values, instruction, passes) &&
           lint_rank_guard_is(other->values, instruction, !passes);
}

/* The last guard that sends the two different ways, or only one into a barrier; else NO_INDEX. */
static uint32_t find_decider(const flow_function *flow, const course *one, const course *other)
{
    uint32_t decider = NO_INDEX;

    for (uint32_t at = 0; at < flow->dominators.count; at++) {
        const uint32_t block = flow->dominators.order[at];
        const ir_block *span = &flow->code->blocks[block];

        if (one->fewest[block] == NO_INDEX || other->fewest[block] == NO_INDEX)
            continue;
        for (uint32_t i = span->first; i < span->end; i++) {
            if ((i + 1 == span->end || is_cluster_wait(flow->code, i)) && disagree(one, other, i))
                decider = i;
        }
    }
    return decider;
}

typedef struct finder {
    flow_function *flow;
    const uint32_t *mappings;
    uint32_t size;
    course ways[LARGEST_CLUSTER];
    uint32_t deciders[LARGEST_CLUSTER]; /* between each rank and the one being tried */
    bool *is_found;                     /* by instruction */
    lint_leavers found;
} finder;

static bool may_be_gone(const finder *find, uint32_t rank, uint32_t barriers)
{
    const course *way = &find->ways[rank];
    const uint32_t exit = find->flow->code->exit;

    return !way->may_stay && way->fewest[exit] != NO_INDEX && way->most[exit] <= barriers &&
           find->deciders[rank] != NO_INDEX;
}

/* The rank that `peer` touches and that may be gone; else NO_INDEX. If it is not known which one it
 * touches, all the others must be gone. */
static uint32_t find_owner(const finder *find, uint32_t peer, uint32_t access, uint32_t barriers)
{
    const uint32_t mapping = find->mappings[access];
    uint64_t rank;

    if (lint_rank_reads(find->ways[peer].values, mapping,
                        &ir_operands(find->flow->code, mapping)[2], &rank))
        return (uint32_t)rank < find->size && may_be_gone(find, (uint32_t)rank, barriers)
                   ? (uint32_t)rank
                   : NO_INDEX;
    for (uint32_t other = 0; other < find->size; other++) {
        if (other != peer && !may_be_gone(find, other, barriers))
            return NO_INDEX;
    }
    return peer == 0 ? 1 : 0;
}

/* The rank that `peer` touches, if that is another one, which may not have started. */
static uint32_t find_unstarted(const finder *find, uint32_t peer, uint32_t access)
{
    const uint32_t mapping = find->mappings[access];
    uint64_t rank;

    return !find->ways[peer].may_stay &&
                   lint_rank_reads(find->ways[peer].values, mapping,
                                   &ir_operands(find->flow->code, mapping)[2], &rank) &&
                   (uint32_t)rank < find->size && find->deciders[(uint32_t)rank] != NO_INDEX
               ? (uint32_t)rank
               : NO_INDEX;
}

static void try_peer(finder *find, uint32_t peer)
{
    flow_function *flow = find->flow;
    const course *way = &find->ways[peer];
    uint32_t barriers = NO_INDEX;

    for (uint32_t rank = 0; rank < find->size; rank++)
        find->deciders[rank] = find_decider(flow, &find->ways[rank], way);
    for (uint32_t i = 0; i < flow->code->instruction_count; i++) {
        const uint32_t block = flow_block_of(flow, i);

        if (i == flow->code->blocks[block].first)
            barriers = way->fewest[block];
        if (barriers == NO_INDEX)
            continue;
        barriers += waits_at(flow, way, i);
        if (find->mappings[i] == NO_INDEX || find->is_found[i] ||
            lint_rank_guard_is(way->values, i, false))
            continue;

        const bool is_early =
            barriers == 0 && way->most[block] == 0 && find_unstarted(find, peer, i) != NO_INDEX;
        const uint32_t owner =
            is_early ? find_unstarted(find, peer, i) : find_owner(find, peer, i, barriers);

        find->is_found[i] = owner != NO_INDEX;
        if (find->is_found[i])
            VECTOR_PUSH(flow->memory, &find->found,
                        ((lint_leaver){i, owner, peer, find->deciders[owner], is_early}));
    }
}

lint_leavers lint_find_leavers(flow_function *flow, lint_cluster cluster, const uint32_t *mappings,
                               const bool *may_wait)
{
    finder find = {.flow = flow,
                   .mappings = mappings,
                   .size = cluster.size <= LARGEST_CLUSTER ? cluster.size : 0,
                   .is_found = ARENA_ARRAY(flow->memory, bool, flow->code->instruction_count)};

    for (uint32_t rank = 0; rank < find.size; rank++)
        find.ways[rank] = follow(flow, cluster, rank, may_wait);
    for (uint32_t rank = 0; rank < find.size; rank++)
        try_peer(&find, rank);
    return find.found;
}
