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
    uint32_t *actions = arena_resize(flow->memory, NULL, code->instruction_count, sizeof *actions);
    uint32_t count = 0;

    for (uint32_t block = 0; block < code->block_count; block++) {
        for (uint32_t i = code->blocks[block].first, end = code->blocks[block].end; i < end; i++) {
            actions[count] = i;
            count += is_action(code->instructions[i].form);
        }
        starts[block + 1] = count;
    }
    actions = arena_resize(flow->memory, actions, count, sizeof *actions);
    flow->actions = (digraph){code->block_count, starts, actions};
    return &flow->actions;
}
