/* Making modules and nodes and linking them, with no check that the tree stays well formed. */
#ifndef PTX_AST_LINK_H
#define PTX_AST_LINK_H

#include "ast/node.h"

/* Makes a module with an empty root. It owns `memory`; `text` is as for source_init(). */
ptx_module *module_create(arena *memory, const char *text, size_t length);

/* Makes room for that many more nodes. */
void module_reserve_nodes(ptx_module *module, size_t extra);

/* The pointer lasts until the next node is made. */
static inline node_data *node_edit(ptx_module *module, ptx_node node)
{
    return &module->nodes.items[node.id];
}

/* The rare half of node_set_span(). */
void node_set_long_span(ptx_module *module, ptx_node node, ptx_span span);

static inline void node_set_span(ptx_module *module, ptx_node node, ptx_span span)
{
    node_data *data = node_edit(module, node);

    if (RARELY(span.end - span.start >= LONG_SPAN)) {
        node_set_long_span(module, node, span);
        return;
    }
    data->start = span.start;
    data->length = (span.end - span.start) & LONG_SPAN;
}

static inline ptx_node node_create(ptx_module *module, ptx_node_kind kind, atom text, ptx_span span)
{
    const ptx_node node = {(uint32_t)module->nodes.count};

    if (RARELY(module->nodes.count == module->nodes.capacity))
        module_reserve_nodes(module, 1);
    module->nodes.items[module->nodes.count++] = (node_data){.kind = (uint8_t)kind, .text = text};
    node_set_span(module, node, span);
    return node;
}

static inline void store_distance(node_data *data, link_kind link, int64_t distance)
{
    data->links = (data->links & ~(0xffU << 8 * link)) | (uint32_t)(uint8_t)distance << 8 * link;
}

/* The rare half of node_set_link(). */
void node_set_far_link(ptx_module *module, ptx_node node, link_kind link, ptx_node target);

/* Sets one link to a node, which must not be NO_NODE, and leaves the links back as they are. */
static inline void node_set_link(ptx_module *module, ptx_node node, link_kind link, ptx_node target)
{
    node_data *data = node_edit(module, node);
    const int64_t distance = (int64_t)target.id - node.id;
    const size_t group = node.id / NODES_IN_GROUP;

    if (!data->is_wide && distance > TO_USUAL_PARENT && distance <= INT8_MAX)
        store_distance(data, link, distance);
    else if (link == LINK_PARENT && !data->is_wide && group < module->usual_parents.count &&
             module->usual_parents.items[group].id == target.id)
        store_distance(data, link, TO_USUAL_PARENT);
    else
        node_set_far_link(module, node, link, target);
}

/* For appending several children to a node. Its last child is wrong until the list is closed. */
typedef struct child_list {
    ptx_node parent, first, last;
} child_list;

static inline child_list children_open(const ptx_module *module, ptx_node parent)
{
    return (child_list){parent, node_first_child(module, parent), node_last_child(module, parent)};
}

/* `child` must have no parent. */
static inline void children_add(ptx_module *module, child_list *list, ptx_field field,
                                ptx_node child)
{
    node_edit(module, child)->field = field & FIELD_MASK;
    node_set_link(module, child, LINK_PARENT, list->parent);
    if (list->last.id) {
        node_set_link(module, child, LINK_PREVIOUS, list->last);
        node_set_link(module, list->last, LINK_NEXT, child);
    } else {
        node_set_link(module, list->parent, LINK_FIRST_CHILD, child);
        list->first = child;
    }
    list->last = child;
}

/* Returns the parent. */
static inline ptx_node children_close(ptx_module *module, const child_list *list)
{
    if (list->last.id != list->first.id)
        node_set_link(module, list->first, LINK_PREVIOUS, list->last);
    return list->parent;
}

/* Makes a node without a parent the last child of `parent`, and returns `parent`. NO_NODE as the
 * child changes nothing. */
ptx_node node_append(ptx_module *module, ptx_node parent, ptx_field field, ptx_node child);

/* Links `child` before `sibling`, or last if that is NO_NODE. */
void node_link(ptx_module *module, ptx_node parent, ptx_field field, ptx_node sibling,
               ptx_node child);

void node_unlink(ptx_module *module, ptx_node node);

/* All that changing a node can overwrite. */
typedef struct saved_node {
    ptx_node node;
    node_data data;
    node_links links;
} saved_node;

saved_node node_save(const ptx_module *module, ptx_node node);

/* Never allocates. */
void node_restore(ptx_module *module, const saved_node *saved);

/* Sets NODE_SPAN_SET or NODE_TRIVIA_SET, with its span. If the node has the flag already, this
 * does not allocate. */
void node_set_side_span(ptx_module *module, ptx_node node, enum node_flag flag, ptx_span span);

/* A copy with neither parent nor children. `from` may be `module`. */
ptx_node node_clone_alone(ptx_module *module, const ptx_module *from, ptx_node node);

/* A deep copy without a parent. `from` may be `module`. */
ptx_node node_clone(ptx_module *module, const ptx_module *from, ptx_node node);

#endif
