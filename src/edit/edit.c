/* The entry points that edit single nodes. */
#include "ast/link.h"
#include "ast/schema.h"
#include "edit/debug/positions.h"
#include "edit/splice.h"
#include "edit/verify.h"

/* The arguments of any of them. */
typedef struct request {
    ptx_place place;
    ptx_node old, node;
    const char *text;
    const ptx_module *from;
    ptx_span span;
    ptx_node result;
} request;

static ptx_status run(ptx_module *module, edit_work *work, request asked, ptx_node *result)
{
    const ptx_status status = edit_run(module, work, &asked);

    if (result)
        *result = status == PTX_OK ? asked.result : NO_NODE;
    return status;
}

static void put_text(editor *edit, void *context)
{
    request *asked = context;

    asked->result = splice_text(edit, asked->place, asked->old, asked->text);
    if (!asked->result.id)
        edit_refuse(edit, PTX_ERROR_SYNTAX, NO_NODE, "the text holds no %s",
                    ptx_field_name(asked->place.field));
}

ptx_status ptx_insert_text(ptx_module *module, ptx_place place, const char *text, ptx_node *first)
{
    return run(module, put_text, (request){.place = place, .text = text}, first);
}

ptx_status ptx_replace_text(ptx_module *module, ptx_node old, const char *text, ptx_node *first)
{
    const request asked = {.place = ptx_place_before(module, old), .old = old, .text = text};

    return run(module, put_text, asked, first);
}

static void put_node(editor *edit, void *context)
{
    const request *asked = context;

    edit_require_node(edit, asked->node);
    splice_node(edit, asked->place, asked->old, asked->node);
    debug_merge_inserted(edit, asked->node);
}

ptx_status ptx_insert(ptx_module *module, ptx_place place, ptx_node node)
{
    return run(module, put_node, (request){.place = place, .node = node}, NULL);
}

ptx_status ptx_replace(ptx_module *module, ptx_node old, ptx_node replacement)
{
    const request asked = {.place = ptx_place_before(module, old), .old = old, .node = replacement};

    return run(module, put_node, asked, NULL);
}

static void remove_node(editor *edit, void *context)
{
    const request *asked = context;

    edit_require_node(edit, asked->node);
    if (!node_parent(edit->module, asked->node).id)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, asked->node, "the node has no parent to leave");
    splice_out(edit, asked->node);
}

ptx_status ptx_remove(ptx_module *module, ptx_node node)
{
    return run(module, remove_node, (request){.node = node}, NULL);
}

static void clone_node(editor *edit, void *context)
{
    request *asked = context;
    const ptx_node_kind kind = ptx_node_kind_of(asked->from, asked->node);

    if (kind == PTX_NODE_NONE || kind == PTX_NODE_MODULE)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "only a node below the root can be cloned");
    FOR_EACH_DESCENDANT(node, asked->from, asked->node) {
        if (node_kind(asked->from, node) == PTX_NODE_ERROR)
            edit_refuse(edit, PTX_ERROR_SYNTAX, NO_NODE, "a syntax error cannot be cloned");
    }
    asked->result = node_clone(edit->module, asked->from, asked->node);
    if (asked->from != edit->module)
        debug_adopt_positions(edit, asked->from, asked->result);
}

ptx_status ptx_clone(ptx_module *module, const ptx_module *from, ptx_node node, ptx_node *copy)
{
    return run(module, clone_node, (request){.from = from, .node = node}, copy);
}

static void set_text(editor *edit, void *context)
{
    const request *asked = context;

    edit_require_node(edit, asked->node);
    const ptx_node_kind kind = node_kind(edit->module, asked->node);

    if (schema_of(kind)->text == TEXT_NOTHING || kind == PTX_NODE_BYTES)
        edit_refuse(edit, PTX_ERROR_MALFORMED, asked->node, "the %s has no text",
                    ptx_node_kind_name(kind));
    edit_set_text(edit, asked->node, asked->text);
    verify_text(edit, asked->node);
    if (kind == PTX_NODE_UNKNOWN)
        verify_end(edit, asked->node);
}

ptx_status ptx_set_text(ptx_module *module, ptx_node node, const char *text)
{
    return run(module, set_text, (request){.node = node, .text = text}, NULL);
}

static void set_span(editor *edit, void *context)
{
    const request *asked = context;

    edit_require_node(edit, asked->node);
    if (asked->span.start > asked->span.end || asked->span.end > edit->module->input.length)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "bytes %u to %u are not in the parsed text",
                    asked->span.start, asked->span.end);
    edit_set_side_span(edit, asked->node, NODE_SPAN_SET, asked->span);
}

ptx_status ptx_set_span(ptx_module *module, ptx_node node, ptx_span span)
{
    return run(module, set_span, (request){.node = node, .span = span}, NULL);
}
