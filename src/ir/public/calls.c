/* The graph of <ptx/calls.h>: a copy of the program's, that outlives the module. */
#include <ptx/calls.h>

#include "ir/call_graph.h"

/* A digraph whose targets are handles. */
typedef struct symbol_lists {
    const uint32_t *starts;
    const ptx_symbol *symbols;
} symbol_lists;

struct ptx_calls {
    arena *memory;
    uint32_t symbol_limit;
    const ir_call_graph *graph;
    symbol_lists callees, callers, references;
};

typedef struct request {
    const ptx_symbols *symbols;
    ptx_calls *calls;
} request;

static symbol_lists lists_of(arena *memory, const digraph *graph)
{
    const uint32_t edge_count = graph->starts[graph->count];
    ptx_symbol *symbols = ARENA_ARRAY(memory, ptx_symbol, edge_count);

    for (uint32_t i = 0; i < edge_count; i++)
        symbols[i].id = graph->targets[i];
    return (symbol_lists){graph->starts, symbols};
}

static void make_calls(arena *memory, void *context)
{
    request *asked = context;
    const ir_call_graph *graph = ir_call_graph_of(ir_program_new(memory, asked->symbols));
    const digraph callers = graph_reversed(memory, &graph->calls);

    asked->calls = ARENA_NEW(memory, ptx_calls);
    *asked->calls = (ptx_calls){.memory = memory,
                                .symbol_limit = graph->calls.count,
                                .graph = graph,
                                .callees = lists_of(memory, &graph->calls),
                                .callers = lists_of(memory, &callers),
                                .references = lists_of(memory, &graph->mentions)};
}

ptx_status ptx_calls_new(const ptx_symbols *symbols, ptx_calls **out)
{
    request asked = {.symbols = symbols};
    const ptx_status status =
        ptx_symbols_are_current(symbols)
            ? arena_build(ptx_module_allocator(symbols->module), make_calls, &asked)
            : PTX_ERROR_ARGUMENT;

    *out = status == PTX_OK ? asked.calls : NULL;
    return status;
}

void ptx_calls_free(ptx_calls *calls)
{
    if (calls)
        arena_free(calls->memory);
}

static const ptx_symbol *list_of(const ptx_calls *calls, const symbol_lists *lists,
                                 ptx_symbol symbol, size_t *count)
{
    *count = symbol.id < calls->symbol_limit
                 ? lists->starts[symbol.id + 1] - lists->starts[symbol.id]
                 : 0;
    return *count > 0 ? lists->symbols + lists->starts[symbol.id] : NULL;
}

const ptx_symbol *ptx_calls_callees(const ptx_calls *calls, ptx_symbol function, size_t *count)
{
    return list_of(calls, &calls->callees, function, count);
}

const ptx_symbol *ptx_calls_callers(const ptx_calls *calls, ptx_symbol function, size_t *count)
{
    return list_of(calls, &calls->callers, function, count);
}

const ptx_symbol *ptx_calls_references(const ptx_calls *calls, ptx_symbol symbol, size_t *count)
{
    return list_of(calls, &calls->references, symbol, count);
}

ptx_node ptx_calls_site(const ptx_calls *calls, ptx_symbol caller, ptx_symbol callee)
{
    return (ptx_node){map_get(&calls->graph->sites, map_pair(caller.id, callee.id))};
}

ptx_node ptx_calls_open_site(const ptx_calls *calls, ptx_symbol function)
{
    return (ptx_node){map_get(&calls->graph->open_calls, function.id)};
}

bool ptx_calls_is_address_taken(const ptx_calls *calls, ptx_symbol function)
{
    return function.id < calls->symbol_limit && calls->graph->is_address_taken[function.id];
}
