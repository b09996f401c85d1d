#include "lint/evidence.h"

#include "support/buffer.h"

bool lint_takes_address(const isa_spelling *spelling)
{
    for (size_t i = 0; i < spelling->signature_count; i++) {
        const isa_signature *signature = &spelling->signatures[i];

        for (size_t j = 0; j < signature->operand_count; j++) {
            if (signature->operands[j].shape == ISA_SHAPE_ADDRESS ||
                signature->operands[j].shape == ISA_SHAPE_LIST)
                return true;
        }
    }
    return false;
}

void lint_note_origin(lint_context *lint, const flow_value *address, ptx_node user)
{
    const symbol_entry *base = symbol_at(lint->symbols, address->base);

    if (!address->origin.id || address->origin.id == user.id)
        return;
    if (!base || isa_converts_address(ir_forms_of(lint->program, address->origin)->spelling))
        lint_note(lint, address->origin, "the address comes from this '%s'",
                  node_text(lint->module, address->origin));
    else
        lint_note(lint, address->origin,
                  address->is_pointee ? "the address is loaded from '%s' here"
                                      : "the address of '%s' is taken here",
                  symbol_name(lint->symbols, base));
}

const char *lint_name_thread(lint_context *lint, const flow_shape *shape, uint32_t thread)
{
    const uint32_t x = flow_coordinate(shape, thread, 0), y = flow_coordinate(shape, thread, 1);

    if (shape->size[2] > 1)
        return arena_format(lint->memory, "thread (%u, %u, %u)", x, y,
                            flow_coordinate(shape, thread, 2));
    return shape->size[1] > 1 ? arena_format(lint->memory, "thread (%u, %u)", x, y)
                              : arena_format(lint->memory, "thread %u", x);
}

flow_divergences lint_find_divergences(lint_context *lint, flow_group group,
                                       flow_filter *needs_group)
{
    flow_function *flow = lint->flow;
    const flow_divergences found = flow_find_divergences(flow, group, needs_group);

    /* The callers cost a walk of the module, so they are only looked for when it matters. */
    if (!found.count || flow_is_kernel(flow) || flow->launch.threads)
        return found;

    const uint32_t threads = flow_callers_threads(lint->callees, lint->function);

    if (threads == 0 || threads == IR_MAX_THREADS)
        return found;
    flow->launch.threads = threads;
    flow->splits = NULL;
    return flow_find_divergences(flow, group, needs_group);
}

lint_mistake lint_divergence_mistake(const lint_context *lint, const flow_divergence *divergence)
{
    const ptx_node test = divergence->split.test;

    return (lint_mistake){test.id ? test : lint->code->instructions[divergence->decider].node, 0};
}

void lint_note_divergence(lint_context *lint, const flow_divergence *divergence)
{
    const ir_instruction *decider = &lint->flow->code->instructions[divergence->decider];
    const flow_split *split = &divergence->split;
    const bool is_elected = node_kind(lint->module, split->source) == PTX_NODE_INSTRUCTION;

    if (divergence->decider != divergence->instruction)
        lint_note(lint, decider->node,
                  isa_has_effect(decider->form->spelling, ISA_EFFECT_branches)
                      ? "the threads part at this branch"
                      : "some of the threads leave here");
    if (split->test.id && split->test.id != split->source.id) {
        if (split->one != split->other && !is_elected)
            lint_note(lint, split->test, "threads %u and %u disagree on this test", split->one,
                      split->other);
        else
            lint_note(lint, split->test, "the threads disagree on this test");
    }
    lint_note(lint, split->source,
              is_elected ? "this is true in one thread of each warp"
                         : "the predicate comes from this register, which differs among threads");
}
