#include "analysis/calls/walk.h"

#include "analysis/calls/steps.h"
#include "ir/call.h"

enum {
    DEEPEST_CALL = 128,
    /* In instructions. Past this, a function that only computes with floats is one like `sinf`. */
    LARGEST_FLOAT_HELPER = 128,
    /* What costs as much of the budget as an instruction: */
    STACK_BYTES_PER_INSTRUCTION = 8,
    OPERANDS_PER_INSTRUCTION = 8,

    MOST_RESTARTS = 3
};

typedef struct walker {
    flow_trace *trace;
    flow_stack *stack;
    flow_callees *callees;
    size_t budget, spent; /* instructions of callees */
    unsigned depth;
    bool enters_calls;
    const char *shortfall;
} walker;

static bool has_lost_its_way(const walker *walk)
{
    return route_is_lost(&walk->trace->route, walk->trace->steps.count);
}

static flow_instance start_instance(walker *walk, const flow_summary *function, flow_frame frame)
{
    flow_trace *trace = walk->trace;
    const ir_function *code = function->code;
    const flow_instance made = {.trace = trace,
                                .stack = walk->stack,
                                .function = function,
                                .code = code,
                                .frame = (uint32_t)trace->frames.count,
                                .cell_shift = (uint32_t)trace->cells.count - 1};

    VECTOR_PUSH(trace->memory, &trace->frames, frame);
    VECTOR_PUSH(trace->memory, &trace->bodies, code);
    VECTOR_RESERVE(trace->memory, &trace->cells, code->register_count);

    flow_cell *cells = trace->cells.items + made.cell_shift;
    const ptx_symbols *symbols = code->program->symbols;
    const symbol_entry *const *registers = code->registers;
    const uint8_t *traits = function->traits;

    trace->cells.count += code->register_count - 1;
    for (uint32_t reg = IR_CARRY + 1, count = code->register_count; reg < count; reg++)
        cells[reg] = (flow_cell){.symbol = symbol_id(symbols, registers[reg]),
                                 .width = (uint8_t)isa_type_bits(registers[reg]->declared->type),
                                 .is_written_once = traits[reg] == FLOW_WRITTEN_ONCE,
                                 .is_volatile = traits[reg] & FLOW_VOLATILE};
    return made;
}

/* With the guard of the trace's `next`, which it then clears. */
static void jump(flow_trace *trace, uint32_t label)
{
    trace_add_step(trace, STEP_JUMP)->label = label;
    route_jump(&trace->route, label);
    trace->next.guard = 0;
    trace->next.is_inverted = false;
}

/* Whether a register or a constant meets a register, or a `.param` variable a `.param`. */
static bool can_bind(const flow_instance *caller, const ir_operand *actual,
                     const symbol_entry *formal)
{
    if (!formal)
        return false;

    const symbol_facts *declared = formal->declared;

    if (symbol_is_register(formal))
        return steps_can_copy(actual) && !(ir_is_constant(actual) && actual->is_written) &&
               !declared->vector_length && !declared->is_array && declared->type != ISA_TYPE_pred &&
               declared->size > 0 && declared->size <= WIDEST_COPY;
    return actual->kind == IR_VARIABLE && ir_is_bare(actual) &&
           ir_symbol(caller->code, actual)->declared->space == ISA_SPACE_PARAM;
}

static bool can_bind_all(const flow_instance *caller, const ir_operand *actuals,
                         const flow_formals *formals)
{
    if (formals->count != (actuals ? actuals->count : 0))
        return false;
    for (size_t i = 0; i < formals->count; i++) {
        if (!can_bind(caller, &ir_parts(actuals)[i], formals->items[i].symbol))
            return false;
    }
    return true;
}

static void bind_variables(const flow_instance *caller, const ir_operand *actuals,
                           const flow_formals *formals)
{
    for (size_t i = 0; i < formals->count; i++) {
        const ir_operand *actual = &ir_parts(actuals)[i];

        if (actual->kind != IR_VARIABLE)
            continue;

        const flow_fact place = instance_address_of(caller, actual);

        stack_bind(caller->stack,
                   symbol_id(caller->code->program->symbols, formals->items[i].symbol), &place);
    }
}

static void pass_registers(const flow_instance *caller, const ir_operand *actuals,
                           const flow_instance *callee, const flow_formals *formals)
{
    for (size_t i = 0; i < formals->count; i++) {
        const ir_operand *actual = &ir_parts(actuals)[i];
        const flow_formal *formal = &formals->items[i];
        const uint32_t cell = formal->reg ? instance_cell(callee, formal->reg) : CELL_UNKNOWN;
        const unsigned bytes = (unsigned)formal->symbol->declared->size;

        if (actual->kind == IR_VARIABLE || (!actual->is_written && !formal->reg))
            continue;

        const flow_reading value = actual->is_written ? trace_read(caller->trace, cell)
                                                      : steps_read(caller, actual, bytes);

        trace_copy(caller->trace, actual->is_written ? instance_cell(caller, actual->reg) : cell,
                   &value, bytes, false);
    }
}

