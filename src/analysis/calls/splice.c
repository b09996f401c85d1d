#include "analysis/calls/splice.h"

#include "ir/call.h"

enum {
    DEEPEST_CALL = 24,
    WIDEST_COPY = 8 /* bytes */
};

typedef struct splicer {
    flow_draft *draft;
    flow_callees *callees;
    bool enters_calls;
} splicer;

/* One copy of a function's body. */
typedef struct instance {
    const ir_function *code;
    uint32_t frame;
    uint32_t register_shift; /* what is added to the numbers of its registers */
} instance;

static ir_operand renumbered(ir_operand operand, const instance *in)
{
    if (operand.kind == IR_REGISTER && operand.reg != IR_CARRY)
        operand.reg += in->register_shift;
    return operand;
}

static void add_operand(flow_draft *draft, ir_operand operand)
{
    VECTOR_PUSH(draft->memory, &draft->operands, operand);
}

/* Its operands are added next. */
static void add_instruction(flow_draft *draft, const instance *in, ir_instruction instruction)
{
    instruction.start = (uint32_t)draft->operands.count;
    VECTOR_PUSH(draft->memory, &draft->instructions, instruction);
    VECTOR_PUSH(draft->memory, &draft->frame_of, in->frame);
}

static void copy_instruction(flow_draft *draft, const instance *in, uint32_t instruction)
{
    add_instruction(draft, in, in->code->instructions[instruction]);
    FOR_EACH_OPERAND(operand, in->code, instruction)
        add_operand(draft, renumbered(*operand, in));
}

/* A branch with the instruction's guard, or its opposite. Returns the operand that is to hold the
 * target. */
static uint32_t add_branch(const splicer *splice, const instance *in, uint32_t instruction,
                           bool inverts_guard)
{
    const ir_instruction *at = &in->code->instructions[instruction];
    flow_draft *draft = splice->draft;

    add_instruction(draft, in,
                    (ir_instruction){.form = flow_branch_form(splice->callees),
                                     .node = at->node,
                                     .operand_count = 1,
                                     .is_guarded = at->is_guarded});
    if (at->is_guarded) {
        add_operand(draft, renumbered(*ir_guard(in->code, instruction), in));
        VECTOR_LAST(&draft->operands).is_inverted ^= inverts_guard;
    }
    add_operand(draft, (ir_operand){.kind = IR_INTEGER, .node = at->node});
    return (uint32_t)draft->operands.count - 1;
}

static ptx_node first_formal(const ir_function *callee, ptx_field list)
{
    const ptx_module *module = callee->program->module;

    return node_first_child(module, node_child(module, callee->node, list));
}

/* Whether a register or a constant meets a register, or a `.param` variable a `.param`. */
static bool can_bind(const instance *caller, const ir_operand *actual, const symbol_entry *formal)
{
    const symbol_entry *given = ir_symbol(caller->code, actual);

    if (!formal || (!ir_is_constant(actual) && !ir_is_bare(actual)))
        return false;
    if (symbol_is_register(formal))
        return (actual->kind == IR_REGISTER || (ir_is_constant(actual) && !actual->is_written)) &&
               !actual->is_vector && !formal->declared->vector_length &&
               !formal->declared->is_array && formal->declared->type != ISA_TYPE_pred &&
               formal->declared->size > 0 && formal->declared->size <= WIDEST_COPY;
    return actual->kind == IR_VARIABLE && given->declared->space == ISA_SPACE_PARAM &&
           (given->declared->kind != PTX_SYMBOL_PARAMETER || caller->frame != FLOW_OWN_FRAME);
}

static bool can_bind_all(const instance *caller, const ir_operand *actuals,
                         const ir_function *callee, ptx_field list)
{
    const ir_program *program = callee->program;
    ptx_node formal = first_formal(callee, list);

    for (uint32_t i = 0; actuals && i < actuals->count; i++) {
        if (!can_bind(caller, &ir_parts(actuals)[i], symbol_of(program->symbols, formal)))
            return false;
        formal = node_next_sibling(program->module, formal);
    }
    return !formal.id;
}

/* A register of the callee, which gets a number if the body never names it. */
static ir_operand formal_register(flow_draft *draft, const instance *callee,
                                  const symbol_entry *formal)
{
    ir_operand operand = {.kind = IR_REGISTER, .type = formal->declared->type};

    for (operand.reg = 1; operand.reg < callee->code->register_count; operand.reg++) {
        if (callee->code->registers[operand.reg] == formal)
            return renumbered(operand, callee);
    }
    operand.reg = (uint32_t)draft->registers.count;
    VECTOR_PUSH(draft->memory, &draft->registers, formal);
    return operand;
}

static void copy_register(const splicer *splice, const instance *caller, const instance *callee,
                          const ir_operand *actual, const symbol_entry *formal)
{
    flow_draft *draft = splice->draft;
    ir_operand outer = renumbered(*actual, caller), inner = formal_register(draft, callee, formal);

    outer.place = IR_IN_INSTRUCTION;
    outer.is_partial = false;
    inner.node = outer.node;
    inner.is_read = outer.is_written;
    inner.is_written = !outer.is_written;
    add_instruction(draft, caller,
                    (ir_instruction){.form = flow_copy_form(
                                         splice->callees, (unsigned)formal->declared->size, false),
                                     .node = draft->frames.items[callee->frame].call,
                                     .operand_count = 2});
    add_operand(draft, outer.is_written ? outer : inner);
    add_operand(draft, outer.is_written ? inner : outer);
}

