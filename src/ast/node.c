#include "ast/node.h"

#include <string.h>

ptx_node node_enclosing(const ptx_module *module, ptx_node node, ptx_node_kind kind)
{
    while (node.id && node_kind(module, node) != kind)
        node = node_parent(module, node);
    return node;
}

size_t node_count_in(const ptx_module *module, ptx_node node, ptx_field field)
{
    size_t count = 0;

    FOR_EACH_FIELD(child, module, node, field)
        count++;
    return count;
}

bool node_has_qualifier(const ptx_module *module, ptx_node node, const char *word)
{
    FOR_EACH_FIELD(qualifier, module, node, PTX_FIELD_QUALIFIER) {
        if (strcmp(node_text(module, qualifier), word) == 0)
            return true;
    }
    return false;
}

ptx_span node_side_span(const ptx_module *module, ptx_node node, enum node_flag flag)
{
    return module->side_spans.items[map_get(&module->side_span_index, map_pair(flag, node.id)) - 1];
}

bool node_place(const ptx_module *module, ptx_node node, ptx_span *span)
{
    if (node_has_flag(module, node, NODE_SPAN_SET)) {
        *span = node_side_span(module, node, NODE_SPAN_SET);
        return true;
    }
    *span = node_span(module, node);
    return node.id && !node_has_flag(module, node, NODE_UNSOURCED);
}

ptx_node_kind ptx_node_kind_of(const ptx_module *module, ptx_node node)
{
    return node_kind(module, node_checked(module, node));
}

ptx_field ptx_node_field(const ptx_module *module, ptx_node node)
{
    return node_field(module, node_checked(module, node));
}

static ptx_span if_in_parsed_text(const ptx_module *module, ptx_span span)
{
    return span.end <= module->input.length ? span : (ptx_span){0, 0};
}

NOT_INLINED static ptx_span span_after_edit(const ptx_module *module, ptx_node node)
{
    ptx_span span;

    return node_place(module, node, &span) ? if_in_parsed_text(module, span) : (ptx_span){0, 0};
}

ptx_span ptx_node_span(const ptx_module *module, ptx_node node)
{
    node = node_checked(module, node);
    return RARELY(node_has_flag(module, node, NODE_SPAN_SET | NODE_UNSOURCED))
               ? span_after_edit(module, node)
               : if_in_parsed_text(module, node_span(module, node));
}

const char *ptx_node_text(const ptx_module *module, ptx_node node)
{
    node = node_checked(module, node);
    return node_text(module, node_kind(module, node) == PTX_NODE_BYTES ? NO_NODE : node);
}

const char *ptx_node_name(const ptx_module *module, ptx_node node)
{
    const ptx_node name = ptx_node_child(module, node, PTX_FIELD_NAME);

    return ptx_node_text(module, name.id ? name : node);
}

const uint8_t *ptx_node_bytes(const ptx_module *module, ptx_node node, size_t *count)
{
    if (ptx_node_kind_of(module, node) != PTX_NODE_BYTES)
        node = NO_NODE;
    *count = node_text_length(module, node);
    return (const uint8_t *)node_text(module, node);
}

ptx_node ptx_node_parent(const ptx_module *module, ptx_node node)
{
    return node_parent(module, node_checked(module, node));
}

ptx_node ptx_node_first_child(const ptx_module *module, ptx_node node)
{
    return node_first_child(module, node_checked(module, node));
}

ptx_node ptx_node_last_child(const ptx_module *module, ptx_node node)
{
    return node_last_child(module, node_checked(module, node));
}

ptx_node ptx_node_next_sibling(const ptx_module *module, ptx_node node)
{
    return node_next_sibling(module, node_checked(module, node));
}

ptx_node ptx_node_previous_sibling(const ptx_module *module, ptx_node node)
{
    return node_previous_sibling(module, node_checked(module, node));
}

ptx_node ptx_node_child(const ptx_module *module, ptx_node node, ptx_field field)
{
    return node_child(module, node_checked(module, node), field);
}

ptx_node ptx_node_next(const ptx_module *module, ptx_node node)
{
    return node_next(module, node_checked(module, node));
}

ptx_node ptx_walk_next(const ptx_module *module, ptx_node root, ptx_node node)
{
    return walk_next(module, root, node_checked(module, node));
}

ptx_node ptx_walk_skip(const ptx_module *module, ptx_node root, ptx_node node)
{
    return walk_skip(module, root, node_checked(module, node));
}

ptx_node ptx_node_at(const ptx_module *module, uint32_t offset)
{
    ptx_node found = NO_NODE;

    for (ptx_node node = module->root; node.id;) {
        const ptx_span span = ptx_node_span(module, node);
        if (span.start <= offset && offset < span.end) {
            found = node;
            node = node_first_child(module, node);
        } else if (node_has_flag(module, node, NODE_EDITED)) {
            /* Something that was moved here may lie outside the span. */
            node = walk_next(module, found, node);
        } else {
            node = walk_skip(module, found, node);
        }
    }
    return found;
}

static bool same_label(const ptx_module *module, ptx_node node, const ptx_module *other_module,
                       ptx_node other)
{
    const size_t length = node_text_length(module, node);

    return node_kind(module, node) == node_kind(other_module, other) &&
           length == node_text_length(other_module, other) &&
           memcmp(node_text(module, node), node_text(other_module, other), length) == 0;
}

bool ptx_node_equal(const ptx_module *module, ptx_node node, const ptx_module *other_module,
                    ptx_node other)
{
    tour a = {node_checked(module, node), false}, b = {node_checked(other_module, other), false};

    if (!same_label(module, a.node, other_module, b.node))
        return false;
    while (a.node.id) {
        a = tour_step(module, node, a);
        b = tour_step(other_module, other, b);
        if (a.leaving != b.leaving)
            return false;
        if (!a.leaving && (node_field(module, a.node) != node_field(other_module, b.node) ||
                           !same_label(module, a.node, other_module, b.node)))
            return false;
    }
    return true;
}
