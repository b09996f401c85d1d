/* Cytron's construction: merges at the iterated dominance frontier of a register's writes, then one
 * walk down the dominator tree. Most registers of compiler output need no merge and skip the first
 * step. Only a first survey looks through the operands; it lists the reads and writes for the rest.
 */
#include "analysis/definitions.h"

typedef struct register_state {
    uint32_t current;      /* its definition, during the walk */
    uint32_t latest_write; /* an index in `writes`, or 0 */
    union {
        uint32_t written_in;  /* before the walk: the latest block that wrote all of it */
        uint32_t restored_at; /* during it: when `current` ends; one shadow serves for that */
    };
    bool is_read_from_afar; /* other than after a write of all of it in the same block */
    bool needs_merges;
    bool is_untracked;
} register_state;

typedef struct register_write {
    uint32_t instruction, operand;
    uint32_t earlier; /* of the same register, in source order; or 0 */
} register_write;

/* Where a block's entries start in `reads` and `writes`. The next block's start is their end. */
typedef struct list_starts {
    uint32_t read, write;
} list_starts;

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
    VECTOR(register_write) writes; /* the first stands for none */
    /* Of reachable blocks: from an operand to its instruction. The walk puts the definition that
     * the operand sees in its place. */
    edge_list reads;
    list_starts *starts;   /* by block */
    edge_list early_reads; /* from a register to an instruction before its first write */
    VECTOR(merge) merges;
    digraph merges_by_block;
    VECTOR(shadowed) shadows;
    flow_definition *definitions;
    uint32_t definition_count, definition_limit;
    uint32_t *by_operand;
    map of_updates;
    edge_list block_inputs; /* from an index in `merges`, which may not have its definition yet */
    edge_list inputs;
} builder;

static void start_registers(builder *build)
{
    const flow_function *flow = build->flow;

    for (uint32_t reg = 0; reg < flow->code->register_count; reg++) {
        const symbol_facts *declared = reg ? flow->code->registers[reg]->declared : NULL;

        /* Any call may change a register of the module. */
        const bool is_shared = declared && !declared->function;
        const bool is_given = declared && declared->kind == PTX_SYMBOL_PARAMETER;

        build->registers[reg] =
            (register_state){.current = is_shared || is_given ? FLOW_UNTRACKED : FLOW_UNDEFINED,
                             .is_untracked = is_shared};
    }
}

/* Whether the register's latest write comes before the instruction on every path. */
static bool is_written_before(const builder *build, const register_state *state, uint32_t reader)
{
    const uint32_t writer = build->writes.items[state->latest_write].instruction;

    return writer != reader && flow_instruction_dominates(build->flow, writer, reader);
}

static void note_read_from_afar(builder *build, uint32_t instruction, uint32_t reg)
{
    register_state *state = &build->registers[reg];

    state->is_read_from_afar = true;
    if (state->latest_write)
        state->needs_merges |= !is_written_before(build, state, instruction);
    else
        VECTOR_PUSH(build->walking, &build->early_reads, (graph_edge){reg, instruction});
}

static void survey_block(builder *build, uint32_t block)
{
    const ir_function *code = build->flow->code;
    const ir_operand *operands = code->operands;
    register_state *registers = build->registers;
    const uint32_t first = code->blocks[block].first, end = code->blocks[block].end;
    const uint32_t most = code->instructions[end].start - code->instructions[first].start;

    VECTOR_RESERVE(build->scratch, &build->reads, most);
    VECTOR_RESERVE(build->walking, &build->writes, most);

    graph_edge *read = build->reads.items + build->reads.count;
    register_write *write = build->writes.items + build->writes.count;
    uint32_t number = (uint32_t)build->writes.count;

    for (uint32_t i = first, index = code->instructions[first].start; i < end; i++) {
        register_write *result = write;

        for (const uint32_t next = code->instructions[i + 1].start; index < next; index++) {
            const ir_operand *operand = &operands[index];

            if (operand->kind != IR_REGISTER)
                continue;
            if (operand->is_read)
                *read++ = (graph_edge){index, i};
            if (operand->is_written)
                *write++ = (register_write){i, index, 0};
            if ((operand->is_read || operand->is_partial) &&
                registers[operand->reg].written_in != block)
                note_read_from_afar(build, i, operand->reg);
        }
        /* An instruction reads before it writes, though its results stand first. */
        for (; result < write; result++) {
            register_state *state = &registers[operands[result->operand].reg];

            result->earlier = state->latest_write;
            state->latest_write = number++;
            if (operands[result->operand].is_partial)
                build->definition_limit++;
            else
                state->written_in = block;
        }
    }
    build->writes.count = number;
    if (flow_block_is_reachable(build->flow, block))
        build->reads.count = (size_t)(read - build->reads.items);
}

/* A register needs no merge if each read follows a write in its own block, or if its only write
 * comes first on every path. */
NOT_INLINED static void survey_registers(builder *build)
{
    const ir_function *code = build->flow->code;

    build->starts = ARENA_ARRAY(build->walking, list_starts, (size_t)code->block_count + 1);
    VECTOR_RESERVE(build->scratch, &build->reads, (size_t)code->operand_count * 2 / 3 + 1);
    VECTOR_RESERVE(build->walking, &build->writes, (size_t)code->instruction_count + 1);
    VECTOR_PUSH(build->walking, &build->writes, (register_write){0});
    for (uint32_t block = 0; block <= code->block_count; block++) {
        build->starts[block] =
            (list_starts){(uint32_t)build->reads.count, (uint32_t)build->writes.count};
        if (block < code->closing_brace)
            survey_block(build, block);
    }
    for (size_t i = 0; i < build->early_reads.count; i++) {
        const graph_edge read = build->early_reads.items[i];
        register_state *state = &build->registers[read.from];

        state->needs_merges |= state->latest_write && !is_written_before(build, state, read.to);
    }
    arena_release(build->early_reads.items);
    build->definition_limit += (uint32_t)build->writes.count - 1;
}

