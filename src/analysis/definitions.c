/* Cytron's construction: merges at the iterated dominance frontier of a register's writes, then one
 * walk down the dominator tree. Most registers of compiler output need no merge and skip the first
 * step. */
#include "analysis/definitions.h"

typedef struct register_state {
    uint32_t current; /* its definition, during the walk */
    uint32_t writer;  /* an instruction that writes it, or NO_INDEX */
    union {
        uint32_t written_in;  /* before the walk: the latest block that wrote all of it */
        uint32_t restored_at; /* during it: when `current` ends; one shadow serves for that */
    };
    bool has_several_writers;
    bool needs_merges;
    bool is_untracked;
} register_state;

typedef struct merge {
    uint32_t reg;
    uint32_t definition;
} merge;

/* What to restore when the walk leaves the blocks that a definition dominates. */
typedef struct shadowed {
    uint32_t reg, definition;
    uint32_t until; /* a position in the dominator order */
} shadowed;

typedef struct builder {
    flow_function *flow;
    arena *scratch;
    arena *walking; /* for what is needed only until the walk ends */
    register_state *registers;
    edge_list writes; /* from an instruction to each operand that it writes, in source order */
    VECTOR(merge) merges;
    digraph merges_by_block;
    VECTOR(shadowed) shadows;
    flow_definition *definitions;
    uint32_t definition_count, definition_limit;
    uint32_t *by_operand;
    map of_updates;
    edge_list block_inputs; /* from an index in `merges`, which may not have its definition yet */
    edge_list inputs;
    uint32_t *reader_counts; /* by definition */
} builder;

static void start_registers(builder *build)
{
    const flow_function *flow = build->flow;

    for (uint32_t reg = 0; reg < flow->code->register_count; reg++) {
        const symbol_facts *declared = reg ? flow->code->registers[reg]->declared : NULL;
        const bool is_shared = declared && !declared->function;
        const bool is_given = declared && declared->kind == PTX_SYMBOL_PARAMETER;

        /* Any call may change a register of the module. */
        build->registers[reg] =
            (register_state){.current = is_given ? FLOW_UNTRACKED : FLOW_UNDEFINED,
                             .writer = NO_INDEX,
                             .is_untracked = is_shared};
    }
}

static void find_writers(builder *build)
{
    const ir_function *code = build->flow->code;

    VECTOR_RESERVE(build->scratch, &build->writes, code->instruction_count);
    for (uint32_t i = 0; i < code->instruction_count; i++) {
        FOR_EACH_OPERAND(operand, code, i) {
            if (!operand->is_written || operand->kind != IR_REGISTER)
                continue;

            register_state *state = &build->registers[operand->reg];

            state->has_several_writers |= state->writer != NO_INDEX;
            state->writer = i;
            build->definition_limit += 1U + operand->is_partial;
            VECTOR_PUSH(build->scratch, &build->writes,
                        (graph_edge){i, (uint32_t)(operand - code->operands)});
        }
    }
}

/* Whether the read needs no merge: nothing writes the register, its own block has just done so, or
 * its only write comes first on every path. */
static bool sees_one_definition(const builder *build, const register_state *state, uint32_t reader)
{
    const flow_function *flow = build->flow;

    if (state->writer == NO_INDEX || state->written_in == flow->code->instructions[reader].block)
        return true;
    return !state->has_several_writers && state->writer != reader &&
           flow_instruction_dominates(flow, state->writer, reader);
}

/* A graph from each register that needs merges to the blocks that write it. */
static digraph find_merged_registers(builder *build, arena *memory)
{
    const ir_function *code = build->flow->code;
    edge_list writes = build->writes;
    size_t next = 0, kept = 0;

    for (uint32_t i = 0; i < code->instruction_count; i++) {
        FOR_EACH_REGISTER(operand, code, i) {
            register_state *state = &build->registers[operand->reg];

            if ((operand->is_read || operand->is_partial) && !state->needs_merges)
                state->needs_merges = !sees_one_definition(build, state, i);
        }
        for (; next < writes.count && writes.items[next].from == i; next++) {
            const ir_operand *operand = &code->operands[writes.items[next].to];

            if (!operand->is_partial)
                build->registers[operand->reg].written_in = code->instructions[i].block;
        }
    }
    for (size_t i = 0; i < writes.count; i++) {
        const uint32_t reg = code->operands[writes.items[i].to].reg;

        if (build->registers[reg].needs_merges)
            writes.items[kept++] =
                (graph_edge){reg, code->instructions[writes.items[i].from].block};
    }
    writes.count = kept;
    build->writes = (edge_list){0};
    return graph_new(memory, code->register_count, &writes);
}

