#include "check/instruction/operand_type.h"

static bool is_number_kind(isa_type_kind kind)
{
    return kind == ISA_KIND_SIGNED || kind == ISA_KIND_UNSIGNED;
}

static bool kind_fits(const isa_operand *operand, isa_type wanted, isa_type have)
{
    const isa_type_kind wanted_kind = isa_type_kind_of(wanted);
    const isa_type_kind kind = isa_type_kind_of(have);

    if (kind == ISA_KIND_PREDICATE || wanted_kind == ISA_KIND_PREDICATE ||
        kind == ISA_KIND_OPAQUE || wanted_kind == ISA_KIND_OPAQUE)
        return false;
    if (kind == ISA_KIND_BITS || wanted_kind == ISA_KIND_BITS)
        return kind == ISA_KIND_BITS || !isa_operand_is(operand, ISA_ATTRIBUTE_untyped);
    if (have == ISA_TYPE_f16x2 && !isa_operand_is(operand, ISA_ATTRIBUTE_exact))
        return is_number_kind(wanted_kind) || wanted_kind == ISA_KIND_PACKED_INTEGER;
    return is_number_kind(kind) && is_number_kind(wanted_kind);
}

bool register_fits(const isa_operand *operand, isa_type wanted, isa_type have)
{
    if (wanted == have)
        return true;

    const unsigned wanted_bits = isa_type_bits(wanted);
    const unsigned bits = isa_type_bits(have);
    const bool may_be_wider = isa_operand_is(operand, ISA_ATTRIBUTE_wider);

    return (bits == wanted_bits || (bits > wanted_bits && may_be_wider)) &&
           kind_fits(operand, wanted, have);
}

static bool float_fits(isa_type wanted, isa_type written)
{
    return wanted == ISA_TYPE_f32 || wanted == ISA_TYPE_f64 ||
           wanted == (written == ISA_TYPE_f32 ? ISA_TYPE_b32 : ISA_TYPE_b64);
}

/* Old code reads the special registers that have since grown at their former sizes. */
static bool special_fits(const operand_check *check, isa_type wanted, const ir_operand *term)
{
    const unsigned legacy_bits = facts_of(check->instruction, term)->special->legacy_bits;

    return register_fits(check->operand, wanted, term->type) ||
           (legacy_bits && isa_type_is_integer(wanted) && isa_type_bits(wanted) >= legacy_bits &&
            isa_type_bits(wanted) <= isa_type_bits(term->type));
}

static bool variable_fits(const operand_check *check, isa_type wanted, const ir_operand *term)
{
    if (isa_type_kind_of(wanted) == ISA_KIND_OPAQUE)
        return term->type == wanted && !term->has_offset;
    if (term->has_index && !facts_of(check->instruction, term)->is_array)
        return false;
    if (!term->has_offset && isa_type_kind_of(term->type) == ISA_KIND_OPAQUE)
        return operand_has(check, ISA_ATTRIBUTE_symbol) && wanted == ISA_TYPE_u64;
    if (!isa_type_is_integer(wanted))
        return false;
    /* To ptxas, `name + offset` is a 32-bit integer wherever it stands. */
    return operand_has(check, ISA_ATTRIBUTE_symbol) ||
           (term->has_offset && !operand_has(check, ISA_ATTRIBUTE_untyped) &&
            (!operand_has(check, ISA_ATTRIBUTE_exact) || isa_type_bits(wanted) == 32));
}

static bool term_fits(const operand_check *check, isa_type wanted, const ir_operand *term)
{
    const bool is_lenient = !operand_has(check, ISA_ATTRIBUTE_exact);

    switch (term->kind) {
    case IR_REGISTER:
        if (term->has_offset && is_lenient && term->type != ISA_TYPE_pred)
            return term->type == wanted || kind_fits(check->operand, wanted, term->type);
        return register_fits(check->operand, wanted, term->type);
    case IR_SPECIAL:
        return (operand_has(check, ISA_ATTRIBUTE_special) || term->has_offset) &&
               special_fits(check, wanted, term);
    case IR_VARIABLE:
        return variable_fits(check, wanted, term);
    case IR_FUNCTION:
        return is_lenient;
    case IR_INTEGER:
        return isa_type_is_integer(wanted) || wanted == ISA_TYPE_pred;
    case IR_FLOAT:
        return float_fits(wanted, term->type);
    default:
        return false;
    }
}

bool operand_type_fits(const operand_check *check, const ir_operand *term)
{
    for (size_t i = 0; i < ISA_MAX_OPERAND_TYPES && check->operand->types[i]; i++)
        if (term_fits(check, check->operand->types[i], term))
            return true;
    return false;
}
