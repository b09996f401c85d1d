/* The loop of a shortcut, which adds one statement after another to a list. */
#ifndef PTX_PARSER_SHORTCUT_RUN_H
#define PTX_PARSER_SHORTCUT_RUN_H

#include "parser/shortcut_reader.h"

/* The statements of a run, which are neighbours and have one parent. The module's count of nodes
 * and the list's last one are brought up to date only by catch_up(). */
typedef struct run {
    ptx_module *module;
    child_list statements;
    node_data *last;
    /* Before this node, that parent is the usual one, no statement is wide, and any has room. */
    const node_data *group_end;
} run;

static inline ptx_node id_of(const run *all, const node_data *node)
{
    return (ptx_node){(uint32_t)(node - all->module->nodes.items)};
}

static inline void add_in_group(run *all, node_data *statement)
{
    const ptrdiff_t distance = statement - all->last;

    statement->links |= link_to(LINK_PARENT, TO_USUAL_PARENT) | link_to(LINK_PREVIOUS, -distance);
    all->last->links |= link_to(LINK_NEXT, distance);
    all->last = statement;
}

static inline void catch_up(const reader *in, run *all)
{
    all->module->nodes.count = id_of(all, in->next).id;
    all->statements.last = id_of(all, all->last);
}

/* The nodes may move. */
static inline void make_room(reader *in, run *all)
{
    ptx_module *module = all->module;
    const size_t wanted = NODES_IN_GROUP + 2 * (size_t)MOST_NODES;

    if (RARELY(module->nodes.capacity - module->nodes.count < wanted))
        module_reserve_nodes(module, wanted);
    in->next = module->nodes.items + module->nodes.count;
    all->last = node_edit(module, all->statements.last);
    all->group_end = in->next;
}

static inline void add_outside_group(reader *in, run *all, const node_data *data)
{
    const ptx_node statement = id_of(all, data);

    catch_up(in, all);
    children_add(all->module, &all->statements, PTX_FIELD_STATEMENT, statement);
    make_room(in, all);
    if (!all->last->is_wide && near_distance(all->last, LINK_PARENT) == TO_USUAL_PARENT)
        all->group_end = all->last + (NODES_IN_GROUP - statement.id % NODES_IN_GROUP);
}

/* Gets the room for the statement's own node, and says whether it read a whole one. */
typedef bool statement_reader(reader *in, family parts);

/* False if the next statement is left to the grammar. */
static inline bool take_statement(reader *in, run *all, statement_reader *read_statement)
{
    next_character(in);
    const uint32_t previous_end = in->end, start = in->at;
    node_data *statement = in->next;

    in->limit = statement + MOST_NODES - MOST_NODES_OF_ITEM;
    if (RARELY(!read_statement(in, open_family(in, start)) || in->end - start >= LONG_SPAN)) {
        in->p->input.offset = in->p->lookahead.span.end = previous_end;
        in->next = statement;
        return false;
    }
    if (RARELY(statement >= all->group_end))
        add_outside_group(in, all, statement);
    else
        add_in_group(all, statement);
    return true;
}

/* Calls `take_next` until that fails, and returns `list`. */
static inline ptx_node take_run(parser *p, ptx_node list, bool (*take_next)(reader *, run *))
{
    if (!p->takes_shortcuts || p->braces_to_close > 0)
        return list;
    reader in = {.p = p, .text = p->input.text};
    run all = {.module = p->module, .statements = children_open(p->module, list)};

    make_room(&in, &all);
    move_past(&in, p->lookahead.span.end);
    while (take_next(&in, &all))
        continue;
    catch_up(&in, &all);
    return children_close(p->module, &all.statements);
}

#endif
