/* An optimistic fixed point. One sweep in dominator order ignores what comes round loops, and then
 * changes spread along the edges from definitions to their users. A value only ever loses facts,
 * and has few to lose. */
#include "analysis/values/values.h"

#include "analysis/values/transfer.h"

typedef struct solver {
    flow_function *flow;
    const flow_definitions *definitions;
    flow_value *values;
    bool *is_set; /* FLOW_UNDEFINED never is, so merges ignore it */
    bool *is_pending;
    index_list pending;
} solver;

static bool are_equal(const flow_value *a, const flow_value *b)
{
    return a->form == b->form && a->space == b->space && a->base == b->base &&
           a->known == b->known && a->sources == b->sources;
}

/* Returns whether the definition's value changed. */
static bool admit(solver *solve, uint32_t definition, const flow_value *value)
{
    const flow_value old = solve->values[definition];
    const bool was_set = solve->is_set[definition];

    solve->values[definition] = was_set ? flow_meet(&old, value) : *value;
    if (was_set && !flow_is_write(solve->definitions, definition))
        solve->values[definition].sources |= FLOW_FROM_PATH;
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

    solve->values[FLOW_UNTRACKED].sources = solve->values[FLOW_UNDEFINED].sources = FLOW_FROM_DATA;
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

    if (!flow->code->instructions[instruction].form->is_arithmetic)
        return;
    FOR_EACH_REGISTER(operand, flow->code, instruction) {
        if (!operand->is_written)
            continue;

        const uint32_t definition = flow_definition_made(flow, operand);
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
    const flow_value *value = flow_value_so_far(flow, flow_guard_definition(flow, instruction));

    return flow_is_constant(value) &&
           ((value->bits != 0) != ir_guard(flow->code, instruction)->is_inverted) == runs;
}

static bool can_take(flow_function *flow, uint32_t from, uint32_t to)
{
    const uint32_t last = ir_last_instruction(flow->code, from);

    return last == NO_INDEX || graph_degree(&flow->code->successors, from) == 1 ||
           !guard_is_always(flow, last, to == from + 1);
}

static void find_running_blocks(flow_function *flow, bool *runs)
{
    index_list pending = {0};

    runs[IR_ENTRY] = true;
    for (VECTOR_PUSH(flow->memory, &pending, IR_ENTRY); pending.count;) {
        const uint32_t block = VECTOR_POP(&pending);

        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            if (runs[*next] || !can_take(flow, block, *next))
                continue;
            runs[*next] = true;
            VECTOR_PUSH(flow->memory, &pending, *next);
        }
    }
    arena_release(pending.items);
}

static const flow_values *values_of(flow_function *flow)
{
    if (flow->values)
        return flow->values;

    const flow_definitions *all = flow_definitions_of(flow);
    flow_values *result = ARENA_NEW(flow->memory, flow_values);
    arena *scratch = arena_child(flow->memory);
    solver solve = {.flow = flow,
                    .definitions = all,
                    .values = ARENA_ARRAY(flow->memory, flow_value, all->count),
                    .is_set = ARENA_ARRAY(scratch, bool, all->count),
                    .is_pending = ARENA_ARRAY(scratch, bool, all->count)};

    /* The transfer function reads the values while they are being found. */
    *result = (flow_values){solve.values, ARENA_ARRAY(flow->memory, bool, flow->code->block_count)};
    flow->values = result;
    sweep(&solve);
    settle(&solve);
    arena_release(solve.pending.items);
    arena_free(scratch);
    find_running_blocks(flow, result->runs);
    return result;
}

const flow_value *flow_value_of(flow_function *flow, uint32_t definition)
{
    return &values_of(flow)->items[definition];
}

flow_value flow_operand_value(flow_function *flow, uint32_t instruction, const ir_operand *operand)
{
    values_of(flow);
    return operand ? flow_operand_value_so_far(flow, instruction, operand) : (flow_value){0};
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
    return flow_block_can_run(flow, flow->code->instructions[instruction].block) &&
           !guard_is_always(flow, instruction, false);
}
