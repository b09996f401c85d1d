/* An optimistic fixed point. One sweep in dominator order ignores what comes round loops, and then
 * changes spread along the edges from definitions to their users. A value only ever loses facts,
 * and has few to lose. */
#include "analysis/values.h"

#include "analysis/operation.h"
#include "analysis/transfer.h"

typedef struct flow_values {
    flow_value *items; /* by definition */
    bool *runs;        /* by block */
} flow_values;

typedef struct solver {
    flow_function *flow;
    const flow_definitions *definitions;
    flow_value *values;
    bool *is_set; /* FLOW_UNDEFINED never is, so merges ignore it */
    bool *is_pending;
    flow_indices pending;
} solver;

static bool are_equal(const flow_value *a, const flow_value *b)
{
    return a->form == b->form && a->space == b->space && a->base == b->base &&
           a->known == b->known && a->thread_sources == b->thread_sources;
}

/* Returns whether the definition's value changed. */
static bool admit(solver *solve, uint32_t definition, const flow_value *value)
{
    const flow_value old = solve->values[definition];
    const bool was_set = solve->is_set[definition];

    solve->values[definition] = was_set ? flow_meet(&old, value) : *value;
    solve->is_set[definition] = true;
    return !was_set || !are_equal(&old, &solve->values[definition]);
}

static void update(solver *solve, uint32_t definition, const flow_value *value)
{
    if (!admit(solve, definition, value) || solve->is_pending[definition])
        return;
    solve->is_pending[definition] = true;
    VECTOR_PUSH(solve->flow->memory, &solve->pending, definition);
}

static void sweep(solver *solve)
{
    const flow_definitions *all = solve->definitions;

    solve->is_set[FLOW_UNTRACKED] = true;
    for (uint32_t definition = 0; definition < all->count; definition++) {
        if (flow_is_write(all, definition)) {
            solve->values[definition] = flow_transfer(solve->flow, &all->items[definition]);
            solve->is_set[definition] = true;
        }
        if (!solve->is_set[definition])
            continue;
        FOR_EACH_TARGET(merge, &all->merges, definition) {
            if (*merge > definition)
                admit(solve, *merge, &solve->values[definition]);
            else
                update(solve, *merge, &solve->values[definition]);
        }
    }
}

static void revisit(solver *solve, uint32_t instruction)
{
    flow_function *flow = solve->flow;

    if (!flow_is_arithmetic(flow->instructions[instruction].spelling))
        return;
    FOR_EACH_REFERENCE(reference, flow, instruction) {
        if (!reference->is_write)
            continue;

        const uint32_t definition = flow_definition_at(flow, reference);
        const flow_value value = flow_transfer(flow, &solve->definitions->items[definition]);

        update(solve, definition, &value);
    }
}

static void settle(solver *solve)
{
    const flow_definitions *all = solve->definitions;

    while (solve->pending.count) {
        const uint32_t definition = VECTOR_POP(&solve->pending);

        solve->is_pending[definition] = false;
        FOR_EACH_TARGET(merge, &all->merges, definition)
            update(solve, *merge, &solve->values[definition]);
        FOR_EACH_TARGET(reader, &all->readers, definition)
            revisit(solve, *reader);
    }
}

/* Whether the instruction has a constant guard that makes it run, or that stops it. */
static bool guard_is_always(flow_function *flow, uint32_t instruction, bool runs)
{
    const flow_value *value = &flow->values->items[flow_guard_definition(flow, instruction)];

    return flow_is_constant(value) &&
           ((value->bits != 0) != flow->instructions[instruction].is_guard_negated) == runs;
}

static bool can_take(flow_function *flow, uint32_t from, uint32_t to)
{
    const uint32_t last = flow_last_instruction(flow, from);

    return last == FLOW_NONE || flow_degree(&flow->successors, from) == 1 ||
           !guard_is_always(flow, last, to == from + 1);
}

static void find_running_blocks(flow_function *flow, bool *runs)
{
    flow_edges edges = {0};

    for (uint32_t block = 0; block < flow->block_count; block++) {
        FOR_EACH_TARGET(next, &flow->successors, block) {
            if (can_take(flow, block, *next))
                VECTOR_PUSH(flow->memory, &edges, (flow_edge){block, *next});
        }
    }

    const flow_graph possible = flow_graph_new(flow->memory, flow->block_count, &edges);

    runs[FLOW_ENTRY] = true;
    flow_graph_flood(flow->memory, &possible, runs);
}

static const flow_values *values_of(flow_function *flow)
{
    if (flow->values)
        return flow->values;

    const flow_definitions *all = flow_definitions_of(flow);
    flow_values *result = ARENA_NEW(flow->memory, flow_values);
    solver solve = {.flow = flow,
                    .definitions = all,
                    .values = ARENA_ARRAY(flow->memory, flow_value, all->count),
                    .is_set = ARENA_ARRAY(flow->memory, bool, all->count),
                    .is_pending = ARENA_ARRAY(flow->memory, bool, all->count)};

    /* The transfer function reads the values while they are being found. */
    *result = (flow_values){solve.values, ARENA_ARRAY(flow->memory, bool, flow->block_count)};
    flow->values = result;
    sweep(&solve);
    settle(&solve);
    find_running_blocks(flow, result->runs);
    return result;
}

const flow_value *flow_value_of(flow_function *flow, uint32_t definition)
{
    return &values_of(flow)->items[definition];
}

bool flow_can_take(flow_function *flow, uint32_t from, uint32_t to)
{
    return values_of(flow)->runs[from] && can_take(flow, from, to);
}

bool flow_block_can_run(flow_function *flow, uint32_t block)
{
    return values_of(flow)->runs[block];
}

bool flow_can_run(flow_function *flow, uint32_t instruction)
{
    return flow_block_can_run(flow, flow->instructions[instruction].block) &&
           !guard_is_always(flow, instruction, false);
}
