#include "analysis/values/transfer.h"

#include "analysis/values/fold.h"

/* No alignment needs more known bits. A value can lose them one at a time as the solver goes round
 * a loop, so fewer also means fewer rounds. */
enum {
    MOST_KNOWN_BITS = 16
};

static const flow_value opaque = {.sources = FLOW_FROM_DATA};

/* The low `known` bits of a number. */
typedef struct low_bits {
    uint64_t bits;
    unsigned known;
} low_bits;

static const low_bits no_bits = {0, 0};

static unsigned address_width(const flow_function *flow)
{
    return flow->symbols->address_size ? flow->symbols->address_size : FLOW_ALL_BITS;
}

static void set_bits(flow_value *value, uint64_t bits, unsigned known)
{
    known = known >= FLOW_ALL_BITS ? FLOW_ALL_BITS : flow_fewer(known, MOST_KNOWN_BITS);
    value->known = (uint8_t)known;
    value->bits = bits & flow_low_bits(known);
}

static void set_number(flow_value *value, low_bits low)
{
    *value = (flow_value){.form = FLOW_NUMBER};
    set_bits(value, low.bits, low.known);
}

/* The known bits of a number. Those of an address are its offset's, and don't count. */
static low_bits plain_bits(const flow_value *value)
{
    return value->form == FLOW_NUMBER ? (low_bits){value->bits, value->known} : no_bits;
}

static unsigned known_zeros(low_bits low)
{
    return flow_fewer(flow_trailing_zeros(low.bits), low.known);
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

        both = *a;
        set_bits(&both, a->bits, flow_fewer(alike, flow_fewer(a->known, b->known)));
        if (a->base != b->base || a->is_pointee != b->is_pointee)
            both = (flow_value){.form = a->form, .space = a->space, .origin = a->origin};
    } else if (involves_address(a) || involves_address(b)) {
        both.form = FLOW_MIXED;
    }
    both.sources = a->sources | b->sources;
    return both;
}

/* Values are large, so arithmetic leaves its result in the first source. */

static void add(flow_value *a, const flow_value *b)
{
    const uint64_t bits = a->bits + b->bits;
    const unsigned known = flow_fewer(a->known, b->known);

    if (a->form == FLOW_NUMBER || b->form == FLOW_NUMBER) {
        if (b->form != FLOW_NUMBER)
            *a = *b;
        set_bits(a, bits, known);
    } else if (involves_address(a) == involves_address(b)) {
        *a = (flow_value){.form = involves_address(a) ? FLOW_MIXED : FLOW_UNKNOWN};
    } else {
        /* What is added to an address is an offset, whatever it looks like. */
        if (involves_address(b))
            *a = *b;
        set_bits(a, 0, 0);
    }
}

static void subtract(flow_value *a, const flow_value *b)
{
    if (b->form == FLOW_NUMBER)
        set_bits(a, a->bits - b->bits, flow_fewer(a->known, b->known));
    else if (flow_is_address(b) && a->form == b->form && a->space == b->space)
        set_number(a, no_bits);
    else
        *a = (flow_value){.form = involves_address(a) || involves_address(b) ? FLOW_MIXED
                                                                             : FLOW_UNKNOWN};
}

static low_bits product(low_bits a, low_bits b)
{
    return (low_bits){a.bits * b.bits,
                      flow_fewer(a.known + known_zeros(b), b.known + known_zeros(a))};
}

static low_bits shifted(const ir_operation *operation, low_bits a, const flow_value *count)
{
    const bool is_short = flow_is_constant(count) && count->bits < operation->result.width;

    if (operation->op == ISA_OPERATION_shift_left)
        return product(a,
                       is_short ? (low_bits){UINT64_C(1) << count->bits, FLOW_ALL_BITS} : no_bits);
    return is_short && count->bits < a.known
               ? (low_bits){a.bits >> count->bits, a.known - (unsigned)count->bits}
               : no_bits;
}

static low_bits bitwise(isa_operation op, low_bits a, low_bits b)
{
    const uint64_t in_a = flow_low_bits(a.known), in_b = flow_low_bits(b.known);
    uint64_t known = in_a & in_b;

    if (op == ISA_OPERATION_and)
        known |= (in_a & ~a.bits) | (in_b & ~b.bits);
    else if (op == ISA_OPERATION_or)
        known |= a.bits | b.bits;
    return (low_bits){flow_combine(op, a.bits, b.bits), flow_trailing_zeros(~known)};
}

/* Masking an address gives an address, and masking all but its low bits a number. */
static bool masks_to_number(isa_operation op, const flow_value *a, const flow_value *b)
{
    return (a->form == FLOW_NUMBER && b->form == FLOW_NUMBER) ||
           (op == ISA_OPERATION_and && flow_is_constant(b) && b->bits <= INT32_MAX);
}

