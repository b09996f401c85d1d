#include "analysis/calls/summary.h"

#include <string.h>

#include "analysis/calls/route.h"
#include "ir/blocks.h"
#include "ir/call.h"
#include "support/prefix.h"

/* What a register is made from. */
typedef enum root {
    ROOT_UNKNOWN,
    ROOT_PRIVATE, /* the address of a variable that is not shared */
    ROOT_DEPOT    /* the address of the depot, with nothing added */
} root;

typedef VECTOR(flow_stop) stop_list;

typedef struct surveyor {
    arena *memory;
    flow_summary *summary;
    const ir_function *code;
    uint8_t *traits;
    uint8_t *roots; /* by register */
    bool *is_written;
} surveyor;

static root root_of(surveyor *survey, const ir_operand *operand)
{
    const ir_function *code = survey->code;

    if (operand->kind == IR_REGISTER)
        return survey->roots[operand->reg];
    if (operand->kind != IR_VARIABLE)
        return ROOT_UNKNOWN;

    const symbol_entry *variable = ir_symbol(code, operand);

    if (!survey->summary->depot && variable->declared->space == ISA_SPACE_LOCAL &&
        starts_with(symbol_name(code->program->symbols, variable), "__local_depot"))
        survey->summary->depot = operand->symbol;
    if (operand->symbol == survey->summary->depot)
        return ROOT_DEPOT;
    return variable->declared->space == ISA_SPACE_SHARED ? ROOT_UNKNOWN : ROOT_PRIVATE;
}

static root root_of_result(surveyor *survey, const ir_form *form, const ir_operand *operands)
{
    const isa_operation operation = form->spelling->operation;

    if (operation == ISA_OPERATION_copy || isa_converts_address(form->spelling))
        return root_of(survey, &operands[1]);
    if (operation != ISA_OPERATION_add && operation != ISA_OPERATION_or)
        return ROOT_UNKNOWN;

    const root base = root_of(survey, &operands[1]);

    if (base == ROOT_DEPOT && operands[2].kind == IR_INTEGER && operands[2].bits <= UINT32_MAX)
        VECTOR_PUSH(survey->memory, &survey->summary->variable_starts, (uint32_t)operands[2].bits);
    return base ? ROOT_PRIVATE : ROOT_UNKNOWN;
}

static void note_write(surveyor *survey, uint32_t reg)
{
    if (survey->is_written[reg]) {
        survey->traits[reg] &= (uint8_t)~FLOW_WRITTEN_ONCE;
        survey->roots[reg] = ROOT_UNKNOWN;
    } else {
        survey->traits[reg] |= FLOW_WRITTEN_ONCE;
    }
    survey->is_written[reg] = true;
}

/* For an instruction that is not arithmetic. */
static bool has_effect(surveyor *survey, uint32_t instruction)
{
    const ir_function *code = survey->code;
    const isa_spelling *spelling = ir_spelling(code, instruction);
    const bool is_load = spelling->operation == ISA_OPERATION_load;

    if (!ir_signature(code, instruction))
        return true;
    if (is_load || spelling->operation == ISA_OPERATION_store)
        return spelling->ordering > ISA_ORDERING_weak || spelling->issues ||
               !root_of(survey, ir_base(&ir_operands(code, instruction)[is_load]));
    if (!isa_has_effect(spelling, ISA_EFFECT_calls))
        return !isa_has_effect(spelling, ISA_EFFECT_branches | ISA_EFFECT_returns);

    const ir_call call = ir_call_of(code, instruction);

    if (!ir_direct_callee(code, &call))
        return true;
    VECTOR_PUSH(survey->memory, &survey->summary->callees, call.callee->symbol);
    return false;
}

