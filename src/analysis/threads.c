#include "analysis/threads.h"

#include "analysis/spread.h"
#include "analysis/values.h"

enum {
    MOST_DEFINITIONS = 48, /* behind one guard; it bounds the time and the recursion */
    LONGEST_STEP = 8,      /* instructions that advance a loop's counter */
    OFFSET_BITS = 32
};

typedef struct flow_threads {
    map known; /* from a definition to 1 + an index in `splits` */
    VECTOR(flow_split) splits;
} flow_threads;

typedef struct evaluator {
    flow_function *flow;
    spread_context context;
    uint32_t size[3]; /* of the block */
    ptx_node source;
    size_t count;
    uint32_t definitions[MOST_DEFINITIONS];
    spread results[MOST_DEFINITIONS]; /* unknown while one is being evaluated */
} evaluator;

static spread evaluate(evaluator *run, uint32_t definition);

/* Without a directive, takes the largest block along the axes that are used. */
static void choose_block(evaluator *run, unsigned sources)
{
    static const uint32_t sides[] = {1, FLOW_MAX_THREADS, 32, 8};
    const flow_launch *launch = &run->flow->launch;
    const unsigned axes = sources & FLOW_FROM_LANE
                              ? (sources & ~(unsigned)FLOW_FROM_LANE) | FLOW_FROM_TID_X
                              : sources;

    run->context.threads = 1;
    for (unsigned axis = 0; axis < COUNT_OF(run->size); axis++) {
        const uint32_t side = axes & FLOW_FROM_TID_X << axis ? sides[__builtin_popcount(axes)] : 1;

        run->size[axis] = launch->threads ? launch->size[axis] : side;
        run->context.threads *= run->size[axis];
    }
}

/* Of %laneid or a component of %tid. */
static spread identity(evaluator *run, unsigned which, ptx_node node)
{
    uint64_t *parts = ARENA_ARRAY(run->context.memory, uint64_t, run->context.threads);
    uint32_t stride = 1, period = FLOW_WARP_SIZE;

    for (unsigned axis = 0; which != FLOW_FROM_LANE && which >> axis; axis++) {
        stride *= axis ? run->size[axis - 1] : 1;
        period = run->size[axis];
    }
    for (uint32_t thread = 0; thread < run->context.threads; thread++)
        parts[thread] = thread / stride % period;

    const spread result = spread_of_parts(&run->context, parts, FLOW_ALL_BITS);

    if (result.parts && !run->source.id)
        run->source = node;
    return result;
}

/* Of a value that does not come from the thread's identity. Addresses are taken as their offsets,
 * as it is those of one variable that are compared. */
static spread shared_value(const flow_value *value)
{
    if (flow_is_address(value))
        return (spread){SPREAD_KNOWN, flow_fewer(value->known, OFFSET_BITS), NULL, value->bits};
    if (value->form == FLOW_NUMBER)
        return (spread){SPREAD_KNOWN, value->known, NULL, value->bits};
    return (spread){.kind = SPREAD_KNOWN};
}

static spread equals_zero(evaluator *run, spread value)
{
    const flow_type word = {OFFSET_BITS, false};
    const flow_operation test = {.op = FLOW_COMPARE,
                                 .result = {1, false},
                                 .source_count = 2,
                                 .types = {word, word},
                                 .outcomes = FLOW_EQUAL};

    return spread_apply(&run->context, &test,
                        (spread[]){value, spread_constant(0), spread_constant(0)});
}

/* NOLINTBEGIN(misc-no-recursion): MOST_DEFINITIONS bounds the depth. */

static spread evaluate_operand(evaluator *run, uint32_t instruction, ptx_node operand)
{
    flow_function *flow = run->flow;
    const flow_value value = flow_operand_value(flow, instruction, operand);
    const bool is_negated = flow_is_negated(flow->module, operand);
    const ptx_node term = is_negated ? node_first_child(flow->module, operand) : operand;
    const flow_reference *reference = flow_reference_at(flow, instruction, term);

    if (!value.thread_sources)
        return shared_value(&value);
    if (reference) {
        const spread read = evaluate(run, flow_definition_at(flow, reference));

        return is_negated ? equals_zero(run, read) : read;
    }
    if (node_kind(flow->module, term) == PTX_NODE_BINARY)
        return (spread){.kind = SPREAD_UNKNOWN};
    return identity(run, value.thread_sources, term);
}

