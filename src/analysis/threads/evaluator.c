#include "analysis/threads/evaluator.h"

#include <string.h>

#include "analysis/values/transfer.h"
#include "analysis/values/values.h"

enum {
    MOST_DEFINITIONS = 256, /* new ones for one question; it bounds the time and the recursion */
    MOST_KEPT = 96,         /* results that later questions may use; it bounds the memory */
    LONGEST_STEP = 16,      /* instructions that advance a loop's counter */
    WORD_BITS = 32
};

struct flow_evaluator {
    flow_function *flow;
    size_t limit; /* of `results.count`, for the present question */

    /* These are dropped together, when there are too many or the block changes. */
    spread_context context;
    flow_shape shape;
    map slots;              /* from a definition to 1 + an index in `results` */
    VECTOR(spread) results; /* unknown while one is being evaluated */
};

static spread evaluate(flow_evaluator *run, uint32_t definition);

static void start_question(flow_evaluator *run, const flow_shape *shape)
{
    if (!run->context.memory || memcmp(&run->shape, shape, sizeof *shape) != 0 ||
        run->results.count > MOST_KEPT) {
        arena_free(run->context.memory);
        *run = (flow_evaluator){.flow = run->flow, .shape = *shape};
        run->context = (spread_context){arena_child(run->flow->memory), shape->threads};
    }
    run->limit = run->results.count + MOST_DEFINITIONS;
}

/* Whether evaluating it can tell more than the analysis of values did. */
static bool depends_on_block(const flow_value *value)
{
    return flow_is_from_thread(value) ||
           (value->sources & (FLOW_FROM_BLOCK_SIZE | FLOW_FROM_PATH)) == FLOW_FROM_BLOCK_SIZE;
}

static spread of_special(flow_evaluator *run, const ir_operand *special, unsigned which)
{
    uint64_t *parts = ARENA_ARRAY(run->context.memory, uint64_t, run->context.threads);

    flow_read_special(run->flow, &run->shape, special, which, parts);
    /* Each warp has a slot of its own; which does not matter. */
    for (uint32_t thread = 0; which == FLOW_FROM_WARP_SLOT && thread < run->shape.threads; thread++)
        parts[thread] = thread / IR_WARP_SIZE;

    spread result = spread_of_parts(&run->context, parts, FLOW_ALL_BITS);

    if (result.parts)
        result.source = special->node;
    return result;
}

/* Which lane is elected does not matter. */
static spread of_election(flow_evaluator *run, ptx_node elect)
{
    uint64_t *parts = ARENA_ARRAY(run->context.memory, uint64_t, run->context.threads);

    for (uint32_t thread = 0; thread < run->context.threads; thread += IR_WARP_SIZE)
        parts[thread] = true;

    spread result = spread_of_parts(&run->context, parts, FLOW_ALL_BITS);

    result.source = elect;
    return result;
}

/* Of a value that does not come from the thread's identity. Addresses are taken as their offsets,
 * as it is those of one variable that are compared. */
static spread shared_value(const flow_value *value)
{
    if (flow_is_address(value))
        return spread_shared(value->bits, flow_fewer(value->known, WORD_BITS));
    return value->form == FLOW_NUMBER ? spread_shared(value->bits, value->known)
                                      : spread_shared(0, 0);
}

static spread give_up(flow_evaluator *run)
{
    run->flow->shortfall = "a guard is computed from the thread's index in too many steps";
    return (spread){.kind = SPREAD_UNKNOWN};
}

static spread equals_zero(flow_evaluator *run, spread value)
{
    const ir_scalar word = {WORD_BITS, false};
    const ir_operation test = {.op = ISA_OPERATION_compare,
                               .result = {1, false},
                               .source_count = 2,
                               .types = {word, word},
                               .outcomes = ISA_OUTCOME_equal};

    return spread_apply(&run->context, &test,
                        (spread[]){value, spread_constant(0), spread_constant(0)});
}

/* NOLINTBEGIN(misc-no-recursion): MOST_DEFINITIONS bounds the depth. */

static spread evaluate_operand(flow_evaluator *run, uint32_t instruction, const ir_operand *operand)
{
    const flow_value value = flow_operand_value(run->flow, instruction, operand);

    if (!depends_on_block(&value))
        return shared_value(&value);

    /* An offset in brackets is the same in all threads, and is left out. */
    if (operand->has_offset && operand->place != IR_IN_ADDRESS)
        return (spread){.kind = SPREAD_UNKNOWN};
    if (operand->kind == IR_SPECIAL)
        return of_special(run, operand, value.sources);

    const spread read = evaluate(run, flow_definition_read(run->flow, operand));

    return operand->is_inverted ? equals_zero(run, read) : read;
}

