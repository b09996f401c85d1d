/* An optimistic fixed point. One sweep in dominator order ignores what comes round loops, and then
 * changes spread along the edges from definitions to their users. A value only ever loses facts,
 * and has few to lose. */
#include "analysis/values/values.h"

#include "analysis/values/transfer.h"

enum {
    UNSET = 0, /* the item of a definition that no value has reached yet */
    VAGUE_ITEMS = 64,
    FEW_ITEMS = 8192
};

typedef struct solver {
    flow_function *flow;
    const flow_definitions *definitions;
    flow_values *values;
    uint32_t vague_items[VAGUE_ITEMS]; /* the latest ones, by a hash of what they say */
    bool *is_pending;
    index_list pending;
} solver;

static bool are_equal(const flow_value *a, const flow_value *b)
{
    return a->form == b->form && a->space == b->space && a->base == b->base &&
           a->known == b->known && a->sources == b->sources;
}

/* Whether it says nothing but its sources, and perhaps that it is no address. */
static bool is_vague(const flow_value *value)
{
    return value->form <= FLOW_NUMBER && value->known == 0 && !value->base && !value->origin.id &&
           value->space == ISA_SPACE_GENERIC;
}

static uint32_t add_item(solver *solve, const flow_value *value)
{
    VECTOR_PUSH(solve->flow->memory, &solve->values->items, *value);
    return (uint32_t)solve->values->items.count - 1;
}

static inline uint32_t vague_item(solver *solve, const flow_value *value)
{
    const unsigned hash = (value->sources ^ value->sources >> 5U) * 2U + value->form;
    uint32_t *shared = &solve->vague_items[hash % VAGUE_ITEMS];
    const flow_value *latest = &solve->values->items.items[*shared];

    if (*shared == UNSET || latest->sources != value->sources || latest->form != value->form)
        *shared = add_item(solve, value);
    return *shared;
}

static inline void store(solver *solve, uint32_t definition, const flow_value *value)
{
    flow_values *all = solve->values;
    uint32_t *item = &all->item_of[definition];

    if (is_vague(value))
        *item = vague_item(solve, value);
    else if (*item == UNSET || is_vague(&all->items.items[*item]))
        *item = add_item(solve, value);
    else
        all->items.items[*item] = *value;
}

/* Returns whether the definition's value changed. */
static bool admit(solver *solve, uint32_t definition, const flow_value *value)
{
    if (solve->values->item_of[definition] == UNSET) {
        const flow_value first = *value; /* which may be an item, and those can move */

        store(solve, definition, &first);
        return true;
    }

    const flow_value *old = flow_value_so_far(solve->flow, definition);
    flow_value both = flow_meet(old, value);

    if (!flow_is_write(solve->definitions, definition))
        both.sources |= FLOW_FROM_PATH;

    const bool has_changed = !are_equal(old, &both);

    if (has_changed || !is_vague(old))
        store(solve, definition, &both);
    return has_changed;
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

    store(solve, FLOW_UNTRACKED, &(flow_value){.sources = FLOW_FROM_DATA});
    solve->values->item_of[FLOW_UNDEFINED] = solve->values->item_of[FLOW_UNTRACKED];
    for (uint32_t definition = 0; definition < all->count; definition++) {
        if (flow_is_write(all, definition)) {
            const flow_value value = flow_transfer(solve->flow, &all->items[definition]);

            store(solve, definition, &value);
        }
        /* Merges ignore what is undefined. */
        if (solve->values->item_of[definition] == UNSET || definition == FLOW_UNDEFINED)
            continue;
        FOR_EACH_TARGET(merge, &all->merges, definition) {
            if (*merge > definition)
                admit(solve, *merge, flow_value_so_far(solve->flow, definition));
            else
                update(solve, *merge, flow_value_so_far(solve->flow, definition));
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
            update(solve, *merge, flow_value_so_far(solve->flow, definition));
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

/* A value that turns vague leaves its item behind, as every constant that a loop changes does. */
static void drop_unused_items(solver *solve, arena *scratch)
{
    flow_values *all = solve->values;
    uint32_t *moved_to = ARENA_ARRAY(scratch, uint32_t, all->items.count), kept = 0;

    for (uint32_t definition = 0; definition < solve->definitions->count; definition++)
        moved_to[all->item_of[definition]] = 1;
    for (size_t item = 0; item < all->items.count; item++) {
        if (moved_to[item]) {
            all->items.items[kept] = all->items.items[item];
            moved_to[item] = kept++;
        }
    }
    for (uint32_t definition = 0; definition < solve->definitions->count; definition++)
        all->item_of[definition] = moved_to[all->item_of[definition]];
    all->items.count = kept;
    VECTOR_TRIM(solve->flow->memory, &all->items);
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
                    .values = result,
                    .is_pending = ARENA_ARRAY(scratch, bool, all->count)};

    *result = (flow_values){.item_of = ARENA_ARRAY(flow->memory, uint32_t, all->count),
                            .runs = ARENA_ARRAY(flow->memory, bool, flow->code->block_count)};
    VECTOR_RESERVE(flow->memory, &result->items, all->count < FEW_ITEMS ? all->count : FEW_ITEMS);
    VECTOR_PUSH(flow->memory, &result->items, (flow_value){0});
    /* The transfer function reads the values while they are being found. */
    flow->values = result;
    sweep(&solve);
    settle(&solve);
    arena_release(solve.pending.items);
    if (result->items.count > FEW_ITEMS)
        drop_unused_items(&solve, scratch);
    arena_free(scratch);
    find_running_blocks(flow, result->runs);
    return result;
}

const flow_value *flow_value_of(flow_function *flow, uint32_t definition)
{
    values_of(flow);
    return flow_value_so_far(flow, definition);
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
    return flow_block_can_run(flow, flow_block_of(flow, instruction)) &&
           !guard_is_always(flow, instruction, false);
}