/* Floating-point arithmetic keeps threads apart; other operations may well not. */
static spread evaluate_unmodelled(evaluator *run, uint32_t instruction)
{
    flow_function *flow = run->flow;
    const isa_class work = flow->instructions[instruction].spelling->work_class;
    spread result = {.kind = SPREAD_KNOWN};

    FOR_EACH_REFERENCE(reference, flow, instruction) {
        if (reference->is_write || reference->is_guard)
            continue;

        const spread read = evaluate(run, flow_definition_at(flow, reference));

        if (spread_is_uniform(&read))
            continue;
        if (!spread_varies(&read) ||
            (work != ISA_CLASS_float && work != ISA_CLASS_convert && work != ISA_CLASS_compare))
            return (spread){.kind = SPREAD_UNKNOWN};
        result.kind = SPREAD_VARIES;
    }
    return result;
}

static spread evaluate_write(evaluator *run, const flow_definition *write)
{
    const flow_instruction *at = &run->flow->instructions[write->instruction];
    const flow_operation operation = flow_operation_of(run->flow, write);
    spread sources[FLOW_MAX_SOURCES];

    if (at->spelling->opcode == ISA_OP_elect) {
        const sema_symbol *reg = run->flow->registers[run->flow->references[write->reference].reg];

        /* Which lane is elected does not matter. All learn its number. */
        return reg->declared->type == ISA_TYPE_pred
                   ? equals_zero(run, identity(run, FLOW_FROM_LANE, at->node))
                   : (spread){.kind = SPREAD_KNOWN};
    }
    if (operation.op == FLOW_UNMODELLED)
        return evaluate_unmodelled(run, write->instruction);
    for (size_t i = 0; i < FLOW_MAX_SOURCES; i++)
        sources[i] = i < operation.source_count
                         ? evaluate_operand(run, write->instruction, operation.sources[i])
                         : spread_constant(0);
    return spread_apply(&run->context, &operation, sources);
}

/* The definition that a write copies, or adds a shared amount to; else FLOW_UNTRACKED. Lowers
 * `*zeros` to the amount's trailing zeros. */
static uint32_t step_back(flow_function *flow, const flow_definition *write, unsigned *zeros)
{
    const flow_operation operation = flow_operation_of(flow, write);
    const flow_reference *counter = NULL;

    if (operation.op != FLOW_COPY && operation.op != FLOW_ADD && operation.op != FLOW_SUBTRACT)
        return FLOW_UNTRACKED;
    for (size_t i = 0; i < operation.source_count; i++) {
        const flow_value value = flow_operand_value(flow, write->instruction, operation.sources[i]);
        const spread amount = shared_value(&value);

        if (!value.thread_sources)
            *zeros =
                flow_fewer(*zeros, flow_fewer(amount.zeros, flow_trailing_zeros(amount.common)));
        else if (counter || (i > 0 && operation.op == FLOW_SUBTRACT))
            return FLOW_UNTRACKED;
        else if (!(counter = flow_reference_at(flow, write->instruction, operation.sources[i])))
            return FLOW_UNTRACKED;
    }
    return counter ? flow_definition_at(flow, counter) : FLOW_UNTRACKED;
}

/* Whether `input` is the merge itself, advanced by an amount that all threads share. */
static bool is_step(flow_function *flow, uint32_t merge, uint32_t input, unsigned *zeros)
{
    const flow_definitions *all = flow_definitions_of(flow);
    unsigned step_zeros = *zeros;

    for (size_t i = 0; i < LONGEST_STEP && flow_is_write(all, input); i++)
        input = step_back(flow, &all->items[input], &step_zeros);
    if (input == merge)
        *zeros = step_zeros;
    return input == merge;
}

/* A predicate that is constant on some paths is how `a && b` is compiled without optimisation. */
static bool is_constant_predicate(flow_function *flow, uint32_t definition)
{
    const flow_definitions *all = flow_definitions_of(flow);

    return flow_is_write(all, definition) && flow_is_constant(flow_value_of(flow, definition)) &&
           flow->registers[flow->references[all->items[definition].reference].reg]
                   ->declared->type == ISA_TYPE_pred;
}

static spread evaluate_merge(evaluator *run, uint32_t merge)
{
    const flow_graph *inputs = &flow_definitions_of(run->flow)->inputs;
    spread result = {.kind = SPREAD_UNKNOWN};
    uint32_t first = FLOW_NONE;
    unsigned zeros = FLOW_ALL_BITS;

    if (flow_degree(inputs, merge) > MOST_DEFINITIONS)
        return result;
    FOR_EACH_TARGET(input, inputs, merge) {
        const bool is_decided = is_constant_predicate(run->flow, *input);

        run->context.has_assumed |= is_decided;
        if (is_decided || *input == FLOW_UNDEFINED || *input == first ||
            is_step(run->flow, merge, *input, &zeros))
            continue;

        const spread next = evaluate(run, *input);

        if (first == FLOW_NONE)
            result = next;
        else if (spread_varies(&result) && spread_varies(&next))
            result = (spread){.kind = SPREAD_VARIES};
        else
            return (spread){.kind = SPREAD_UNKNOWN};
        first = *input;
    }
    result.zeros = flow_fewer(result.zeros, zeros);
    return result;
}