/* Floating-point arithmetic keeps threads apart; other operations may well not. */
static spread evaluate_unmodelled(flow_evaluator *run, uint32_t instruction)
{
    flow_function *flow = run->flow;
    const isa_class work = ir_spelling(flow->code, instruction)->work_class;
    spread result = spread_shared(0, 0);

    FOR_EACH_REGISTER(operand, flow->code, instruction) {
        if (!operand->is_read || operand->place == IR_IN_GUARD)
            continue;

        const spread read = evaluate(run, flow_definition_read(flow, operand));

        if (spread_is_uniform(&read))
            continue;
        if (!spread_varies(&read) ||
            (work != ISA_CLASS_float && work != ISA_CLASS_convert && work != ISA_CLASS_compare))
            return (spread){.kind = SPREAD_UNKNOWN};
        result.kind = SPREAD_VARIES;
        spread_inherit(&result, &read);
    }
    return result;
}

static spread evaluate_write(flow_evaluator *run, const flow_definition *write)
{
    const ir_instruction *at = &run->flow->code->instructions[write->instruction];
    const ir_operation operation = flow_operation_of(run->flow, write);
    const ir_operand *operands = ir_operands(run->flow->code, write->instruction);
    spread sources[IR_MAX_SOURCES];

    if (flow_is_elected(run->flow, write))
        return of_election(run, at->node);
    if (at->form->spelling->operation == ISA_OPERATION_to_generic ||
        at->form->spelling->operation == ISA_OPERATION_from_generic)
        return evaluate_operand(run, write->instruction, &operands[1]);
    if (operation.op == ISA_OPERATION_NONE)
        return evaluate_unmodelled(run, write->instruction);
    for (size_t i = 0; i < IR_MAX_SOURCES; i++)
        sources[i] = i < operation.source_count
                         ? evaluate_operand(run, write->instruction, &operands[i + 1])
                         : spread_constant(0);
    return spread_apply(&run->context, &operation, sources);
}

/* The definition that a write copies, or adds a shared amount to; else FLOW_UNTRACKED. Lowers
 * `*zeros` to the amount's trailing zeros. */
static uint32_t step_back(flow_evaluator *run, const flow_definition *write, unsigned *zeros)
{
    flow_function *flow = run->flow;
    const ir_operation operation = flow_operation_of(flow, write);
    const ir_operand *sources = ir_operands(flow->code, write->instruction) + 1, *counter = NULL;

    if (operation.op != ISA_OPERATION_copy && operation.op != ISA_OPERATION_add &&
        operation.op != ISA_OPERATION_subtract)
        return FLOW_UNTRACKED;
    for (size_t i = 0; i < operation.source_count; i++) {
        const flow_value value = flow_operand_value(flow, write->instruction, &sources[i]);

        if (!flow_is_from_thread(&value)) {
            const spread amount = evaluate_operand(run, write->instruction, &sources[i]);

            *zeros =
                flow_fewer(*zeros, flow_fewer(amount.zeros, flow_trailing_zeros(amount.common)));
        } else if (counter || (i > 0 && operation.op == ISA_OPERATION_subtract)) {
            return FLOW_UNTRACKED;
        } else {
            counter = &sources[i];
        }
    }
    return counter && counter->kind == IR_REGISTER && ir_is_bare(counter)
               ? flow_definition_read(flow, counter)
               : FLOW_UNTRACKED;
}

/* Whether `input` is the merge itself, advanced by an amount that all threads share. */
static bool is_step(flow_evaluator *run, uint32_t merge, uint32_t input, unsigned *zeros)
{
    const flow_definitions *all = flow_definitions_of(run->flow);
    unsigned step_zeros = *zeros;

    for (size_t i = 0; i < LONGEST_STEP && flow_is_write(all, input); i++)
        input = step_back(run, &all->items[input], &step_zeros);
    if (input == merge)
        *zeros = step_zeros;
    return input == merge;
}

/* A predicate that is constant on some paths is how `a && b` is compiled without optimisation. */
static bool is_constant_predicate(flow_function *flow, uint32_t definition)
{
    const flow_definitions *all = flow_definitions_of(flow);

    return flow_is_write(all, definition) && flow_is_constant(flow_value_of(flow, definition)) &&
           flow_written(flow, &all->items[definition])->type == ISA_TYPE_pred;
}

