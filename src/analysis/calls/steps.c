#include "analysis/calls/steps.h"

#include "analysis/calls/choices.h"
#include "analysis/calls/temporaries.h"

bool steps_read_guard(const flow_instance *in, const ir_operand *guard)
{
    flow_trace *trace = in->trace;

    if (guard->kind != IR_REGISTER) {
        trace->next.guard = CELL_UNKNOWN;
        return true;
    }

    const flow_reading value = trace_read(trace, instance_cell(in, guard->reg));
    const bool is_negation = value.fact.kind == FACT_NEGATION;

    if (value.fact.kind == FACT_CONSTANT)
        return (value.fact.bits != 0) != guard->is_inverted;
    trace->next.guard = is_negation ? value.fact.opposite : value.cell;
    trace->next.is_inverted = is_negation != guard->is_inverted;
    return true;
}

void steps_skip(const flow_instance *in, uint32_t instruction)
{
    FOR_EACH_REGISTER(operand, in->code, instruction) {
        flow_cell *cell = &in->trace->cells.items[instance_cell(in, operand->reg)];

        cell->lacks_step |= operand->is_written && !cell->is_volatile && !cell->time;
    }
}

static bool is_whole_register(const ir_operand *operand)
{
    return operand->kind == IR_REGISTER && ir_is_bare(operand) && !operand->is_vector;
}

bool steps_can_copy(const ir_operand *operand)
{
    return ir_is_constant(operand) || is_whole_register(operand);
}

flow_reading steps_read(const flow_instance *in, const ir_operand *operand, unsigned bytes)
{
    if (operand->kind == IR_REGISTER)
        return choice_read(in->trace, instance_cell(in, operand->reg));
    if (operand->kind == IR_FLOAT && isa_type_bits(operand->type) != 8 * bytes)
        return (flow_reading){.cell = CELL_UNKNOWN};
    return trace_literal(in->trace, operand->bits);
}

/* Of a register or a variable, with what is added to it. */
static inline flow_reading read_name(const flow_instance *in, const ir_operand *name)
{
    flow_trace *trace = in->trace;
    flow_reading value = {0};

    if (name->kind == IR_VARIABLE)
        value.fact = instance_address_of(in, name);
    else if (name->is_written || name->is_vector || name->component || name->has_index)
        value = trace_read_any(trace, instance_cell(in, name->reg));
    else
        value = trace_read(trace, instance_cell(in, name->reg));
    if (ir_is_bare(name))
        return value;
    if (name->has_offset && !name->component && fact_is_address(&value.fact)) {
        value.fact.offset += (uint32_t)ir_offset(name);
        return value;
    }
    trace_let_go(trace, &value.fact);
    value.fact = (flow_fact){0};
    return value;
}

/* A read that may come before all writes stays for the rule about those, used or not. */
static bool needs_reader(const flow_trace *trace, uint32_t cell)
{
    const flow_cell *at = &trace->cells.items[cell];

    return at->is_volatile || (cell != CELL_UNKNOWN && !at->time) ||
           (at->is_written_once && !route_has_passed(&trace->route, at->region));
}

static void add_instruction(flow_trace *trace, uint32_t first_name, bool is_needed)
{
    flow_step *step = trace_add_step(trace, STEP_INSTRUCTION);

    step->first_name = first_name;
    step->name_end = (uint32_t)trace->names.count;
    step->is_needed = is_needed;
}

/* What an instruction does to the stack, other than through its slots. */
typedef struct stack_use {
    uint32_t indexed;   /* 1 + a variable, or 0 */
    bool has_address;   /* whose place is known well enough */
    bool lets_place_go; /* it names one in a way that is not followed */
} stack_use;

static void note_use(const flow_instance *in, const ir_operand *name, const flow_fact *fact,
                     stack_use *use)
{
    if (name->place == IR_IN_ADDRESS && fact->kind == FACT_INSIDE && !use->indexed) {
        use->indexed = fact->variable + 1;
        use->has_address = true;
    } else if (fact_is_on_stack(fact)) {
        trace_let_go(in->trace, fact);
        use->lets_place_go |= name->place == IR_IN_ADDRESS || name->kind == IR_VARIABLE;
    } else {
        use->has_address |= name->place == IR_IN_ADDRESS && fact->kind == FACT_OFF_STACK;
    }
}