/* For a callee without effects, whose results are not worked out. They may be made from the
 * arguments. */
static void forget_operands(const flow_instance *caller, const ir_operand *actuals)
{
    flow_trace *trace = caller->trace;

    for (uint32_t i = 0; actuals && i < actuals->count; i++) {
        const ir_operand *actual = &ir_parts(actuals)[i];

        if (actual->kind == IR_VARIABLE) {
            const flow_fact place = instance_address_of(caller, actual);

            if (place.kind == FACT_PLACE)
                stack_index(caller->stack, place.variable, actual->is_written);
        } else if (actual->is_written) {
            trace_copy(trace, instance_cell(caller, actual->reg),
                       &(flow_reading){.cell = CELL_UNKNOWN}, WIDEST_COPY, false);
        } else if (actual->kind == IR_REGISTER) {
            trace_leak(trace, instance_cell(caller, actual->reg), false);
        }
    }
}

static bool is_worth_entering(const flow_summary *callee, const ir_call *call)
{
    return callee->has_effects ||
           (call->results &&
            !(callee->has_floats && callee->code->instruction_count > LARGEST_FLOAT_HELPER));
}

static bool can_afford(walker *walk, const flow_summary *callee)
{
    const ir_function *code = callee->code;
    const size_t edges = code->successors.starts[code->block_count];
    const size_t cost =
        code->instruction_count + code->operand_count / OPERANDS_PER_INSTRUCTION + edges;

    if (walk->depth == DEEPEST_CALL) {
        walk->shortfall = "its calls are nested too deeply";
        return false;
    }
    if (walk->spent + cost + stack_size(walk->stack) / STACK_BYTES_PER_INSTRUCTION > walk->budget) {
        walk->shortfall = "its calls lead to too much code";
        return false;
    }
    walk->spent += cost;
    return true;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_CALL bounds the depth. */

static bool walk_body(walker *walk, const flow_instance *in);

/* These return whether a thread can get to the end. */

static bool enter_call(walker *walk, const flow_instance *caller, uint32_t instruction,
                       const ir_call *call, const flow_summary *function)
{
    flow_trace *trace = walk->trace;
    const uint32_t skip = trace->next.guard ? route_add_labels(&trace->route, 1) : NO_INDEX;

    if (skip != NO_INDEX) {
        trace->next.is_inverted = !trace->next.is_inverted;
        jump(trace, skip);
        route_enter(&trace->route, trace->route.region);
    }

    const flow_step at_call = trace->next;
    const flow_instance callee =
        start_instance(walk, function,
                       (flow_frame){function->code->symbol,
                                    caller->code->instructions[instruction].node, caller->frame});

    bind_variables(caller, call->arguments, &function->parameters);
    bind_variables(caller, call->results, &function->results);
    pass_registers(caller, call->arguments, &callee, &function->parameters);
    walk->depth++;

    const bool returns = walk_body(walk, &callee);

    walk->depth--;
    trace->next = at_call;
    if (returns)
        pass_registers(caller, call->results, &callee, &function->results);
    if (skip == NO_INDEX)
        return returns;
    if (returns)
        jump(trace, skip);
    return route_arrive(&trace->route, skip, trace_time(trace));
}

static bool walk_call(walker *walk, const flow_instance *caller, uint32_t instruction)
{
    const ir_call call = ir_call_of(caller->code, instruction);
    const symbol_entry *function =
        walk->enters_calls ? ir_direct_callee(caller->code, &call) : NULL;
    const flow_summary *callee = function ? flow_summary_of(walk->callees, function) : NULL;

    if (callee && can_bind_all(caller, call.results, &callee->results) &&
        can_bind_all(caller, call.arguments, &callee->parameters)) {
        if (is_worth_entering(callee, &call) && callee->cycle != caller->function->cycle &&
            can_afford(walk, callee))
            return enter_call(walk, caller, instruction, &call, callee);
        if (!callee->has_effects) {
            forget_operands(caller, call.results ? call.arguments : NULL);
            forget_operands(caller, call.results);
            return true;
        }
    }
    steps_add(caller, instruction);
    return true;
}

/* Any entry of a table may be taken. */
static void leave_table(const flow_instance *in, uint32_t block, uint32_t first_label)
{
    const digraph *successors = &in->code->successors;
    const uint32_t count = graph_degree(successors, block);

    for (uint32_t i = 0; i < count; i++) {
        in->trace->next.guard = i + 1 < count ? CELL_UNKNOWN : 0;
        jump(in->trace, first_label + graph_targets(successors, block)[i]);
    }
}

static void skip_instructions(const flow_instance *in, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        steps_skip(in, i);
}

static void walk_stop(walker *walk, const flow_instance *in, const flow_stop *stop,
                      uint32_t first_label)
{
    const ir_function *code = in->code;
    flow_trace *trace = walk->trace;
    const unsigned leaves = ISA_EFFECT_branches | ISA_EFFECT_returns | ISA_EFFECT_exits;
    const unsigned jumps =
        ISA_EFFECT_branches | (in->frame == FLOW_OWN_FRAME ? 0 : ISA_EFFECT_returns);
    const uint32_t *successors = graph_targets(&code->successors, stop->last_block);
    const uint32_t degree = graph_degree(&code->successors, stop->last_block);
    bool goes_on = degree > 0;

    for (uint32_t i = stop->first; i < stop->end; i++) {
        const unsigned effects = ir_spelling(code, i)->effects;

        if ((effects & ISA_EFFECT_branches) && code->instructions[i].block != stop->last_block)
            continue;
        if (!steps_start(in, i)) {
            steps_skip(in, i);
            continue;
        }
        goes_on &= !(effects & leaves) || trace->next.guard;
        if (!(effects & (jumps | ISA_EFFECT_calls))) {
            steps_add(in, i);
        } else if (effects & jumps) {
            if (degree > 0)
                jump(trace, first_label + successors[degree - 1]);
        } else if (!walk_call(walk, in, i)) {
            skip_instructions(in, i + 1, stop->end);
            return;
        }
    }
    trace->next.guard = 0;
    if (stop->block > code->exit)
        leave_table(in, stop->block, first_label);
    else if (goes_on)
        jump(trace, first_label + successors[0]);
}

static bool walk_body(walker *walk, const flow_instance *in)
{
    const flow_summary *function = in->function;
    flow_trace *trace = walk->trace;
    flow_route *route = &trace->route;
    const uint32_t first_label = route_add_labels(route, in->code->block_count);
    const uint32_t entry = route->region;
    const size_t outer_loops = route->loops.count;

    route_jump(route, first_label + IR_ENTRY);
    trace->next = (flow_step){.frame = in->frame};
    for (uint32_t place = 0; place < function->stop_count && !has_lost_its_way(walk); place++) {
        const flow_stop *stop = &function->order[place];

        stack_note_escapes(walk->stack);
        while (route->loops.count > outer_loops && VECTOR_LAST(&route->loops).end <= place)
            route->loops.count--;
        /* The way back to it need not lead through it first. */
        if (stop->last_return && function->is_tangled)
            route->labels.items[first_label + stop->block].dominator = entry;
        if (!route_arrive(route, first_label + stop->block, trace_time(trace))) {
            skip_instructions(in, stop->first, stop->end);
            continue;
        }
        if (stop->last_return)
            VECTOR_PUSH(trace->memory, &route->loops,
                        (route_loop){trace_time(trace), route->region, stop->last_return});
        walk_stop(walk, in, stop, first_label);
    }
    stack_note_escapes(walk->stack);
    route->loops.count = outer_loops;
    return route_arrive(route, first_label + in->code->exit, trace_time(trace));
}

/* NOLINTEND(misc-no-recursion) */

static walker walk_once(arena *memory, flow_callees *callees, const flow_summary *function,
                        flow_doubts *doubts)
{
    const symbol_entry *symbol = function->code->symbol;
    flow_trace *trace = trace_new(memory, function->code->instruction_count);
    walker walk = {.trace = trace,
                   .stack = stack_new(trace, doubts, function->code->instruction_count),
                   .callees = callees,
                   .budget = flow_call_budget(callees),
                   .enters_calls = flow_is_root(callees, symbol)};
    const flow_instance own =
        start_instance(&walk, function, (flow_frame){symbol, NO_NODE, NO_INDEX});

    doubts->has_grown = false;
    walk_body(&walk, &own);
    stack_finish(walk.stack);
    return walk;
}

flow_trace *flow_walk(arena *memory, flow_callees *callees, const flow_summary *function,
                      const char **shortfall)
{
    flow_doubts doubts = {.memory = memory};
    walker walk = walk_once(arena_child(memory), callees, function, &doubts);

    for (unsigned count = 1; doubts.has_grown && !has_lost_its_way(&walk); count++) {
        arena_free(walk.trace->memory);
        doubts.is_about_all = count == MOST_RESTARTS;
        walk = walk_once(arena_child(memory), callees, function, &doubts);
    }
    flow_spend_on_calls(callees, walk.spent);
    if (has_lost_its_way(&walk)) {
        *shortfall = "too many of its branches cross each other";
        return NULL;
    }
    *shortfall = walk.shortfall;
    return walk.trace;
}
