#include "analysis/operation.h"

bool flow_is_arithmetic(const isa_spelling *spelling)
{
    const unsigned classes = 1U << ISA_CLASS_integer | 1U << ISA_CLASS_float |
                             1U << ISA_CLASS_half | 1U << ISA_CLASS_compare |
                             1U << ISA_CLASS_logic | 1U << ISA_CLASS_move |
                             1U << ISA_CLASS_convert | 1U << ISA_CLASS_video;

    return (classes >> spelling->work_class & 1) &&
           !isa_has_effect(spelling, ISA_EFFECT_collective | ISA_EFFECT_stateful);
}

static flow_operator operator_of(const isa_spelling *spelling)
{
    switch (spelling->opcode) {
    case ISA_OP_mov:
    case ISA_OP_cvt:
        return FLOW_COPY;
    case ISA_OP_add:
        return FLOW_ADD;
    case ISA_OP_sub:
        return FLOW_SUBTRACT;
    case ISA_OP_neg:
        return FLOW_NEGATE;
    case ISA_OP_mul:
    case ISA_OP_mad:
        return isa_has(spelling, ISA_MOD_hi) ? FLOW_MULTIPLY_HIGH : FLOW_MULTIPLY;
    case ISA_OP_div:
        return FLOW_DIVIDE;
    case ISA_OP_rem:
        return FLOW_REMAINDER;
    case ISA_OP_min:
        return FLOW_MINIMUM;
    case ISA_OP_max:
        return FLOW_MAXIMUM;
    case ISA_OP_and:
        return FLOW_AND;
    case ISA_OP_or:
        return FLOW_OR;
    case ISA_OP_xor:
        return FLOW_XOR;
    case ISA_OP_not:
        return FLOW_NOT;
    case ISA_OP_shl:
        return FLOW_SHIFT_LEFT;
    case ISA_OP_shr:
        return FLOW_SHIFT_RIGHT;
    case ISA_OP_bfe:
        return FLOW_EXTRACT;
    case ISA_OP_setp:
        return FLOW_COMPARE;
    case ISA_OP_selp:
        return FLOW_SELECT;
    default:
        return FLOW_UNMODELLED;
    }
}

/* False if one of them changes the operation in a way that is not modelled. */
static bool read_modifiers(const isa_spelling *spelling, flow_operation *operation)
{
    for (size_t i = spelling->name_modifier_count; i < spelling->modifier_count; i++) {
        switch (spelling->modifiers[i]) {
        case ISA_MOD_eq:
            operation->outcomes = FLOW_EQUAL;
            break;
        case ISA_MOD_ne:
            operation->outcomes = FLOW_LESS | FLOW_GREATER;
            break;
        case ISA_MOD_lt:
        case ISA_MOD_lo:
            operation->outcomes = FLOW_LESS;
            break;
        case ISA_MOD_le:
        case ISA_MOD_ls:
            operation->outcomes = FLOW_LESS | FLOW_EQUAL;
            break;
        case ISA_MOD_gt:
        case ISA_MOD_hi:
            operation->outcomes = FLOW_GREATER;
            break;
        case ISA_MOD_ge:
        case ISA_MOD_hs:
            operation->outcomes = FLOW_GREATER | FLOW_EQUAL;
            break;
        case ISA_MOD_and:
            operation->combiner = FLOW_AND;
            break;
        case ISA_MOD_or:
            operation->combiner = FLOW_OR;
            break;
        case ISA_MOD_xor:
            operation->combiner = FLOW_XOR;
            break;
        case ISA_MOD_cc:
            break;
        default: {
            const isa_type type = (isa_type)isa_modifiers[spelling->modifiers[i]].type;

            if (!isa_type_is_integer(type) && type != ISA_TYPE_pred)
                return false;
        }
        }
    }
    return true;
}

static flow_type type_of(const isa_operand *operand)
{
    const isa_type type = (operand->part_count ? operand->parts : operand)->types[0];

    return (flow_type){(uint8_t)isa_type_bits(type), isa_type_kind_of(type) == ISA_KIND_SIGNED};
}

/* False unless the result that `name` receives is modelled. */
static bool select_result(const ptx_module *module, ptx_node destination, ptx_node name,
                          flow_operation *operation)
{
    if (name.id == destination.id)
        return true;
    if (node_parent(module, name).id != destination.id)
        return false;

    const bool is_first = node_first_child(module, destination).id == name.id;

    switch (node_kind(module, destination)) {
    case PTX_NODE_BINARY: /* p|q */
        operation->outcomes ^= is_first ? 0 : FLOW_LESS | FLOW_EQUAL | FLOW_GREATER;
        return true;
    case PTX_NODE_VECTOR: /* the low part of an unpacked value */
        operation->result.width /= (uint8_t)node_count_in(module, destination, PTX_FIELD_ELEMENT);
        return is_first;
    default:
        return false;
    }
}

flow_operation flow_operation_of(const flow_function *flow, const flow_definition *write)
{
    const isa_spelling *spelling = flow->instructions[write->instruction].spelling;
    const flow_operation unmodelled = {.op = FLOW_UNMODELLED};
    flow_operation operation = {.op = operator_of(spelling)};
    sema_operands operands;

    if (!flow->instructions[write->instruction].is_described || !flow_is_arithmetic(spelling))
        return (flow_operation){.op = FLOW_OPAQUE};
    if (operation.op == FLOW_UNMODELLED || !read_modifiers(spelling, &operation))
        return unmodelled;
    flow_operands_of(flow, write->instruction, &operands);
    if (operands.count > 1 + FLOW_MAX_SOURCES || (operation.op == FLOW_COPY && operands.count != 2))
        return unmodelled;

    operation.result = type_of(&operands.signature->operands[0]);
    operation.source_count = operands.count - 1;
    for (size_t i = 0; i < operation.source_count; i++) {
        operation.sources[i] = operands.nodes[i + 1];
        operation.types[i] = type_of(&operands.signature->operands[i + 1]);
        if (node_kind(flow->module, operation.sources[i]) == PTX_NODE_VECTOR)
            return unmodelled;
    }
    if (operation.result.width > FLOW_ALL_BITS ||
        !select_result(flow->module, operands.nodes[0], flow->references[write->reference].name,
                       &operation))
        return unmodelled;
    return operation;
}
