#include "exec/instructions/arithmetic/lane.h"

#include "ast/node.h"

typedef struct {
    exec_slot slot;
    exec_cell cell;
    uint64_t mask;
} input_place;

/* An instruction, and where its operands are. */
typedef struct {
    arithmetic how;
    bool is_elementwise;
    input_place inputs[ARITHMETIC_MAX_INPUTS];
    unsigned result_width;
    bool result_is_signed;
    const exec_operand *second, *carry_in, *carry_out; /* each may be NULL */
} plan;

static uint64_t compute_elements(const arithmetic *how, const arithmetic_lane *whole)
{
    uint64_t mask = low_bits(how->width), result = 0;

    for (unsigned start = 0; start < how->elements * how->width; start += how->width) {
        arithmetic_lane it = {.inputs = {whole->a >> start & mask, whole->b >> start & mask,
                                         whole->c >> start & mask}};

        result |= (how->compute(how, &it) & mask) << start;
    }
    return result;
}

static void run_lane(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    const plan *self = op->data;
    arithmetic_lane it = {.carry = self->carry_in && exec_get(warp, self->carry_in, 0, lane)};

    for (size_t i = 0; i < self->how.input_count; i++) {
        const input_place *input = &self->inputs[i];

        it.inputs[i] =
            exec_read_cell(warp->registers, input->slot, input->cell, lane) & input->mask;
    }

    uint64_t result = self->is_elementwise ? compute_elements(&self->how, &it)
                                           : self->how.compute(&self->how, &it);

    exec_set(warp, &op->operands[0], 0, lane,
             (uint64_t)integer_value(result, self->result_width, self->result_is_signed));
    if (self->second)
        exec_set(warp, self->second, 0, lane, it.second);
    if (self->carry_out)
        exec_set(warp, self->carry_out, 0, lane, it.carry);
}

ROUTINE(run_lanes)
{
    FOR_EACH_LANE(lane, lanes)
        run_lane(warp, op, lane);
}

static arithmetic describe(const isa_spelling *spelling, arithmetic_fn *compute)
{
    isa_type type = spelling->types[0];
    arithmetic how = {
        .compute = compute,
        .opcode = spelling->opcode,
        .types = spelling->types,
        .rounding = number_rounding_of(spelling->rounding),
        .outcomes = spelling->outcomes,
        .combiner = spelling->combiner,
        .elements = number_elements_of(type),
        .width = isa_type_bits(type) / number_elements_of(type),
        .is_signed = isa_type_kind_of(type) == ISA_KIND_SIGNED || type == ISA_TYPE_s16x2 ||
                     type == ISA_TYPE_s8x4,
        .format = number_format_of(type),
        .selectors = {"", "", "", "", ""},
    };

    for (size_t i = 0; i < spelling->modifier_count; i++)
        how.modifiers[spelling->modifiers[i]] = true;
    return how;
}

static const char *selector_of(const exec_preparation *with, const ir_operand *operand)
{
    const ptx_module *module = ptx_run_module_tree(with->program->kernel->info.module);

    return operand && operand->has_suffix ? node_text(module, ir_member_node(module, operand)) + 1
                                          : "";
}

static void add_inputs(const exec_preparation *with, plan *self, const exec_operand *operand)
{
    isa_type type = operand->description->types[0];

    for (uint32_t i = 0; i < operand->count; i++) {
        size_t position = self->how.input_count++;

        self->inputs[position] =
            (input_place){operand->slots[i], operand->cell, low_bits(isa_type_bits(type))};
        self->how.input_types[position] = type;
        self->how.input_formats[position] = number_format_of(type);
        self->how.is_negated[position] = operand->source && operand->source->is_negated;
        self->how.selectors[position] = selector_of(with, operand->source);
    }
}

static void prepare(const exec_preparation *with, exec_op *op)
{
    const arithmetic_row *row = op->data;
    const isa_spelling *spelling = exec_spelling(op);
    const exec_operand *last = &op->operands[op->operand_count - 1];
    isa_type result = op->operands[0].description->types[0];
    plan *self = ARENA_NEW(with->memory, plan);

    *self = (plan){
        .how = describe(spelling, row->compute),
        .is_elementwise = row->is_elementwise && number_elements_of(result) > 1,
        .result_width = isa_type_bits(result),
        .result_is_signed = isa_type_kind_of(result) == ISA_KIND_SIGNED,
        .carry_in = isa_has_effect(spelling, ISA_EFFECT_reads_carry) ? last : NULL,
        .carry_out = isa_has_effect(spelling, ISA_EFFECT_writes_carry) ? last : NULL,
    };
    self->how.result_selector = selector_of(with, op->operands[0].source);
    last -= self->carry_in || self->carry_out;
    for (const exec_operand *operand = &op->operands[1]; operand <= last; operand++) {
        if (isa_role_writes(operand->description->role))
            self->second = operand;
        else
            add_inputs(with, self, operand);
    }
    op->data = self;
}

exec_binding arithmetic_bind_lanes(const arithmetic_row *row)
{
    return (exec_binding){.routine = &run_lanes, .data = row, .prepare = prepare};
}
