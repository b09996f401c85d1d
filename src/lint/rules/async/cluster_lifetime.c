#include "analysis/loops.h"
#include "analysis/values/values.h"
#include "lint/protocol/leavers.h"
#include "lint/protocol/paths.h"
#include "lint/protocol/peers.h"
#include "resolve/declaration.h"

enum {
    MOST_LAST_ACCESSES = 16 /* that are followed to the kernel's end */
};

static bool is_multicast(const isa_spelling *spelling)
{
    return spelling->signature_count > 0 &&
           isa_operand_for(spelling->signatures, ISA_PURPOSE_cta_mask) <
               spelling->signatures->operand_count;
}

static bool may_reach_peer(const isa_spelling *spelling)
{
    return spelling->operation == ISA_OPERATION_map_to_peer || is_multicast(spelling);
}

static path_event start_event(const isa_spelling *spelling)
{
    return spelling->participants == ISA_PARTICIPANTS_cluster &&
                   spelling->operation == ISA_OPERATION_barrier_wait
               ? PATH_SETTLES
               : PATH_PASSES;
}

/* Only an arrival after the access tells the peer that the access is over. */
static path_event end_event(const isa_spelling *spelling)
{
    if (spelling->participants != ISA_PARTICIPANTS_cluster)
        return PATH_PASSES;
    return spelling->operation == ISA_OPERATION_barrier_wait ? PATH_WAITS : PATH_COMMITS;
}

typedef struct cluster_check {
    lint_context *lint;
    const uint32_t *mappings; /* by instruction */
    index_list waits;         /* for other blocks: barriers, polls and opaque calls */
    bool waits_on_mbarrier;
    bool has_peers; /* it is shown to run in clusters of several blocks */
    uint32_t access;
} cluster_check;

/* Blocks can also wait for each other on a flag in memory. */
static bool may_poll(const cluster_check *check, uint32_t instruction)
{
    const lint_context *lint = check->lint;
    const isa_spelling *spelling = ir_spelling(lint->code, instruction);
    const uint32_t block = lint->code->instructions[instruction].block;

    if (spelling->operation == ISA_OPERATION_atomic)
        return spelling->ordering == ISA_ORDERING_acquire ||
               spelling->ordering == ISA_ORDERING_acq_rel;
    return spelling->operation == ISA_OPERATION_load &&
           (spelling->ordering == ISA_ORDERING_acquire ||
            (spelling->ordering == ISA_ORDERING_relaxed &&
             check->mappings[instruction] == NO_INDEX &&
             flow_loops_of(lint->flow)->innermost[block] != NO_INDEX));
}

static void survey(cluster_check *check)
{
    const lint_context *lint = check->lint;

    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        const isa_spelling *spelling = ir_spelling(lint->code, i);

        check->has_peers |= spelling->participants == ISA_PARTICIPANTS_cluster;
        check->waits_on_mbarrier |= spelling->waits == ISA_COMPLETION_mbarrier;
        if (start_event(spelling) == PATH_SETTLES || lint_is_opaque(lint->code, i) ||
            may_poll(check, i))
            VECTOR_PUSH(lint->memory, &check->waits, i);
    }
}

static bool has_mbarrier(const cluster_check *check, uint32_t instruction)
{
    return ir_operand_for(check->lint->code, instruction, ISA_PURPOSE_mbarrier) != NULL;
}

/* Libraries signal through `mapa` even where the cluster is one block, and rank 0 is then its own.
 */
static bool touches_peer(const void *context, uint32_t instruction)
{
    const cluster_check *check = context;
    const lint_context *lint = check->lint;
    const uint32_t mapping = check->mappings[instruction];

    if (mapping == NO_INDEX)
        return check->has_peers && is_multicast(ir_spelling(lint->code, instruction));
    if (check->has_peers)
        return true;

    const flow_value rank =
        flow_operand_value(lint->flow, mapping, &ir_operands(lint->code, mapping)[2]);

    return flow_is_constant(&rank) ? rank.bits != 0 : !has_mbarrier(check, instruction);
}

static lint_paths *new_paths(const cluster_check *check,
                             path_event (*event_of)(const isa_spelling *spelling))
{
    lint_paths *paths = lint_paths_new(check->lint, PATH_FORWARD, event_of);

    for (size_t i = 0; i < check->waits.count; i++) {
        if (lint_path_event(paths, check->waits.items[i]) == PATH_PASSES)
            lint_paths_settle_at(paths, check->waits.items[i]);
    }
    return paths;
}

