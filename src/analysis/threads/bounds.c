#include "analysis/threads/bounds.h"

#include <string.h>

#include "analysis/loops.h"
#include "analysis/threads/shape.h"
#include "analysis/values/transfer.h"

enum {
    DEEPEST_QUESTION = 48,
    LONGEST_STEP = 16, /* instructions that advance a counter */
    MOST_INPUTS = 8,   /* of a merge */
    MOST_LOOPS_LEFT = 8,
    WORD_BITS = 32
};

typedef struct flow_bounds {
    flow_function *flow;
    flow_shape shape;
    map known; /* from a definition to 1 + an index in `ranges` */
    VECTOR(flow_range) ranges;
    unsigned depth;
    uint32_t *exits; /* by loop: how many edges leave it; NULL until asked for */
} flow_bounds;

/* A range holds what fits in 32 signed bits, so no product of two overflows. */
static const flow_range anything = {INT32_MIN, INT32_MAX};

static bool is_known(flow_range range)
{
    return range.lowest > anything.lowest && range.highest < anything.highest;
}

static flow_range between(int64_t a, int64_t b)
{
    const flow_range range = {a < b ? a : b, a < b ? b : a};

    return is_known(range) ? range : anything;
}

static flow_range joined(flow_range a, flow_range b)
{
    return between(a.lowest < b.lowest ? a.lowest : b.lowest,
                   a.highest > b.highest ? a.highest : b.highest);
}

static flow_range sum(flow_range a, flow_range b)
{
    return is_known(a) && is_known(b) ? between(a.lowest + b.lowest, a.highest + b.highest)
                                      : anything;
}

static flow_range product(flow_range a, flow_range b)
{
    return is_known(a) && is_known(b) ? joined(between(a.lowest * b.lowest, a.lowest * b.highest),
                                               between(a.highest * b.lowest, a.highest * b.highest))
                                      : anything;
}

static flow_range negated(flow_range range)
{
    return is_known(range) ? between(-range.lowest, -range.highest) : anything;
}

static bool is_natural(flow_range range)
{
    return range.lowest >= 0;
}

static flow_range up_to_bits(int64_t bits)
{
    return between(
        0, (int64_t)flow_low_bits(FLOW_ALL_BITS - (unsigned)__builtin_clzll((uint64_t)bits | 1)));
}

/* For the operations that need both sources to be at least 0. */
static flow_range apply_to_naturals(isa_operation op, flow_range a, flow_range b)
{
    const bool is_short = b.highest < WORD_BITS;

    switch (op) {
    case ISA_OPERATION_shift_left:
        return is_short ? between(a.lowest << b.lowest, a.highest << b.highest) : anything;
    case ISA_OPERATION_shift_right:
        return is_short ? between(a.lowest >> b.highest, a.highest >> b.lowest) : anything;
    case ISA_OPERATION_divide:
        return b.lowest > 0 ? between(a.lowest / b.highest, a.highest / b.lowest) : anything;
    case ISA_OPERATION_remainder:
        return between(0, a.highest < b.highest ? a.highest : b.highest - 1);
    case ISA_OPERATION_minimum:
        return between(joined(a, b).lowest, a.highest < b.highest ? a.highest : b.highest);
    case ISA_OPERATION_maximum:
        return joined(a, b);
    case ISA_OPERATION_or:
    case ISA_OPERATION_xor:
        return between(0, up_to_bits(a.highest | b.highest).highest < a.highest + b.highest
                              ? up_to_bits(a.highest | b.highest).highest
                              : a.highest + b.highest);
    default:
        return anything;
    }
}

static flow_range apply(isa_operation op, const flow_range *in)
{
    switch (op) {
    case ISA_OPERATION_copy:
        return in[0];
    case ISA_OPERATION_add:
        return sum(in[0], in[1]);
    case ISA_OPERATION_subtract:
        return sum(in[0], negated(in[1]));
    case ISA_OPERATION_multiply:
        return sum(product(in[0], in[1]), in[2]);
    case ISA_OPERATION_select:
        return joined(in[0], in[1]);
    case ISA_OPERATION_and:
        if (is_natural(in[0]) && (!is_natural(in[1]) || in[0].highest < in[1].highest))
            return between(0, in[0].highest);
        return is_natural(in[1]) ? between(0, in[1].highest) : anything;
    default:
        return is_natural(in[0]) && is_natural(in[1]) ? apply_to_naturals(op, in[0], in[1])
                                                      : anything;
    }
}