static void apply_use(const flow_instance *in, const ir_form *form, const stack_use *use)
{
    const isa_space space = form->spelling->spaces[0];
    const bool writes = isa_has_effect(form->spelling, ISA_EFFECT_writes_memory);
    const bool may_be_local = space == ISA_SPACE_GENERIC || space == ISA_SPACE_LOCAL;

    if (use->indexed)
        stack_index(in->stack, use->indexed - 1, writes);
    if (!form->signature || isa_has_effect(form->spelling, ISA_EFFECT_calls) ||
        (writes && (use->lets_place_go || (may_be_local && !use->has_address &&
                                           form->spelling->work_class != ISA_CLASS_sync))))
        stack_write_anywhere(in->stack);
}

/* A pointer that a kernel is given leads to global memory. */
static flow_fact fact_of_loaded(const flow_instance *in, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(in->code, instruction);

    if (spelling->operation != ISA_OPERATION_load || spelling->spaces[0] != ISA_SPACE_PARAM ||
        !ir_signature(in->code, instruction) ||
        isa_type_bits(spelling->types[0]) != 8 * WIDEST_COPY)
        return (flow_fact){0};

    const symbol_entry *parameter =
        ir_symbol(in->code, ir_base(&ir_operands(in->code, instruction)[1]));

    if (!parameter || !symbol_is_kernel_parameter(in->code->program->symbols, parameter) ||
        (parameter->declared->is_pointer && parameter->declared->pointee_space != ISA_SPACE_GLOBAL))
        return (flow_fact){0};
    return (flow_fact){.kind = FACT_OFF_STACK, .space = ISA_SPACE_GLOBAL, .is_generic = true};
}

/* For any instruction. Little is known of its results. */
NOT_INLINED static void add_as_written(const flow_instance *in, uint32_t instruction)
{
    flow_trace *trace = in->trace;
    const ir_form *form = in->code->instructions[instruction].form;
    const uint32_t first_name = (uint32_t)trace->names.count;
    bool is_needed = !form->is_arithmetic;
    stack_use use = {0};

    FOR_EACH_OPERAND(name, in->code, instruction) {
        if (name->place == IR_IN_GUARD || (name->kind != IR_REGISTER && name->kind != IR_VARIABLE))
            continue;

        flow_reading value = {.cell = name->kind == IR_REGISTER ? instance_cell(in, name->reg) : 0};

        if (name->kind == IR_VARIABLE || name->is_read) {
            const flow_reading read = read_name(in, name);

            value.cell = name->is_written ? value.cell : read.cell;
            note_use(in, name, &read.fact, &use);
        }
        if (name->kind == IR_VARIABLE)
            continue;
        is_needed |= name->is_read ? needs_reader(trace, value.cell)
                                   : trace->cells.items[value.cell].is_volatile;
        VECTOR_PUSH(trace->memory, &trace->names,
                    value.cell | (name->is_read ? NAME_IS_READ : 0) |
                        (name->is_written ? NAME_IS_WRITTEN : 0));
    }
    add_instruction(trace, first_name, is_needed);
    apply_use(in, form, &use);
    FOR_EACH_REGISTER(result, in->code, instruction) {
        if (result->is_written)
            trace_write(trace, instance_cell(in, result->reg), fact_of_loaded(in, instruction),
                        !is_whole_register(result));
    }
}

static bool suits_space(const ir_operand *base, const flow_fact *place, isa_space space)
{
    if (space == ISA_SPACE_GENERIC)
        return place->is_generic || (base->kind == IR_VARIABLE && place->space == ISA_SPACE_LOCAL);
    /* Taking the address of a parameter copies it to the stack. */
    return !place->is_generic &&
           (space == place->space || (space == ISA_SPACE_LOCAL && base->kind == IR_REGISTER));
}

static bool extends_sign(const isa_spelling *load)
{
    return isa_type_kind_of(load->types[0]) == ISA_KIND_SIGNED;
}

/* Whether it is a plain load of a whole scalar within a global variable. */
static bool is_sound_load(const isa_spelling *spelling, const symbol_facts *declared,
                          uint32_t offset, uint32_t bytes)
{
    return declared->space == ISA_SPACE_GLOBAL && spelling->ordering <= ISA_ORDERING_weak &&
           (spelling->spaces[0] == ISA_SPACE_GENERIC || spelling->spaces[0] == ISA_SPACE_GLOBAL) &&
           bytes > 0 && bytes <= WIDEST_COPY && bytes <= declared->alignment &&
           offset % bytes == 0 && (uint64_t)offset + bytes <= declared->size;
}

