#include "analysis/values/fold.h"

static bool is_less(uint64_t a, uint64_t b, bool is_signed)
{
    return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t combine(isa_operation op, uint64_t a, uint64_t b)
{
    return op == ISA_OPERATION_and ? a & b : op == ISA_OPERATION_or ? a | b : a ^ b;
}

static uint64_t compare(const ir_operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    const unsigned outcome = a == b                                         ? ISA_OUTCOME_equal
                             : is_less(a, b, operation->types[0].is_signed) ? ISA_OUTCOME_less
                                                                            : ISA_OUTCOME_greater;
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

static uint64_t apply(const ir_operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    const ir_scalar type = operation->types[0];

    switch (operation->op) {
    case ISA_OPERATION_add:
        return a + b;
    case ISA_OPERATION_subtract:
        return a - b;
    case ISA_OPERATION_negate:
        return -a;
    case ISA_OPERATION_multiply:
        return a * b + c;
    case ISA_OPERATION_multiply_high:
        return (a * b >> type.width) + c;
    case ISA_OPERATION_divide:
        return quotient(a, b, type.is_signed);
    case ISA_OPERATION_remainder:
        return a - b * quotient(a, b, type.is_signed);
    case ISA_OPERATION_minimum:
        return is_less(a, b, type.is_signed) ? a : b;
    case ISA_OPERATION_maximum:
        return is_less(a, b, type.is_signed) ? b : a;
    case ISA_OPERATION_and:
    case ISA_OPERATION_or:
    case ISA_OPERATION_xor:
        return combine(operation->op, a, b);
    case ISA_OPERATION_not:
        return ~a;
    case ISA_OPERATION_shift_left:
        return b < FLOW_ALL_BITS ? a << b : 0;
    case ISA_OPERATION_shift_right:
        return shift_right(a, b, type.is_signed);
    case ISA_OPERATION_extract:
        return flow_extend(shift_right(a, b & UINT8_MAX, type.is_signed), c & UINT8_MAX,
                           type.is_signed);
    case ISA_OPERATION_compare:
        return compare(operation, a, b, c);
    case ISA_OPERATION_select:
        return c ? a : b;
    default:
        return a;
    }
}

bool flow_fold(const ir_operation *operation, const uint64_t sources[IR_MAX_SOURCES],
               uint64_t *result)
{
    const isa_operation op = operation->op;
    uint64_t in[IR_MAX_SOURCES] = {0};

    for (size_t i = 0; i < operation->source_count; i++)
        in[i] = flow_extend(sources[i], operation->types[i].width, operation->types[i].is_signed);
    if (op == ISA_OPERATION_NONE ||
        ((op == ISA_OPERATION_divide || op == ISA_OPERATION_remainder) && in[1] == 0) ||
        (op == ISA_OPERATION_multiply_high && operation->types[0].width == FLOW_ALL_BITS))
        return false;
    *result = flow_extend(apply(operation, in[0], in[1], in[2]), operation->result.width,
                          operation->result.is_signed);
    return true;
}