/* An address counts as its offset. */
static bool is_exact(const flow_value *value, int64_t *number)
{
    *number = value->bits >> WORD_BITS ? (int64_t)value->bits
                                       : (int64_t)flow_extend(value->bits, WORD_BITS, true);
    return value->known == FLOW_ALL_BITS && (value->form == FLOW_NUMBER || value->base);
}

/* The definition that this one is a copy of, apart from the constant that it adds to `*offset`. */
static uint32_t source_of(flow_function *flow, uint32_t definition, int64_t *offset)
{
    const flow_definitions *all = flow_definitions_of(flow);

    for (size_t length = 0; length < LONGEST_STEP && flow_is_write(all, definition); length++) {
        const uint32_t at = all->items[definition].instruction;
        const ir_operation operation = flow_operation_of(flow, &all->items[definition]);
        const ir_operand *sources = ir_operands(flow->code, at) + 1;
        int64_t amount = 0;

        if ((operation.op != ISA_OPERATION_copy && operation.op != ISA_OPERATION_add &&
             operation.op != ISA_OPERATION_subtract) ||
            operation.result.width < WORD_BITS || operation.types[0].width < WORD_BITS ||
            sources->kind != IR_REGISTER || !ir_is_bare(sources))
            break;
        if (operation.op != ISA_OPERATION_copy) {
            const flow_value addend = flow_operand_value(flow, at, &sources[1]);

            if (addend.base || !is_exact(&addend, &amount) || !is_known(between(amount, amount)))
                break;
        }
        *offset += operation.op == ISA_OPERATION_subtract ? -amount : amount;
        definition = flow_definition_read(flow, sources);
    }
    return definition;
}

flow_counter flow_counter_at(flow_function *flow, uint32_t definition)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const uint32_t *inputs = graph_targets(&all->inputs, definition);
    int64_t step = 0;

    /* The way in comes before the way round. */
    if (graph_degree(&all->inputs, definition) != 2 || all->items[definition].block == NO_INDEX ||
        flow_loop_at(flow_loops_of(flow), all->items[definition].block) == NO_INDEX ||
        source_of(flow, inputs[1], &step) != definition)
        return (flow_counter){0};
    return (flow_counter){inputs[0], step};
}

static flow_range range_of_special(const flow_bounds *all, const ir_operand *special,
                                   unsigned sources)
{
    const char *name = ir_symbol(all->flow->code, special)->declared->special->name;

    if (sources & FLOW_FROM_TID)
        return between(0, (int64_t)all->shape.size[special->component - 1] - 1);
    if (sources & all->shape.known & FLOW_FROM_BLOCK_SIZE)
        return between(all->shape.size[special->component - 1],
                       all->shape.size[special->component - 1]);
    return strcmp(name, "%laneid") == 0 ? between(0, IR_WARP_SIZE - 1) : anything;
}

/* The comparison whose outcome alone decides at the end of the block whether to stay in the loop,
 * and the outcomes that stay; else NO_INDEX. */
static uint32_t find_test(flow_function *flow, uint32_t loop, uint32_t block, unsigned *staying)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const digraph *successors = &flow->code->successors;
    const uint32_t last = ir_last_instruction(flow->code, block);

    if (graph_degree(successors, block) != 2 || last == NO_INDEX || !ir_guard(flow->code, last))
        return NO_INDEX;

    const bool stays = flow_loop_contains(flow->loops, loop, graph_targets(successors, block)[1]);
    bool is_inverted = stays == ir_guard(flow->code, last)->is_inverted;
    uint32_t definition = flow_guard_definition(flow, last);

    if (stays == flow_loop_contains(flow->loops, loop, block + 1))
        return NO_INDEX;
    for (size_t length = 0; length < LONGEST_STEP && flow_is_write(all, definition); length++) {
        const uint32_t at = all->items[definition].instruction;
        const ir_operation operation = flow_operation_of(flow, &all->items[definition]);

        if (operation.op == ISA_OPERATION_compare && operation.source_count == 2) {
            *staying = is_inverted ? ~operation.outcomes : operation.outcomes;
            return at;
        }
        if (operation.op != ISA_OPERATION_not)
            break;
        is_inverted = !is_inverted;
        definition = flow_definition_read(flow, &ir_operands(flow->code, at)[1]);
    }
    return NO_INDEX;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_QUESTION bounds the depth. */

