#include "edit/splice.h"

#include <string.h>

#include "ast/link.h"
#include "edit/place.h"
#include "edit/verify.h"
#include "emit/trivia.h"
#include "parser/fragment.h"

static bool has_comments(const ptx_module *module, ptx_node statement)
{
    ptx_span anchor;
    size_t hint = 0;

    return trivia_anchor(module, statement, &anchor) &&
           (trivia_before(&module->input, anchor.start, &hint).comment_count > 0 ||
            trivia_after(&module->input, anchor.end, &hint).comment_count > 0);
}

/* Removes `old`. The statement that replaces it takes over its comments, unless it has its own. */
static void supersede(editor *edit, ptx_node old, ptx_node heir)
{
    ptx_span anchor;

    if (node_field(edit->module, old) == PTX_FIELD_STATEMENT && !has_comments(edit->module, heir) &&
        trivia_anchor(edit->module, old, &anchor))
        edit_set_side_span(edit, heir, NODE_TRIVIA_SET, anchor);
    edit_unlink(edit, old);
}

static void put_at(editor *edit, ptx_place place, ptx_node node)
{
    edit_unlink(edit, node);
    edit_link(edit, place, node);
    verify_position(edit, node);
    if (place.field == PTX_FIELD_BODY)
        edit_add_semicolon(edit, place.parent);
    if (place.field == PTX_FIELD_STATEMENT)
        verify_end(edit, node_previous_sibling(edit->module, node));
}

/* The place that a node is about to leave. */
typedef struct gap {
    ptx_node parent, previous;
    ptx_field field;
} gap;

static gap gap_of(const ptx_module *module, ptx_node node)
{
    return (gap){node_parent(module, node), node_previous_sibling(module, node),
                 node_field(module, node)};
}

static void verify_gap(editor *edit, gap left)
{
    if (!left.parent.id)
        return;
    verify_count(edit, left.parent, left.field);
    if (left.field == PTX_FIELD_STATEMENT)
        verify_end(edit, left.previous);
    else if (!verifies_each_child(edit->module, left.parent))
        verify_text(edit, left.parent);
}

void splice_out(editor *edit, ptx_node node)
{
    const gap left = gap_of(edit->module, node);

    edit_unlink(edit, node);
    verify_gap(edit, left);
}

static bool is_within(const ptx_module *module, ptx_node node, ptx_node outer)
{
    while (node.id && node.id != outer.id)
        node = node_parent(module, node);
    return node.id != 0;
}

void splice_node(editor *edit, ptx_place place, ptx_node old, ptx_node node)
{
    const ptx_module *module = edit->module;
    const gap left = gap_of(module, node);

    place_require(edit, place);
    if (is_within(module, place.parent, node))
        edit_refuse(edit, PTX_ERROR_MALFORMED, node, "a node cannot be put inside itself");
    if (place.before.id == node.id)
        return;
    /* When `a` replaces `[a]`, the caller can still use the old node, so that gets a copy of `a`.
     */
    if (is_within(module, node, old)) {
        const ptx_node stand_in = node_clone(edit->module, module, node);
        edit_link(edit, ptx_place_before(module, node), stand_in);
    }
    /* Unlink it first, or place_among_siblings() might choose a place before the node itself. */
    edit_unlink(edit, node);
    put_at(edit, place_among_siblings(module, place), node);
    if (old.id)
        supersede(edit, old, node);
    verify_count(edit, place.parent, place.field);
    if (place.field == PTX_FIELD_STATEMENT)
        verify_end(edit, node);
    verify_gap(edit, left);
    verify_text(edit, node);
}

ptx_node splice_text(editor *edit, ptx_place place, ptx_node old, const char *text)
{
    ptx_module *module = edit->module;

    place_require(edit, place);
    place = place_among_siblings(module, place);

    const fragment_kind goal = fragment_kind_for(node_kind(module, place.parent), place.field);
    const ptx_node holder = parse_fragment(module, goal, text, strlen(text), module->edit_errors);
    const ptx_node first = node_first_child(module, holder), last = node_last_child(module, holder);

    if (!holder.id)
        arena_fail(module->memory, PTX_ERROR_SYNTAX);
    if (!first.id)
        return NO_NODE;
    while (node_first_child(module, holder).id)
        put_at(edit, place, node_first_child(module, holder));
    if (old.id)
        supersede(edit, old, first);
    verify_count(edit, place.parent, place.field);
    if (place.field == PTX_FIELD_STATEMENT) {
        verify_end(edit, last);
        return first;
    }
    for (ptx_node node = verifies_each_child(module, place.parent) ? first : last;
         node.id != last.id; node = node_next_sibling(module, node))
        verify_text(edit, node);
    verify_text(edit, last);
    return first;
}
