#include "analysis/calls/residue.h"

#include <string.h>

/* It belongs to no function, so the analyses take it to hold anything. */
static const symbol_facts unknown_facts = {
    .kind = PTX_SYMBOL_VARIABLE, .space = ISA_SPACE_REG, .type = ISA_TYPE_b64, .size = 8};
static const symbol_entry unknown_register = {.declared = &unknown_facts};

typedef struct builder {
    arena *memory;
    flow_callees *callees;
    flow_trace *trace;
    const ptx_symbols *symbols;
    uint32_t *kept_from; /* by step: how many are kept from it on */
    uint32_t *numbers;   /* by cell: its register, or 0 */
    VECTOR(ir_operand) operands;
    VECTOR(const symbol_entry *) registers;
} builder;

static bool writes_live_cell(const flow_trace *trace, const flow_step *step)
{
    for (uint32_t i = step->first_name; i < step->name_end; i++) {
        const uint32_t name = trace->names.items[i];

        if ((name & NAME_IS_WRITTEN) && trace->cells.items[name & NAME_CELL].is_live)
            return true;
    }
    return false;
}

/* If so, marks the cells that it reads. */
static bool is_kept(const builder *build, uint32_t index)
{
    flow_trace *trace = build->trace;
    flow_cell *cells = trace->cells.items;
    flow_step *step = &trace->steps.items[index];

    if (step->kind == STEP_JUMP) {
        const uint32_t target = trace->route.labels.items[step->label].time;

        if (target > index && build->kept_from[target] == build->kept_from[index + 1])
            return false;
    } else if (step->kind == STEP_COPY) {
        if (!step->is_needed && !cells[step->to].is_live)
            return false;
        if (cells[step->from].is_lost)
            step->from = CELL_UNKNOWN;
        cells[step->from].is_live = true;
    } else {
        if (!step->is_needed && !writes_live_cell(trace, step))
            return false;
        for (uint32_t i = step->first_name; i < step->name_end; i++)
            cells[trace->names.items[i] & NAME_CELL].is_live |=
                (trace->names.items[i] & NAME_IS_READ) != 0;
    }
    cells[step->guard].is_live = true;
    return true;
}

/* One sweep is enough, as the cells that a loop may carry round are live from the start. */
static void choose_steps(builder *build)
{
    for (uint32_t index = trace_time(build->trace); index-- > 0;)
        build->kept_from[index] = build->kept_from[index + 1] + is_kept(build, index);
}

static uint32_t register_of(builder *build, uint32_t cell)
{
    const uint32_t symbol = build->trace->cells.items[cell].symbol;

    if (cell != CELL_CARRY && !build->numbers[cell]) {
        build->numbers[cell] = (uint32_t)build->registers.count;
        VECTOR_PUSH(build->memory, &build->registers,
                    symbol ? symbol_at(build->symbols, symbol) : &unknown_register);
    }
    return build->numbers[cell];
}

static void add_operand(builder *build, ir_operand operand)
{
    VECTOR_PUSH(build->memory, &build->operands, operand);
}

static void add_cell(builder *build, uint32_t cell, ir_operand operand)
{
    if (build->trace->cells.items[cell].is_literal) {
        add_operand(build, (ir_operand){.kind = IR_INTEGER,
                                        .node = operand.node,
                                        .type = ISA_TYPE_s64,
                                        .bits = build->trace->cells.items[cell].fact.bits});
        return;
    }
    operand.kind = IR_REGISTER;
    operand.reg = register_of(build, cell);
    operand.type = operand.place == IR_IN_GUARD
                       ? ISA_TYPE_pred
                       : build->registers.items[operand.reg]->declared->type;
    add_operand(build, operand);
}

static void add_own_operands(builder *build, const flow_step *step, const ir_function *code)
{
    const ir_operand *end = &code->operands[code->instructions[step->instruction + 1].start];
    uint32_t name = step->first_name;

    for (const ir_operand *own = ir_operands(code, step->instruction); own < end; own++) {
        ir_operand operand = *own;

        if (own->kind == IR_REGISTER) {
            operand.reg = register_of(build, build->trace->names.items[name++] & NAME_CELL);
            operand.is_partial &= step->guard || own->component;
        }
        add_operand(build, operand);
    }
}

static ir_instruction add_step(builder *build, const flow_step *step)
{
    const ir_function *code = build->trace->bodies.items[step->frame];
    ir_instruction made = code->instructions[step->instruction];
    const ir_operand *guard = ir_guard(code, step->instruction);

    made.start = (uint32_t)build->operands.count;
    made.is_guarded = step->guard != 0;
    if (step->guard)
        add_cell(build, step->guard,
                 (ir_operand){.node = guard ? guard->node : made.node,
                              .place = IR_IN_GUARD,
                              .is_read = true,
                              .is_inverted = step->is_inverted});
    if (step->kind == STEP_INSTRUCTION) {
        add_own_operands(build, step, code);
    } else if (step->kind == STEP_COPY) {
        made.form = flow_copy_form(build->callees, step->bytes, step->is_signed);
        made.operand_count = 2;
        add_cell(
            build, step->to,
            (ir_operand){.node = made.node, .is_written = true, .is_partial = made.is_guarded});
        add_cell(build, step->from, (ir_operand){.node = made.node, .is_read = true});
    } else {
        const uint32_t target = build->trace->route.labels.items[step->label].time;

        made.form = flow_branch_form(build->callees);
        made.operand_count = 1;
        add_operand(build, (ir_operand){.kind = IR_INTEGER,
                                        .node = made.node,
                                        .bits = build->kept_from[0] - build->kept_from[target]});
    }
    return made;
}

flow_residue flow_residue_of(arena *memory, flow_callees *callees, flow_trace *trace)
{
    const ir_function *original = trace->bodies.items[FLOW_OWN_FRAME];
    builder build = {.memory = memory,
                     .callees = callees,
                     .trace = trace,
                     .symbols = original->program->symbols,
                     .kept_from = ARENA_ARRAY(trace->memory, uint32_t, trace->steps.count + 1),
                     .numbers = ARENA_ARRAY(trace->memory, uint32_t, trace->cells.count)};

    choose_steps(&build);

    const uint32_t count = build.kept_from[0];
    ir_instruction *instructions = ARENA_ARRAY(memory, ir_instruction, (size_t)count + 1);
    uint32_t *frame_of = ARENA_ARRAY(memory, uint32_t, (size_t)count + 1);
    flow_frame *frames = ARENA_ARRAY(memory, flow_frame, trace->frames.count);
    ir_function *code = ARENA_NEW(memory, ir_function);

    VECTOR_RESERVE(memory, &build.operands, 3 * (size_t)count + 1);
    VECTOR_PUSH(memory, &build.registers, NULL); /* IR_CARRY */
    for (uint32_t index = 0, made = 0; made < count; index++) {
        if (build.kept_from[index] == build.kept_from[index + 1])
            continue;
        frame_of[made] = trace->steps.items[index].frame;
        instructions[made++] = add_step(&build, &trace->steps.items[index]);
    }
    instructions[count].start = (uint32_t)build.operands.count;
    memcpy(frames, trace->frames.items, trace->frames.count * sizeof *frames);
    *code = (ir_function){.memory = memory,
                          .program = original->program,
                          .symbol = original->symbol,
                          .node = original->node,
                          .instructions = instructions,
                          .operands = build.operands.items,
                          .registers = build.registers.items,
                          .instruction_count = count,
                          .operand_count = (uint32_t)build.operands.count,
                          .register_count = (uint32_t)build.registers.count,
                          .branches_to_indexes = true};
    return (flow_residue){code, frames, frame_of};
}
