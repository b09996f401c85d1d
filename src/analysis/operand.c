/* The values of operands, and what declarations say of the addresses among them. */
#include <string.h>

#include "analysis/values.h"
#include "resolve/constant.h"
#include "resolve/declaration.h"

/* 0, 1 or 2 for the x, y or z of a vector; else FLOW_NONE. */
static uint32_t axis_of(const ptx_module *module, ptx_node member)
{
    static const char *const names[] = {".x", ".y", ".z", ".r", ".g", ".b"};

    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(node_text(module, member), names[i]) == 0)
            return i % 3;
    }
    return FLOW_NONE;
}

static flow_value special_value(const flow_function *flow, const isa_special *special,
                                ptx_node term)
{
    const uint32_t axis = axis_of(flow->module, term);
    flow_value value = {.form = FLOW_NUMBER};

    if (strcmp(special->name, "%laneid") == 0)
        value.thread_sources = FLOW_FROM_LANE;
    else if (axis != FLOW_NONE && strcmp(special->name, "%tid") == 0)
        value.thread_sources = (uint8_t)(FLOW_FROM_TID_X << axis);
    else if (axis != FLOW_NONE && strcmp(special->name, "%ntid") == 0 && flow->launch.is_exact)
        return (flow_value){
            .form = FLOW_NUMBER, .bits = flow->launch.size[axis], .known = FLOW_ALL_BITS};
    return value;
}

static bool is_in_memory(const symbol_entry *symbol)
{
    const isa_space space = symbol->declared->space;

    return space == ISA_SPACE_CONST || space == ISA_SPACE_GLOBAL || space == ISA_SPACE_LOCAL ||
           space == ISA_SPACE_PARAM || space == ISA_SPACE_SHARED;
}

/* Sets the offset of `array[index]`. ptxas counts in scalars, even in an array of vectors or rows.
 */
static void apply_index(flow_function *flow, const symbol_entry *array, ptx_node term,
                        flow_value *address)
{
    const unsigned size = scalar_size(array->declared->type);
    const constant_value index =
        constant_evaluate(flow->memory, flow->module, node_last_child(flow->module, term));

    if (constant_is_plain(index) && constant_is_integer(index)) {
        address->bits = index.bits * size;
        address->known = FLOW_ALL_BITS;
    } else if (size > 0) {
        address->known = (uint8_t)__builtin_ctz(size);
    }
}

/* Of `name`, `name.member` or `name[index]`. */
static flow_value term_value(flow_function *flow, uint32_t instruction, ptx_node term)
{
    const bool is_plain = node_kind(flow->module, term) == PTX_NODE_NAME;
    const ptx_node name = is_plain ? term : node_first_child(flow->module, term);
    const flow_reference *reference = flow_reference_at(flow, instruction, name);

    if (reference)
        return is_plain ? *flow_value_of(flow, flow_definition_at(flow, reference))
                        : (flow_value){0};

    const symbol_entry *symbol = symbol_of(flow->symbols, name);

    if (symbol && symbol->declared->kind == PTX_SYMBOL_SPECIAL_REGISTER)
        return special_value(flow, symbol->declared->special, term);
    if (!symbol || !is_in_memory(symbol))
        return (flow_value){0};

    flow_value address = {.form = FLOW_RAW,
                          .space = symbol->declared->space,
                          .base = symbol_id(flow->symbols, symbol),
                          .origin = flow->instructions[instruction].node,
                          .known = is_plain ? FLOW_ALL_BITS : 0};

    if (node_kind(flow->module, term) == PTX_NODE_SUBSCRIPT)
        apply_index(flow, symbol, term, &address);
    return address;
}

bool flow_is_negated(const ptx_module *module, ptx_node operand)
{
    return node_kind(module, operand) == PTX_NODE_UNARY && node_atom(module, operand) == ATOM_NOT &&
           node_kind(module, node_first_child(module, operand)) == PTX_NODE_NAME;
}

flow_value flow_operand_value(flow_function *flow, uint32_t instruction, ptx_node operand)
{
    if (node_kind(flow->module, operand) == PTX_NODE_NAME)
        return term_value(flow, instruction, operand);
    if (flow_is_negated(flow->module, operand)) {
        flow_value value = term_value(flow, instruction, node_first_child(flow->module, operand));

        value.bits ^= flow_is_constant(&value);
        return value;
    }

    const constant_value written = constant_evaluate(flow->memory, flow->module, operand);

    if (written.fault != CONSTANT_VALID || !constant_is_integer(written))
        return (flow_value){0};
    if (!written.base.id)
        return (flow_value){.form = FLOW_NUMBER, .bits = written.bits, .known = FLOW_ALL_BITS};

    flow_value value = term_value(flow, instruction, written.base);

    value.bits = (value.bits + written.bits) & flow_low_bits(value.known);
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
    if (address->form == FLOW_GENERIC)
        return space != ISA_SPACE_GENERIC;
    /* Taking the address of a function's parameter copies it to the stack. */
    if (address->space == ISA_SPACE_PARAM && space == ISA_SPACE_LOCAL) {
        const symbol_entry *parameter = flow_variable_of(flow, address);

        return parameter && symbol_is_kernel_parameter(flow->symbols, parameter);
    }
    return space != address->space;
}
