#include "ir/blocks.h"

#include "ir/call.h"

typedef struct splitter {
    ir_function *code;
    arena *scratch;
    bool *starts_block; /* by instruction */
    uint32_t start_count;

    /* Each `.branchtargets` list has a block, so that branches that share a list share its edges.
     */
    map table_numbers; /* from its node to 1 + its index */
    VECTOR(ptx_node) tables;
    edge_list table_entries; /* from that index to an instruction */

    edge_list edges;
    uint32_t *latest_source; /* by block: of the edges that lead to it */
} splitter;

static void start_block(splitter *split, uint32_t instruction)
{
    split->start_count += !split->starts_block[instruction];
    split->starts_block[instruction] = true;
}

/* The instruction at a label; NO_INDEX for any other symbol. */
static uint32_t place_of(const splitter *split, const symbol_entry *label)
{
    const uint32_t place =
        label && label->is_label ? ir_place_of_label(split->code, label) : NO_INDEX;

    return place <= split->code->instruction_count ? place : NO_INDEX;
}

/* The label or the list of labels that an instruction may branch to; else NULL. */
static const symbol_entry *branch_target(const ir_function *code, uint32_t instruction)
{
    const uint32_t count = code->instructions[instruction].operand_count;

    if (count == 0 ||
        (ir_signature(code, instruction) && !ir_has_effect(code, instruction, ISA_EFFECT_branches)))
        return NULL;
    return ir_symbol(code, &ir_operands(code, instruction)[count - 1]);
}

/* The one instruction that an instruction may branch to; else NO_INDEX. */
static uint32_t branch_place(const splitter *split, uint32_t instruction,
                             const symbol_entry *target)
{
    const ir_function *code = split->code;

    if (code->branches_to_indexes && ir_has_effect(code, instruction, ISA_EFFECT_branches))
        return (uint32_t)ir_operands(code, instruction)->bits;
    return place_of(split, target);
}

static bool is_table(const symbol_entry *symbol)
{
    return symbol && !symbol->is_label && symbol->declared->kind == PTX_SYMBOL_BRANCH_TARGETS;
}

static void add_table_entry(splitter *split, const symbol_entry *label)
{
    const graph_edge entry = {(uint32_t)split->tables.count, place_of(split, label)};

    if (entry.to == NO_INDEX)
        return;
    start_block(split, entry.to);
    VECTOR_PUSH(split->scratch, &split->table_entries, entry);
}

static void add_table(splitter *split, ptx_node table)
{
    const ir_function *code = split->code;

    if (map_get(&split->table_numbers, table.id))
        return;
    FOR_EACH_CHILD(entry, code->program->module, table) {
        if (node_kind(code->program->module, entry) != PTX_NODE_NAME_RANGE) {
            add_table_entry(split, symbol_of(code->program->symbols, entry));
            continue;
        }
        for (uint32_t i = 0; i < code->program->symbols->bindings[entry.id]; i++)
            add_table_entry(split, range_target(code->program->symbols, entry, i));
    }
    VECTOR_PUSH(split->scratch, &split->tables, table);
    *map_slot(split->scratch, &split->table_numbers, table.id) = (uint32_t)split->tables.count;
}

/* Whether control does not go on to the next instruction once this one runs. */
static bool diverts(const ir_function *code, uint32_t instruction)
{
    if (!ir_has_effect(code, instruction, ISA_EFFECT_calls))
        return ir_has_effect(code, instruction,
                             ISA_EFFECT_branches | ISA_EFFECT_returns | ISA_EFFECT_exits);

    const ir_call call = ir_call_of(code, instruction);
    const symbol_entry *callee =
        call.prototype ? ir_symbol(code, call.prototype) : ir_direct_callee(code, &call);

    return callee &&
           (callee->declared->kind == PTX_SYMBOL_FUNCTION ||
            callee->declared->kind == PTX_SYMBOL_CALL_PROTOTYPE) &&
           ir_never_returns(code->program, callee);
}

static void find_starts(splitter *split)
{
    const ir_function *code = split->code;

    start_block(split, 0);
    start_block(split, code->instruction_count);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        if (!code->instructions[i].form->may_divert)
            continue;

        const symbol_entry *target = branch_target(code, i);
        const uint32_t place = branch_place(split, i, target);

        if (is_table(target))
            add_table(split, target->declared->node);
        else if (place != NO_INDEX)
            start_block(split, place);
        else if (!diverts(code, i))
            continue;
        start_block(split, i + 1);
    }
}

static void make_blocks(splitter *split)
{
    ir_function *code = split->code;
    const bool *starts_block = split->starts_block;
    const uint32_t count = code->instruction_count;

    code->closing_brace = IR_ENTRY + split->start_count;
    code->exit = code->closing_brace + 1;
    code->block_count = code->exit + 1 + (uint32_t)split->tables.count;

    ir_block *blocks = ARENA_ARRAY(code->memory, ir_block, code->block_count);

    for (uint32_t block = IR_ENTRY + 1, i = 0; i < count; block++) {
        blocks[block].first = i;
        do
            code->instructions[i].block = block;
        while (!starts_block[++i]);
        blocks[block].end = i;
    }
    code->instructions[count].block = code->closing_brace;
    code->blocks = blocks;
}

/* The edges of one block must be added together. */
static void add_edge(splitter *split, uint32_t from, uint32_t to)
{
    if (split->latest_source[to] != from)
        VECTOR_PUSH(split->scratch, &split->edges, (graph_edge){from, to});
    split->latest_source[to] = from;
}

static void link_block(splitter *split, uint32_t block)
{
    const ir_function *code = split->code;
    const uint32_t last = ir_last_instruction(code, block);
    const symbol_entry *target = branch_target(code, last);
    const uint32_t place = branch_place(split, last, target);

    if (ir_guard(code, last) || !diverts(code, last))
        add_edge(split, block, block + 1);
    if (is_table(target))
        add_edge(split, block,
                 code->exit + map_get(&split->table_numbers, target->declared->node.id));
    else if (place != NO_INDEX)
        add_edge(split, block, code->instructions[place].block);
    else if (ir_has_effect(code, last, ISA_EFFECT_returns | ISA_EFFECT_exits) &&
             !ir_has_effect(code, last, ISA_EFFECT_traps))
        add_edge(split, block, code->exit);
}

void ir_find_blocks(ir_function *code)
{
    splitter split = {.code = code, .scratch = arena_child(code->memory)};

    split.starts_block = ARENA_ARRAY(split.scratch, bool, (size_t)code->instruction_count + 1);
    find_starts(&split);
    make_blocks(&split);

    split.latest_source = no_index_array(split.scratch, code->block_count);
    add_edge(&split, IR_ENTRY, IR_ENTRY + 1);
    for (uint32_t block = IR_ENTRY + 1; block < code->closing_brace; block++)
        link_block(&split, block);
    add_edge(&split, code->closing_brace, code->exit);
    for (size_t i = 0; i < split.table_entries.count; i++) {
        const graph_edge entry = split.table_entries.items[i];

        add_edge(&split, code->exit + 1 + entry.from, code->instructions[entry.to].block);
    }
    code->successors = graph_new(code->memory, code->block_count, &split.edges);
    code->predecessors = graph_reversed(code->memory, &code->successors);
    arena_free(split.scratch);
}
