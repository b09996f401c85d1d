#include "analysis/threads/spread.h"

static const spread unknown = {.kind = SPREAD_UNKNOWN};
static const spread varying = {.kind = SPREAD_VARIES};
static const spread uniform = {.kind = SPREAD_KNOWN};

static uint64_t part_of(const spread *value, uint32_t thread)
{
    return value->parts ? value->parts[thread] : value->common;
}

static bool is_constant(const spread *value)
{
    return spread_is_exact(value) && !value->parts;
}

spread spread_of_parts(const spread_context *context, const uint64_t *parts, unsigned zeros)
{
    for (uint32_t thread = 1; thread < context->threads; thread++) {
        if (parts[thread] != parts[0])
            return (spread){.kind = SPREAD_KNOWN, .zeros = zeros, .parts = parts};
    }
    return spread_shared(parts[0], zeros);
}

/* Applies the operation to the known parts. The caller has worked out the shared one. */
static spread fold_parts(const spread_context *context, const ir_operation *operation,
                         const spread *in, unsigned zeros)
{
    const spread_context one = {.memory = context->memory, .threads = 1};

    if (!in[0].parts && !in[1].parts && !in[2].parts)
        context = &one;

    uint64_t *parts = ARENA_ARRAY(context->memory, uint64_t, context->threads);
    uint64_t commons[IR_MAX_SOURCES];
    const uint64_t *sources[IR_MAX_SOURCES];

    for (size_t i = 0; i < IR_MAX_SOURCES; i++) {
        commons[i] = in[i].parts ? 0 : in[i].common;
        sources[i] = in[i].parts;
    }
    if (!flow_fold_each(operation, commons, sources, context->threads, parts))
        return unknown;
    return spread_of_parts(context, parts,
                           zeros >= operation->result.width ? FLOW_ALL_BITS : zeros);
}

/* Whether the value is exact, and in every thread has no bit outside `mask`. */
static bool lies_within(const spread_context *context, const spread *value, uint64_t mask)
{
    for (uint32_t thread = 0; thread < context->threads; thread++) {
        if (part_of(value, thread) & ~mask)
            return false;
    }
    return spread_is_exact(value);
}

/* Whether the threads' values differ only below that bit, and no carry can pass it. */
static bool agrees_from(const spread_context *context, const spread *value, unsigned bit)
{
    const uint64_t mask = ~flow_low_bits(flow_fewer(bit, value->zeros));

    for (uint32_t thread = 1; thread < context->threads; thread++) {
        if ((part_of(value, thread) ^ part_of(value, 0)) & mask)
            return false;
    }
    return true;
}

static spread shift_right(const spread_context *context, const ir_operation *operation,
                          const spread *in)
{
    if (!is_constant(&in[1]))
        return varying;

    const unsigned count = in[1].common < FLOW_ALL_BITS ? (unsigned)in[1].common : FLOW_ALL_BITS;

    if (count <= in[0].zeros)
        return fold_parts(context, operation, in, in[0].zeros - count);
    return agrees_from(context, &in[0], count) ? uniform : varying;
}

static spread bitwise(const spread_context *context, const ir_operation *operation,
                      const spread *in)
{
    const size_t open = spread_is_exact(&in[0]) ? 1 : 0;
    const spread *mask = &in[1 - open];
    const unsigned zeros = in[open].zeros;

    if (lies_within(context, mask, flow_low_bits(zeros)))
        return fold_parts(context, operation, in,
                          operation->op == ISA_OPERATION_and ? FLOW_ALL_BITS : zeros);
    if (operation->op == ISA_OPERATION_and && is_constant(mask) &&
        agrees_from(context, &in[open], flow_trailing_zeros(mask->common)))
        return uniform;
    return varying;
}

/* With `step` the spacing of the shared parts, `a < b` asks whether some multiple of `step` is less
 * than the gap between the known parts. Threads whose gaps lie between the same multiples agree. */
static spread compare(const spread_context *context, const ir_operation *operation,
                      const spread *in)
{
    const unsigned zeros = flow_fewer(in[0].zeros, in[1].zeros);
    const bool is_less = operation->outcomes & ISA_OUTCOME_less;
    const bool is_equal = operation->outcomes & ISA_OUTCOME_equal;
    const bool is_greater = operation->outcomes & ISA_OUTCOME_greater;
    uint64_t first = 0;

    for (uint32_t thread = 0; thread < context->threads; thread++) {
        const uint64_t gap = flow_extend(part_of(&in[1], thread) - part_of(&in[0], thread),
                                         operation->types[0].width, true);
        uint64_t group;

        if (is_less == is_greater)
            group = gap & flow_low_bits(zeros) ? 1 : gap << 1;
        else
            group = flow_shift_signed(is_less == is_equal ? gap : gap - 1, zeros);
        if (thread == 0)
            first = group;
        if (group != first)
            return varying;
    }
    return uniform;
}