static flow_range range_of(flow_bounds *all, uint32_t definition);

static flow_range range_of_operand(flow_bounds *all, uint32_t instruction,
                                   const ir_operand *operand)
{
    const flow_value value = flow_operand_value(all->flow, instruction, operand);
    const int64_t offset = (int64_t)ir_offset(operand);
    int64_t number;

    if (is_exact(&value, &number))
        return between(number, number);
    if (operand->kind == IR_SPECIAL)
        return range_of_special(all, operand, value.sources);
    if (operand->kind != IR_REGISTER || operand->component || operand->has_index ||
        operand->is_negated)
        return anything;
    return sum(range_of(all, flow_definition_read(all->flow, operand)), between(offset, offset));
}

/* The first turn in which the test at the end of the block lets no thread go on; else -1. */
static int64_t failing_turn(flow_bounds *all, uint32_t loop, uint32_t block)
{
    flow_function *flow = all->flow;
    unsigned staying = 0;
    const uint32_t test = find_test(flow, loop, block, &staying);

    for (size_t side = 0; side < 2 && test != NO_INDEX; side++) {
        const ir_operand *sources = ir_operands(flow->code, test) + 1;
        int64_t offset = 0;
        const uint32_t merge = source_of(flow, flow_definition_read(flow, &sources[side]), &offset);
        const flow_counter counter = flow_counter_at(flow, merge);

        if (!counter.step ||
            flow->definitions->items[merge].block != flow->loops->items[loop].header)
            continue;

        const flow_range start = sum(range_of(all, counter.first), between(offset, offset));
        const flow_range gap = sum(range_of_operand(all, test, &sources[!side]), negated(start));
        const int64_t distance = counter.step > 0 ? gap.highest : -gap.lowest;
        const int64_t stride = counter.step > 0 ? counter.step : -counter.step;
        const unsigned past =
            (counter.step > 0) == (side == 0) ? ISA_OUTCOME_greater : ISA_OUTCOME_less;
        const bool stays_if_equal = staying & ISA_OUTCOME_equal;

        if (!is_known(gap) || distance < 0 ||
            ((staying & past) &&
             (stays_if_equal || gap.lowest != gap.highest || distance % stride)))
            return -1;
        return (distance + stays_if_equal + stride - 1) / stride;
    }
    return -1;
}

/* The last in which a thread can get past the loop's header; -1 if that is not known. */
static int64_t last_turn(flow_bounds *all, uint32_t loop)
{
    const flow_function *flow = all->flow;
    const uint32_t header = flow->loops->items[loop].header;
    const uint32_t *ways_in = graph_targets(&flow->code->predecessors, header);

    if (graph_degree(&flow->code->predecessors, header) != 2)
        return -1;

    const uint32_t latch = ways_in[flow_loop_contains(flow->loops, loop, ways_in[1])];
    const uint32_t above = flow->dominators.parent[latch];
    const int64_t at_end = failing_turn(all, loop, latch);

    if (at_end >= 0 || latch == header)
        return at_end;
    /* The test may only lead to the branch back. */
    if (graph_degree(&flow->code->predecessors, latch) == 1 &&
        flow->code->blocks[latch].end == flow->code->blocks[latch].first + 1)
        return failing_turn(all, loop, above);

    const int64_t at_start = failing_turn(all, loop, header);

    return at_start > 0 ? at_start - 1 : at_start;
}

static flow_range range_of_merge(flow_bounds *all, uint32_t merge)
{
    const flow_definitions *definitions = all->flow->definitions;
    const flow_counter counter = flow_counter_at(all->flow, merge);
    flow_range range = anything;

    if (counter.step) {
        const int64_t turns =
            last_turn(all, flow_loop_at(all->flow->loops, definitions->items[merge].block));

        return turns < 0 ? anything
                         : sum(range_of(all, counter.first),
                               product(between(0, turns), between(counter.step, counter.step)));
    }
    if (graph_degree(&definitions->inputs, merge) > MOST_INPUTS)
        return anything;
    FOR_EACH_TARGET(input, &definitions->inputs, merge) {
        const flow_range next = range_of(all, *input);

        range = input == graph_targets(&definitions->inputs, merge) ? next : joined(range, next);
    }
    return range;
}

