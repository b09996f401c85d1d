/* Values, predicates and the threads of blocks depend on each other: a merge takes in each thread
 * the input of the edge that it came by, and an edge has the threads that its guard lets through.
 * Each is worked out once, and only from what comes before it. */
#include <string.h>

#include "analysis/threads/bounds.h"
#include "analysis/threads/outline.h"
#include "analysis/threads/trial_state.h"
#include "analysis/values/transfer.h"
#include "analysis/values/values.h"

enum {
    DEEPEST_QUESTION = 160,
    MOST_INPUTS = 6, /* of a merge, or edges into a block */
    WHOLE_WARP_CLAMP = 31,
    /* What a trial can know better than the analysis of values. */
    WORTH_TRYING = FLOW_FROM_THREAD | FLOW_FROM_BLOCK_SIZE | FLOW_FROM_WARP_SLOT |
                   FLOW_FROM_BROADCAST | FLOW_FROM_PATH
};

/* The ways into a block that count in this trial, with the definitions that come by them. */
typedef struct ways_in {
    flow_trial *trial; /* in which to ask about them */
    size_t count;
    uint32_t blocks[MOST_INPUTS], inputs[MOST_INPUTS];
} ways_in;

static bool is_zero(const flow_numbers *numbers)
{
    return numbers->certainty == FLOW_EXACT && !numbers->parts && numbers->common == 0;
}

static const void *recall(const flow_trial *trial, const map *known, uint32_t key)
{
    const uint32_t number = map_get(known, key);

    return number ? trial->answers.items[number - 1] : NULL;
}

/* Room for an answer that is worked out next; NULL if that would go too deep or cost too much. */
static void *start_answer(flow_trial *trial, size_t size)
{
    const size_t cost = size / sizeof(uint64_t) + MOST_INPUTS;

    if (trial->flow->trials->depth >= DEEPEST_QUESTION) {
        trial->flow->shortfall = "a value is computed from the thread's index in too many steps";
        return NULL;
    }
    if (*trial->context.budget < cost + (size_t)DEEPEST_QUESTION * trial->context.threads) {
        trial->flow->shortfall = TOO_MANY_VALUES;
        return NULL;
    }
    *trial->context.budget -= cost;
    trial->flow->trials->depth++;
    return arena_array(trial->context.memory, 1, size);
}

static void end_answer(flow_trial *trial, map *known, uint32_t key, const void *answer)
{
    trial->flow->trials->depth--;
    VECTOR_PUSH(trial->context.memory, &trial->answers, answer);
    *map_slot(trial->context.memory, known, key) = (uint32_t)trial->answers.count;
}

static uint32_t block_of_definition(const flow_function *flow, uint32_t definition)
{
    const flow_definition *at = &flow->definitions->items[definition];

    if (at->instruction == NO_INDEX && at->block != NO_INDEX)
        return at->block;
    /* The merge after a partial write comes next after that write. */
    return flow_block_of(flow, (at->instruction == NO_INDEX ? at - 1 : at)->instruction);
}

/* What the analysis of values alone says. */
static flow_numbers without_trying(const flow_value *value)
{
    const unsigned differing = FLOW_FROM_THREAD | FLOW_FROM_WARP_SLOT | FLOW_FROM_BROADCAST;

    if (value->known == FLOW_ALL_BITS && (value->form == FLOW_NUMBER || value->base))
        return each_exactly(value->bits);
    return (flow_numbers){.certainty = value->sources & (differing | FLOW_FROM_DATA) ? FLOW_ERRATIC
                                                                                     : FLOW_SHARED};
}

/* Whether `block` sees what the last turn of a loop left in the definition. */
static bool is_left_by_loop(const flow_trial *trial, uint32_t definition, uint32_t block)
{
    flow_function *flow = trial->flow;

    return trial->turn != FLOW_ANY_TURN &&
           (flow_value_of(flow, definition)->sources & FLOW_FROM_PATH) &&
           !flow_loop_contains(
               flow->loops, flow->loops->innermost[block_of_definition(flow, definition)], block);
}

static bool is_skipped_to(const flow_trial *trial, uint32_t block)
{
    return trial->skips_turns && trial->flow->loops->items[trial->loop].header == block;
}