typedef struct placer {
    digraph writes, frontiers;
    uint32_t *queued_for, *merged_for; /* by block: the latest register */
    index_list pending;
    edge_list placed; /* from a block to an index in `merges` */
    size_t work;
} placer;

static void queue_block(builder *build, placer *place, uint32_t block, uint32_t reg)
{
    if (place->queued_for[block] != reg)
        VECTOR_PUSH(build->walking, &place->pending, block);
    place->queued_for[block] = reg;
}

static void place_register(builder *build, placer *place, uint32_t reg)
{
    FOR_EACH_TARGET(block, &place->writes, reg)
        queue_block(build, place, *block, reg);
    while (place->pending.count) {
        const uint32_t block = VECTOR_POP(&place->pending);

        FOR_EACH_TARGET(join, &place->frontiers, block) {
            place->work++;
            if (place->merged_for[*join] == reg || *join == build->flow->code->exit)
                continue;
            place->merged_for[*join] = reg;
            place->work += graph_degree(&build->flow->code->predecessors, *join);
            VECTOR_PUSH(build->scratch, &place->placed,
                        (graph_edge){*join, (uint32_t)build->merges.count});
            VECTOR_PUSH(build->scratch, &build->merges, (merge){.reg = reg});
            queue_block(build, place, *join, reg);
        }
    }
}

static void place_merges(builder *build)
{
    const flow_function *flow = build->flow;
    const size_t limit = flow_work_limit(flow);
    arena *scratch = arena_child(build->scratch);
    placer place = {.writes = find_merged_registers(build, scratch),
                    .queued_for = no_index_array(scratch, flow->code->block_count),
                    .merged_for = no_index_array(scratch, flow->code->block_count)};
    const bool has_frontiers = flow_frontiers(scratch, &flow->dominators, &flow->code->predecessors,
                                              flow_frontier_limit(flow), &place.frontiers);

    for (uint32_t reg = 0; reg < flow->code->register_count; reg++) {
        build->registers[reg].restored_at = 0;
        if (!build->registers[reg].needs_merges)
            continue;
        if (has_frontiers && place.work <= limit) {
            place_register(build, &place, reg);
        } else {
            build->registers[reg].is_untracked = true;
            build->flow->shortfall = "too many registers are written on too many paths";
        }
    }
    arena_release(place.pending.items);
    arena_free(scratch);
    VECTOR_TRIM(build->scratch, &build->merges);
    build->merges_by_block = graph_new(build->walking, flow->code->block_count, &place.placed);
}

static uint32_t add_definition(builder *build, uint32_t instruction, uint32_t operand)
{
    build->definitions[build->definition_count] = (flow_definition){instruction, {operand}};
    return build->definition_count++;
}

static uint32_t current_definition(const builder *build, uint32_t reg)
{
    return build->registers[reg].is_untracked ? FLOW_UNTRACKED : build->registers[reg].current;
}

static void set_definition(builder *build, uint32_t block, uint32_t reg, uint32_t definition)
{
    register_state *state = &build->registers[reg];
    const uint32_t until = build->flow->dominators.end[block];

    /* Without merges, a definition reaches every read that follows it in the walk. */
    if (state->needs_merges && state->restored_at != until && until < build->flow->dominators.count)
        VECTOR_PUSH(build->walking, &build->shadows, (shadowed){reg, state->current, until});
    state->restored_at = until;
    state->current = definition;
}

static void define(builder *build, uint32_t instruction, const ir_operand *write)
{
    const flow_function *flow = build->flow;
    const uint32_t operand = (uint32_t)(write - flow->code->operands);
    uint32_t definition = add_definition(build, instruction, operand);

    if (write->is_read)
        *map_slot(flow->memory, &build->of_updates, operand) = definition;
    else
        build->by_operand[operand] = definition;
    if (write->is_partial) {
        const uint32_t both = add_definition(build, NO_INDEX, NO_INDEX);

        VECTOR_PUSH(build->scratch, &build->inputs,
                    (graph_edge){both, current_definition(build, write->reg)});
        VECTOR_PUSH(build->scratch, &build->inputs, (graph_edge){both, definition});
        definition = both;
    }
    set_definition(build, flow->code->instructions[instruction].block, write->reg, definition);
}

