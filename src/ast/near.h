/* Following links in a loop that runs for every statement or operand. Such a loop takes the nodes
 * whose links are all near, as nearly all are, and leaves the rest to code that uses ast/node.h. */
#ifndef PTX_AST_NEAR_H
#define PTX_AST_NEAR_H

#include "ast/literal.h"

/* Lasts until the next node is made. */
typedef struct near_node {
    const node_data *data;
    ptx_node node;
} near_node;

static inline near_node near_at(const ptx_module *module, ptx_node node)
{
    return (near_node){node_at(module, node), node};
}

/* Whether it is of that kind, and its links are near. */
static inline bool near_is(near_node at, ptx_node_kind kind)
{
    return at.data->kind == kind && !at.data->is_wide;
}

/* near_is() an integer of up to SHORT_INTEGER_LENGTH characters. It goes by the span, so as
 * not to fetch the text, and is false if an edit may have parted the two. */
static inline bool near_is_short_integer(near_node at)
{
    return near_is(at, PTX_NODE_INTEGER) && at.data->flags == 0 &&
           at.data->length <= SHORT_INTEGER_LENGTH;
}

/* These are for LINK_FIRST_CHILD and LINK_NEXT, of a node whose links are near. */

static inline bool near_has(near_node at, link_kind link)
{
    return near_distance(at.data, link) != 0;
}

/* The node itself if it lacks the link. */
static inline near_node near_follow(near_node at, link_kind link)
{
    const int8_t distance = near_distance(at.data, link);

    return (near_node){at.data + distance, {(uint32_t)((int64_t)at.node.id + distance)}};
}

/* The same for a loop that needs no ids. NULL if it lacks the link, or that leads to a wide node.
 */
static inline const node_data *near_link(const node_data *node, link_kind link)
{
    const node_data *target = node + near_distance(node, link);

    return RARELY(target == node || target->is_wide) ? NULL : target;
}

static inline bool near_is_last(const node_data *node)
{
    return near_distance(node, LINK_NEXT) == 0;
}

/* Whether it is a `.b8` line that is followed by the node with the next id. Most lines of a debug
 * build are, and in a loop over them no step waits for the link before it. */
static inline bool is_byte_line_in_run(const node_data *data)
{
    return data->kind == PTX_NODE_BYTES && !data->is_wide && near_distance(data, LINK_NEXT) == 1;
}

static inline ptx_node skip_byte_lines(const ptx_module *module, ptx_node statement)
{
    for (const node_data *data = node_at(module, statement); is_byte_line_in_run(data); data++)
        statement.id++;
    return statement;
}

#endif
