#include "analysis/values/value.h"

#include <string.h>

#include "analysis/values/flat.h"
#include "resolve/declaration.h"

flow_value flow_special_value(flow_function *flow, const ir_operand *operand)
{
    const isa_special *special = ir_symbol(flow->code, operand)->declared->special;
    const char *name = special->name;
    const unsigned axis = operand->component - 1U;
    const bool has_axis = axis < COUNT_OF(flow->launch.size);
    flow_value value = {.form = FLOW_NUMBER};

    if (has_axis && axis > 0 && strcmp(name, "%tid") == 0 && flow_is_flat(flow))
        return flow_constant(0);
    if (has_axis && strcmp(name, "%tid") == 0)
        value.sources = (uint16_t)(FLOW_FROM_TID_X << axis);
    else if (has_axis && strcmp(name, "%ntid") == 0 && flow->launch.is_exact)
        return flow_constant(flow->launch.size[axis]);
    else if (has_axis && strcmp(name, "%ntid") == 0)
        value.sources = FLOW_FROM_BLOCK_SIZE;
    else if (strcmp(name, "%ctaid") == 0)
        value.sources = FLOW_FROM_BLOCK_INDEX;
    else if (strncmp(name, "%lane", strlen("%lane")) == 0)
        value.sources = FLOW_FROM_LANE;
    else if (strcmp(name, "%warpid") == 0)
        value.sources = FLOW_FROM_WARP_SLOT;
    else if (special->uniformity != ISA_SAME_IN_CTA && special->uniformity != ISA_SAME_IN_GRID)
        value.sources = FLOW_FROM_DATA;
    return value;
}

/* In `array[index]` ptxas counts in scalars, even in an array of vectors or rows. */
static flow_value address_of(const flow_function *flow, uint32_t instruction,
                             const ir_operand *variable)
{
    const isa_space space = ir_symbol(flow->code, variable)->declared->space;
    const unsigned size = scalar_size(variable->type);
    flow_value address = {.form = FLOW_RAW,
                          .space = (uint8_t)space,
                          .base = variable->symbol,
                          .origin = flow->code->instructions[instruction].node,
                          .known = FLOW_ALL_BITS};

    if (space == ISA_SPACE_TEX)
        return (flow_value){0};
    if (variable->has_index && ir_parts(variable)->kind == IR_INTEGER)
        address.bits = ir_parts(variable)->bits * size;
    else if (variable->has_index)
        address.known = size > 0 ? (uint8_t)__builtin_ctz(size) : 0;
    else if (variable->component || variable->has_suffix)
        address.known = 0;
    if (address.known != FLOW_ALL_BITS)
        address.sources = FLOW_FROM_DATA;
    return address;
}

flow_value flow_other_operand_value(flow_function *flow, uint32_t instruction,
                                    const ir_operand *operand)
{
    flow_value value = {.sources = FLOW_FROM_DATA};

    if (operand->is_negated)
        return value;
    switch (operand->kind) {
    case IR_FLOAT:
        return (flow_value){0};
    case IR_REGISTER:
        if (!operand->component && !operand->has_suffix && !operand->has_index)
            value = *flow_value_so_far(flow, flow_definition_read(flow, operand));
        break;
    case IR_SPECIAL:
        value = flow_special_value(flow, operand);
        break;
    case IR_VARIABLE:
        value = address_of(flow, instruction, operand);
        break;
    default:
        return value;
    }
    if (operand->is_inverted)
        value.bits ^= flow_is_constant(&value);
    if (operand->has_offset)
        value.bits = (value.bits + ir_offset(operand)) & flow_low_bits(value.known);
    return value;
}

const symbol_entry *flow_variable_of(const flow_function *flow, const flow_value *address)
{
    return address->is_pointee ? NULL : symbol_at(flow->symbols, address->base);
}

uint32_t flow_base_alignment(const flow_function *flow, const flow_value *address)
{
    const symbol_entry *base = symbol_at(flow->symbols, address->base);

    if (!base)
        return 0;
    return address->is_pointee ? base->declared->pointee_alignment : base->declared->alignment;
}

bool flow_is_wrong_space(const flow_function *flow, const flow_value *address, isa_space space)
{
    const bool is_global =
        address->space == ISA_SPACE_GLOBAL || address->space == ISA_SPACE_GENERIC;

    if (!flow_is_address(address))
        return false;
    /* The window of global memory starts at the generic address 0. */
    if (is_global && (space == ISA_SPACE_GLOBAL || space == ISA_SPACE_GENERIC))
        return false;
    /* A kernel's parameters lie inside that window. */
    if (address->form == FLOW_GENERIC && address->space == ISA_SPACE_PARAM)
        return space != ISA_SPACE_GENERIC && space != ISA_SPACE_GLOBAL;
    if (address->form == FLOW_GENERIC)
        return space != ISA_SPACE_GENERIC;
    /* Taking the address of a function's parameter copies it to the stack. */
    if (address->space == ISA_SPACE_PARAM && space == ISA_SPACE_LOCAL) {
        const symbol_entry *parameter = flow_variable_of(flow, address);

        return parameter && symbol_is_kernel_parameter(flow->symbols, parameter);
    }
    return space != address->space;
}
