#include "ast/link.h"

#include <string.h>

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
    VECTOR_RESERVE(memory, &module->nodes, length / 8 + 2);
    node_create(module, PTX_NODE_NONE, ATOM_EMPTY, (ptx_span){0, 0});
    module->root =
        node_create(module, PTX_NODE_MODULE, ATOM_EMPTY, (ptx_span){0, (uint32_t)length});
    return module;
}

void node_link(ptx_module *module, ptx_node parent, ptx_field field, ptx_node sibling,
               ptx_node child)
{
    if (!sibling.id) {
        node_append(module, parent, field, child);
        return;
    }
    node_data *above = node_edit(module, parent), *added = node_edit(module, child);
    node_data *after = node_edit(module, sibling);

    added->parent = parent;
    added->field = field & FIELD_MASK;
    added->next = sibling;
    added->previous = after->previous;
    if (above->first_child.id == sibling.id)
        above->first_child = child;
    else
        node_edit(module, after->previous)->next = child;
    after->previous = child;
}

void node_unlink(ptx_module *module, ptx_node node)
{
    node_data *removed = node_edit(module, node);

    if (!removed->parent.id)
        return;
    node_data *above = node_edit(module, removed->parent);
    const ptx_node successor = removed->next.id ? removed->next : above->first_child;

    node_edit(module, successor)->previous = removed->previous;
    if (above->first_child.id == node.id)
        above->first_child = removed->next;
    else
        node_edit(module, removed->previous)->next = removed->next;
    removed->parent = removed->next = removed->previous = NO_NODE;
    removed->field = PTX_FIELD_NONE;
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
