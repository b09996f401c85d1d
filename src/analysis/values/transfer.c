#include "analysis/values/transfer.h"

#include "analysis/values/fold.h"

/* No alignment needs more known bits. A value can lose them one at a time as the solver goes round
 * a loop, so fewer also means fewer rounds. */
enum {
    MOST_KNOWN_BITS = 16,
    NARROWEST_ADDRESS = 32
};

static const flow_value opaque = {.sources = FLOW_FROM_DATA};

static unsigned address_width(const flow_function *flow)
{
    return flow->symbols->address_size ? flow->symbols->address_size : FLOW_ALL_BITS;
}

static flow_value with_bits(flow_value value, uint64_t bits, unsigned known)
{
    value.known =
        (uint8_t)(known >= FLOW_ALL_BITS ? FLOW_ALL_BITS : flow_fewer(known, MOST_KNOWN_BITS));
    value.bits = bits & flow_low_bits(value.known);
    return value;
}

static flow_value number(uint64_t bits, unsigned known)
{
    return with_bits((flow_value){.form = FLOW_NUMBER}, bits, known);
}

/* The known bits of a number. Those of an address are its offset's, and don't count. */
static flow_value plain_bits(const flow_value *value)
{
    return value->form == FLOW_NUMBER ? number(value->bits, value->known) : number(0, 0);
}

static unsigned known_zeros(const flow_value *value)
{
    return flow_fewer(flow_trailing_zeros(value->bits), value->known);
}

static bool involves_address(const flow_value *value)
{
    return flow_is_address(value) || value->form == FLOW_MIXED;
}

flow_value flow_meet(const flow_value *a, const flow_value *b)
{
    flow_value both = {0};

    if (a->form == b->form && a->space == b->space) {
        const unsigned alike = flow_trailing_zeros(a->bits ^ b->bits);

        both = with_bits(*a, a->bits, flow_fewer(alike, flow_fewer(a->known, b->known)));
        if (a->base != b->base || a->is_pointee != b->is_pointee)
            both = (flow_value){.form = a->form, .space = a->space, .origin = a->origin};
    } else if (involves_address(a) || involves_address(b)) {
        both.form = FLOW_MIXED;
    }
    both.sources = a->sources | b->sources;
    return both;
}

static flow_value sum(const flow_value *a, const flow_value *b)
{
    if (a->form == FLOW_NUMBER || (involves_address(b) && !involves_address(a))) {
        const flow_value *const first = a;

        a = b;
        b = first;
    }
    if (b->form == FLOW_NUMBER)
        return with_bits(*a, a->bits + b->bits, flow_fewer(a->known, b->known));
    if (involves_address(b))
        return (flow_value){.form = FLOW_MIXED};
    /* What is added to an address is an offset, whatever it looks like. */
    return involves_address(a) ? with_bits(*a, 0, 0) : (flow_value){0};
}

static flow_value difference(const flow_value *a, const flow_value *b)
{
    const flow_value negated = number(-b->bits, b->known);

    if (b->form == FLOW_NUMBER)
        return sum(a, &negated);
    if (flow_is_address(b) && a->form == b->form && a->space == b->space)
        return number(0, 0);
    return (flow_value){.form =
                            involves_address(a) || involves_address(b) ? FLOW_MIXED : FLOW_UNKNOWN};
}

static flow_value product(flow_value a, flow_value b)
{
    const unsigned known = flow_fewer(a.known + known_zeros(&b), b.known + known_zeros(&a));

    return number(a.bits * b.bits, known);
}

static flow_value bitwise(isa_operation op, flow_value a, flow_value b)
{
    const uint64_t in_a = flow_low_bits(a.known), in_b = flow_low_bits(b.known);
    uint64_t known = in_a & in_b;

    if (op == ISA_OPERATION_and)
        known |= (in_a & ~a.bits) | (in_b & ~b.bits);
    else if (op == ISA_OPERATION_or)
        known |= a.bits | b.bits;
    return number(op == ISA_OPERATION_and  ? a.bits & b.bits
                  : op == ISA_OPERATION_or ? a.bits | b.bits
                                           : a.bits ^ b.bits,
                  flow_trailing_zeros(~known));
}

/* Masking an address gives an address, and masking all but its low bits a number. */
static bool masks_to_number(isa_operation op, const flow_value *a, const flow_value *b)
{
    return (a->form == FLOW_NUMBER && b->form == FLOW_NUMBER) ||
           (op == ISA_OPERATION_and && flow_is_constant(b) && b->bits <= INT32_MAX);
}

