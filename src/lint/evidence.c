#include "lint/evidence.h"

bool lint_takes_address(const isa_spelling *spelling)
{
    for (size_t i = 0; i < spelling->signature_count; i++) {
        const isa_signature *signature = &spelling->signatures[i];

        for (size_t j = 0; j < signature->operand_count; j++) {
            if (signature->operands[j].shape == ISA_SHAPE_ADDRESS)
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
    if (!base || lint_converts_address(ir_forms_of(lint->program, address->origin)->spelling))
        lint_note(lint, address->origin, "the address comes from this '%s'",
                  node_text(lint->module, address->origin));
    else
        lint_note(lint, address->origin,
                  address->is_pointee ? "the address is loaded from '%s' here"
                                      : "the address of '%s' is taken here",
                  symbol_name(lint->symbols, base));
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
        if (split->splits_warp && !is_elected)
            lint_note(lint, split->test, "threads %u and %u, of one warp, disagree on this test",
                      split->one, split->other);
        else
            lint_note(lint, split->test, "the threads disagree on this test");
    }
    lint_note(lint, split->source,
              is_elected ? "this is true in one thread of each warp"
                         : "the predicate comes from this register, which differs among threads");
}
