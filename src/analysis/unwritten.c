/* A write can come before an instruction's first run unless the instruction dominates it. The
 * definitions that one instruction dominates are consecutive, so two writes answer for all. */
#include "analysis/unwritten.h"

bool *flow_find_doubtful_reads(flow_function *flow)
{
    const flow_definitions *all = flow_definitions_of(flow);
    bool *may_be_undefined = ARENA_ARRAY(flow->memory, bool, all->count), *doubtful = NULL;

    may_be_undefined[FLOW_UNDEFINED] = true;
    graph_flood(flow->memory, &all->merges, may_be_undefined);
    for (uint32_t definition = 0; definition < all->count; definition++) {
        if (!may_be_undefined[definition])
            continue;
        FOR_EACH_TARGET(reader, &all->readers, definition) {
            if (!doubtful)
                doubtful = ARENA_ARRAY(flow->memory, bool, flow->code->instruction_count);
            doubtful[*reader] = true;
        }
    }
    return doubtful;
}

static void claim_merges(flow_function *flow, uint32_t write, uint32_t *owners, index_list *pending)
{
    const flow_definitions *all = flow->definitions;

    for (uint32_t at = write;; at = VECTOR_POP(pending)) {
        FOR_EACH_TARGET(merge, &all->merges, at) {
            if (owners[*merge] == NO_INDEX) {
                owners[*merge] = write;
                VECTOR_PUSH(flow->memory, pending, *merge);
            }
        }
        if (!pending->count)
            return;
    }
}

flow_write_range flow_write_ranges(flow_function *flow)
{
    const uint32_t count = flow_definitions_of(flow)->count;
    uint32_t *first = no_index_array(flow->memory, count);
    uint32_t *last = no_index_array(flow->memory, count);
    index_list merged = {0}, pending = {0};

    for (uint32_t i = 0; i < count; i++) {
        if (i != FLOW_UNTRACKED && !flow_is_write(flow->definitions, i))
            continue;
        first[i] = last[i] = i;
        if (graph_degree(&flow->definitions->merges, i) > 0)
            VECTOR_PUSH(flow->memory, &merged, i);
    }
    for (size_t i = 0; i < merged.count; i++) {
        claim_merges(flow, merged.items[i], first, &pending);
        claim_merges(flow, merged.items[merged.count - 1 - i], last, &pending);
    }
    return (flow_write_range){first, last};
}

bool flow_is_unwritten(flow_function *flow, const flow_write_range *ranges, uint32_t instruction,
                       const ir_operand *read)
{
    const uint32_t definition = flow_definition_read(flow, read);
    const uint32_t first = ranges->first[definition], last = ranges->last[definition];
    const flow_definition *writes = flow->definitions->items;

    if (first == NO_INDEX)
        return true;
    return first != FLOW_UNTRACKED && first > definition &&
           flow_instruction_dominates(flow, instruction, writes[first].instruction) &&
           flow_instruction_dominates(flow, instruction, writes[last].instruction);
}