static void walk_instruction(builder *build, uint32_t instruction)
{
    const flow_function *flow = build->flow;

    FOR_EACH_REGISTER(operand, flow->code, instruction) {
        if (!operand->is_read)
            continue;

        const uint32_t definition = current_definition(build, operand->reg);

        build->by_operand[operand - flow->code->operands] = definition;
        build->reader_counts[definition]++;
    }
    FOR_EACH_REGISTER(operand, flow->code, instruction) {
        if (operand->is_written)
            define(build, instruction, operand);
    }
}

static void walk_block(builder *build, uint32_t block)
{
    const flow_function *flow = build->flow;

    while (build->shadows.count &&
           VECTOR_LAST(&build->shadows).until <= flow->dominators.position[block]) {
        const shadowed old = VECTOR_POP(&build->shadows);

        build->registers[old.reg].current = old.definition;
    }
    FOR_EACH_TARGET(index, &build->merges_by_block, block) {
        merge *at = &build->merges.items[*index];

        at->definition = add_definition(build, NO_INDEX, block);
        set_definition(build, block, at->reg, at->definition);
    }
    for (uint32_t i = flow->code->blocks[block].first; i < flow->code->blocks[block].end; i++)
        walk_instruction(build, i);
    FOR_EACH_TARGET(next, &flow->code->successors, block) {
        FOR_EACH_TARGET(index, &build->merges_by_block, *next) {
            const uint32_t input = current_definition(build, build->merges.items[*index].reg);

            VECTOR_PUSH(build->scratch, &build->block_inputs, (graph_edge){*index, input});
        }
    }
}

/* The walk has counted them. Going through it backward leaves each run in the walk's order. */
static digraph list_readers(const builder *build)
{
    const flow_function *flow = build->flow;
    const ir_function *code = flow->code;
    uint32_t *starts = build->reader_counts;
    uint32_t *readers = graph_start_filling(flow->memory, starts, build->definition_count);

    for (uint32_t position = flow->dominators.count; position-- > 0;) {
        const ir_block *block = &code->blocks[flow->dominators.order[position]];

        for (uint32_t i = block->end; i-- > block->first;) {
            FOR_EACH_REGISTER(operand, code, i) {
                if (operand->is_read)
                    readers[--starts[build->by_operand[operand - code->operands]]] = i;
            }
        }
    }
    return (digraph){build->definition_count, starts, readers};
}

const flow_definitions *flow_definitions_of(flow_function *flow)
{
    if (flow->definitions)
        return flow->definitions;

    flow_definitions *result = ARENA_NEW(flow->memory, flow_definitions);
    builder build = {.flow = flow, .scratch = arena_child(flow->memory)};

    build.walking = arena_child(build.scratch);
    build.registers = ARENA_ARRAY(build.walking, register_state, flow->code->register_count);
    start_registers(&build);
    find_writers(&build);
    place_merges(&build);
    build.definition_limit += (uint32_t)build.merges.count + FLOW_FIRST_DEFINITION;
    build.definitions = ARENA_ARRAY(flow->memory, flow_definition, build.definition_limit);
    build.reader_counts = ARENA_ARRAY(flow->memory, uint32_t, (size_t)build.definition_limit + 1);
    build.by_operand = ARENA_ARRAY(flow->memory, uint32_t, flow->code->operand_count);
    while (build.definition_count < FLOW_FIRST_DEFINITION)
        add_definition(&build, NO_INDEX, NO_INDEX);
    for (uint32_t i = 0; i < flow->dominators.count; i++)
        walk_block(&build, flow->dominators.order[i]);
    /* The most memory is in use while the graphs are made. */
    arena_free(build.walking);
    for (size_t i = 0; i < build.block_inputs.count; i++) {
        graph_edge *input = &build.block_inputs.items[i];

        input->from = build.merges.items[input->from].definition;
    }
    for (size_t i = 0; i < build.inputs.count; i++)
        VECTOR_PUSH(build.scratch, &build.block_inputs, build.inputs.items[i]);

    arena_release(build.merges.items);
    result->items = build.definitions;
    result->count = build.definition_count;
    result->by_operand = build.by_operand;
    result->of_updates = build.of_updates;
    result->inputs = graph_new(flow->memory, result->count, &build.block_inputs);
    arena_free(build.scratch);
    result->readers = list_readers(&build);
    result->merges = graph_reversed(flow->memory, &result->inputs);
    return flow->definitions = result;
}
