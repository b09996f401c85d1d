/* Making modules and nodes and linking them, with no check that the tree stays well formed. */
#ifndef PTX_AST_LINK_H
#define PTX_AST_LINK_H

#include "ast/node.h"

/* Makes a module with an empty root. It owns `memory`; `text` is as for source_init(). */
ptx_module *module_create(arena *memory, const char *text, size_t length);

/* The pointer lasts until the next node is made. */
static inline node_data *node_edit(ptx_module *module, ptx_node node)
{
    return &module->nodes.items[node.id];
}

static inline void node_set_span(ptx_module *module, ptx_node node, ptx_span span)
{
    node_data *data = node_edit(module, node);
    const uint32_t length = span.end - span.start;

    data->start = span.start;
    data->length = (length < LONG_SPAN ? length : LONG_SPAN) & LONG_SPAN;
    if (length >= LONG_SPAN)
        *map_slot(module->memory, &module->span_ends, node.id) = span.end;
}

static inline ptx_node node_create(ptx_module *module, ptx_node_kind kind, atom text, ptx_span span)
{
    const ptx_node node = {(uint32_t)module->nodes.count};
    const uint32_t length = span.end - span.start;

    if (node.id == UINT32_MAX)
        arena_fail(module->memory, PTX_ERROR_LIMIT);
    VECTOR_PUSH(module->memory, &module->nodes,
                (node_data){.kind = (uint8_t)kind,
                            .length = length & LONG_SPAN,
                            .start = span.start,
                            .text = text});
    if (length >= LONG_SPAN)
        node_set_span(module, node, span);
    return node;
}

/* Makes a node without a parent the last child of `parent`, and returns `parent`. NO_NODE as the
 * child changes nothing. */
static inline ptx_node node_append(ptx_module *module, ptx_node parent, ptx_field field,
                                   ptx_node child)
{
    if (!child.id)
        return parent;
    node_data *above = node_edit(module, parent), *added = node_edit(module, child);

    added->parent = parent;
    added->field = field & FIELD_MASK;
    if (above->first_child.id) {
        node_data *first = node_edit(module, above->first_child);
        added->previous = first->previous;
        node_edit(module, first->previous)->next = child;
        first->previous = child;
    } else {
        above->first_child = added->previous = child;
    }
    return parent;
}

/* Links `child` before `sibling`, or last if that is NO_NODE. */
void node_link(ptx_module *module, ptx_node parent, ptx_field field, ptx_node sibling,
               ptx_node child);

void node_unlink(ptx_module *module, ptx_node node);

/* Sets NODE_SPAN_SET or NODE_TRIVIA_SET, with its span. If the node has the flag already, this
 * does not allocate. */
void node_set_side_span(ptx_module *module, ptx_node node, enum node_flag flag, ptx_span span);

/* A copy with neither parent nor children. `from` may be `module`. */
ptx_node node_clone_alone(ptx_module *module, const ptx_module *from, ptx_node node);

/* A deep copy without a parent. `from` may be `module`. */
ptx_node node_clone(ptx_module *module, const ptx_module *from, ptx_node node);

#endif
