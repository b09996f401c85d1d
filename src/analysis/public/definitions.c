/* Definitions and uses for <ptx/flow.h>. */
#include "analysis/definitions.h"

#include "analysis/public/analyse.h"

struct ptx_definitions {
    const ptx_code *code;
    flow_function *flow;
    const flow_definitions *all;
};

static void *make_definitions(ir_function *function, const ptx_code *code)
{
    ptx_definitions *definitions = ARENA_NEW(function->memory, ptx_definitions);
    flow_function *flow = flow_function_new(function);

    *definitions = (ptx_definitions){code, flow, flow_definitions_of(flow)};
    /* A pass would take a write whose readers were given up for a dead one. */
    if (flow->shortfall)
        arena_fail(function->memory, PTX_ERROR_LIMIT);
    return definitions;
}

ptx_status ptx_definitions_new(ptx_code *code, ptx_definitions **out)
{
    ptx_status status;

    *out = analyse(code, make_definitions, &status);
    return status;
}

void ptx_definitions_free(ptx_definitions *definitions)
{
    if (definitions)
        arena_free(definitions->flow->memory);
}

uint32_t ptx_definitions_count(const ptx_definitions *definitions)
{
    return definitions->all->count;
}

uint32_t ptx_definition_read_by(const ptx_definitions *definitions, ptx_operand operand)
{
    const ir_operand *read = code_operand(definitions->code, operand);

    return read && read->kind == IR_REGISTER && read->is_read
               ? flow_definition_read(definitions->flow, read)
               : PTX_NO_INDEX;
}

uint32_t ptx_definition_made_by(const ptx_definitions *definitions, ptx_operand operand)
{
    const ir_operand *write = code_operand(definitions->code, operand);
    const uint32_t made = write && write->kind == IR_REGISTER && write->is_written
                              ? flow_definition_made(definitions->flow, write)
                              : FLOW_UNTRACKED;

    return made == FLOW_UNTRACKED ? PTX_NO_INDEX : made;
}

ptx_definition_kind ptx_definition_kind_of(const ptx_definitions *definitions, uint32_t definition)
{
    if (definition == FLOW_UNTRACKED || definition >= definitions->all->count)
        return PTX_DEFINITION_UNKNOWN;
    if (definition == FLOW_UNDEFINED)
        return PTX_DEFINITION_UNDEFINED;
    return flow_is_write(definitions->all, definition) ? PTX_DEFINITION_WRITE
                                                       : PTX_DEFINITION_MERGE;
}

uint32_t ptx_definition_instruction(const ptx_definitions *definitions, uint32_t definition)
{
    return definition < definitions->all->count ? definitions->all->items[definition].instruction
                                                : PTX_NO_INDEX;
}

const uint32_t *ptx_definition_inputs(const ptx_definitions *definitions, uint32_t definition,
                                      size_t *count)
{
    return list_targets(&definitions->all->inputs, definition, count);
}

const uint32_t *ptx_definition_merges(const ptx_definitions *definitions, uint32_t definition,
                                      size_t *count)
{
    return list_targets(&definitions->all->merges, definition, count);
}

const uint32_t *ptx_definition_readers(const ptx_definitions *definitions, uint32_t definition,
                                       size_t *count)
{
    return list_targets(&definitions->all->readers, definition, count);
}
