#include "analysis/values/fold.h"

static bool is_less(uint64_t a, uint64_t b, bool is_signed)
{
    return is_signed ? (int64_t)a < (int64_t)b : a < b;
}

static uint64_t compare(const ir_operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    const unsigned outcome = a == b                                         ? ISA_OUTCOME_equal
                             : is_less(a, b, operation->types[0].is_signed) ? ISA_OUTCOME_less
                                                                            : ISA_OUTCOME_greater;
    const bool holds = (operation->outcomes & outcome) != 0;

    return operation->source_count > 2 ? flow_combine(operation->combiner, holds, c) : holds;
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

__attribute__((always_inline)) static inline uint64_t apply(const ir_operation *operation,
                                                            uint64_t a, uint64_t b, uint64_t c)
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
        return flow_combine(operation->op, a, b);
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

/* How to get the number that some low bits stand for, as flow_extend() does. */
typedef struct extension {
    uint64_t mask, sign;
} extension;

static extension extension_of(ir_scalar type)
{
    const uint64_t mask = flow_low_bits(type.width);

    return (extension){mask, type.is_signed ? mask & ~(mask >> 1) : 0};
}

static uint64_t extended(uint64_t bits, extension how)
{
    return ((bits & how.mask) ^ how.sign) - how.sign;
}

__attribute__((always_inline)) static inline bool
fold_each(const ir_operation *operation, const uint64_t commons[IR_MAX_SOURCES],
          const uint64_t *const parts[IR_MAX_SOURCES], uint32_t count, uint64_t *results)
{
    const ir_operation own = *operation; /* which no store to `results` can change */
    const bool divides = own.op == ISA_OPERATION_divide || own.op == ISA_OPERATION_remainder;
    const extension to_result = extension_of(own.result);
    extension to_source[IR_MAX_SOURCES];
    uint64_t in[IR_MAX_SOURCES];

    if (own.op == ISA_OPERATION_NONE ||
        (own.op == ISA_OPERATION_multiply_high && own.types[0].width == FLOW_ALL_BITS))
        return false;
    for (size_t i = 0; i < IR_MAX_SOURCES; i++) {
        to_source[i] = i < own.source_count ? extension_of(own.types[i]) : (extension){0};
        in[i] = extended(commons[i], to_source[i]);
    }
    for (uint32_t at = 0; at < count; at++) {
        for (size_t i = 0; i < IR_MAX_SOURCES; i++) {
            if (parts[i])
                in[i] = extended(commons[i] + parts[i][at], to_source[i]);
        }
        if (divides && in[1] == 0)
            return false;
        results[at] = extended(apply(&own, in[0], in[1], in[2]), to_result);
    }
    return true;
}

/* With a constant `op`, the compiler makes a tight loop. */
static inline bool fold_first(isa_operation op, ir_operation operation,
                              const uint64_t commons[IR_MAX_SOURCES], const uint64_t *parts,
                              uint32_t count, uint64_t *restrict results)
{
    operation.op = op;
    return fold_each(&operation, commons, (const uint64_t *[]){parts, NULL, NULL}, count, results);
}

ALL_INLINED bool flow_fold_each(const ir_operation *operation,
                                const uint64_t commons[IR_MAX_SOURCES],
                                const uint64_t *const parts[IR_MAX_SOURCES], uint32_t count,
                                uint64_t *results)
{
    /* Most are one of these, on a thread's index and constants. */
    switch (parts[0] && !parts[1] && !parts[2] ? operation->op : ISA_OPERATION_NONE) {
    case ISA_OPERATION_and:
        return fold_first(ISA_OPERATION_and, *operation, commons, parts[0], count, results);
    case ISA_OPERATION_shift_left:
        return fold_first(ISA_OPERATION_shift_left, *operation, commons, parts[0], count, results);
    case ISA_OPERATION_shift_right:
        return fold_first(ISA_OPERATION_shift_right, *operation, commons, parts[0], count, results);
    case ISA_OPERATION_multiply:
        return fold_first(ISA_OPERATION_multiply, *operation, commons, parts[0], count, results);
    case ISA_OPERATION_compare:
        return fold_first(ISA_OPERATION_compare, *operation, commons, parts[0], count, results);
    default:
        return fold_each(operation, commons, parts, count, results);
    }
}

bool flow_fold(const ir_operation *operation, const uint64_t sources[IR_MAX_SOURCES],
               uint64_t *result)
{
    return fold_each(operation, sources, (const uint64_t *[IR_MAX_SOURCES]){NULL}, 1, result);
}