/* False if the function can have no summary. */
static bool survey_instruction(surveyor *survey, uint32_t instruction)
{
    const ir_function *code = survey->code;
    const ir_instruction *at = &code->instructions[instruction];
    const ir_operand *operands = ir_operands(code, instruction);
    const bool is_async = ir_has_effect(code, instruction, ISA_EFFECT_async);

    if (at->is_malformed || (!at->form->signature && at->operand_count > 0 &&
                             (operands[at->operand_count - 1].kind == IR_LABEL ||
                              operands[at->operand_count - 1].kind == IR_TARGETS)))
        return false;
    survey->summary->has_floats |= at->form->spelling->work_class == ISA_CLASS_float;
    if (at->form->is_arithmetic && operands->kind == IR_REGISTER) {
        survey->roots[operands->reg] = (uint8_t)root_of_result(survey, at->form, operands);
        note_write(survey, operands->reg);
        return true;
    }
    if (!at->form->is_arithmetic)
        survey->summary->has_effects |= has_effect(survey, instruction);
    FOR_EACH_REGISTER(operand, code, instruction) {
        if (operand->is_written)
            note_write(survey, operand->reg);
        if (is_async && (operand->is_written || operand->place == IR_IN_VECTOR))
            survey->traits[operand->reg] |= FLOW_VOLATILE;
    }
    return true;
}

static flow_formals find_formals(arena *memory, const ir_function *code, const map *numbers,
                                 ptx_field list)
{
    const ir_program *program = code->program;
    flow_formals formals = {0};

    FOR_EACH_CHILD(node, program->module, node_child(program->module, code->node, list)) {
        const symbol_entry *symbol = symbol_of(program->symbols, node);

        VECTOR_PUSH(
            memory, &formals,
            (flow_formal){symbol,
                          symbol ? map_get(numbers, symbol_id(program->symbols, symbol)) : 0});
    }
    return formals;
}

static void survey_registers(surveyor *survey, arena *scratch)
{
    const ir_function *code = survey->code;
    flow_summary *summary = survey->summary;
    map numbers = {0}; /* of the registers that are parameters or results */

    survey->traits[IR_CARRY] = FLOW_VOLATILE;
    for (uint32_t reg = IR_CARRY + 1; reg < code->register_count; reg++) {
        const symbol_facts *declared = code->registers[reg]->declared;

        if (declared->kind != PTX_SYMBOL_VARIABLE)
            *map_slot(scratch, &numbers, symbol_id(code->program->symbols, code->registers[reg])) =
                reg;
        if (!declared->function) {
            survey->traits[reg] = FLOW_VOLATILE;
            summary->has_effects = true;
        }
    }
    summary->parameters = find_formals(survey->memory, code, &numbers, PTX_FIELD_PARAMETERS);
    summary->results = find_formals(survey->memory, code, &numbers, PTX_FIELD_RESULTS);
    for (size_t i = 0; i < summary->parameters.count; i++)
        note_write(survey, summary->parameters.items[i].reg);
}