/* A guarded write selects between its result and the old value. */
static spread evaluate_guarded(evaluator *run, uint32_t old, uint32_t written)
{
    flow_function *flow = run->flow;
    const uint32_t instruction = flow->definitions->items[written].instruction;
    const bool is_negated = flow->instructions[instruction].is_guard_negated;
    const flow_type whole = {FLOW_ALL_BITS, false};
    const flow_operation select = {
        .op = FLOW_SELECT, .result = whole, .source_count = 3, .types = {whole, whole, {1, false}}};
    spread sources[FLOW_MAX_SOURCES];

    sources[0] = evaluate(run, is_negated ? old : written);
    sources[1] = evaluate(run, is_negated ? written : old);
    sources[2] = evaluate(run, flow_guard_definition(flow, instruction));
    return spread_apply(&run->context, &select, sources);
}

static spread evaluate_definition(evaluator *run, uint32_t definition)
{
    flow_function *flow = run->flow;
    const flow_definitions *all = flow->definitions;

    if (flow_is_write(all, definition))
        return evaluate_write(run, &all->items[definition]);

    const uint32_t old = *flow_targets(&all->inputs, definition), written = definition - 1;

    if (old != FLOW_UNDEFINED && flow_is_write(all, written) &&
        flow->references[all->items[written].reference].is_partial &&
        flow_guard_may_split(flow, all->items[written].instruction))
        return evaluate_guarded(run, old, written);
    return evaluate_merge(run, definition);
}

static spread evaluate(evaluator *run, uint32_t definition)
{
    const flow_value *value = flow_value_of(run->flow, definition);
    const size_t slot = run->count;

    if (!value->thread_sources)
        return shared_value(value);
    for (size_t i = 0; i < run->count; i++) {
        if (run->definitions[i] == definition)
            return run->results[i];
    }
    if (slot == MOST_DEFINITIONS)
        return (spread){.kind = SPREAD_UNKNOWN};
    run->definitions[run->count++] = definition;
    run->results[slot] = evaluate_definition(run, definition);
    return run->results[slot];
}

/* NOLINTEND(misc-no-recursion) */

static void find_split_warp(const evaluator *run, const spread *guard, flow_split *split)
{
    for (uint32_t thread = 0; thread < run->context.threads; thread++) {
        const uint32_t leader = thread - thread % FLOW_WARP_SIZE;

        if (guard->parts[thread] != guard->parts[leader]) {
            split->splits_warp = true;
            split->one = (uint16_t)leader;
            split->other = (uint16_t)thread;
            return;
        }
    }
}

static flow_split find_split(flow_function *flow, uint32_t definition)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const unsigned sources = flow_value_of(flow, definition)->thread_sources;
    evaluator run = {.flow = flow, .context.memory = arena_child(flow->memory)};

    choose_block(&run, sources);

    const spread guard = evaluate(&run, definition);
    const bool knows_warps =
        flow->launch.is_exact || !(sources & (FLOW_FROM_TID_Y | FLOW_FROM_TID_Z));
    flow_split split = {.splits_block = spread_varies(&guard),
                        .is_conditional = run.context.has_assumed,
                        .source = run.source};

    if (flow_is_write(all, definition))
        split.test = flow->instructions[all->items[definition].instruction].node;
    if (knows_warps && guard.parts && spread_is_exact(&guard))
        find_split_warp(&run, &guard, &split);
    arena_free(run.context.memory);
    return split;
}

bool flow_guard_may_split(flow_function *flow, uint32_t instruction)
{
    return flow_value_of(flow, flow_guard_definition(flow, instruction))->thread_sources != 0;
}

flow_split flow_split_of(flow_function *flow, uint32_t instruction)
{
    if (!flow_guard_may_split(flow, instruction))
        return (flow_split){0};
    if (!flow->threads)
        flow->threads = ARENA_NEW(flow->memory, flow_threads);

    flow_threads *cache = flow->threads;
    const uint32_t definition = flow_guard_definition(flow, instruction);
    uint32_t *known = map_slot(flow->memory, &cache->known, definition);

    if (!*known) {
        const flow_split split = find_split(flow, definition);

        VECTOR_PUSH(flow->memory, &cache->splits, split);
        *known = (uint32_t)cache->splits.count;
    }
    return cache->splits.items[*known - 1];
}
