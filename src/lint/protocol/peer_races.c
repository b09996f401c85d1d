/* All blocks run the same code. So if each of them touches its own copy of some bytes and then a
 * peer's, or the other way round, two blocks touch one copy. */
#include "lint/protocol/peer_races.h"

#include "analysis/threads/ranges.h"
#include "lint/protocol/paths.h"
#include "lint/protocol/peers.h"
#include "lint/protocol/ranks.h"

typedef struct peer_check {
    lint_context *lint;
    const uint32_t *mappings;
    const lint_rank *ranks[2];
    const flow_access **by_instruction; /* the plain accesses that every block makes */
    const flow_access *earlier;
} peer_check;

/* Anything but a barrier of the block or the warp may order what two blocks do. */
static path_event event_of(const isa_spelling *spelling)
{
    if (spelling->participants == ISA_PARTICIPANTS_cluster)
        return spelling->operation == ISA_OPERATION_barrier_wait ? PATH_WAITS : PATH_COMMITS;
    return lint_may_wait_for_threads(spelling) && spelling->operation != ISA_OPERATION_barrier_sync
               ? PATH_SETTLES
               : PATH_PASSES;
}

static bool is_of_peer(const flow_access *access)
{
    return (access->address.sources & FLOW_FROM_PEER) != 0;
}

static bool maps_to_another(const peer_check *check, uint32_t mapping)
{
    for (uint32_t own = 0; mapping != NO_INDEX && own < COUNT_OF(check->ranks); own++) {
        uint64_t rank;

        if (lint_rank_reads(check->ranks[own], mapping, &ir_operands(check->lint->code, mapping)[2],
                            &rank) &&
            (uint32_t)rank != own)
            return true;
    }
    return false;
}

static bool is_candidate(const peer_check *check, const flow_access *access)
{
    flow_function *flow = check->lint->flow;
    const isa_spelling *spelling = ir_spelling(flow->code, access->instruction);

    if ((spelling->operation != ISA_OPERATION_load && spelling->operation != ISA_OPERATION_store) ||
        spelling->ordering > ISA_ORDERING_weak || spelling->issues ||
        access->address.space != ISA_SPACE_SHARED || (access->address.sources & FLOW_FROM_PATH) ||
        (is_of_peer(access) && !maps_to_another(check, check->mappings[access->instruction])))
        return false;

    const flow_reach reach = flow_reach_of_access(flow_witness_trial(flow), access);

    return reach.condition == IR_ENTRY && !reach.has_open_guard &&
           flow_offsets_in(flow_witness_trial(flow), access).certainty == FLOW_EXACT &&
           (access->role != ISA_ROLE_LOAD || !flow_may_discard(flow, access));
}

static flow_thread_set witnesses_of(flow_function *flow, const flow_access *access)
{
    const flow_reach reach = flow_reach_of_access(flow_witness_trial(flow), access);

    return flow_witnesses(flow, &reach.threads, 1);
}

/* Whether the first thread of `one` touches a byte that any of `other` does. */
static bool first_meets_any(flow_function *flow, const flow_access *one, const flow_access *other)
{
    const flow_numbers own = flow_offsets_in(flow_witness_trial(flow), one);
    const flow_numbers offsets = flow_offsets_in(flow_witness_trial(flow), other);
    const flow_thread_set firsts = witnesses_of(flow, one), threads = witnesses_of(flow, other);

    if (thread_set_is_empty(&firsts))
        return false;

    const int64_t offset = flow_offset_in(&own, thread_set_first(&firsts));

    FOR_EACH_THREAD(thread, &threads) {
        const int64_t gap = offset - flow_offset_in(&offsets, thread);

        if (gap < other->size && -gap < one->size)
            return true;
    }
    return false;
}

static bool races(const void *context, uint32_t instruction)
{
    const peer_check *check = context;
    const flow_access *earlier = check->earlier, *later = check->by_instruction[instruction];

    return later && later->address.base == earlier->address.base && later->role != earlier->role &&
           is_of_peer(later) != is_of_peer(earlier) &&
           first_meets_any(check->lint->flow, later, earlier);
}

static bool has_peer_access(const flow_accesses *accesses)
{
    for (size_t i = 0; i < accesses->count; i++) {
        if (is_of_peer(&accesses->items[i]))
            return true;
    }
    return false;
}

static void report(const peer_check *check, lint_paths *paths, const path_finding *path)
{
    lint_context *lint = check->lint;
    const flow_access *later = check->by_instruction[path->hazard];
    const symbol_entry *variable = flow_variable_of(lint->flow, &later->address);
    const bool reads = later->role == ISA_ROLE_LOAD;

    lint_paths_join(paths, path->hazard, path->earlier);
    lint_report_once(lint, lint_mistake_with(lint, variable), path->hazard, later->operand->node,
                     "this %s bytes of %s '%s', which %s %s with no cluster barrier between",
                     reads ? "reads" : "writes", is_of_peer(later) ? "a peer's" : "the block's",
                     symbol_name(lint->symbols, variable),
                     is_of_peer(later) ? "that block" : "a peer", reads ? "writes" : "reads");
    lint_note_at(lint, path->cause, "it does so here");
    lint_note(lint, NO_NODE,
              "'barrier.cluster.arrive' and then 'barrier.cluster.wait' must come between");
}

/* Returns false if threads in another role may do the waiting. */
static bool check_access(peer_check *check, lint_paths *paths, const index_list *waits,
                         uint32_t instruction)
{
    const path_query query = {.causes = {&instruction, 1, 1}, .is_hazard = races, .context = check};

    check->earlier = check->by_instruction[instruction];

    const path_findings found = lint_find_hazards(paths, &query);

    if (found.count > 0 && (!lint_paths_spend(paths, check->lint->code->instruction_count) ||
                            lint_has_other_role(check->lint->flow, instruction, waits)))
        return false;
    for (size_t i = 0; i < found.count; i++)
        report(check, paths, &found.items[i]);
    return true;
}

void lint_check_peer_races(lint_context *lint)
{
    flow_function *flow = lint->flow;
    const flow_accesses *accesses = flow_accesses_of(flow);
    const uint32_t count = lint->code->instruction_count;
    lint_cluster cluster = lint_declared_cluster(flow);

    if (cluster.size == 1 || !has_peer_access(accesses))
        return;

    lint_paths *paths = lint_paths_new(lint, PATH_FORWARD, event_of);
    index_list waits = {0};
    bool has_peers = cluster.size > 1;

    for (uint32_t i = 0; i < count; i++) {
        has_peers |= lint_path_event(paths, i) == PATH_WAITS;
        if (lint_path_event(paths, i) != PATH_PASSES)
            VECTOR_PUSH(lint->memory, &waits, i);
    }
    if (!has_peers)
        return;
    /* The smallest launch that has peers stands for the others. */
    cluster.size = cluster.size ? cluster.size : 2;

    peer_check check = {.lint = lint,
                        .mappings = lint_find_peer_accesses(flow),
                        .ranks = {lint_rank_new(flow, cluster, 0), lint_rank_new(flow, cluster, 1)},
                        .by_instruction = ARENA_ARRAY(lint->memory, const flow_access *, count)};
    map peer_variables = {0};

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        if (is_of_peer(access) && is_candidate(&check, access))
            *map_slot(lint->memory, &peer_variables, access->address.base) = true;
    }
    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        if (map_get(&peer_variables, access->address.base) && is_candidate(&check, access))
            check.by_instruction[access->instruction] = access;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (check.by_instruction[i] && !check_access(&check, paths, &waits, i))
            return;
    }
}