static void bind_all(const splicer *splice, const instance *caller, const ir_operand *actuals,
                     const instance *callee, ptx_field list)
{
    const ir_program *program = callee->code->program;
    flow_draft *draft = splice->draft;
    ptx_node node = first_formal(callee->code, list);

    for (uint32_t i = 0; node.id; i++, node = node_next_sibling(program->module, node)) {
        const symbol_entry *formal = symbol_of(program->symbols, node);
        const ir_operand *actual = &ir_parts(actuals)[i];

        if (symbol_is_register(formal)) {
            copy_register(splice, caller, callee, actual, formal);
            continue;
        }

        const uint32_t object = draft_object(draft, caller->frame, actual->symbol);

        *map_slot(draft->memory, &draft->objects,
                  map_pair(callee->frame, symbol_id(program->symbols, formal))) = object;
    }
}

static bool may_enter(const flow_draft *draft, uint32_t frame, const symbol_entry *function)
{
    for (size_t depth = 0; frame != NO_INDEX; frame = draft->frames.items[frame].caller) {
        if (draft->frames.items[frame].function == function || ++depth > DEEPEST_CALL)
            return false;
    }
    return true;
}

/* The body that is to replace the call; NULL if the call stays. */
static const ir_function *choose_body(const splicer *splice, const instance *caller,
                                      const ir_call *call)
{
    const symbol_entry *function = ir_direct_callee(caller->code, call);
    const ir_function *body =
        function && splice->enters_calls ? flow_callee_body(splice->callees, function) : NULL;

    return body && may_enter(splice->draft, caller->frame, body->symbol) &&
                   can_bind_all(caller, call->results, body, PTX_FIELD_RESULTS) &&
                   can_bind_all(caller, call->arguments, body, PTX_FIELD_PARAMETERS) &&
                   flow_spend_copies(splice->callees, body->instruction_count + 1)
               ? body
               : NULL;
}

static instance start_instance(flow_draft *draft, const ir_function *code, flow_frame frame)
{
    const instance made = {code, (uint32_t)draft->frames.count,
                           (uint32_t)draft->registers.count - 1};

    VECTOR_PUSH(draft->memory, &draft->frames, frame);
    for (uint32_t reg = 1; reg < code->register_count; reg++)
        VECTOR_PUSH(draft->memory, &draft->registers, code->registers[reg]);
    return made;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_CALL bounds the depth. */

static void copy_body(const splicer *splice, const instance *in);

static void copy_call(const splicer *splice, const instance *caller, uint32_t instruction)
{
    flow_draft *draft = splice->draft;
    const ir_instruction *at = &caller->code->instructions[instruction];
    const ir_call call = ir_call_of(caller->code, instruction);
    const ir_function *body = choose_body(splice, caller, &call);

    if (!body) {
        copy_instruction(draft, caller, instruction);
        return;
    }

    const uint32_t skip = at->is_guarded ? add_branch(splice, caller, instruction, true) : NO_INDEX;
    const instance callee =
        start_instance(draft, body, (flow_frame){body->symbol, at->node, caller->frame});

    bind_all(splice, caller, call.arguments, &callee, PTX_FIELD_PARAMETERS);
    copy_body(splice, &callee);
    bind_all(splice, caller, call.results, &callee, PTX_FIELD_RESULTS);
    if (skip != NO_INDEX)
        draft->operands.items[skip].bits = draft->instructions.count;
}

static void copy_body(const splicer *splice, const instance *in)
{
    flow_draft *draft = splice->draft;
    const ir_function *code = in->code;
    const uint32_t end = code->instruction_count;
    uint32_t *places = arena_resize(draft->memory, NULL, (size_t)end + 1, sizeof *places);
    edge_list branches = {0}; /* from an operand of the draft to an instruction of `code` */

    for (uint32_t i = 0; i < end; i++) {
        const bool returns =
            in->frame != FLOW_OWN_FRAME && ir_has_effect(code, i, ISA_EFFECT_returns);

        places[i] = (uint32_t)draft->instructions.count;
        if (ir_has_effect(code, i, ISA_EFFECT_calls)) {
            copy_call(splice, in, i);
        } else if (ir_has_effect(code, i, ISA_EFFECT_branches)) {
            const graph_edge branch = {
                add_branch(splice, in, i, false),
                ir_place_of_label(code, ir_symbol(code, ir_operands(code, i)))};

            VECTOR_PUSH(draft->memory, &branches, branch);
        } else if (!returns) {
            copy_instruction(draft, in, i);
        } else if (i + 1 < end) {
            const graph_edge branch = {add_branch(splice, in, i, false), end};

            VECTOR_PUSH(draft->memory, &branches, branch);
        }
    }
    places[end] = (uint32_t)draft->instructions.count;
    for (size_t i = 0; i < branches.count; i++)
        draft->operands.items[branches.items[i].from].bits = places[branches.items[i].to];
    arena_release(branches.items);
    arena_release(places);
}

/* NOLINTEND(misc-no-recursion) */

void flow_splice(flow_draft *draft, flow_callees *callees, const ir_function *code)
{
    const splicer splice = {draft, callees, code->symbol->declared->kind == PTX_SYMBOL_KERNEL};

    VECTOR_RESERVE(draft->memory, &draft->operands, (size_t)code->operand_count + 1);
    VECTOR_RESERVE(draft->memory, &draft->instructions, (size_t)code->instruction_count + 1);
    VECTOR_PUSH(draft->memory, &draft->registers, NULL); /* IR_CARRY */

    const instance own = start_instance(draft, code, (flow_frame){code->symbol, NO_NODE, NO_INDEX});

    copy_body(&splice, &own);
    add_instruction(draft, &own, (ir_instruction){0});
}