static bool others_wait(const cluster_check *check, uint32_t access)
{
    return lint_has_other_role(check->lint->flow, access, &check->waits);
}

static void report(const cluster_check *check, uint32_t access, uint32_t earlier, const char *when,
                   const char *where)
{
    lint_context *lint = check->lint;

    lint_join(lint, access, earlier);
    lint_report_at(lint, access,
                   "this touches the shared memory of another block of the cluster, which may %s",
                   when);
    if (check->mappings[access] != NO_INDEX)
        lint_note_at(lint, check->mappings[access], "the address is mapped to that block here");
    lint_note(lint, NO_NODE,
              "'barrier.cluster.arrive' and then 'barrier.cluster.wait' must come %s", where);
}

static bool signals_peer(const void *check, uint32_t instruction)
{
    return has_mbarrier(check, instruction) && touches_peer(check, instruction);
}

/* All blocks run the same code, so a peer's mbarriers are ready when a barrier follows its own. */
static void check_mbarriers(const cluster_check *check, lint_paths *paths)
{
    lint_context *lint = check->lint;
    path_query query = {.is_hazard = signals_peer, .context = check};

    for (uint32_t i = 0; i < lint->code->instruction_count; i++) {
        if (ir_spelling(lint->code, i)->operation == ISA_OPERATION_mbarrier_init &&
            flow_can_run(lint->flow, i))
            VECTOR_PUSH(lint->memory, &query.causes, i);
        else if (ir_spelling(lint->code, i)->waits == ISA_COMPLETION_mbarrier)
            lint_paths_settle_at(paths, i);
    }

    const path_findings found = lint_find_hazards(paths, &query);

    if (found.count == 0 || others_wait(check, found.items[0].hazard))
        return;
    for (size_t i = 0; i < found.count; i++) {
        report(check, found.items[i].hazard, found.items[0].hazard,
               "not have initialised its mbarrier yet", "between 'mbarrier.init' and it");
        lint_note_at(lint, found.items[i].cause, "it does so here");
    }
}

static void check_start(const cluster_check *check)
{
    uint32_t entry = PATH_ENTRY;
    lint_paths *paths = new_paths(check, start_event);
    const path_query query = {
        .causes = {&entry, 1, 1}, .is_hazard = touches_peer, .context = check};
    const path_findings found = lint_find_hazards(paths, &query);

    if (found.count == 0)
        check_mbarriers(check, paths);
    if (found.count == 0 || others_wait(check, found.items[0].hazard))
        return;
    for (size_t i = 0; i < found.count; i++)
        report(check, found.items[i].hazard, found.items[0].hazard, "not have started yet",
               "before it");
}

static bool is_exit(const void *context, uint32_t instruction)
{
    (void)context;
    return instruction == PATH_EXIT;
}

static bool repeats_access(const void *context, uint32_t instruction)
{
    const cluster_check *check = context;

    return instruction == check->access;
}

static bool is_followed_by_exit(cluster_check *check, lint_paths *paths)
{
    const path_query query = {.causes = {&check->access, 1, 1},
                              .is_hazard = is_exit,
                              .ends_path = repeats_access,
                              .context = check,
                              .tests_exit = true};

    return lint_find_first_hazards(paths, &query).count > 0;
}

/* Returns whether it reports. */
static bool check_end(cluster_check *check)
{
    const ir_function *code = check->lint->code;
    lint_paths *paths = new_paths(check, end_event);
    uint32_t spared_block = NO_INDEX, last = NO_INDEX, searches = 0;

    /* A peer that waits on its mbarrier stays until the signal has come. */
    for (uint32_t i = 0; check->waits_on_mbarrier && i < code->instruction_count; i++) {
        if (signals_peer(check, i))
            lint_paths_settle_at(paths, i);
    }
    for (uint32_t i = code->instruction_count; i-- > 0 && searches < MOST_LAST_ACCESSES;) {
        if (!touches_peer(check, i) || code->instructions[i].block == spared_block ||
            lint_path_event(paths, i) == PATH_SETTLES || !flow_can_run(check->lint->flow, i))
            continue;
        check->access = i;
        searches++;
        if (is_followed_by_exit(check, paths) && !others_wait(check, i)) {
            report(check, i, last, "have exited by then", "between it and the kernel's end");
            last = i;
        } else {
            spared_block = code->instructions[i].block;
        }
    }
    return last != NO_INDEX;
}

