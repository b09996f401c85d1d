/* PTX's integer arithmetic, on constants. */
#include "analysis/operation.h"

static bool is_less(uint64_t a, uint64_t b, bool is_signed)
{
    return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t combine(flow_operator op, uint64_t a, uint64_t b)
{
    return op == FLOW_AND ? a & b : op == FLOW_OR ? a | b : a ^ b;
}

static uint64_t compare(const flow_operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    const unsigned outcome = a == b                                         ? FLOW_EQUAL
                             : is_less(a, b, operation->types[0].is_signed) ? FLOW_LESS
                                                                            : FLOW_GREATER;
    const bool holds = (operation->outcomes & outcome) != 0;

    return operation->source_count > 2 ? combine(operation->combiner, holds, c) : holds;
}

static uint64_t shift_right(uint64_t a, uint64_t count, bool is_signed)
{
    if (count >= FLOW_ALL_BITS)
        return is_signed ? flow_shift_signed(a, FLOW_ALL_BITS) : 0;
    return is_signed ? flow_shift_signed(a, (unsigned)count) : a >> count;
}

static uint64_t quotient(uint64_t a, uint64_t b, bool is_signed)
{
    if (!is_signed)
        return a / b;
    return b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b);
}

static uint64_t apply(const flow_operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    const flow_type type = operation->types[0];

    switch (operation->op) {
    case FLOW_ADD:
        return a + b;
    case FLOW_SUBTRACT:
        return a - b;
    case FLOW_NEGATE:
        return -a;
    case FLOW_MULTIPLY:
        return a * b + c;
    case FLOW_MULTIPLY_HIGH:
        return (a * b >> type.width) + c;
    case FLOW_DIVIDE:
        return quotient(a, b, type.is_signed);
    case FLOW_REMAINDER:
        return a - b * quotient(a, b, type.is_signed);
    case FLOW_MINIMUM:
        return is_less(a, b, type.is_signed) ? a : b;
    case FLOW_MAXIMUM:
        return is_less(a, b, type.is_signed) ? b : a;
    case FLOW_AND:
    case FLOW_OR:
    case FLOW_XOR:
        return combine(operation->op, a, b);
    case FLOW_NOT:
        return ~a;
    case FLOW_SHIFT_LEFT:
        return b < FLOW_ALL_BITS ? a << b : 0;
    case FLOW_SHIFT_RIGHT:
        return shift_right(a, b, type.is_signed);
    case FLOW_EXTRACT:
        return flow_extend(shift_right(a, b & UINT8_MAX, type.is_signed), c & UINT8_MAX,
                           type.is_signed);
    case FLOW_COMPARE:
        return compare(operation, a, b, c);
    case FLOW_SELECT:
        return c ? a : b;
    default:
        return a;
    }
}

bool flow_fold(const flow_operation *operation, const uint64_t sources[FLOW_MAX_SOURCES],
               uint64_t *result)
{
    const flow_operator op = operation->op;
    uint64_t in[FLOW_MAX_SOURCES] = {0};

    for (size_t i = 0; i < operation->source_count; i++)
        in[i] = flow_extend(sources[i], operation->types[i].width, operation->types[i].is_signed);
    if (op == FLOW_OPAQUE || op == FLOW_UNMODELLED ||
        ((op == FLOW_DIVIDE || op == FLOW_REMAINDER) && in[1] == 0) ||
        (op == FLOW_MULTIPLY_HIGH && operation->types[0].width == FLOW_ALL_BITS))
        return false;
    *result = flow_extend(apply(operation, in[0], in[1], in[2]), operation->result.width,
                          operation->result.is_signed);
    return true;
}
