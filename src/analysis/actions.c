#include "analysis/actions.h"

static bool is_action(const ir_form *form)
{
    return !form->is_arithmetic &&
           !(form->signature && isa_has_effect(form->spelling, ISA_EFFECT_branches));
}

const digraph *flow_actions_of(flow_function *flow)
{
    if (flow->actions.starts)
        return &flow->actions;

    const ir_function *code = flow->code;
    uint32_t *starts = ARENA_ARRAY(flow->memory, uint32_t, (size_t)code->block_count + 1);
    index_list actions = {0};

    VECTOR_RESERVE(flow->memory, &actions, (size_t)code->instruction_count + 1);
    for (uint32_t block = 0, count = 0; block < code->block_count; block++) {
        for (uint32_t i = code->blocks[block].first, end = code->blocks[block].end; i < end; i++) {
            actions.items[count] = i;
            count += is_action(code->instructions[i].form);
        }
        starts[block + 1] = count;
    }
    /* An empty graph has its targets too. */
    actions.count = (size_t)starts[code->block_count] + 1;
    VECTOR_TRIM(flow->memory, &actions);
    flow->actions = (digraph){code->block_count, starts, actions.items};
    return &flow->actions;
}
