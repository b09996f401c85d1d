#include "tools/ptx-inspect/stats/callees.h"

#include <stdlib.h>
#include <string.h>

enum {
    NOT_MET,
    RUNNING,
    DONE
};

typedef struct call_frame {
    ptx_node function, next; /* the node of it to look at next */
} call_frame;

call_walk callees_new(const ptx_module *module, const ptx_symbols *symbols)
{
    size_t room = 1;

    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT)
        room++;
    return (call_walk){module, symbols, .functions = cli_allocated(calloc(room, sizeof(ptx_node))),
                       .stack = cli_allocated(calloc(room, sizeof(call_frame))),
                       .states = cli_allocated(calloc(ptx_module_node_limit(module), 1))};
}

void callees_free(call_walk *walk)
{
    free(walk->functions);
    free(walk->stack);
    free(walk->states);
}

void callees_restart(call_walk *walk)
{
    while (walk->count > 0)
        walk->states[walk->functions[--walk->count].id] = NOT_MET;
    walk->indirect_call = walk->external_call = walk->recursive_call = (ptx_node){0};
}

static bool is_call(const ptx_module *module, ptx_node node)
{
    const char *opcode = ptx_node_text(module, node);

    return ptx_node_kind_of(module, node) == PTX_NODE_INSTRUCTION &&
           (strcmp(opcode, "call") == 0 || strncmp(opcode, "call.", strlen("call.")) == 0);
}

/* The driver supplies these, as it does instructions. */
static bool is_system_call(const char *name)
{
    return strcmp(name, "vprintf") == 0 || strcmp(name, "malloc") == 0 ||
           strcmp(name, "free") == 0 || strcmp(name, "__assertfail") == 0;
}

static ptx_node definition_of(const call_walk *walk, ptx_node name)
{
    return ptx_symbol_definition(walk->symbols, ptx_symbol_of(walk->symbols, name));
}

static ptx_symbol_kind kind_of(const call_walk *walk, ptx_node name)
{
    return ptx_symbol_kind_of(walk->symbols, ptx_symbol_of(walk->symbols, name));
}

/* The function with a body that the node names in a call or a list of call targets; else none. */
static ptx_node callee_at(call_walk *walk, ptx_node node)
{
    const ptx_module *module = walk->module;
    const ptx_node none = {0}, parent = ptx_node_parent(module, node);

    if (ptx_node_kind_of(module, node) != PTX_NODE_NAME ||
        ptx_node_field(module, node) != PTX_FIELD_OPERAND ||
        (!is_call(module, parent) && ptx_node_kind_of(module, parent) != PTX_NODE_CALL_TARGETS))
        return none;
    if (kind_of(walk, node) != PTX_SYMBOL_FUNCTION && kind_of(walk, node) != PTX_SYMBOL_NONE) {
        if (kind_of(walk, ptx_node_last_child(module, parent)) != PTX_SYMBOL_CALL_TARGETS)
            walk->indirect_call = parent;
        return none;
    }
    ptx_node callee = definition_of(walk, node);
    if (ptx_node_kind_of(module, callee) == PTX_NODE_ALIAS)
        callee = definition_of(walk, ptx_node_child(module, callee, PTX_FIELD_VALUE));
    if (ptx_node_child(module, callee, PTX_FIELD_BODY).id)
        return callee;
    if (!is_system_call(ptx_node_text(module, node)))
        walk->external_call = node;
    return none;
}

static call_frame enter(call_walk *walk, ptx_node function)
{
    walk->states[function.id] = RUNNING;
    walk->functions[walk->count++] = function;
    return (call_frame){function, function};
}

void callees_follow(call_walk *walk, ptx_node function)
{
    size_t depth = 0;

    if (walk->states[function.id] == NOT_MET)
        walk->stack[depth++] = enter(walk, function);
    while (depth > 0) {
        call_frame *top = &walk->stack[depth - 1];
        const ptx_node node = top->next;

        if (!node.id) {
            walk->states[top->function.id] = DONE;
            depth--;
            continue;
        }
        top->next = ptx_walk_next(walk->module, top->function, node);
        const ptx_node callee = callee_at(walk, node);
        if (callee.id && walk->states[callee.id] == NOT_MET)
            walk->stack[depth++] = enter(walk, callee);
        else if (callee.id && walk->states[callee.id] == RUNNING)
            walk->recursive_call = node;
    }
}

bool callees_have(const call_walk *walk, ptx_node function)
{
    return walk->states[function.id] != NOT_MET;
}