typedef struct placer {
    digraph frontiers;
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
    const register_write *writes = build->writes.items;

    for (uint32_t at = build->registers[reg].latest_write; at; at = writes[at].earlier)
        queue_block(build, place, flow_block_of(build->flow, writes[at].instruction), reg);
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
    placer place = {.queued_for = no_index_array(scratch, flow->code->block_count),
                    .merged_for = no_index_array(scratch, flow->code->block_count)};
    const bool has_frontiers = flow_frontiers(scratch, &flow->dominators, &flow->code->predecessors,
                                              flow_frontier_limit(flow), &place.frontiers);

    for (uint32_t reg = 0; reg < flow->code->register_count; reg++) {
        register_state *state = &build->registers[reg];

        state->restored_at = 0;
        state->needs_merges |=
            state->is_read_from_afar && build->writes.items[state->latest_write].earlier;
        if (!state->needs_merges)
            continue;
        if (has_frontiers && place.work <= limit) {
            place_register(build, &place, reg);
        } else {
            state->is_untracked = true;
            state->current = FLOW_UNTRACKED;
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

static void set_definition(builder *build, uint32_t block, uint32_t reg, uint32_t definition)
{
    register_state *state = &build->registers[reg];
    const uint32_t until = build->flow->dominators.end[block];

    if (state->is_untracked)
        return;
    /* Without merges, a definition reaches every read that follows it in the walk. */
    if (state->needs_merges && state->restored_at != until && until < build->flow->dominators.count)
        VECTOR_PUSH(build->walking, &build->shadows, (shadowed){reg, state->current, until});
    state->restored_at = until;
    state->current = definition;
}

static void define(builder *build, uint32_t block, const register_write *listed)
{
    const flow_function *flow = build->flow;
    const uint32_t operand = listed->operand;
    const ir_operand *write = &flow->code->operands[operand];
    uint32_t definition = add_definition(build, listed->instruction, operand);

    if (write->is_read)
        *map_slot(flow->memory, &build->of_updates, operand) = definition;
    else
        build->by_operand[operand] = definition;
    if (write->is_partial) {
        const uint32_t both = add_definition(build, NO_INDEX, NO_INDEX);

        VECTOR_PUSH(build->scratch, &build->inputs,
                    (graph_edge){both, build->registers[write->reg].current});
        VECTOR_PUSH(build->scratch, &build->inputs, (graph_edge){both, definition});
        definition = both;
    }
    set_definition(build, block, write->reg, definition);
}

/* Finds what the reads from that one on see, up to `end` and to that instruction. Returns the next.
 */
static graph_edge *resolve_reads(const builder *build, graph_edge *read, const graph_edge *end,
                                 uint32_t instruction)
{
    const ir_operand *operands = build->flow->code->operands;

    for (; read < end && read->to <= instruction; read++) {
        const uint32_t definition = build->registers[operands[read->from].reg].current;

        build->by_operand[read->from] = definition;
        read->from = definition;
    }
    return read;
}

static void walk_instructions(builder *build, uint32_t block)
{
    const list_starts *starts = &build->starts[block];
    graph_edge *read = build->reads.items + starts[0].read;
    const graph_edge *reads_end = build->reads.items + starts[1].read;
    const register_write *writes_end = build->writes.items + starts[1].write;

    for (const register_write *write = build->writes.items + starts[0].write; write < writes_end;
         write++) {
        read = resolve_reads(build, read, reads_end, write->instruction);
        define(build, block, write);
    }
    resolve_reads(build, read, reads_end, NO_INDEX);
}

NOT_INLINED ALL_INLINED static void walk_block(builder *build, uint32_t block)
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
    walk_instructions(build, block);
    FOR_EACH_TARGET(next, &flow->code->successors, block) {
        FOR_EACH_TARGET(index, &build->merges_by_block, *next) {
            const uint32_t input = build->registers[build->merges.items[*index].reg].current;

            VECTOR_PUSH(build->scratch, &build->block_inputs, (graph_edge){*index, input});
        }
    }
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
    survey_registers(&build);
    place_merges(&build);
    build.definition_limit += (uint32_t)build.merges.count + FLOW_FIRST_DEFINITION;
    build.definitions = ARENA_ARRAY(flow->memory, flow_definition, build.definition_limit);
    build.by_operand = ARENA_ARRAY(flow->memory, uint32_t, flow->code->operand_count);
    while (build.definition_count < FLOW_FIRST_DEFINITION)
        add_definition(&build, NO_INDEX, NO_INDEX);
    for (uint32_t i = 0; i < flow->dominators.count; i++)
        walk_block(&build, flow->dominators.order[i]);
    /* The most memory is in use while the graphs are made. */
    arena_free(build.walking);
    result->readers = graph_new(flow->memory, build.definition_count, &build.reads);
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
    result->merges = graph_reversed(flow->memory, &result->inputs);
    return flow->definitions = result;
}