static int compare_offsets(const void *left, const void *right)
{
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

static void sort_starts(arena *memory, index_list *starts)
{
    size_t kept = 1;

    VECTOR_PUSH(memory, starts, 0);
    sort_items(memory, starts->items, starts->count, sizeof *starts->items, compare_offsets);
    for (size_t i = 1; i < starts->count; i++) {
        if (starts->items[i] != starts->items[kept - 1])
            starts->items[kept++] = starts->items[i];
    }
    starts->count = kept;
}

static bool runs_into_next(const ir_function *code, uint32_t block)
{
    const uint32_t last = ir_last_instruction(code, block);

    return block + 1 < code->exit && graph_degree(&code->successors, block) == 1 &&
           *graph_targets(&code->successors, block) == block + 1 &&
           graph_degree(&code->predecessors, block + 1) == 1 &&
           (last == NO_INDEX || !ir_guard(code, last));
}

typedef struct open_stop {
    flow_stop stop;
    uint32_t untried; /* of its successors */
} open_stop;

static open_stop open_stop_at(const ir_function *code, uint32_t block)
{
    flow_stop stop = {block, block, .first = code->blocks[block].first,
                      .end = code->blocks[block].end};

    while (runs_into_next(code, stop.last_block)) {
        const uint32_t end = code->blocks[++stop.last_block].end;

        stop.end = end ? end : stop.end;
    }
    return (open_stop){stop, graph_degree(&code->successors, stop.last_block)};
}

/* Postorder. Going to the later successor first keeps a compiler's layout, in which the blocks of a
 * loop lie together. */
static stop_list find_postorder(arena *scratch, const ir_function *code)
{
    bool *is_seen = ARENA_ARRAY(scratch, bool, code->block_count);
    VECTOR(open_stop) path = {0};
    stop_list stops = {0};

    is_seen[code->exit] = true;
    for (VECTOR_PUSH(scratch, &path, open_stop_at(code, IR_ENTRY)); path.count;) {
        open_stop *top = &VECTOR_LAST(&path);

        if (!top->untried) {
            VECTOR_PUSH(scratch, &stops, VECTOR_POP(&path).stop);
            continue;
        }

        const uint32_t next =
            graph_targets(&code->successors, top->stop.last_block)[--top->untried];

        if (!is_seen[next])
            VECTOR_PUSH(scratch, &path, open_stop_at(code, next));
        is_seen[next] = true;
    }
    return stops;
}

static void find_order(flow_summary *summary, arena *memory, arena *scratch)
{
    const ir_function *code = summary->code;
    const stop_list postorder = find_postorder(scratch, code);
    flow_stop *order = ARENA_ARRAY(memory, flow_stop, postorder.count);
    uint32_t *places = no_index_array(scratch, code->block_count);

    for (uint32_t place = 0; place < postorder.count; place++) {
        order[place] = postorder.items[postorder.count - 1 - place];
        places[order[place].block] = place;
        FOR_EACH_TARGET(next, &code->successors, order[place].last_block) {
            if (places[*next] == NO_INDEX)
                continue;
            order[places[*next]].last_return = place + 1;
            summary->has_loops = true;
        }
    }
    summary->order = order;
    summary->stop_count = (uint32_t)postorder.count;
}

/* Whether some edge goes back to a stop that does not lie on every path to it. It is safe to say so
 * where that is too much work to find out. */
static bool is_tangled(const flow_summary *summary, arena *scratch)
{
    const ir_function *code = summary->code;
    uint32_t *regions = ARENA_ARRAY(scratch, uint32_t, code->block_count); /* of the stops passed */
    flow_route route = route_start(scratch);

    route_add_labels(&route, code->block_count);
    route_jump(&route, IR_ENTRY);
    for (const flow_stop *stop = summary->order; stop < summary->order + summary->stop_count;
         stop++) {
        route_arrive(&route, stop->block, 0);
        regions[stop->block] = route.region;
        FOR_EACH_TARGET(next, &code->successors, stop->last_block) {
            if (!regions[*next])
                route_jump(&route, *next);
            else if (!route_has_passed(&route, regions[*next]))
                return true;
            if (route_is_lost(&route, code->instruction_count))
                return true;
        }
    }
    return false;
}

flow_summary *flow_summarise(arena *memory, ir_function *code)
{
    arena *scratch = arena_child(memory);
    flow_summary *summary = ARENA_NEW(memory, flow_summary);
    surveyor survey = {.memory = memory,
                       .summary = summary,
                       .code = code,
                       .traits = ARENA_ARRAY(memory, uint8_t, code->register_count),
                       .roots = ARENA_ARRAY(scratch, uint8_t, code->register_count),
                       .is_written = ARENA_ARRAY(scratch, bool, code->register_count)};
    bool is_sound = true;

    summary->code = code;
    summary->traits = survey.traits;
    survey_registers(&survey, scratch);
    for (uint32_t i = 0; i < code->instruction_count && is_sound; i++)
        is_sound = survey_instruction(&survey, i);
    if (summary->depot)
        sort_starts(memory, &summary->variable_starts);
    ir_find_blocks(code);
    find_order(summary, memory, scratch);
    summary->is_tangled = summary->has_loops && is_tangled(summary, scratch);
    arena_free(scratch);
    return is_sound ? summary : NULL;
}
