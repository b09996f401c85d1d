#include "analysis/threads/each.h"

uint64_t *each_new_parts(const each_context *context)
{
    if (*context->budget < context->threads)
        return NULL;
    *context->budget -= context->threads;
    return arena_resize(context->memory, NULL, context->threads, sizeof(uint64_t));
}

flow_numbers each_of_parts(const each_context *context, const uint64_t *parts)
{
    if (!parts)
        return each_erratic;
    for (uint32_t thread = 1; thread < context->threads; thread++) {
        if (parts[thread] != parts[0])
            return (flow_numbers){.certainty = FLOW_EXACT, .parts = parts};
    }
    return each_exactly(parts[0]);
}

flow_numbers each_apply(const each_context *context, const ir_operation *operation,
                        const flow_numbers sources[IR_MAX_SOURCES])
{
    flow_numbers result = {.certainty = FLOW_EXACT};
    uint64_t commons[IR_MAX_SOURCES];
    const uint64_t *parts[IR_MAX_SOURCES];
    bool is_exact = true, is_uniform = true;

    for (size_t i = 0; i < IR_MAX_SOURCES; i++) {
        is_exact &= sources[i].certainty == FLOW_EXACT;
        is_uniform &= flow_is_uniform(&sources[i]);
        commons[i] = sources[i].common;
        parts[i] = sources[i].parts;
    }
    if (!is_exact)
        return is_uniform ? each_shared : each_erratic;
    if (is_uniform)
        return flow_fold(operation, commons, &result.common) ? result : each_shared;
    /* Unrolled code is mostly this, which costs nothing for each thread. */
    if (operation->op == ISA_OPERATION_add && !(parts[0] && parts[1]))
        return (flow_numbers){FLOW_EXACT, commons[0] + commons[1], parts[0] ? parts[0] : parts[1]};

    uint64_t *results = each_new_parts(context);

    return results && flow_fold_each(operation, commons, parts, context->threads, results)
               ? each_of_parts(context, results)
               : each_erratic;
}

flow_numbers each_broadcast(const each_context *context, const flow_numbers *value,
                            const flow_numbers *lane)
{
    if (flow_is_uniform(value))
        return *value;
    if (value->certainty != FLOW_EXACT || lane->certainty != FLOW_EXACT ||
        context->threads % IR_WARP_SIZE != 0)
        return each_erratic;

    uint64_t *parts = each_new_parts(context);

    for (uint32_t thread = 0; parts && thread < context->threads; thread++)
        parts[thread] = flow_number_in(value, thread - thread % IR_WARP_SIZE +
                                                  flow_number_in(lane, thread) % IR_WARP_SIZE);
    return each_of_parts(context, parts);
}

/* Whether all threads take the same choice, and it is the same in all of them. */
static bool is_shared_choice(const flow_numbers *choices, const flow_threads *const *takers,
                             size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!flow_is_uniform(&choices[i]) ||
            !thread_set_includes(&takers[i]->sure, &takers[(i + 1) % count]->may))
            return false;
    }
    return true;
}

flow_numbers each_choose(const each_context *context, const flow_numbers *choices,
                         const flow_threads *const *takers, size_t count)
{
    flow_thread_set taken = {0};

    if (count <= 1)
        return count ? choices[0] : each_erratic;
    for (size_t i = 0; i < count; i++) {
        if (choices[i].certainty != FLOW_EXACT || thread_set_overlaps(&taken, &takers[i]->may))
            return is_shared_choice(choices, takers, count) ? each_shared : each_erratic;
        thread_set_add_all(&taken, &takers[i]->may);
    }

    uint64_t *parts = each_new_parts(context);

    for (uint32_t thread = 0; parts && thread < context->threads; thread++) {
        size_t choice = 0;

        while (choice + 1 < count && !thread_set_has(&takers[choice]->may, thread))
            choice++;
        parts[thread] = flow_number_in(&choices[choice], thread);
    }
    return each_of_parts(context, parts);
}

void each_truth_of(const each_context *context, const flow_numbers *numbers, flow_truth *out)
{
    *out = (flow_truth){0};
    if (numbers->certainty != FLOW_EXACT) {
        out->is[false].may = out->is[true].may = context->all;
        if (numbers->certainty == FLOW_SHARED)
            out->is[false].sure = out->is[true].sure = context->all;
        return;
    }
    if (!numbers->parts)
        out->is[numbers->common & 1].may = context->all;
    for (uint32_t thread = 0; numbers->parts && thread < context->threads; thread++)
        thread_set_add(&out->is[flow_number_in(numbers, thread) & 1].may, thread);
    out->is[false].sure = out->is[false].may;
    out->is[true].sure = out->is[true].may;
}

flow_numbers each_numbers_of(const each_context *context, const flow_truth *truth)
{
    const flow_numbers choices[] = {each_exactly(false), each_exactly(true)};
    const flow_threads *const takers[] = {&truth->is[false], &truth->is[true]};

    return each_choose(context, choices, takers, COUNT_OF(choices));
}

void each_negate(flow_truth *truth)
{
    *truth = (flow_truth){{truth->is[true], truth->is[false]}};
}

void each_combine(isa_operation op, flow_truth *truth, const flow_truth *other)
{
    flow_truth result = {0};

    for (unsigned a = 0; a < 2; a++) {
        for (unsigned b = 0; b < 2; b++) {
            flow_threads *side = &result.is[flow_combine(op, a, b)];
            const bool a_decides = flow_combine(op, a, 0) == flow_combine(op, a, 1);
            const bool b_decides = flow_combine(op, 0, b) == flow_combine(op, 1, b);

            thread_set_add_common(&side->may, &truth->is[a].may, &other->is[b].may);
            thread_set_add_common(&side->sure, &truth->is[a].sure,
                                  a_decides ? &truth->is[a].sure : &other->is[b].sure);
            if (b_decides)
                thread_set_add_all(&side->sure, &other->is[b].sure);
        }
    }
    *truth = result;
}
