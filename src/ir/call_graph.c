#include "ir/call_graph.h"

#include "ir/call.h"
#include "ir/decode.h"

/* Edges that are added one vertex after another. */
typedef struct edge_set {
    edge_list edges;
    uint32_t *latest_source; /* by symbol: of the edges that lead to it */
} edge_set;

typedef struct surveyor {
    arena *memory, *scratch;
    const ptx_symbols *table;
    uint32_t from; /* the function or variable being read */
    ptx_node instruction;
    edge_set calls, mentions;
    uint32_t *listed_for; /* by list or array of callees: the latest function that used it */
    bool *is_address_taken;
    ir_call_graph *graph;
} surveyor;

const symbol_entry *ir_without_alias(const ptx_symbols *table, const symbol_entry *function)
{
    const ptx_node definition = function->declared->definition;
    const symbol_entry *target = node_kind(table->module, definition) == PTX_NODE_ALIAS
                                     ? symbol_of(table, node_last_child(table->module, definition))
                                     : NULL;

    return target ? target : function;
}

static bool is_function(const symbol_entry *symbol)
{
    return symbol && (symbol->declared->kind == PTX_SYMBOL_FUNCTION ||
                      symbol->declared->kind == PTX_SYMBOL_KERNEL);
}

static uint32_t add_edge(surveyor *survey, edge_set *set, const symbol_entry *target)
{
    const uint32_t to = symbol_id(survey->table, ir_without_alias(survey->table, target));

    if (set->latest_source[to] != survey->from)
        VECTOR_PUSH(survey->scratch, &set->edges, (graph_edge){survey->from, to});
    set->latest_source[to] = survey->from;
    return to;
}

static void add_callee(surveyor *survey, const symbol_entry *symbol)
{
    if (!is_function(symbol))
        return;

    const uint32_t to = add_edge(survey, &survey->calls, symbol);
    uint32_t *site = map_slot(survey->memory, &survey->graph->sites, map_pair(survey->from, to));

    if (!*site)
        *site = survey->instruction.id;
}

static void add_mention(surveyor *survey, const symbol_entry *symbol)
{
    if (is_function(symbol))
        survey->is_address_taken[add_edge(survey, &survey->mentions, symbol)] = true;
    else if (symbol && symbol->declared->space && symbol->declared->function != survey->from)
        add_edge(survey, &survey->mentions, symbol);
}

/* `list` is a `.calltargets`, or an array of functions. */
static void add_listed_callees(surveyor *survey, const symbol_entry *list)
{
    const ptx_symbols *table = survey->table;
    uint32_t *listed_for = &survey->listed_for[symbol_id(table, list)];

    if (*listed_for == survey->from)
        return;
    *listed_for = survey->from;
    FOR_EACH_DESCENDANT(node, table->module, list->declared->definition) {
        if (node_kind(table->module, node) != PTX_NODE_NAME_RANGE) {
            add_callee(survey, symbol_of(table, node));
            continue;
        }
        for (uint32_t i = 0; i < table->bindings[node.id]; i++)
            add_callee(survey, range_target(table, node, i));
    }
}

static void read_instruction(surveyor *survey, const ir_function *code, uint32_t instruction)
{
    const ir_call call = ir_call_of(code, instruction);
    const symbol_entry *list = call.prototype ? ir_symbol(code, call.prototype) : NULL;

    survey->instruction = code->instructions[instruction].node;
    if (ir_direct_callee(code, &call))
        add_callee(survey, ir_direct_callee(code, &call));
    else if (list && list->declared->definition.id &&
             list->declared->kind != PTX_SYMBOL_CALL_PROTOTYPE)
        add_listed_callees(survey, list);
    else if (call.callee && !map_get(&survey->graph->open_calls, survey->from))
        *map_slot(survey->memory, &survey->graph->open_calls, survey->from) =
            survey->instruction.id;
    FOR_EACH_OPERAND(operand, code, instruction) {
        if (operand->kind == IR_VARIABLE ||
            (operand->kind == IR_FUNCTION && operand != call.callee))
            add_mention(survey, ir_symbol(code, operand));
    }
}

static void read_function(surveyor *survey, ir_program *program, ptx_node function)
{
    const ir_function *code = ir_decode(arena_child(survey->scratch), program, function);

    for (uint32_t i = 0; i < code->instruction_count; i++)
        read_instruction(survey, code, i);
    arena_free(code->memory);
}

static void read_initializer(surveyor *survey, ptx_node variable)
{
    const ptx_module *module = survey->table->module;
    const ptx_node initializer = node_child(module, variable, PTX_FIELD_INITIALIZER);

    FOR_EACH_DESCENDANT(node, module, initializer)
        add_mention(survey, symbol_of(survey->table, node));
}

const ir_call_graph *ir_call_graph_of(ir_program *program)
{
    if (program->call_graph)
        return program->call_graph;

    const uint32_t count = (uint32_t)program->symbols->symbols.count;
    arena *scratch = arena_child(program->memory);
    surveyor survey = {.memory = program->memory,
                       .scratch = scratch,
                       .table = program->symbols,
                       .calls.latest_source = ARENA_ARRAY(scratch, uint32_t, count),
                       .mentions.latest_source = ARENA_ARRAY(scratch, uint32_t, count),
                       .listed_for = ARENA_ARRAY(scratch, uint32_t, count),
                       .is_address_taken = ARENA_ARRAY(program->memory, bool, count),
                       .graph = ARENA_NEW(program->memory, ir_call_graph)};

    for (survey.from = 1; survey.from < count; survey.from++) {
        const symbol_facts *declared = symbol_at(survey.table, survey.from)->declared;

        if (declared->space == ISA_SPACE_GLOBAL || declared->space == ISA_SPACE_CONST)
            read_initializer(&survey, declared->definition);
        else if (ir_has_body(program->module, declared->definition))
            read_function(&survey, program, declared->definition);
    }
    survey.graph->calls = graph_new(program->memory, count, &survey.calls.edges);
    survey.graph->mentions = graph_new(program->memory, count, &survey.mentions.edges);
    survey.graph->is_address_taken = survey.is_address_taken;
    arena_free(scratch);
    return program->call_graph = survey.graph;
}
