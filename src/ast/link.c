#include "ast/link.h"

#include <string.h>

void module_reserve_nodes(ptx_module *module, size_t extra)
{
    if (extra > UINT32_MAX - module->nodes.count)
        arena_fail(module->memory, PTX_ERROR_LIMIT);
    VECTOR_RESERVE(module->memory, &module->nodes, extra);
    if (module->nodes.capacity > UINT32_MAX)
        module->nodes.capacity = UINT32_MAX;
}

ptx_module *module_create(arena *memory, const char *text, size_t length)
{
    static const char *const fixed_atoms[] = {
#define X(name, text) text,
        FIXED_ATOMS(X)
#undef X
    };
    ptx_module *module = ARENA_NEW(memory, ptx_module);

    module->memory = memory;
    source_init(&module->input, memory, text, length);
    atoms_init(&module->atoms, memory);
    for (size_t index = 0; index < COUNT_OF(fixed_atoms); index++)
        atom_intern(&module->atoms, fixed_atoms[index], strlen(fixed_atoms[index]));
    module->syntax_errors = diagnostics_new(memory);
    module->edit_errors = diagnostics_new(memory);

    /* Compiler output has a node for every eight to twelve bytes. */
    module_reserve_nodes(module, length / 8 + 2);
    node_create(module, PTX_NODE_NONE, ATOM_EMPTY, (ptx_span){0, 0});
    module->root =
        node_create(module, PTX_NODE_MODULE, ATOM_EMPTY, (ptx_span){0, (uint32_t)length});
    return module;
}

void node_set_long_span(ptx_module *module, ptx_node node, ptx_span span)
{
    node_data *data = node_edit(module, node);

    if (data->length == LONG_SPAN) {
        module->long_spans.items[data->start] = span;
        return;
    }
    VECTOR_PUSH(module->memory, &module->long_spans, span);
    data->start = (uint32_t)module->long_spans.count - 1;
    data->length = LONG_SPAN;
}

static node_links *widen(ptx_module *module, ptx_node node)
{
    node_data *data = node_edit(module, node);

    if (!data->is_wide) {
        VECTOR_PUSH(module->memory, &module->wide_links, node_links_of(module, node));
        data->links = (uint32_t)module->wide_links.count - 1;
        data->is_wide = true;
    }
    return &module->wide_links.items[data->links];
}

/* False if the node's group has another. */
static bool claim_usual_parent(ptx_module *module, ptx_node node, ptx_node parent)
{
    const size_t group = node.id / NODES_IN_GROUP;

    while (module->usual_parents.count <= group)
        VECTOR_PUSH(module->memory, &module->usual_parents, NO_NODE);
    if (!module->usual_parents.items[group].id)
        module->usual_parents.items[group] = parent;
    return module->usual_parents.items[group].id == parent.id;
}

void node_set_far_link(ptx_module *module, ptx_node node, link_kind link, ptx_node target)
{
    node_data *data = node_edit(module, node);

    if (link == LINK_PARENT && !data->is_wide && claim_usual_parent(module, node, target))
        store_distance(data, link, TO_USUAL_PARENT);
    else
        widen(module, node)->to[link] = target;
}

/* `target` may be NO_NODE. */
static void set_any_link(ptx_module *module, ptx_node node, link_kind link, ptx_node target)
{
    node_data *data = node_edit(module, node);

    if (target.id)
        node_set_link(module, node, link, target);
    else if (data->is_wide)
        widen(module, node)->to[link] = NO_NODE;
    else
        store_distance(data, link, 0);
}

ptx_node node_append(ptx_module *module, ptx_node parent, ptx_field field, ptx_node child)
{
    child_list children = children_open(module, parent);

    if (child.id)
        children_add(module, &children, field, child);
    return children_close(module, &children);
}