/* `merge` is NO_INDEX where only the edges matter. False if they are too many or tangled, and for a
 * loop's counter in any turn. */
static bool find_ways_in(flow_trial *trial, uint32_t block, uint32_t merge, ways_in *out)
{
    const flow_function *flow = trial->flow;
    const digraph *predecessors = &flow->code->predecessors;
    const uint32_t *position = flow->dominators.position;
    const bool comes_round = trial->earlier && flow->loops->items[trial->loop].header == block;

    *out = (ways_in){.trial = comes_round ? trial->earlier : trial};
    if (graph_degree(predecessors, block) > MOST_INPUTS || is_skipped_to(trial, block))
        return false;
    FOR_EACH_TARGET(from, predecessors, block) {
        const bool goes_back = flow_dominates(&flow->dominators, block, *from);
        uint32_t rank = 0;

        if (!flow_block_is_reachable(flow, *from))
            continue;
        if (goes_back ? trial->turn == FLOW_ANY_TURN && merge != NO_INDEX
                      : position[*from] > position[block])
            return false;
        if (goes_back != comes_round)
            continue;
        FOR_EACH_TARGET(other, predecessors, block)
            rank += position[*other] < position[*from];
        if (merge != NO_INDEX)
            out->inputs[out->count] = graph_targets(&flow->definitions->inputs, merge)[rank];
        out->blocks[out->count++] = *from;
    }
    return true;
}