/* For operands that are not all constant. */
static flow_value approximate(const ir_operation *operation, const flow_value *in)
{
    const flow_value a = plain_bits(&in[0]), b = plain_bits(&in[1]);
    const bool is_short_shift = flow_is_constant(&b) && b.bits < operation->result.width;
    flow_value part;

    switch (operation->op) {
    case ISA_OPERATION_copy:
        return in[0];
    case ISA_OPERATION_add:
        return sum(&in[0], &in[1]);
    case ISA_OPERATION_subtract:
        return difference(&in[0], &in[1]);
    case ISA_OPERATION_negate:
        part = number(0, FLOW_ALL_BITS);
        return difference(&part, &in[0]);
    case ISA_OPERATION_multiply:
        part = product(a, b);
        return sum(&part, &in[2]);
    case ISA_OPERATION_shift_left:
        return product(a, is_short_shift ? number(UINT64_C(1) << b.bits, FLOW_ALL_BITS)
                                         : number(0, 0));
    case ISA_OPERATION_shift_right:
        return is_short_shift && b.bits < a.known
                   ? number(a.bits >> b.bits, a.known - (unsigned)b.bits)
                   : number(0, 0);
    case ISA_OPERATION_and:
    case ISA_OPERATION_or:
    case ISA_OPERATION_xor:
        return masks_to_number(operation->op, &in[0], &in[1]) ? bitwise(operation->op, a, b)
                                                              : (flow_value){0};
    case ISA_OPERATION_select:
        return flow_is_constant(&in[2]) ? in[in[2].bits ? 0 : 1] : flow_meet(&in[0], &in[1]);
    case ISA_OPERATION_minimum:
    case ISA_OPERATION_maximum:
        return flow_meet(&in[0], &in[1]);
    default:
        return number(0, 0);
    }
}

/* The value, as one of that type. */
static inline flow_value fit(const flow_function *flow, flow_value value, ir_scalar type)
{
    const bool is_lost =
        type.width < (involves_address(&value) ? NARROWEST_ADDRESS : address_width(flow));

    if (value.form != FLOW_NUMBER && is_lost)
        return number(0, 0);
    if (value.known < type.width)
        return value;
    return with_bits(
        value, flow_extend(value.bits, type.width, type.is_signed || value.form != FLOW_NUMBER),
        FLOW_ALL_BITS);
}

static flow_value compute(flow_function *flow, uint32_t instruction, const ir_operation *operation)
{
    const ir_operand *operands = ir_operands(flow->code, instruction) + 1;
    flow_value in[IR_MAX_SOURCES];
    uint64_t constants[IR_MAX_SOURCES] = {0}, folded;
    uint16_t sources = 0;
    bool is_constant = true;

    for (size_t i = 0; i < IR_MAX_SOURCES; i++) {
        if (i >= operation->source_count) {
            in[i] = number(0, FLOW_ALL_BITS);
            continue;
        }
        in[i] = flow_operand_value_so_far(flow, instruction, &operands[i]);
        sources |= in[i].sources;
        if (operation->types[i].width == 1)
            in[i].bits = in[i].bits != 0;
        in[i] = fit(flow, in[i], operation->types[i]);
        constants[i] = in[i].bits;
        is_constant &= flow_is_constant(&in[i]);
    }

    flow_value result = number(0, 0);

    if (!is_constant)
        result = fit(flow, approximate(operation, in), operation->result);
    else if (flow_fold(operation, constants, &folded))
        result = number(folded, FLOW_ALL_BITS);
    result.sources = sources;
    return result;
}

/* Of an instruction's one source, or of what that has in its brackets. */
static flow_value source_value(flow_function *flow, uint32_t instruction)
{
    return flow_operand_value_so_far(flow, instruction,
                                     ir_base(&ir_operands(flow->code, instruction)[1]));
}

static flow_value convert_address(flow_function *flow, uint32_t instruction)
{
    const ir_instruction *at = &flow->code->instructions[instruction];
    const isa_space space = at->form->spelling->spaces[0];
    const bool is_to_raw = at->form->spelling->operation == ISA_OPERATION_from_generic;
    flow_value value = source_value(flow, instruction);
    const bool has_space = value.space != ISA_SPACE_GENERIC;
    const bool keeps_base =
        value.form != FLOW_NUMBER &&
        !flow_is_wrong_space(flow, &value, is_to_raw ? ISA_SPACE_GENERIC : space) &&
        (has_space ? !is_to_raw || value.space == space : space == ISA_SPACE_GLOBAL);

    if (!keeps_base)
        value = (flow_value){.sources = value.sources};
    value.form = is_to_raw ? FLOW_RAW : FLOW_GENERIC;
    value.space = (uint8_t)space;
    value.origin = at->node;
    return value;
}

static flow_value map_to_peer(flow_function *flow, uint32_t instruction)
{
    flow_value value = source_value(flow, instruction);

    if (!value.base || value.space != ISA_SPACE_SHARED ||
        flow_is_wrong_space(flow, &value, ir_spelling(flow->code, instruction)->spaces[0]))
        value = (flow_value){.sources = value.sources | FLOW_FROM_DATA};
    value.sources |= FLOW_FROM_PEER;
    return value;
}

/* The windows of shared and local memory overlap no other. A true answer can take more than the
 * space to tell, as for `.shared::cta`. */
