/* Reading nodes inside the library: <ptx/tree.h> without the call and the bounds check. That
 * header lists the kinds and their fields. All of these accept NO_NODE. */
#ifndef PTX_AST_NODE_H
#define PTX_AST_NODE_H

#include "ast/module.h"

#define NO_NODE ((ptx_node){0})

static inline const node_data *node_at(const ptx_module *module, ptx_node node)
{
    return &module->nodes.items[node.id];
}

/* A node from a user of the API, or NO_NODE if the module has no such id. */
static inline ptx_node node_checked(const ptx_module *module, ptx_node node)
{
    return node.id < module->nodes.count ? node : NO_NODE;
}

static inline ptx_node_kind node_kind(const ptx_module *module, ptx_node node)
{
    return (ptx_node_kind)node_at(module, node)->kind;
}

static inline ptx_field node_field(const ptx_module *module, ptx_node node)
{
    return (ptx_field)node_at(module, node)->field;
}

static inline bool node_has_flag(const ptx_module *module, ptx_node node, unsigned flags)
{
    return (node_at(module, node)->flags & flags) != 0;
}

/* Where the node was parsed. For users and messages there is node_place(). */
static inline ptx_span node_span(const ptx_module *module, ptx_node node)
{
    const node_data *data = node_at(module, node);

    return RARELY(data->length == LONG_SPAN) ? module->long_spans.items[data->start]
                                             : (ptx_span){data->start, data->start + data->length};
}

static inline atom node_atom(const ptx_module *module, ptx_node node)
{
    return node_at(module, node)->text;
}

static inline const char *node_text(const ptx_module *module, ptx_node node)
{
    return atom_text(&module->atoms, node_atom(module, node));
}

static inline size_t node_text_length(const ptx_module *module, ptx_node node)
{
    return atom_length(&module->atoms, node_atom(module, node));
}

/* The difference of ids that a link holds, in a node that is not wide. */
static inline int8_t near_distance(const node_data *data, link_kind link)
{
    return (int8_t)(data->links >> 8 * link);
}

static inline ptx_node node_follow(const ptx_module *module, ptx_node node, link_kind link)
{
    const node_data *data = node_at(module, node);
    const int8_t distance = near_distance(data, link);

    if (RARELY(data->is_wide))
        return module->wide_links.items[data->links].to[link];
    if (link == LINK_PARENT && distance == TO_USUAL_PARENT)
        return module->usual_parents.items[node.id / NODES_IN_GROUP];
    if (link != LINK_PREVIOUS && distance == 0)
        return NO_NODE;
    return (ptx_node){(uint32_t)((int64_t)node.id + distance)};
}

static inline node_links node_links_of(const ptx_module *module, ptx_node node)
{
    node_links links;

    for (link_kind link = 0; link < LINK_COUNT; link++)
        links.to[link] = node_follow(module, node, link);
    return links;
}

static inline ptx_node node_parent(const ptx_module *module, ptx_node node)
{
    return node_follow(module, node, LINK_PARENT);
}

static inline ptx_node node_first_child(const ptx_module *module, ptx_node node)
{
    return node_follow(module, node, LINK_FIRST_CHILD);
}

static inline ptx_node node_last_child(const ptx_module *module, ptx_node node)
{
    return node_follow(module, node_first_child(module, node), LINK_PREVIOUS);
}

static inline ptx_node node_next_sibling(const ptx_module *module, ptx_node node)
{
    return node_follow(module, node, LINK_NEXT);
}

static inline ptx_node node_previous_sibling(const ptx_module *module, ptx_node node)
{
    const ptx_node previous = node_follow(module, node, LINK_PREVIOUS);

    return node_next_sibling(module, previous).id ? previous : NO_NODE;
}

/* The first child in `field`. */
static inline ptx_node node_child(const ptx_module *module, ptx_node node, ptx_field field)
{
    ptx_node child = node_first_child(module, node);

    while (child.id && node_field(module, child) != field)
        child = node_next_sibling(module, child);
    return child;
}

/* The next sibling in the same field. */
static inline ptx_node node_next(const ptx_module *module, ptx_node node)
{
    const ptx_node next = node_next_sibling(module, node);

    return node_field(module, next) == node_field(module, node) ? next : NO_NODE;
}

/* The node after the whole subtree of `node`, in a walk under `root`. */
static inline ptx_node walk_skip(const ptx_module *module, ptx_node root, ptx_node node)
{
    for (; node.id && node.id != root.id; node = node_parent(module, node)) {
        if (node_next_sibling(module, node).id)
            return node_next_sibling(module, node);
    }
    return NO_NODE;
}

/* The node after `node` in a walk under `root`, parents before children. */
static inline ptx_node walk_next(const ptx_module *module, ptx_node root, ptx_node node)
{
    const ptx_node child = node_first_child(module, node);

    return child.id ? child : walk_skip(module, root, node);
}

/* The statement after `node` in a walk under `root` that enters blocks, and nothing else. */
static inline ptx_node walk_statements(const ptx_module *module, ptx_node root, ptx_node node)
{
    return node_kind(module, node) == PTX_NODE_BLOCK ? walk_next(module, root, node)
                                                     : walk_skip(module, root, node);
}

#define FOR_EACH_CHILD(child, module, node)                                                        \
    for (ptx_node child = node_first_child(module, node); (child).id;                              \
         (child) = node_next_sibling(module, child))

#define FOR_EACH_FIELD(child, module, node, field)                                                 \
    for (ptx_node child = node_child(module, node, field); (child).id;                             \
         (child) = node_next(module, child))

/* Starts with `root` itself. */
#define FOR_EACH_DESCENDANT(node, module, root)                                                    \
    for (ptx_node node = root; (node).id; (node) = walk_next(module, root, node))

/* A walk that meets each node twice, before and after its children. */
typedef struct tour {
    ptx_node node; /* NO_NODE at the end */
    bool leaving;
} tour;

/* Start with `(tour){root, false}`. To skip a node's children, set `leaving` before the step. */
static inline tour tour_step(const ptx_module *module, ptx_node root, tour at)
{
    if (at.leaving && at.node.id == root.id)
        return (tour){NO_NODE, false};
    const ptx_node next = node_follow(module, at.node, at.leaving ? LINK_NEXT : LINK_FIRST_CHILD);

    if (next.id)
        return (tour){next, false};
    return (tour){at.leaving ? node_parent(module, at.node) : at.node, true};
}

/* The nearest node of that kind at or above `node`. */
ptx_node node_enclosing(const ptx_module *module, ptx_node node, ptx_node_kind kind);

size_t node_count_in(const ptx_module *module, ptx_node node, ptx_field field);

/* Whether a function, declaration or parameter has the qualifier, such as ".extern". */
bool node_has_qualifier(const ptx_module *module, ptx_node node, const char *word);

/* The span that goes with NODE_SPAN_SET or NODE_TRIVIA_SET, which the node must have. */
ptx_span node_side_span(const ptx_module *module, ptx_node node, enum node_flag flag);

/* Where to report the node: its span in the source, or the one set by the user. False if it has
 * neither. */
bool node_place(const ptx_module *module, ptx_node node, ptx_span *span);

#endif