/* Whether the load is of a temporary, and so has become a copy. */
static bool add_temporary_load(const flow_instance *in, uint32_t instruction,
                               const flow_fact *place)
{
    const isa_spelling *spelling = ir_spelling(in->code, instruction);
    const ptx_symbols *symbols = in->code->program->symbols;
    const symbol_entry *variable = symbol_at(symbols, place->variable);
    const ir_operand *result = ir_operands(in->code, instruction);
    const uint32_t bytes = isa_type_bits(spelling->types[0]) / 8;
    flow_reading value = {.cell = CELL_UNKNOWN};
    uint64_t bits;

    if (!variable || !is_whole_register(result) ||
        !is_sound_load(spelling, variable->declared, place->offset, bytes))
        return false;
    /* An empty struct has one byte, which unoptimised code copies and never uses. */
    if (variable->declared->size > 1) {
        if (!flow_read_temporary(in->trace->memory, symbols, variable, place->offset, bytes, &bits))
            return false;
        value = trace_literal(in->trace, bits);
    }
    trace_copy(in->trace, instance_cell(in, result->reg), &value, bytes, extends_sign(spelling));
    return true;
}

static bool fits_slot(const ir_operand *data, bool is_load)
{
    return is_load ? is_whole_register(data) : steps_can_copy(data);
}

static void add_element(const flow_instance *in, const isa_spelling *spelling,
                        const ir_operand *data, const flow_fact *place, uint32_t bytes)
{
    if (spelling->operation == ISA_OPERATION_load) {
        stack_load(in->stack, place, bytes, instance_cell(in, data->reg), extends_sign(spelling));
    } else {
        const flow_reading value = steps_read(in, data, bytes);

        stack_store(in->stack, place, bytes, &value);
    }
}

/* Whether each element, of that many bytes, has become a copy. If not, none has. */
NOT_INLINED static bool add_vector_access(const flow_instance *in, const isa_spelling *spelling,
                                          const ir_operand *vector, flow_fact place, uint32_t bytes)
{
    FOR_EACH_PART(element, vector) {
        if (!fits_slot(element, spelling->operation == ISA_OPERATION_load))
            return false;
    }
    FOR_EACH_PART(element, vector) {
        add_element(in, spelling, element, &place, bytes);
        place.offset += bytes;
    }
    return true;
}

/* Whether the load or store is of slots, and so has become copies. */
static bool add_slot_access(const flow_instance *in, uint32_t instruction, bool is_load)
{
    const isa_spelling *spelling = ir_spelling(in->code, instruction);
    const ir_operand *operands = ir_operands(in->code, instruction);
    const ir_operand *base = ir_base(&operands[is_load]), *data = &operands[!is_load];

    if (in->code->instructions[instruction].operand_count != 2 ||
        (base->kind != IR_REGISTER && base->kind != IR_VARIABLE))
        return false;

    flow_fact place = read_name(in, base).fact;
    const uint32_t bytes = ir_signature(in->code, instruction)->operands[is_load].access.bytes;
    const uint32_t count = data->kind == IR_VECTOR ? data->count : 1;

    if (place.kind == FACT_OFF_STACK)
        return is_load && add_temporary_load(in, instruction, &place);
    if (place.kind == FACT_CHOICE)
        return is_load && is_whole_register(data) && spelling->spaces[0] == ISA_SPACE_GENERIC &&
               choice_load(in->trace, in->stack, &place, bytes, instance_cell(in, data->reg),
                           extends_sign(spelling));
    if (place.kind < FACT_PLACE || count != spelling->vector_length || bytes < count ||
        bytes > count * WIDEST_COPY || !suits_space(base, &place, spelling->spaces[0]) ||
        !stack_has_room(in->stack, &place, bytes))
        return false;
    if (data->kind == IR_VECTOR)
        return add_vector_access(in, spelling, data, place, bytes / count);
    if (!fits_slot(data, is_load))
        return false;
    add_element(in, spelling, data, &place, bytes);
    return true;
}

/* Whether the instruction makes one register from a few scalars, and sets no carry. */
static bool is_simple(const ir_function *code, uint32_t instruction)
{
    const ir_instruction *at = &code->instructions[instruction];
    const ir_operand *operands = ir_operands(code, instruction);

    return at->operand_count <= 1 + IR_MAX_SOURCES &&
           at[1].start - at->start == at->operand_count + at->is_guarded &&
           is_whole_register(operands) && !operands->is_read;
}

