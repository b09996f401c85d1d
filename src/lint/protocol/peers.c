#include "lint/protocol/peers.h"

#include <string.h>

#include "analysis/values/accesses.h"

enum {
    LONGEST_CHAIN = 16 /* of copies */
};

static bool is_own_rank(flow_function *flow, const ir_operand *rank)
{
    for (size_t length = 0; rank->kind == IR_REGISTER && length < LONGEST_CHAIN; length++) {
        const uint32_t writer =
            flow_definitions_of(flow)->items[flow_definition_read(flow, rank)].instruction;

        if (writer == NO_INDEX ||
            flow->code->instructions[writer].form->operation.op != ISA_OPERATION_copy)
            return false;
        rank = &ir_operands(flow->code, writer)[1];
    }
    return rank->kind == IR_SPECIAL &&
           strcmp(ir_symbol(flow->code, rank)->declared->special->name, "%cluster_ctarank") == 0;
}

static bool passes_address_on(const ir_form *form)
{
    switch (form->signature ? form->spelling->operation : ISA_OPERATION_NONE) {
    case ISA_OPERATION_copy:
    case ISA_OPERATION_convert:
    case ISA_OPERATION_add:
    case ISA_OPERATION_subtract:
    case ISA_OPERATION_multiply:
    case ISA_OPERATION_and:
    case ISA_OPERATION_or:
    case ISA_OPERATION_xor:
    case ISA_OPERATION_select:
    case ISA_OPERATION_to_generic:
    case ISA_OPERATION_from_generic:
        return true;
    default:
        return false;
    }
}

typedef struct tracer {
    flow_function *flow;
    uint32_t *mappings; /* by definition */
    index_list pending;
} tracer;

static void mark(tracer *trace, uint32_t definition, uint32_t mapping)
{
    if (definition < FLOW_FIRST_DEFINITION || trace->mappings[definition] != NO_INDEX)
        return;
    trace->mappings[definition] = mapping;
    VECTOR_PUSH(trace->flow->memory, &trace->pending, definition);
}

static void mark_result(tracer *trace, uint32_t instruction, uint32_t mapping)
{
    const ir_operand *result = ir_operands(trace->flow->code, instruction);

    if (result->kind == IR_REGISTER)
        mark(trace, flow_definition_made(trace->flow, result), mapping);
}

static const uint32_t *trace_mappings(flow_function *flow)
{
    const ir_function *code = flow->code;
    const flow_definitions *all = flow_definitions_of(flow);
    tracer trace = {.flow = flow, .mappings = no_index_array(flow->memory, all->count)};

    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (ir_spelling(code, i)->operation == ISA_OPERATION_map_to_peer && ir_signature(code, i) &&
            !is_own_rank(flow, &ir_operands(code, i)[2]))
            mark_result(&trace, i, i);
    }
    while (trace.pending.count > 0) {
        const uint32_t definition = VECTOR_POP(&trace.pending);

        FOR_EACH_TARGET(merge, &all->merges, definition)
            mark(&trace, *merge, trace.mappings[definition]);
        FOR_EACH_TARGET(reader, &all->readers, definition) {
            if (passes_address_on(code->instructions[*reader].form))
                mark_result(&trace, *reader, trace.mappings[definition]);
        }
    }
    return trace.mappings;
}

const uint32_t *lint_find_peer_accesses(flow_function *flow)
{
    const uint32_t *mappings = trace_mappings(flow);
    const flow_accesses *accesses = flow_accesses_of(flow);
    uint32_t *found = no_index_array(flow->memory, flow->code->instruction_count);

    for (size_t i = 0; i < accesses->count; i++) {
        const flow_access *access = &accesses->items[i];

        if (found[access->instruction] == NO_INDEX && isa_role_touches_memory(access->role) &&
            (access->space == ISA_SPACE_SHARED || access->space == ISA_SPACE_GENERIC))
            found[access->instruction] =
                mappings[flow_definition_read(flow, ir_base(access->operand))];
    }
    return found;
}
