#include "lint/order.h"

#include "analysis/actions.h"
#include "ir/call.h"

bool lint_is_opaque(const ir_function *code, uint32_t instruction)
{
    return ir_has_effect(code, instruction, ISA_EFFECT_calls)
               ? !ir_is_system_call(code, instruction)
               : !ir_signature(code, instruction);
}

bool lint_has_opaque(flow_function *flow)
{
    FOR_EACH_ACTION(action, flow) {
        if (lint_is_opaque(flow->code, *action))
            return true;
    }
    return false;
}

/* The blocks that one or more `edges` lead to from the block of a marked instruction. */
static const bool *blocks_beyond(const flow_function *flow, const bool *marked,
                                 const digraph *edges)
{
    bool *is_source = ARENA_ARRAY(flow->memory, bool, flow->code->block_count);
    bool *is_beyond = ARENA_ARRAY(flow->memory, bool, flow->code->block_count);

    for (uint32_t i = 0; i < flow->code->instruction_count; i++)
        is_source[flow_block_of(flow, i)] |= marked[i] && flow_is_reachable(flow, i);
    for (uint32_t block = 0; block < flow->code->block_count; block++) {
        FOR_EACH_TARGET(next, edges, block)
            is_beyond[*next] |= is_source[block];
    }
    graph_flood(flow->memory, edges, is_beyond);
    return is_beyond;
}

const bool *lint_mark_followers(const flow_function *flow, const bool *marked)
{
    const ir_function *code = flow->code;
    const bool *blocks = blocks_beyond(flow, marked, &code->successors);
    bool *follows = ARENA_ARRAY(flow->memory, bool, (size_t)code->instruction_count + 1);

    for (uint32_t i = 0; i <= code->instruction_count; i++) {
        const uint32_t block = code->instructions[i].block;
        const bool starts_block = i == 0 || code->instructions[i - 1].block != block;

        follows[i] = starts_block ? blocks[block] : follows[i - 1] || marked[i - 1];
    }
    return follows;
}

/* By instruction: whether any path from it goes on to a marked one. */
static const bool *mark_leaders(const flow_function *flow, const bool *marked)
{
    const ir_function *code = flow->code;
    const bool *blocks = blocks_beyond(flow, marked, &code->predecessors);
    bool *leads = ARENA_ARRAY(flow->memory, bool, code->instruction_count);

    for (uint32_t i = code->instruction_count; i-- > 0;) {
        const uint32_t block = code->instructions[i].block;

        leads[i] = i + 1 == code->blocks[block].end ? blocks[block] : leads[i + 1] || marked[i + 1];
    }
    return leads;
}

bool lint_has_other_role(const flow_function *flow, uint32_t instruction, const index_list *others)
{
    if (others->count == 0)
        return false;

    bool *marked = ARENA_ARRAY(flow->memory, bool, flow->code->instruction_count);

    marked[instruction] = true;

    const bool *follows = lint_mark_followers(flow, marked);
    const bool *leads = mark_leaders(flow, marked);

    for (size_t i = 0; i < others->count; i++) {
        const uint32_t other = others->items[i];

        if (other != instruction && !follows[other] && !leads[other])
            return true;
    }
    return false;
}
