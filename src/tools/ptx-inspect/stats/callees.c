#include "tools/ptx-inspect/stats/callees.h"

#include <stdlib.h>
#include <string.h>

enum {
    NOT_MET,
    RUNNING,
    DONE
};

typedef struct call_frame {
    ptx_symbol function;
    size_t next; /* in its list of callees */
} call_frame;

ptx_status callees_new(const ptx_module *module, const ptx_symbols *symbols, call_walk *walk)
{
    size_t room = 1;

    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT)
        room++;
    *walk = (call_walk){module, symbols, .functions = cli_allocated(calloc(room, sizeof(ptx_node))),
                        .stack = cli_allocated(calloc(room, sizeof(call_frame))),
                        .states = cli_allocated(calloc((size_t)ptx_symbols_count(symbols) + 1, 1))};
    return ptx_calls_new(symbols, &walk->graph);
}

void callees_free(call_walk *walk)
{
    ptx_calls_free(walk->graph);
    free(walk->functions);
    free(walk->stack);
    free(walk->states);
}

static uint8_t *state_of(const call_walk *walk, ptx_node function)
{
    return &walk->states[ptx_symbol_of(walk->symbols, function).id];
}

void callees_restart(call_walk *walk)
{
    while (walk->count > 0)
        *state_of(walk, walk->functions[--walk->count]) = NOT_MET;
    walk->indirect_call = (ptx_node){0};
    walk->external = walk->recursive = (call_site){0};
}

/* The driver supplies these, as it does instructions. */
static bool is_system_call(const char *name)
{
    return strcmp(name, "vprintf") == 0 || strcmp(name, "malloc") == 0 ||
           strcmp(name, "free") == 0 || strcmp(name, "__assertfail") == 0;
}

static call_frame enter(call_walk *walk, ptx_node function)
{
    const ptx_symbol symbol = ptx_symbol_of(walk->symbols, function);
    const ptx_node open_call = ptx_calls_open_site(walk->graph, symbol);

    walk->states[symbol.id] = RUNNING;
    walk->functions[walk->count++] = function;
    if (open_call.id)
        walk->indirect_call = open_call;
    return (call_frame){symbol, 0};
}

void callees_follow(call_walk *walk, ptx_node function)
{
    size_t depth = 0;

    if (*state_of(walk, function) == NOT_MET)
        walk->stack[depth++] = enter(walk, function);
    while (depth > 0) {
        call_frame *top = &walk->stack[depth - 1];
        size_t count;
        const ptx_symbol *callees = ptx_calls_callees(walk->graph, top->function, &count);

        if (top->next == count) {
            walk->states[top->function.id] = DONE;
            depth--;
            continue;
        }
        const ptx_symbol callee = callees[top->next++];
        const call_site site = {ptx_calls_site(walk->graph, top->function, callee), callee};
        const ptx_node definition = ptx_symbol_definition(walk->symbols, callee);

        if (!ptx_node_child(walk->module, definition, PTX_FIELD_BODY).id) {
            if (!is_system_call(ptx_symbol_name(walk->symbols, callee)))
                walk->external = site;
        } else if (walk->states[callee.id] == NOT_MET) {
            walk->stack[depth++] = enter(walk, definition);
        } else if (walk->states[callee.id] == RUNNING) {
            walk->recursive = site;
        }
    }
}

bool callees_have(const call_walk *walk, ptx_node function)
{
    return *state_of(walk, function) != NOT_MET;
}