/* Keeps the threads in which a guard has that value. Returns whether that is known of them all. */
static bool narrow(flow_threads *threads, const flow_truth *guard, bool value)
{
    thread_set_keep(&threads->may, &guard->is[value].may);
    thread_set_keep(&threads->sure, &guard->is[value].sure);
    return !thread_set_overlaps(&threads->may, &guard->is[!value].may);
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_QUESTION bounds the depth. */

static flow_numbers numbers_at(flow_trial *trial, uint32_t definition, uint32_t block);
static const flow_truth *truth_at(flow_trial *trial, uint32_t definition, uint32_t block);

static void read_truth(flow_trial *trial, uint32_t instruction, const ir_operand *operand,
                       flow_truth *out)
{
    flow_function *flow = trial->flow;

    if (operand->kind == IR_INTEGER) {
        const flow_numbers constant = each_exactly(operand->bits != 0);

        each_truth_of(&trial->context, &constant, out);
        return;
    }
    *out = *truth_at(trial, flow_definition_read(flow, operand), flow_block_of(flow, instruction));
    if (operand->is_inverted)
        each_negate(out);
}

static bool narrow_by_guard(flow_trial *trial, uint32_t instruction, bool passes,
                            flow_threads *threads)
{
    flow_function *flow = trial->flow;

    return narrow(
        threads,
        truth_at(trial, flow_guard_definition(flow, instruction), flow_block_of(flow, instruction)),
        passes != ir_guard(flow->code, instruction)->is_inverted);
}

static bool guard_asks_size(const flow_trial *trial, uint32_t instruction)
{
    const unsigned sources =
        flow_value_of(trial->flow, flow_guard_definition(trial->flow, instruction))->sources;

    return (sources & ~trial->shape.known & (FLOW_FROM_BLOCK_SIZE | FLOW_FROM_BLOCK_INDEX)) ==
           FLOW_FROM_BLOCK_SIZE;
}

static void reach_edge(flow_trial *trial, uint32_t from, uint32_t to, flow_reach *out)
{
    flow_function *flow = trial->flow;
    const ir_function *code = flow->code;
    const uint32_t last = ir_last_instruction(code, from);
    const uint32_t start = trial->turn == FLOW_ANY_TURN ? from : flow_outside_loops(flow, from, to);
    const bool leaves_loop = trial->turn != FLOW_ANY_TURN &&
                             !flow_loop_contains(flow->loops, flow->loops->innermost[from], to);

    *out = start == NO_INDEX ? trial->unknown_reach : *flow_trial_reach_block(trial, start);
    if (flow_fails_assertion(flow, from)) {
        out->threads = (flow_threads){0};
    } else if (leaves_loop || from > code->exit) {
        /* A thread may leave in any turn, and by any entry of a table. */
        out->threads.sure = (flow_thread_set){0};
        out->condition = to;
    } else if (last != NO_INDEX && ir_guard(code, last) &&
               (graph_degree(&code->successors, from) > 1 ||
                ir_has_effect(code, last, ISA_EFFECT_traps)) &&
               !narrow_by_guard(trial, last, to != from + 1, &out->threads)) {
        out->condition = to;
        out->asks_size |= guard_asks_size(trial, last);
        out->has_open_guard |= flow_dominates(&flow->dominators, to, from);
    }
}

static void reach_leader(flow_trial *trial, uint32_t block, flow_reach *out)
{
    ways_in ways;
    flow_reach edge;

    if (block == IR_ENTRY) {
        out->threads = (flow_threads){trial->context.all, trial->context.all};
        return;
    }
    if (is_skipped_to(trial, block)) {
        *out = *flow_trial_reach_block(trial->earlier, block);
        return;
    }
    if (!find_ways_in(trial, block, NO_INDEX, &ways)) {
        *out = trial->unknown_reach;
        out->condition = block;
        return;
    }
    for (size_t i = 0; i < ways.count; i++) {
        reach_edge(ways.trial, ways.blocks[i], block, &edge);
        if (thread_set_is_empty(&out->threads.may))
            out->condition = edge.condition;
        else if (edge.condition != out->condition && !thread_set_is_empty(&edge.threads.may))
            out->condition = block;
        out->asks_size |= edge.asks_size;
        out->has_open_guard |= ways.trial != trial && edge.has_open_guard;
        thread_set_add_all(&out->threads.may, &edge.threads.may);
        thread_set_add_all(&out->threads.sure, &edge.threads.sure);
    }
}

/* Blocks that follow each other mostly have the same threads, and a set of those is large. */
static const flow_reach *keep_reach(flow_trial *trial, const flow_reach *reach)
{
    const flow_reach *latest = trial->latest_reach;
    const size_t cost = sizeof *reach / sizeof(uint64_t);

    if (latest && latest->condition == reach->condition &&
        latest->has_open_guard == reach->has_open_guard && latest->asks_size == reach->asks_size &&
        memcmp(&latest->threads, &reach->threads, sizeof reach->threads) == 0)
        return latest;
    flow_reach *kept = ARENA_NEW(trial->context.memory, flow_reach);

    *trial->context.budget -= cost < *trial->context.budget ? cost : *trial->context.budget;
    *kept = *reach;
    return trial->latest_reach = kept;
}

const flow_reach *flow_trial_reach_block(flow_trial *trial, uint32_t block)
{
    if (!flow_block_is_reachable(trial->flow, block))
        return &trial->unknown_reach;
    block = flow_leader_of(trial->flow, block);
    trial = trial_for(trial, block);

    const flow_reach *known = recall(trial, &trial->reaches, block);
    flow_reach found = {0};

    if (known || !start_answer(trial, 0))
        return known ? known : &trial->unknown_reach;
    reach_leader(trial, block, &found);
    end_answer(trial, &trial->reaches, block, keep_reach(trial, &found));
    return trial->latest_reach;
}

static flow_numbers read_special(flow_trial *trial, const ir_operand *special,
                                 const flow_value *value)
{
    uint64_t *parts = value->sources & trial->shape.known ? each_new_parts(&trial->context) : NULL;

    if (!parts)
        return without_trying(value);
    flow_read_special(trial->flow, &trial->shape, special, value->sources, parts);
    return each_of_parts(&trial->context, parts);
}

flow_numbers flow_trial_operand(flow_trial *trial, uint32_t instruction, const ir_operand *operand)
{
    flow_function *flow = trial->flow;
    const flow_value value = flow_operand_value(flow, instruction, operand);
    flow_numbers numbers = without_trying(&value);

    if (numbers.certainty == FLOW_EXACT || !(value.sources & WORTH_TRYING))
        return numbers;
    if (operand->kind == IR_SPECIAL) {
        numbers = read_special(trial, operand, &value);
    } else if (operand->type == ISA_TYPE_pred) {
        flow_truth truth;

        read_truth(trial, instruction, operand, &truth);
        numbers = each_numbers_of(&trial->context, &truth);
    } else {
        numbers = numbers_at(trial, flow_definition_read(flow, operand),
                             flow_block_of(flow, instruction));
    }
    numbers.common += ir_offset(operand);
    return numbers;
}

static flow_numbers apply(flow_trial *trial, uint32_t instruction, const ir_operation *operation,
                          bool gives_address)
{
    flow_function *flow = trial->flow;
    const ir_operand *operands = ir_operands(flow->code, instruction) + 1;
    flow_numbers sources[IR_MAX_SOURCES] = {each_exactly(0), each_exactly(0), each_exactly(0)};

    for (size_t i = 0; i < operation->source_count; i++) {
        const flow_value value = flow_operand_value(flow, instruction, &operands[i]);

        sources[i] = flow_trial_operand(trial, instruction, &operands[i]);
        /* Only the offset of an address is known, which tells nothing of its bits. */
        if (value.base && !gives_address && sources[i].certainty == FLOW_EXACT)
            sources[i].certainty = sources[i].parts ? FLOW_ERRATIC : FLOW_SHARED;
    }
    if (operation->op == ISA_OPERATION_multiply && (is_zero(&sources[0]) || is_zero(&sources[1])))
        sources[0] = sources[1] = each_exactly(0);
    return each_apply(&trial->context, operation, sources);
}

static flow_numbers broadcast(flow_trial *trial, const flow_definition *write)
{
    flow_function *flow = trial->flow;
    const uint32_t at = write->instruction;
    const ir_operand *operands = ir_operands(flow->code, at);
    const flow_value input = flow_operand_value(flow, at, &operands[1]);
    const flow_value clamp =
        flow_operand_value(flow, at, ir_operand_for(flow->code, at, ISA_PURPOSE_lane_clamp));

    if (!flow_is_constant(&clamp) || clamp.bits != WHOLE_WARP_CLAMP || input.form != FLOW_NUMBER ||
        (input.sources & FLOW_FROM_PATH) || !flow_knows_warps(flow, input.sources))
        return each_erratic;

    const flow_numbers value = flow_trial_operand(trial, at, &operands[1]);
    const flow_numbers lane = flow_trial_operand(trial, at, &operands[2]);

    return each_broadcast(&trial->context, &value, &lane);
}

/* Whether it takes low bits of an address that are the same in all threads, as to assert that they
 * are 0. */
static bool tests_alignment(flow_function *flow, uint32_t instruction,
                            const ir_operation *operation)
{
    if (operation->op != ISA_OPERATION_and)
        return false;

    const ir_operand *sources = ir_operands(flow->code, instruction) + 1;
    const flow_value address = flow_operand_value(flow, instruction, &sources[0]);
    const flow_value mask = flow_operand_value(flow, instruction, &sources[1]);

    return address.base && flow_is_constant(&mask) && mask.bits <= flow_low_bits(address.known);
}

static flow_numbers numbers_of_write(flow_trial *trial, uint32_t definition)
{
    flow_function *flow = trial->flow;
    const flow_definition *write = &flow->definitions->items[definition];
    const flow_value *value = flow_value_of(flow, definition);
    const ir_operand *input = &ir_operands(flow->code, write->instruction)[1];
    const isa_operation kind = ir_spelling(flow->code, write->instruction)->operation;
    const ir_operation operation = flow_operation_of(flow, write);

    if (kind == ISA_OPERATION_shuffle_index)
        return broadcast(trial, write);
    if (kind == ISA_OPERATION_to_generic || kind == ISA_OPERATION_from_generic ||
        kind == ISA_OPERATION_map_to_peer)
        return value->base ? flow_trial_operand(trial, write->instruction, input)
                           : without_trying(value);
    if (!operation.op)
        return each_erratic;
    if (tests_alignment(flow, write->instruction, &operation))
        return each_shared;
    if (operation.op == ISA_OPERATION_copy &&
        (value->base ||
         (value->form == FLOW_NUMBER && !flow_operand_value(flow, write->instruction, input).base &&
          flow_fewer(operation.types[0].width, operation.result.width) >=
              isa_type_bits(flow_written(flow, write)->type))))
        return flow_trial_operand(trial, write->instruction, input);
    return apply(trial, write->instruction, &operation, value->base != 0);
}

/* The inputs of a merge that some thread may take, and the threads that take each. */
typedef struct choices {
    ways_in ways;
    flow_reach takers[MOST_INPUTS];
} choices;

/* NULL if they are not known; else the caller releases them. */
static choices *find_choices(flow_trial *trial, uint32_t merge)
{
    flow_function *flow = trial->flow;
    const uint32_t block = block_of_definition(flow, merge);
    const bool starts_block = flow->definitions->items[merge].block != NO_INDEX;
    const uint32_t *inputs = graph_targets(&flow->definitions->inputs, merge);
    ways_in ways = {trial, 2, {block, block}, {inputs[0], merge - 1}};

    if (starts_block ? !find_ways_in(trial, block, merge, &ways)
                     : !ir_guard(flow->code, flow->definitions->items[merge - 1].instruction))
        return NULL;

    choices *found = arena_resize(trial->context.memory, NULL, 1, sizeof *found);

    found->ways = (ways_in){.trial = ways.trial};
    for (size_t i = 0; i < ways.count; i++) {
        flow_reach *takers = &found->takers[found->ways.count];

        takers->threads = (flow_threads){trial->context.all, trial->context.all};
        if (!starts_block)
            narrow_by_guard(trial, flow->definitions->items[merge - 1].instruction, i,
                            &takers->threads);
        else if (ways.count > 1)
            reach_edge(ways.trial, ways.blocks[i], block, takers);
        if (ways.inputs[i] == FLOW_UNDEFINED || thread_set_is_empty(&takers->threads.may))
            continue;
        /* What comes out of a loop is seen from outside it. */
        found->ways.blocks[found->ways.count] = block;
        found->ways.inputs[found->ways.count++] = ways.inputs[i];
    }
    return found;
}

static flow_numbers numbers_of_counter(flow_trial *trial, uint32_t merge, uint32_t header)
{
    const flow_counter counter = flow_counter_at(trial->flow, merge);
    flow_numbers numbers = counter.step ? numbers_at(trial->earlier, merge, header) : each_erratic;

    numbers.common += (uint64_t)counter.step * trial->turns_before;
    return numbers;
}

static flow_numbers numbers_of_merge(flow_trial *trial, uint32_t merge)
{
    const uint32_t block = trial->flow->definitions->items[merge].block;

    if (is_skipped_to(trial, block))
        return numbers_of_counter(trial, merge, block);

    const flow_value *value = flow_value_of(trial->flow, merge);
    choices *found = value->form == FLOW_NUMBER || value->base ? find_choices(trial, merge) : NULL;
    flow_numbers inputs[MOST_INPUTS];
    const flow_threads *takers[MOST_INPUTS];

    if (!found)
        return each_erratic;
    for (size_t i = 0; i < found->ways.count; i++) {
        inputs[i] = numbers_at(found->ways.trial, found->ways.inputs[i], found->ways.blocks[i]);
        takers[i] = &found->takers[i].threads;
    }

    const flow_numbers result = each_choose(&trial->context, inputs, takers, found->ways.count);

    arena_release(found);
    return result;
}

static flow_numbers numbers_at(flow_trial *trial, uint32_t definition, uint32_t block)
{
    flow_function *flow = trial->flow;
    const flow_value *value = flow_value_of(flow, definition);
    const flow_numbers plain = without_trying(value);

    if (plain.certainty == FLOW_EXACT || !(value->sources & WORTH_TRYING) ||
        (value->sources & FLOW_FROM_DATA))
        return plain;
    if (is_left_by_loop(trial, definition, block))
        return each_erratic;
    trial = trial_for(trial, block_of_definition(flow, definition));

    const flow_numbers *known = recall(trial, &trial->numbers, definition);
    flow_numbers *numbers = known ? NULL : start_answer(trial, sizeof *numbers);

    if (!numbers)
        return known ? *known : each_erratic;
    *numbers = flow_is_write(flow->definitions, definition) ? numbers_of_write(trial, definition)
                                                            : numbers_of_merge(trial, definition);
    end_answer(trial, &trial->numbers, definition, numbers);
    return *numbers;
}

/* A thread's index in the grid is below the size of its data in all blocks but the last. */
static void assume_full_block(flow_trial *trial, uint32_t instruction, unsigned outcomes,
                              flow_truth *truth)
{
    const ir_operand *operands = ir_operands(trial->flow->code, instruction);
    const unsigned index = FLOW_FROM_BLOCK_INDEX, order = ISA_OUTCOME_less | ISA_OUTCOME_greater;

    for (size_t side = 0; side < 2 && (outcomes & order) != 0 && (outcomes & order) != order;
         side++) {
        const flow_value own = flow_operand_value(trial->flow, instruction, &operands[1 + side]);
        const flow_value bound = flow_operand_value(trial->flow, instruction, &operands[2 - side]);

        if ((own.sources & (index | FLOW_FROM_DATA)) == index && bound.sources == 0 &&
            !flow_is_constant(&bound))
            truth->is[(outcomes & (side ? ISA_OUTCOME_greater : ISA_OUTCOME_less)) != 0].sure =
                trial->context.all;
    }
}

static void truth_of_write(flow_trial *trial, const flow_definition *write, flow_truth *out)
{
    const uint32_t at = write->instruction;
    const ir_operand *sources = ir_operands(trial->flow->code, at) + 1;
    ir_operation operation = flow_operation_of(trial->flow, write);
    const uint8_t count = operation.source_count;
    isa_operation combiner = operation.op;
    flow_truth other;

    if (operation.op == ISA_OPERATION_compare) {
        operation.source_count = 2;
        combiner = count > 2 ? operation.combiner : ISA_OPERATION_NONE;

        const flow_numbers outcome = apply(trial, at, &operation, false);

        each_truth_of(&trial->context, &outcome, out);
        if (outcome.certainty == FLOW_ERRATIC)
            assume_full_block(trial, at, operation.outcomes, out);
    } else if (operation.op && operation.types[0].width == 1) {
        read_truth(trial, at, sources, out);
    } else {
        *out = trial->unknown_truth;
        return;
    }
    if (combiner == ISA_OPERATION_not) {
        each_negate(out);
    } else if (combiner && count > 1) {
        read_truth(trial, at, &sources[count - 1], &other);
        each_combine(combiner, out, &other);
    }
}

static void truth_of_merge(flow_trial *trial, uint32_t merge, flow_truth *out)
{
    choices *found = find_choices(trial, merge);

    if (!found || !found->ways.count)
        *out = trial->unknown_truth;
    for (size_t i = 0; found && i < found->ways.count; i++) {
        const flow_truth *input =
            truth_at(found->ways.trial, found->ways.inputs[i], found->ways.blocks[i]);
        const flow_threads *takers = &found->takers[i].threads;

        for (size_t value = 0; value < COUNT_OF(out->is); value++) {
            thread_set_add_common(&out->is[value].may, &takers->may, &input->is[value].may);
            thread_set_add_common(&out->is[value].sure, &takers->sure, &input->is[value].sure);
        }
    }
    arena_release(found);
}

static const flow_truth *truth_at(flow_trial *trial, uint32_t definition, uint32_t block)
{
    flow_function *flow = trial->flow;

    if (definition < FLOW_FIRST_DEFINITION || is_left_by_loop(trial, definition, block))
        return &trial->unknown_truth;
    trial = trial_for(trial, block_of_definition(flow, definition));

    const flow_value *value = flow_value_of(flow, definition);
    const flow_numbers plain = without_trying(value);
    const flow_truth *known = recall(trial, &trial->truths, definition);
    flow_truth *truth = known ? NULL : start_answer(trial, sizeof *truth);

    if (!truth)
        return known ? known : &trial->unknown_truth;
    if (plain.certainty == FLOW_EXACT || !(value->sources & WORTH_TRYING))
        each_truth_of(&trial->context, &plain, truth);
    else if (flow_is_write(flow->definitions, definition))
        truth_of_write(trial, &flow->definitions->items[definition], truth);
    else
        truth_of_merge(trial, definition, truth);
    end_answer(trial, &trial->truths, definition, truth);
    return truth;
}

/* NOLINTEND(misc-no-recursion) */

flow_reach flow_trial_reach(flow_trial *trial, uint32_t instruction)
{
    const ir_instruction *at = &trial->flow->code->instructions[instruction];
    flow_reach reach = *flow_trial_reach_block(trial, at->block);

    reach.has_open_guard =
        at->is_guarded && !narrow_by_guard(trial, instruction, true, &reach.threads);
    reach.asks_size |= reach.has_open_guard && guard_asks_size(trial, instruction);
    return reach;
}