/* Whether `from` is a register that a copy can take, which is then added. */
static bool add_move(const flow_instance *in, const ir_operand *to, const ir_operand *from)
{
    flow_trace *trace = in->trace;
    const uint32_t cell = instance_cell(in, to->reg);
    const unsigned bytes = trace->cells.items[cell].width / 8U;

    if (!is_whole_register(from) || bytes > WIDEST_COPY || trace->cells.items[cell].is_volatile ||
        trace->cells.items[instance_cell(in, from->reg)].is_volatile)
        return false;

    const flow_reading value = choice_read(trace, instance_cell(in, from->reg));
    const bool is_way = !trace->cells.items[cell].is_written_once && in->frame != FLOW_OWN_FRAME &&
                        !in->function->has_loops && value.fact.kind >= FACT_CHOICE &&
                        choice_add_way(trace, in->stack, cell, &value.fact);

    trace_copy(trace, cell, &value, bytes, false);
    if (is_way)
        choice_note_write(trace);
    return true;
}

static void add_arithmetic(const flow_instance *in, uint32_t instruction)
{
    flow_trace *trace = in->trace;
    const ir_instruction *at = &in->code->instructions[instruction];
    const ir_operand *operands = ir_operands(in->code, instruction);
    const uint32_t to = instance_cell(in, operands->reg), first_name = (uint32_t)trace->names.count;
    const unsigned bytes = trace->cells.items[to].width / 8U;
    bool is_needed = trace->cells.items[to].is_volatile;
    flow_fact sources[IR_MAX_SOURCES] = {0}, result;

    VECTOR_RESERVE(trace->memory, &trace->names, 1 + IR_MAX_SOURCES);
    trace->names.items[trace->names.count++] = to | NAME_IS_WRITTEN;
    for (uint32_t i = 1; i < at->operand_count; i++) {
        if (operands[i].kind == IR_INTEGER) {
            sources[i - 1] = fact_constant(operands[i].bits);
        } else if (operands[i].kind == IR_VARIABLE) {
            sources[i - 1] = read_name(in, &operands[i]).fact;
        } else if (operands[i].kind == IR_REGISTER) {
            const flow_reading value = read_name(in, &operands[i]);

            sources[i - 1] = value.fact;
            is_needed |= needs_reader(trace, value.cell);
            trace->names.items[trace->names.count++] = value.cell | NAME_IS_READ;
        }
    }

    if (at->form->spelling->operation == ISA_OPERATION_select && !is_needed &&
        sources[2].kind == FACT_CONSTANT &&
        add_move(in, operands, &operands[sources[2].bits ? 1 : 2])) {
        trace->names.count = first_name;
        return;
    }
    is_needed |= fact_may_misconvert(at->form, sources);
    if (!fact_of_result(at->form, sources, &result)) {
        for (size_t i = 0; i < IR_MAX_SOURCES; i++)
            trace_let_go(trace, &sources[i]);
    }
    if (result.kind == FACT_CONSTANT && trace->names.count > first_name + 1 && !is_needed) {
        const flow_reading value = trace_literal(trace, result.bits);

        trace->names.count = first_name;
        trace_copy(trace, to, &value, bytes, false);
        return;
    }
    if (result.kind == FACT_DEPOT && at->operand_count > 2)
        stack_choose_variable(in->stack, &result);
    if (result.kind == FACT_NEGATION && sources[0].kind == FACT_NEGATION)
        result = (flow_fact){.holder = sources[0].opposite};
    add_instruction(trace, first_name, is_needed);
    trace_write(trace, to, result, false);
}

ALL_INLINED void steps_add(const flow_instance *in, uint32_t instruction)
{
    const ir_form *form = in->code->instructions[instruction].form;
    const isa_operation operation = form->signature ? form->spelling->operation : 0;
    const ir_operand *operands = ir_operands(in->code, instruction);

    if (form->is_arithmetic && is_simple(in->code, instruction)) {
        if (operation != ISA_OPERATION_copy || !add_move(in, operands, operands + 1))
            add_arithmetic(in, instruction);
    } else if ((operation != ISA_OPERATION_load && operation != ISA_OPERATION_store) ||
               !add_slot_access(in, instruction, operation == ISA_OPERATION_load)) {
        add_as_written(in, instruction);
    }
}