static flow_range range_of_write(flow_bounds *all, const flow_definition *write)
{
    const ir_operand *sources = ir_operands(all->flow->code, write->instruction) + 1;
    const ir_operation operation = flow_operation_of(all->flow, write);
    flow_range in[IR_MAX_SOURCES] = {0};

    if (isa_converts_address(ir_spelling(all->flow->code, write->instruction)) ||
        ir_spelling(all->flow->code, write->instruction)->operation == ISA_OPERATION_shuffle_index)
        return range_of_operand(all, write->instruction, sources);
    if (!operation.op)
        return anything;
    for (size_t i = 0; i < operation.source_count && operation.types[i].width > 1; i++)
        in[i] = range_of_operand(all, write->instruction, &sources[i]);

    const flow_range result = apply(operation.op, in);
    const unsigned width = flow_fewer(operation.result.width, operation.types[0].width);

    return width >= WORD_BITS ||
                   (width > 1 && is_natural(result) && result.highest >> (width - 1) == 0)
               ? result
               : anything;
}

static flow_range range_of(flow_bounds *all, uint32_t definition)
{
    flow_function *flow = all->flow;
    const uint32_t known = map_get(&all->known, definition);
    const uint32_t index = (uint32_t)all->ranges.count;
    int64_t number;

    if (known)
        return all->ranges.items[known - 1];
    if (is_exact(flow_value_of(flow, definition), &number))
        return between(number, number);
    if (definition < FLOW_FIRST_DEFINITION || all->depth == DEEPEST_QUESTION)
        return anything;
    VECTOR_PUSH(flow->memory, &all->ranges, anything);
    *map_slot(flow->memory, &all->known, definition) = index + 1;
    all->depth++;

    const flow_range range = flow_is_write(flow->definitions, definition)
                                 ? range_of_write(all, &flow->definitions->items[definition])
                                 : range_of_merge(all, definition);

    all->depth--;
    return all->ranges.items[index] = range;
}

/* NOLINTEND(misc-no-recursion) */

static flow_bounds *bounds_of(flow_function *flow)
{
    if (!flow->bounds) {
        flow->bounds = ARENA_NEW(flow->memory, flow_bounds);
        flow->bounds->flow = flow;
        flow->bounds->shape = flow_witness_shape(flow);
        flow_loops_of(flow);
    }
    return flow->bounds;
}

static uint32_t *count_exits(flow_function *flow)
{
    const flow_loops *loops = flow_loops_of(flow);
    uint32_t *exits = ARENA_ARRAY(flow->memory, uint32_t, loops->count);

    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        FOR_EACH_TARGET(next, &flow->code->successors, block) {
            uint32_t loop = loops->innermost[block];

            for (int left = 0; left < MOST_LOOPS_LEFT && !flow_loop_contains(loops, loop, *next);
                 left++) {
                exits[loop]++;
                loop = loops->items[loop].parent;
            }
        }
    }
    return exits;
}

uint32_t flow_last_turn(flow_function *flow, uint32_t loop)
{
    flow_bounds *all = bounds_of(flow);

    if (!all->exits)
        all->exits = count_exits(flow);

    const int64_t turn = all->exits[loop] == 1 ? last_turn(all, loop) : 0;

    return turn > 0 ? (uint32_t)turn : 0;
}

bool flow_starts_below(flow_function *flow, const flow_access *access, uint64_t end)
{
    const uint32_t block = flow_block_of(flow, access->instruction);
    const flow_range range =
        range_of_operand(bounds_of(flow), access->instruction, ir_base(access->operand));
    const uint32_t loop = flow_loop_at(flow->loops, block);

    /* A header that tests the counter runs once more than the rest of its loop. */
    return is_natural(range) && (uint64_t)range.highest < end &&
           (loop == NO_INDEX || !(access->address.sources & FLOW_FROM_PATH) ||
            failing_turn(flow->bounds, loop, block) < 0 ||
            failing_turn(flow->bounds, loop, block) == last_turn(flow->bounds, loop));
}
