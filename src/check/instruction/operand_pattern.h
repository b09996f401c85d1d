/* Nearly all operands follow a few patterns, such as "a .b32 register" or "[a .b64 register +
 * offset]". Operands of one pattern fit the same descriptions, so each is checked only once. */
#ifndef PTX_CHECK_INSTRUCTION_OPERAND_PATTERN_H
#define PTX_CHECK_INSTRUCTION_OPERAND_PATTERN_H

#include "ir/operand.h"

typedef uint64_t pattern_set;

/* The first three are followed by a bit for each type of register. */
enum {
    PATTERN_TYPES = ISA_TYPE_f64 + 1,
    PATTERN_REGISTER = 0,
    PATTERN_ADDRESS = PATTERN_TYPES,
    PATTERN_VECTOR = 2 * PATTERN_TYPES,
    PATTERN_INTEGER = 3 * PATTERN_TYPES,
    PATTERN_SINGLE_FLOAT,
    PATTERN_COUNT
};

_Static_assert(PATTERN_COUNT <= 64, "a pattern_set has a bit for each pattern");

/* Of `name` or `name + offset`. */
static inline pattern_set pattern_of_base(const ir_operand *term)
{
    if (term->kind != IR_REGISTER || term->is_vector || term->type >= PATTERN_TYPES)
        return 0;
    return (pattern_set)1 << term->type;
}

static inline pattern_set pattern_of_register(const ir_operand *term)
{
    return ir_is_bare(term) ? pattern_of_base(term) : 0;
}

static inline pattern_set pattern_of_vector(const ir_operand *vector, size_t usual_length)
{
    pattern_set common = ~(pattern_set)0;

    FOR_EACH_PART(element, vector)
        common &= pattern_of_register(element);
    return vector->count == usual_length ? common << PATTERN_VECTOR : 0;
}

/* The pattern of an operand whose syntax is valid, as a set of one; empty if it has none. */
static inline pattern_set pattern_of(const isa_operand *description, const ir_operand *term)
{
    if (term->kind == IR_REGISTER)
        return pattern_of_register(term);
    /* Parts have descriptions of their own, which may tell two such operands apart. */
    if (description->part_count > 0)
        return 0;
    switch (term->kind) {
    case IR_ADDRESS:
        return term->count == 1 && !term->has_suffix
                   ? pattern_of_base(ir_base(term)) << PATTERN_ADDRESS
                   : 0;
    case IR_VECTOR:
        return pattern_of_vector(term, description->length ? description->length : 2);
    case IR_INTEGER:
        return description->value_count || description->multiple
                   ? 0
                   : (pattern_set)1 << PATTERN_INTEGER;
    case IR_FLOAT:
        return term->type == ISA_TYPE_f32 ? (pattern_set)1 << PATTERN_SINGLE_FLOAT : 0;
    default:
        return 0;
    }
}

#endif