void node_link(ptx_module *module, ptx_node parent, ptx_field field, ptx_node sibling,
               ptx_node child)
{
    if (!sibling.id) {
        node_append(module, parent, field, child);
        return;
    }
    const ptx_node previous = node_follow(module, sibling, LINK_PREVIOUS);

    node_edit(module, child)->field = field & FIELD_MASK;
    node_set_link(module, child, LINK_PARENT, parent);
    node_set_link(module, child, LINK_NEXT, sibling);
    node_set_link(module, child, LINK_PREVIOUS, previous);
    if (node_first_child(module, parent).id == sibling.id)
        node_set_link(module, parent, LINK_FIRST_CHILD, child);
    else
        node_set_link(module, previous, LINK_NEXT, child);
    node_set_link(module, sibling, LINK_PREVIOUS, child);
}

void node_unlink(ptx_module *module, ptx_node node)
{
    const ptx_node parent = node_parent(module, node), next = node_next_sibling(module, node);
    const ptx_node previous = node_follow(module, node, LINK_PREVIOUS);
    const ptx_node first = node_first_child(module, parent);

    if (!parent.id)
        return;
    node_set_link(module, next.id ? next : first, LINK_PREVIOUS, previous);
    if (first.id == node.id)
        set_any_link(module, parent, LINK_FIRST_CHILD, next);
    else
        set_any_link(module, previous, LINK_NEXT, next);
    set_any_link(module, node, LINK_PARENT, NO_NODE);
    set_any_link(module, node, LINK_NEXT, NO_NODE);
    node_set_link(module, node, LINK_PREVIOUS, node);
    node_edit(module, node)->field = PTX_FIELD_NONE;
}

saved_node node_save(const ptx_module *module, ptx_node node)
{
    return (saved_node){node, *node_at(module, node), node_links_of(module, node)};
}

void node_restore(ptx_module *module, const saved_node *saved)
{
    *node_edit(module, saved->node) = saved->data;
    if (saved->data.is_wide)
        module->wide_links.items[saved->data.links] = saved->links;
}

void node_set_side_span(ptx_module *module, ptx_node node, enum node_flag flag, ptx_span span)
{
    if (node_has_flag(module, node, flag)) {
        module->side_spans.items[map_get(&module->side_span_index, map_pair(flag, node.id)) - 1] =
            span;
        return;
    }
    VECTOR_PUSH(module->memory, &module->side_spans, span);
    *map_slot(module->memory, &module->side_span_index, map_pair(flag, node.id)) =
        (uint32_t)module->side_spans.count;
    node_edit(module, node)->flags |= flag & FLAG_MASK;
}

ptx_node node_clone_alone(ptx_module *module, const ptx_module *from, ptx_node node)
{
    node_data data = *node_at(from, node);
    const ptx_span span = from == module ? node_span(from, node) : (ptx_span){0, 0};

    if (from != module) {
        data.text =
            atom_intern(&module->atoms, node_text(from, node), node_text_length(from, node));
        data.flags = NODE_UNSOURCED;
    }
    const ptx_node copy = node_create(module, (ptx_node_kind)data.kind, data.text, span);
    if (data.flags & NODE_SPAN_SET)
        node_set_side_span(module, copy, NODE_SPAN_SET, node_side_span(from, node, NODE_SPAN_SET));
    if (data.flags & NODE_TRIVIA_SET)
        node_set_side_span(module, copy, NODE_TRIVIA_SET,
                           node_side_span(from, node, NODE_TRIVIA_SET));
    node_edit(module, copy)->flags = data.flags;
    return copy;
}

ptx_node node_clone(ptx_module *module, const ptx_module *from, ptx_node node)
{
    const ptx_node root = node_clone_alone(module, from, node);
    ptx_node parent = root;

    for (tour at = tour_step(from, node, (tour){node, false}); at.node.id != node.id;
         at = tour_step(from, node, at)) {
        if (at.leaving) {
            parent = node_parent(module, parent);
        } else {
            const ptx_node copy = node_clone_alone(module, from, at.node);
            node_append(module, parent, node_field(from, at.node), copy);
            parent = copy;
        }
    }
    return root;
}