static flow_value test_space(flow_function *flow, uint32_t instruction)
{
    const ir_instruction *at = &flow->code->instructions[instruction];
    const flow_value address = source_value(flow, instruction);
    const unsigned apart = 1U << ISA_SPACE_SHARED | 1U << ISA_SPACE_LOCAL;
    const unsigned asked = 1U << at->form->spelling->spaces[0], found = 1U << address.space;
    const bool is_false = address.form == FLOW_GENERIC && address.space != ISA_SPACE_GENERIC &&
                          asked != found && ((asked | found) & apart);
    flow_value answer = number(0, is_false ? FLOW_ALL_BITS : 0);

    answer.sources = is_false ? 0 : FLOW_FROM_DATA;
    return answer;
}

static flow_value load_parameter(flow_function *flow, uint32_t instruction)
{
    const ir_instruction *at = &flow->code->instructions[instruction];
    const unsigned width = isa_type_bits(at->form->spelling->types[0]);
    const flow_value address = source_value(flow, instruction);
    const symbol_entry *parameter = flow_variable_of(flow, &address);

    if (!parameter || !symbol_is_kernel_parameter(flow->symbols, parameter) || address.sources)
        return opaque;

    const symbol_facts *declared = parameter->declared;
    flow_value value = {.form = FLOW_ARGUMENT, .origin = at->node};

    if (declared->size * 8 != width)
        return width == address_width(flow) ? value : (flow_value){0};
    if (declared->is_pointer) {
        value.space = declared->pointee_space;
        value.form = value.space == ISA_SPACE_GENERIC ? FLOW_GENERIC : FLOW_RAW;
    } else if (width != address_width(flow)) {
        return (flow_value){0};
    }
    value.base = address.base;
    value.is_pointee = true;
    value.known = FLOW_ALL_BITS;
    return value;
}

static uint16_t sources_read(flow_function *flow, uint32_t instruction)
{
    uint16_t sources = 0;

    FOR_EACH_REGISTER(operand, flow->code, instruction) {
        if (operand->is_read && operand->place != IR_IN_GUARD)
            sources |= flow_value_so_far(flow, flow_definition_read(flow, operand))->sources;
    }
    return sources;
}

ir_operation flow_operation_of(const flow_function *flow, const flow_definition *write)
{
    const ir_operand *operands = ir_operands(flow->code, write->instruction);
    const ir_operand *written = flow_written(flow, write);
    ir_operation operation = flow->code->instructions[write->instruction].form->operation;

    if (operation.op == ISA_OPERATION_copy && operands[1].kind == IR_VECTOR)
        return (ir_operation){0};
    if (!operation.op || written == operands)
        return operation;

    const bool is_first = written == ir_parts(operands);

    if (written->place == IR_IN_PAIR && !is_first)
        operation.outcomes ^= ISA_OUTCOME_less | ISA_OUTCOME_equal | ISA_OUTCOME_greater;
    else if (written->place == IR_IN_VECTOR && is_first)
        operation.result.width = (uint8_t)(operation.result.width / operands->count);
    else if (written->place != IR_IN_PAIR)
        return (ir_operation){0};
    return operation;
}

static flow_value written_value(flow_function *flow, const flow_definition *write)
{
    const ir_form *form = flow->code->instructions[write->instruction].form;

    switch (form->spelling->operation) {
    case ISA_OPERATION_to_generic:
    case ISA_OPERATION_from_generic:
        return convert_address(flow, write->instruction);
    case ISA_OPERATION_map_to_peer:
        return map_to_peer(flow, write->instruction);
    case ISA_OPERATION_test_space:
        return test_space(flow, write->instruction);
    case ISA_OPERATION_load:
        return form->spelling->spaces[0] == ISA_SPACE_PARAM
                   ? load_parameter(flow, write->instruction)
                   : opaque;
    case ISA_OPERATION_shuffle_index:
        return (flow_value){.sources = FLOW_FROM_BROADCAST};
    default:
        break;
    }
    if (!form->is_arithmetic)
        return flow_is_elected(flow, write) ? (flow_value){.sources = FLOW_FROM_LANE} : opaque;

    const ir_operation operation = flow_operation_of(flow, write);

    if (!operation.op)
        return (flow_value){.sources = sources_read(flow, write->instruction)};
    return compute(flow, write->instruction, &operation);
}

flow_value flow_transfer(flow_function *flow, const flow_definition *write)
{
    const symbol_entry *reg = ir_symbol(flow->code, flow_written(flow, write));

    if (!reg || reg->declared->vector_length || reg->declared->is_array ||
        !ir_signature(flow->code, write->instruction))
        return opaque;

    const flow_value value = written_value(flow, write);
    const ir_scalar type = {(uint8_t)isa_type_bits(reg->declared->type), false};
    flow_value result = fit(flow, value, type);

    /* A guard chooses between the old value and the new, as the predicate of `selp` does. */
    result.sources = value.sources;
    if (flow->code->instructions[write->instruction].form->is_arithmetic &&
        ir_guard(flow->code, write->instruction))
        result.sources |=
            flow_value_so_far(flow, flow_guard_definition(flow, write->instruction))->sources;
    return result;
}