/* For known operands, of which one has a shared part and one differs among threads. */
static spread apply_to_known(const spread_context *context, const ir_operation *operation,
                             const spread *in)
{
    const size_t factor = is_constant(&in[0]) ? 0 : 1;

    switch (operation->op) {
    case ISA_OPERATION_copy:
    case ISA_OPERATION_add:
    case ISA_OPERATION_subtract:
    case ISA_OPERATION_negate:
    case ISA_OPERATION_not:
        return fold_parts(context, operation, in, flow_fewer(in[0].zeros, in[1].zeros));
    case ISA_OPERATION_multiply:
        if (spread_is_exact(&in[0]) && spread_is_exact(&in[1]))
            return fold_parts(context, operation, in, in[2].zeros);
        if (is_constant(&in[factor]))
            return fold_parts(
                context, operation, in,
                flow_fewer(in[1 - factor].zeros + flow_trailing_zeros(in[factor].common),
                           in[2].zeros));
        if (!in[0].parts && !in[1].parts)
            return fold_parts(context, operation, in, 0);
        return varying;
    case ISA_OPERATION_shift_left:
        if (!is_constant(&in[1]))
            return varying;
        return fold_parts(context, operation, in, in[0].zeros + (in[1].common & UINT8_MAX));
    case ISA_OPERATION_shift_right:
        return shift_right(context, operation, in);
    case ISA_OPERATION_and:
    case ISA_OPERATION_or:
    case ISA_OPERATION_xor:
        return bitwise(context, operation, in);
    case ISA_OPERATION_compare:
        return compare(context, operation, in);
    default:
        return varying;
    }
}

/* Sums and products keep the low zeros of what all threads share, as in `n * %ntid.x`. */
static spread apply_to_uniform(const spread_context *context, const ir_operation *operation,
                               const spread *in)
{
    const isa_operation op = operation->op;
    const spread result = op == ISA_OPERATION_copy || op == ISA_OPERATION_add ||
                                  op == ISA_OPERATION_multiply || op == ISA_OPERATION_shift_left
                              ? apply_to_known(context, operation, in)
                              : uniform;

    return spread_is_uniform(&result) ? result : uniform;
}

static spread apply(const spread_context *context, const ir_operation *operation, const spread *in)
{
    bool is_exact = true, is_uniform = true, is_known = true;

    for (size_t i = 0; i < IR_MAX_SOURCES; i++) {
        if (in[i].kind == SPREAD_UNKNOWN)
            return unknown;
        is_exact &= spread_is_exact(&in[i]);
        is_uniform &= spread_is_uniform(&in[i]);
        is_known &= in[i].kind == SPREAD_KNOWN;
    }
    if (is_exact)
        return fold_parts(context, operation, in, FLOW_ALL_BITS);
    if (is_uniform)
        return apply_to_uniform(context, operation, in);
    if (operation->op == ISA_OPERATION_select && spread_is_uniform(&in[2]))
        return spread_varies(&in[0]) && spread_varies(&in[1]) ? varying : unknown;
    return is_known ? apply_to_known(context, operation, in) : varying;
}

/* Of two predicates. One that all threads share either decides the result or leaves it to the
 * other. Unless it is constant, the second can happen, and that is the case that matters. */
static spread combine(const spread_context *context, isa_operation op, spread a, spread b)
{
    const ir_operation operation = {
        .op = op, .result = {1, false}, .source_count = 2, .types = {{1, false}, {1, false}}};
    spread in[] = {a, b, spread_constant(0)};

    for (size_t i = 0; i < 2; i++) {
        if (is_constant(&in[i]) && op != ISA_OPERATION_xor &&
            (in[i].common & 1) == (op == ISA_OPERATION_or))
            return in[i];
    }
    for (size_t i = 0; i < 2; i++) {
        if (spread_is_uniform(&in[i]) && !is_constant(&in[i]) && spread_varies(&in[1 - i])) {
            in[1 - i].is_conditional = true;
            return in[1 - i];
        }
    }
    return apply(context, &operation, in);
}

static spread apply_any(const spread_context *context, const ir_operation *operation,
                        const spread sources[IR_MAX_SOURCES])
{
    const isa_operation op = operation->op;

    if (op == ISA_OPERATION_compare && operation->source_count > 2) {
        const spread compared[] = {sources[0], sources[1], spread_constant(0)};
        ir_operation comparison = *operation;

        comparison.source_count = 2;
        return combine(context, operation->combiner, apply(context, &comparison, compared),
                       sources[2]);
    }
    if (operation->result.width == 1 &&
        (op == ISA_OPERATION_and || op == ISA_OPERATION_or || op == ISA_OPERATION_xor))
        return combine(context, op, sources[0], sources[1]);
    if (op == ISA_OPERATION_select && is_constant(&sources[2]))
        return sources[sources[2].common & 1 ? 0 : 1];
    return apply(context, operation, sources);
}

spread spread_apply(const spread_context *context, const ir_operation *operation,
                    const spread sources[IR_MAX_SOURCES])
{
    spread result = apply_any(context, operation, sources);

    for (size_t i = 0; i < IR_MAX_SOURCES; i++)
        spread_inherit(&result, &sources[i]);
    return result;
}
