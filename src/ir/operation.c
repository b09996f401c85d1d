#include "ir/operation.h"

bool ir_is_arithmetic(const isa_spelling *spelling)
{
    const unsigned classes = 1U << ISA_CLASS_integer | 1U << ISA_CLASS_float |
                             1U << ISA_CLASS_half | 1U << ISA_CLASS_compare |
                             1U << ISA_CLASS_logic | 1U << ISA_CLASS_move |
                             1U << ISA_CLASS_convert | 1U << ISA_CLASS_video;

    return (classes >> spelling->work_class & 1) &&
           !isa_has_effect(spelling, ISA_EFFECT_collective | ISA_EFFECT_stateful);
}

static bool is_modelled(const isa_spelling *spelling)
{
    for (size_t i = 0; i < spelling->type_count; i++) {
        if (!isa_type_is_integer(spelling->types[i]) && spelling->types[i] != ISA_TYPE_pred)
            return false;
    }
    switch (spelling->operation) {
    case ISA_OPERATION_NONE:
    case ISA_OPERATION_compare_to_number:
    case ISA_OPERATION_select_by_sign:
    case ISA_OPERATION_to_generic:
    case ISA_OPERATION_from_generic:
    case ISA_OPERATION_test_space:
    case ISA_OPERATION_map_to_peer:
        return false;
    default:
        return ir_is_arithmetic(spelling) && !spelling->clamps && spelling->vector_length == 1 &&
               !isa_has_effect(spelling, ISA_EFFECT_reads_carry);
    }
}

static ir_scalar type_of(const isa_operand *operand)
{
    const isa_type type = (operand->part_count ? operand->parts : operand)->types[0];

    return (ir_scalar){(uint8_t)isa_type_bits(type), isa_type_kind_of(type) == ISA_KIND_SIGNED};
}

ir_operation ir_operation_of(const isa_spelling *spelling, const isa_signature *signature)
{
    static const isa_operation combiners[] = {[ISA_COMBINER_and] = ISA_OPERATION_and,
                                              [ISA_COMBINER_or] = ISA_OPERATION_or,
                                              [ISA_COMBINER_xor] = ISA_OPERATION_xor};

    if (!is_modelled(spelling))
        return (ir_operation){0};

    ir_operation operation = {.op = spelling->operation == ISA_OPERATION_convert
                                        ? ISA_OPERATION_copy
                                        : spelling->operation,
                              .result = type_of(&signature->operands[0]),
                              .source_count = (uint8_t)(signature->operand_count - 1),
                              .outcomes = spelling->outcomes & ~(unsigned)ISA_OUTCOME_unordered,
                              .combiner = combiners[spelling->combiner]};

    if (operation.result.width > 64 ||
        operation.source_count > (operation.op == ISA_OPERATION_copy ? 1 : IR_MAX_SOURCES))
        return (ir_operation){0};
    for (size_t i = 0; i < operation.source_count; i++)
        operation.types[i] = type_of(&signature->operands[i + 1]);
    return operation;
}
