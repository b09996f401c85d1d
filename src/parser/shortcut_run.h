/* The loop of a shortcut, which adds one statement after another to a list. */
#ifndef PTX_PARSER_SHORTCUT_RUN_H
#define PTX_PARSER_SHORTCUT_RUN_H

#include "parser/shortcut_reader.h"

/* The statements of a run, which are neighbours and have one parent. */
typedef struct run {
    ptx_module *module;
    child_list statements;
    uint32_t group_end; /* before this id, that parent is the usual one and no statement is wide */
} run;

static inline void add_in_group(run *all, ptx_node statement)
{
    node_data *data = node_edit(all->module, statement);
    const ptrdiff_t distance = statement.id - all->statements.last.id;

    data->links |= link_to(LINK_PARENT, TO_USUAL_PARENT) | link_to(LINK_PREVIOUS, -distance);
    data[-distance].links |= link_to(LINK_NEXT, distance);
    all->statements.last = statement;
}

static inline void add_statement(run *all, ptx_node statement)
{
    const node_data *data = node_at(all->module, statement);

    if (!RARELY(statement.id >= all->group_end)) {
        add_in_group(all, statement);
        return;
    }
    children_add(all->module, &all->statements, PTX_FIELD_STATEMENT, statement);
    if (!data->is_wide && (int8_t)(data->links >> 8 * LINK_PARENT) == TO_USUAL_PARENT)
        all->group_end = (statement.id / NODES_IN_GROUP + 1) * NODES_IN_GROUP;
}

/* Gets the statement's own node, and says whether it read a whole one. */
typedef bool statement_reader(reader *in, node_data *statement);

/* False if the next statement is left to the grammar. */
static inline bool take_statement(reader *in, run *all, statement_reader *read_statement)
{
    ptx_module *module = all->module;

    next_character(in);
    if (RARELY(module->nodes.capacity - module->nodes.count < MOST_NODES))
        module_reserve_nodes(module, MOST_NODES);
    const ptx_node statement = {(uint32_t)module->nodes.count};
    const uint32_t previous_end = in->end, start = in->at;
    node_data *data = node_edit(module, statement);

    *data = (node_data){.field = PTX_FIELD_STATEMENT, .start = start};
    in->next = data + 1;
    in->limit = data + MOST_NODES - MOST_NODES_OF_ITEM;
    if (RARELY(!read_statement(in, data) || in->end - start >= LONG_SPAN)) {
        in->p->input.offset = in->p->lookahead.span.end = previous_end;
        return false;
    }
    module->nodes.count += (size_t)(in->next - data);
    add_statement(all, statement);
    return true;
}

/* Calls `take_next` until that fails, and returns `list`. */
static inline ptx_node take_run(parser *p, ptx_node list, bool (*take_next)(reader *, run *))
{
    if (!p->takes_shortcuts || p->braces_to_close > 0)
        return list;
    reader in = {.p = p, .text = p->input.text};
    run all = {.module = p->module, .statements = children_open(p->module, list)};

    move_past(&in, p->lookahead.span.end);
    while (take_next(&in, &all))
        continue;
    return children_close(p->module, &all.statements);
}

#endif
