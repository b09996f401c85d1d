#include "analysis/blocks.h"

typedef struct splitter {
    flow_function *flow;
    flow_instruction *instructions;
    uint32_t *numbers;
    bool *starts_block; /* by instruction */

    /* Each `.branchtargets` list has a block, so that branches that share a list share its edges.
     */
    map table_numbers; /* from its node to 1 + its index */
    VECTOR(ptx_node) tables;
    flow_edges table_entries; /* from that index to an instruction */

    flow_edges edges;
    uint32_t *latest_source; /* by block: of the edges that lead to it */
} splitter;

/* The instruction at a label; FLOW_NONE for any other symbol. */
static uint32_t place_of(const splitter *split, const symbol_entry *label)
{
    const flow_function *flow = split->flow;

    if (!label || label->declared->kind != PTX_SYMBOL_LABEL ||
        label->declared->function != symbol_id(flow->symbols, flow->symbol))
        return FLOW_NONE;

    const uint32_t place = split->numbers[symbol_id(flow->symbols, label)];

    /* A function that is wrongly defined twice has labels outside this body. */
    return place <= flow->instruction_count ? place : FLOW_NONE;
}

static const symbol_entry *branch_target(const flow_function *flow, const flow_instruction *branch)
{
    if (branch->is_described && !isa_has_effect(branch->spelling, ISA_EFFECT_branches))
        return NULL;
    return symbol_of(flow->symbols, node_last_child(flow->module, branch->node));
}

static bool is_table(const symbol_entry *symbol)
{
    return symbol && symbol->declared->kind == PTX_SYMBOL_BRANCH_TARGETS;
}

static void add_table_entry(splitter *split, const symbol_entry *label)
{
    const flow_edge entry = {(uint32_t)split->tables.count, place_of(split, label)};

    if (entry.to == FLOW_NONE)
        return;
    split->starts_block[entry.to] = true;
    VECTOR_PUSH(split->flow->memory, &split->table_entries, entry);
}

static void add_table(splitter *split, ptx_node table)
{
    const flow_function *flow = split->flow;

    if (map_get(&split->table_numbers, table.id))
        return;
    FOR_EACH_CHILD(entry, flow->module, table) {
        if (node_kind(flow->module, entry) != PTX_NODE_NAME_RANGE) {
            add_table_entry(split, symbol_of(flow->symbols, entry));
            continue;
        }
        for (uint32_t i = 0; i < flow->symbols->bindings[entry.id]; i++)
            add_table_entry(split, range_target(flow->symbols, entry, i));
    }
    VECTOR_PUSH(flow->memory, &split->tables, table);
    *map_slot(flow->memory, &split->table_numbers, table.id) = (uint32_t)split->tables.count;
}

static bool is_noreturn(splitter *split, const symbol_entry *callee)
{
    enum {
        NOT_ASKED,
        RETURNS,
        NEVER_RETURNS
    };
    const flow_function *flow = split->flow;
    uint32_t *answer = &split->numbers[symbol_id(flow->symbols, callee)];

    if (*answer == NOT_ASKED)
        *answer = flow_directive(flow->module, callee, ".noreturn").id ? NEVER_RETURNS : RETURNS;
    return *answer == NEVER_RETURNS;
}

/* Whether control does not go on to the next instruction once this one runs. */
static bool diverts(splitter *split, const flow_instruction *instruction)
{
    const flow_function *flow = split->flow;

    if (!isa_has_effect(instruction->spelling, ISA_EFFECT_calls))
        return isa_has_effect(instruction->spelling,
                              ISA_EFFECT_branches | ISA_EFFECT_returns | ISA_EFFECT_exits);
    FOR_EACH_FIELD(operand, flow->module, instruction->node, PTX_FIELD_OPERAND) {
        const symbol_entry *callee = symbol_of(flow->symbols, operand);

        if (callee && (callee->declared->kind == PTX_SYMBOL_FUNCTION ||
                       callee->declared->kind == PTX_SYMBOL_CALL_PROTOTYPE))
            return is_noreturn(split, callee);
    }
    return false;
}

static void find_starts(splitter *split)
{
    const flow_function *flow = split->flow;

    split->starts_block[0] = split->starts_block[flow->instruction_count] = true;
    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        const symbol_entry *target = branch_target(flow, &split->instructions[i]);

        if (is_table(target))
            add_table(split, target->declared->node);
        else if (place_of(split, target) != FLOW_NONE)
            split->starts_block[place_of(split, target)] = true;
        else if (!diverts(split, &split->instructions[i]))
            continue;
        split->starts_block[i + 1] = true;
    }
}

static void make_blocks(splitter *split)
{
    flow_function *flow = split->flow;
    uint32_t block = FLOW_ENTRY;

    for (uint32_t i = 0; i <= flow->instruction_count; i++) {
        block += split->starts_block[i];
        split->instructions[i].block = block;
    }
    flow->closing_brace = block;
    flow->exit = block + 1;
    flow->block_count = flow->exit + 1 + (uint32_t)split->tables.count;

    flow_block *blocks = ARENA_ARRAY(flow->memory, flow_block, flow->block_count);

    for (uint32_t i = 0; i < flow->instruction_count; i++) {
        if (split->starts_block[i])
            blocks[split->instructions[i].block].first = i;
        blocks[split->instructions[i].block].end = i + 1;
    }
    flow->blocks = blocks;
}

/* The edges of one block must be added together. */
static void add_edge(splitter *split, uint32_t from, uint32_t to)
{
    if (split->latest_source[to] != from)
        VECTOR_PUSH(split->flow->memory, &split->edges, (flow_edge){from, to});
    split->latest_source[to] = from;
}

static void link_block(splitter *split, uint32_t block)
{
    const flow_function *flow = split->flow;
    const flow_instruction *last = &split->instructions[flow_last_instruction(flow, block)];
    const symbol_entry *target = branch_target(flow, last);

    if (last->is_guarded || !diverts(split, last))
        add_edge(split, block, block + 1);
    if (is_table(target))
        add_edge(split, block,
                 flow->exit + map_get(&split->table_numbers, target->declared->node.id));
    else if (place_of(split, target) != FLOW_NONE)
        add_edge(split, block, split->instructions[place_of(split, target)].block);
    else if (isa_has_effect(last->spelling, ISA_EFFECT_returns | ISA_EFFECT_exits) &&
             last->spelling->opcode != ISA_OP_trap)
        add_edge(split, block, flow->exit);
}

void flow_find_blocks(flow_function *flow, flow_instruction *instructions, uint32_t *numbers)
{
    splitter split = {.flow = flow,
                      .instructions = instructions,

                      .starts_block =
                          ARENA_ARRAY(flow->memory, bool, (size_t)flow->instruction_count + 1)};

    split.numbers = numbers;
    find_starts(&split);
    make_blocks(&split);

    split.latest_source = flow_none_array(flow->memory, flow->block_count);
    add_edge(&split, FLOW_ENTRY, FLOW_ENTRY + 1);
    for (uint32_t block = FLOW_ENTRY + 1; block < flow->closing_brace; block++)
        link_block(&split, block);
    add_edge(&split, flow->closing_brace, flow->exit);
    for (size_t i = 0; i < split.table_entries.count; i++) {
        const flow_edge entry = split.table_entries.items[i];

        add_edge(&split, flow->exit + 1 + entry.from, instructions[entry.to].block);
    }
    flow->successors = flow_graph_new(flow->memory, flow->block_count, &split.edges);
    flow->predecessors = flow_graph_reversed(flow->memory, &flow->successors);
}