/* For sources that are not all constant. */
static void approximate(const ir_operation *operation, flow_value *a, const flow_value *b,
                        const flow_value *c)
{
    flow_value negated;

    switch (operation->op) {
    case ISA_OPERATION_copy:
        break;
    case ISA_OPERATION_add:
        add(a, b);
        break;
    case ISA_OPERATION_subtract:
        subtract(a, b);
        break;
    case ISA_OPERATION_negate:
        negated = flow_constant(0);
        subtract(&negated, a);
        *a = negated;
        break;
    case ISA_OPERATION_multiply:
        set_number(a, product(plain_bits(a), plain_bits(b)));
        if (operation->source_count > 2)
            add(a, c);
        break;
    case ISA_OPERATION_shift_left:
    case ISA_OPERATION_shift_right:
        set_number(a, shifted(operation, plain_bits(a), b));
        break;
    case ISA_OPERATION_and:
    case ISA_OPERATION_or:
    case ISA_OPERATION_xor:
        if (masks_to_number(operation->op, a, b))
            set_number(a, bitwise(operation->op, plain_bits(a), plain_bits(b)));
        else
            *a = (flow_value){0};
        break;
    case ISA_OPERATION_select:
        if (!flow_is_constant(c))
            *a = flow_meet(a, b);
        else if (!c->bits)
            *a = *b;
        break;
    case ISA_OPERATION_minimum:
    case ISA_OPERATION_maximum:
        *a = flow_meet(a, b);
        break;
    default:
        set_number(a, no_bits);
    }
}

/* Makes the value one of that type. */
static void fit(const flow_function *flow, flow_value *value, ir_scalar type)
{
    if (value->form != FLOW_NUMBER &&
        type.width < (involves_address(value) ? FLOW_NARROWEST_ADDRESS : address_width(flow))) {
        set_number(value, no_bits);
    } else if (value->known >= type.width) {
        value->bits =
            flow_extend(value->bits, type.width, type.is_signed || value->form != FLOW_NUMBER);
        value->known = FLOW_ALL_BITS;
    }
}

/* Sets `in[0]` to the result, and returns its sources. */
static uint16_t compute(flow_function *flow, uint32_t instruction, const ir_operation *operation,
                        flow_value in[IR_MAX_SOURCES])
{
    const ir_operand *operands = ir_operands(flow->code, instruction) + 1;
    uint16_t sources = 0;
    bool is_constant = true;
    uint64_t folded;

    for (size_t i = 0; i < operation->source_count; i++) {
        in[i] = flow_operand_value_so_far(flow, instruction, &operands[i]);
        sources |= in[i].sources;
        if (operation->types[i].width == 1)
            in[i].bits = in[i].bits != 0;
        fit(flow, &in[i], operation->types[i]);
        is_constant &= flow_is_constant(&in[i]);
    }
    if (!is_constant) {
        approximate(operation, &in[0], &in[1], &in[2]);
        fit(flow, in, operation->result);
    } else if (flow_fold(operation, (const uint64_t[]){in[0].bits, in[1].bits, in[2].bits},
                         &folded)) {
        in[0] = flow_constant(folded);
    } else {
        set_number(in, no_bits);
    }
    return sources;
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

    return is_false ? flow_constant(0)
                    : (flow_value){.form = FLOW_NUMBER, .sources = FLOW_FROM_DATA};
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

/* For a write that is no ir_operation of its sources. */
NOT_INLINED static flow_value other_value(flow_function *flow, const flow_definition *write)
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
    return (flow_value){.sources = sources_read(flow, write->instruction)};
}

ALL_INLINED flow_value flow_transfer(flow_function *flow, const flow_definition *write)
{
    const ir_instruction *at = &flow->code->instructions[write->instruction];
    const ir_operand *reg = flow_written(flow, write);

    if (reg->reg == IR_CARRY || reg->is_vector || reg->component || reg->has_index ||
        !at->form->signature)
        return opaque;

    const ir_operation operation = flow_operation_of(flow, write);
    flow_value in[IR_MAX_SOURCES] = {0};
    uint16_t sources;

    if (operation.op) {
        sources = compute(flow, write->instruction, &operation, in);
    } else {
        in[0] = other_value(flow, write);
        sources = in->sources;
    }
    fit(flow, in, (ir_scalar){(uint8_t)isa_type_bits(reg->type), false});
    /* A guard chooses between the old value and the new, as the predicate of `selp` does. */
    if (at->is_guarded && at->form->is_arithmetic)
        sources |=
            flow_value_so_far(flow, flow_guard_definition(flow, write->instruction))->sources;
    in->sources = sources;
    return in[0];
}