static void check_leavers(const cluster_check *check, lint_cluster cluster)
{
    lint_context *lint = check->lint;
    bool *may_wait = ARENA_ARRAY(lint->memory, bool, lint->code->instruction_count);

    for (uint32_t i = 0; i < lint->code->instruction_count; i++)
        may_wait[i] = ir_spelling(lint->code, i)->waits == ISA_COMPLETION_mbarrier;
    for (size_t i = 0; i < check->waits.count; i++)
        may_wait[check->waits.items[i]] = true;
    /* The smallest launch that has peers stands for the others. */
    cluster.size = cluster.size ? cluster.size : 2;

    const lint_leavers found = lint_find_leavers(lint->flow, cluster, check->mappings, may_wait);

    for (size_t i = 0; i < found.count; i++) {
        const lint_leaver *leaver = &found.items[i];
        const ir_instruction *instructions = lint->code->instructions;

        lint_report_once(lint, (lint_mistake){instructions[leaver->decider].node, 0},
                         leaver->access, instructions[leaver->access].node,
                         "block %u of the cluster touches the shared memory of block %u, which may "
                         "%s",
                         leaver->peer_rank, leaver->rank,
                         leaver->is_early ? "not have started yet" : "have exited by then");
        lint_note_at(lint, leaver->decider, "block %u goes another way here",
                     leaver->is_early ? leaver->peer_rank : leaver->rank);
        lint_note(lint, NO_NODE, "it must %s the access",
                  leaver->is_early ? "pass a 'barrier.cluster.wait' before"
                                   : "stay for a 'barrier.cluster.wait' after");
    }
}

static void check_function(lint_context *lint)
{
    const lint_cluster cluster = lint_declared_cluster(lint->flow);

    if (!lint_is_kernel(lint) || cluster.size == 1)
        return;

    cluster_check check = {
        .lint = lint,
        .mappings = lint_find_peer_accesses(lint->flow),
        .has_peers = cluster.size > 1 ||
                     function_directive(lint->module, lint->function, ".explicitcluster").id};

    survey(&check);
    check_start(&check);
    if (!check_end(&check) && check.has_peers)
        check_leavers(&check, cluster);
}

#define EXAMPLE(barrier)                                                                           \
    ".shared .align 4 .b32 ticket;\n"                                                              \
    ".visible .entry k(.param .u64 out) .reqnctapercluster 2\n"                                    \
    "{\n"                                                                                          \
    "    .reg .b64 %out;\n"                                                                        \
    "    .reg .b32 %theirs, %value;\n"                                                             \
    "    ld.param.u64 %out, [out];\n"                                                              \
    "    st.shared.u32 [ticket], 7;\n"                                                             \
    "    barrier.cluster.arrive;\n"                                                                \
    "    barrier.cluster.wait;\n"                                                                  \
    "    mapa.shared::cluster.u32 %theirs, ticket, 0;\n"                                           \
    "    ld.shared::cluster.u32 %value, [%theirs];\n"                                              \
    "    st.global.u32 [%out], %value;\n" barrier "    ret;\n"                                     \
    "}\n"

const lint_rule lint_cluster_lifetime = {
    .name = "cluster-lifetime",
    .group = LINT_CORRECTNESS,
    .is_default = true,
    .summary = "A peer's shared memory is touched before it has started or after it may have left",
    .explanation =
        "The shared memory of a block exists only while that block runs, and the blocks of a "
        "cluster start and end at different times. The rule reports an access through `mapa`, or a "
        "multicast, when no path to it has a `barrier.cluster.wait`; for a signal to a peer's "
        "mbarrier, that must come after `mbarrier.init`. It also reports the last one when no path "
        "from it to the kernel's end has `barrier.cluster.arrive` and then `barrier.cluster.wait`. "
        "So it does when a block skips such a barrier or returns before it, by a test of its rank "
        "or of "
        "`%ctaid.x` against constants.\n\nIt is silent for a cluster of one block, and where "
        "blocks may wait for each other in another way: on a flag in memory, in another role of "
        "the kernel or, at the end, on an mbarrier that the peer signals.",
    .bad_example = EXAMPLE(""),
    .good_example = EXAMPLE("    barrier.cluster.arrive;\n    barrier.cluster.wait;\n"),
    .concerns = may_reach_peer,
    .follows_calls = true,
    .check_function = check_function,
};