static spread evaluate_merge(flow_evaluator *run, uint32_t merge)
{
    const digraph *inputs = &flow_definitions_of(run->flow)->inputs;
    spread result = {.kind = SPREAD_UNKNOWN};
    uint32_t first = NO_INDEX;
    unsigned zeros = FLOW_ALL_BITS;
    bool is_conditional = false;

    if (graph_degree(inputs, merge) > MOST_DEFINITIONS)
        return give_up(run);
    FOR_EACH_TARGET(input, inputs, merge) {
        const bool is_decided = is_constant_predicate(run->flow, *input);

        is_conditional |= is_decided;
        if (is_decided || *input == FLOW_UNDEFINED || *input == first ||
            is_step(run, merge, *input, &zeros))
            continue;

        const spread next = evaluate(run, *input);

        if (first != NO_INDEX && !(spread_varies(&result) && spread_varies(&next)))
            return (spread){.kind = SPREAD_UNKNOWN};
        result = first == NO_INDEX ? next : (spread){.kind = SPREAD_VARIES, .source = next.source};
        is_conditional |= next.is_conditional;
        first = *input;
    }
    result.zeros = flow_fewer(result.zeros, zeros);
    result.is_conditional = is_conditional;
    return result;
}

/* A guarded write selects between its result and the old value. */
static spread evaluate_guarded(flow_evaluator *run, uint32_t old, uint32_t written)
{
    flow_function *flow = run->flow;
    const uint32_t instruction = flow->definitions->items[written].instruction;
    const bool is_negated = ir_guard(flow->code, instruction)->is_inverted;
    const ir_scalar whole = {FLOW_ALL_BITS, false};
    const ir_operation select = {.op = ISA_OPERATION_select,
                                 .result = whole,
                                 .source_count = 3,
                                 .types = {whole, whole, {1, false}}};
    spread sources[IR_MAX_SOURCES];

    sources[0] = evaluate(run, is_negated ? old : written);
    sources[1] = evaluate(run, is_negated ? written : old);
    sources[2] = evaluate(run, flow_guard_definition(flow, instruction));
    return spread_apply(&run->context, &select, sources);
}

static spread evaluate_definition(flow_evaluator *run, uint32_t definition)
{
    flow_function *flow = run->flow;
    const flow_definitions *all = flow->definitions;

    if (flow_is_write(all, definition))
        return evaluate_write(run, &all->items[definition]);

    const uint32_t old = *graph_targets(&all->inputs, definition), written = definition - 1;

    if (old != FLOW_UNDEFINED && flow_is_write(all, written) &&
        flow_written(flow, &all->items[written])->is_partial &&
        flow_guard_may_split(flow, all->items[written].instruction))
        return evaluate_guarded(run, old, written);
    return evaluate_merge(run, definition);
}

static spread evaluate(flow_evaluator *run, uint32_t definition)
{
    const flow_value *value = flow_value_of(run->flow, definition);
    const spread unknown = {.kind = SPREAD_UNKNOWN};
    const uint32_t slot = (uint32_t)run->results.count;

    if (!depends_on_block(value))
        return shared_value(value);

    const uint32_t known = map_get(&run->slots, definition);

    if (known)
        return run->results.items[known - 1];
    if (slot == run->limit)
        return give_up(run);
    VECTOR_PUSH(run->context.memory, &run->results, unknown);
    *map_slot(run->context.memory, &run->slots, definition) = slot + 1;

    spread result = evaluate_definition(run, definition);

    if (!flow_is_from_thread(value) && result.kind != SPREAD_KNOWN)
        result = shared_value(value);
    run->results.items[slot] = result;
    return result;
}

/* NOLINTEND(misc-no-recursion) */

flow_evaluator *flow_evaluator_new(flow_function *flow)
{
    flow_evaluator *run = ARENA_NEW(flow->memory, flow_evaluator);

    run->flow = flow;
    return run;
}

spread flow_evaluate(flow_evaluator *run, uint32_t definition, const flow_shape *shape)
{
    start_question(run, shape);
    return evaluate(run, definition);
}

spread flow_evaluate_operand(flow_evaluator *run, uint32_t instruction, const ir_operand *operand,
                             const flow_shape *shape)
{
    start_question(run, shape);
    return evaluate_operand(run, instruction, operand);
}
