#include "analysis/threads/phases.h"

#include "analysis/actions.h"
#include "analysis/loops.h"
#include "analysis/threads/outline.h"
#include "ir/call.h"

enum {
    ORDERS_WARP = 1 << 0,
    ORDERS_BLOCK = 1 << 1
};

/* Not only barriers: threads also wait on mbarriers, in callees, and by reading a flag. */
static unsigned ordered_by(const ir_function *code, uint32_t instruction)
{
    const isa_spelling *spelling = ir_spelling(code, instruction);
    const bool is_within_warp = spelling->participants == ISA_PARTICIPANTS_member_mask;

    if (!ir_signature(code, instruction) ||
        (isa_has_effect(spelling, ISA_EFFECT_barrier) && !is_within_warp) ||
        (isa_has_effect(spelling, ISA_EFFECT_calls) && !ir_is_system_call(code, instruction)) ||
        ir_operand_for(code, instruction, ISA_PURPOSE_mbarrier) ||
        (spelling->ordering > ISA_ORDERING_weak && !is_within_warp &&
         isa_has_effect(spelling, ISA_EFFECT_reads_memory | ISA_EFFECT_fence)))
        return ORDERS_BLOCK | ORDERS_WARP;
    return spelling->participants != ISA_PARTICIPANTS_NONE ? ORDERS_WARP : 0;
}

static void advance(flow_phase *phase, unsigned ordered, uint32_t *count)
{
    if (ordered & ORDERS_BLOCK)
        phase->of_block = ++*count;
    if (ordered & ORDERS_WARP)
        phase->of_warp = ++*count;
}

/* By loop: what anything inside it orders. */
static const uint8_t *find_ordering_loops(flow_function *flow, arena *memory)
{
    const flow_loops *loops = flow_loops_of(flow);
    uint8_t *ordered = ARENA_ARRAY(memory, uint8_t, loops->count);

    FOR_EACH_ACTION(action, flow) {
        const uint32_t loop = loops->innermost[flow_block_of(flow, *action)];

        if (loop != NO_INDEX)
            ordered[loop] |= (uint8_t)ordered_by(flow->code, *action);
    }
    for (uint32_t loop = 0; loop < loops->count; loop++) {
        if (loops->items[loop].parent != NO_INDEX)
            ordered[loops->items[loop].parent] |= ordered[loop];
    }
    return ordered;
}

/* Sets `*phase` to that of one way in, and returns what some way in has ordered since. */
static unsigned enter(flow_function *flow, const uint8_t *ordering_loops, const flow_phase *leaving,
                      uint32_t block, flow_phase *phase)
{
    const flow_dominators *tree = &flow->dominators;
    unsigned ordered = 0;
    bool is_first = true;

    FOR_EACH_TARGET(from, &flow->code->predecessors, block) {
        if (!flow_is_reached(tree, *from) || flow_dominates(tree, block, *from))
            continue;

        const uint32_t header = flow_outside_loops(flow, *from, block);

        if (header == NO_INDEX || tree->position[*from] > tree->position[block])
            return ORDERS_BLOCK | ORDERS_WARP;
        if (!flow_loop_contains(flow->loops, flow->loops->innermost[*from], block))
            ordered |= ordering_loops[flow->loops->innermost[header]];
        if (is_first)
            *phase = leaving[*from];
        is_first = false;
        ordered |= (phase->of_block != leaving[*from].of_block ? ORDERS_BLOCK : 0) |
                   (phase->of_warp != leaving[*from].of_warp ? ORDERS_WARP : 0);
    }
    return ordered;
}

flow_phases flow_find_phases(flow_function *flow, arena *memory)
{
    const ir_function *code = flow->code;
    const digraph *actions = flow_actions_of(flow);
    const uint8_t *ordering_loops = find_ordering_loops(flow, memory);
    flow_phase *at = ARENA_ARRAY(memory, flow_phase, code->instruction_count);
    flow_phase *entering = ARENA_ARRAY(memory, flow_phase, code->block_count);
    flow_phase *leaving = ARENA_ARRAY(memory, flow_phase, code->block_count);
    uint32_t count = 0;

    for (uint32_t position = 0; position < flow->dominators.count; position++) {
        const uint32_t block = flow->dominators.order[position];
        flow_phase phase = {0};

        advance(&phase, enter(flow, ordering_loops, leaving, block, &phase), &count);
        entering[block] = phase;
        FOR_EACH_TARGET(action, actions, block) {
            const unsigned ordered = ordered_by(code, *action);

            /* The access of an `ldmatrix` lies between two meetings of its warp. */
            advance(&phase, ordered == ORDERS_WARP ? ordered : 0, &count);
            at[*action] = phase;
            advance(&phase, ordered, &count);
        }
        leaving[block] = phase;
    }
    return (flow_phases){at, entering, leaving};
}
