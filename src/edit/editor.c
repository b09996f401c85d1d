#include "edit/editor.h"

#include <string.h>

#include "ast/report.h"
#include "ast/schema.h"

typedef struct transaction {
    editor edit;
    edit_work *work;
    void *context;
} transaction;

static void attempt(arena *memory, void *context)
{
    transaction *job = context;
    editor *edit = &job->edit;

    if (edit->module->syntax_errors->entries.count > 0)
        edit_refuse(edit, PTX_ERROR_SYNTAX, NO_NODE,
                    "a module with syntax errors cannot be edited");
    edit->scratch = arena_child(memory);
    job->work(edit, job->context);
    arena_free(edit->scratch);
}

/* The nodes that the edit made go too: they may be half linked, and nobody has their ids. */
static void undo(editor *edit, size_t node_count)
{
    ptx_module *module = edit->module;

    /* First, while the nodes have their flags: then setting a span needs no memory. */
    while (edit->span_journal.count > 0) {
        const saved_span saved = VECTOR_POP(&edit->span_journal);
        node_set_side_span(module, saved.node, saved.flag, saved.span);
    }
    while (edit->journal.count > 0)
        node_restore(module, &VECTOR_POP(&edit->journal));
    module->nodes.count = node_count;
    for (size_t index = 0; index < module->edit_errors->entries.count; index++) {
        ptx_diagnostic *error = module->edit_errors->entries.items[index];
        error->node = node_checked(module, error->node);
    }
}

ptx_status edit_run(ptx_module *module, edit_work *work, void *context)
{
    transaction job = {{.module = module}, work, context};
    const size_t node_count = module->nodes.count;

    module->edit_errors->entries.count = 0;
    const ptx_status status = arena_try(module->memory, attempt, &job);

    if (status == PTX_ERROR_MEMORY)
        module->edit_errors->entries.count = 0;
    if (status != PTX_OK)
        undo(&job.edit, node_count);
    else if (job.edit.journal.count > 0)
        module->revision++;
    arena_release(job.edit.journal.items);
    arena_release(job.edit.span_journal.items);
    return status;
}

const ptx_diagnostics *ptx_edit_errors(const ptx_module *module)
{
    return module->edit_errors;
}

void edit_refuse(editor *edit, ptx_status status, ptx_node node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vreport(edit->module->edit_errors, PTX_ERROR, edit->module, node, format, arguments);
    va_end(arguments);
    arena_fail(edit->module->memory, status);
}

void edit_require_node(editor *edit, ptx_node node)
{
    if (!node_checked(edit->module, node).id)
        edit_refuse(edit, PTX_ERROR_ARGUMENT, NO_NODE, "the module has no node %u", node.id);
}

/* Records the node for undo(), and returns it for changing. The journal is in the module's arena,
 * because a failure frees the scratch arena before undo() runs. */
static node_data *save(editor *edit, ptx_node node)
{
    VECTOR_PUSH(edit->module->memory, &edit->journal, node_save(edit->module, node));
    return node_edit(edit->module, node);
}

/* Gives the node `flags`, and it and its ancestors NODE_EDITED. It stops at a node that has them,
 * whose ancestors then do too. */
static void mark(editor *edit, ptx_node node, unsigned flags)
{
    for (flags |= NODE_EDITED; node.id && (node_at(edit->module, node)->flags & flags) != flags;
         flags = NODE_EDITED) {
        save(edit, node)->flags |= flags & FLAG_MASK;
        node = node_parent(edit->module, node);
    }
}

/* Saves the nodes whose links change when a child comes or goes just before `next`. */
static void save_gap(editor *edit, ptx_node parent, ptx_node next)
{
    const ptx_node successor = next.id ? next : node_first_child(edit->module, parent);

    save(edit, parent);
    save(edit, node_follow(edit->module, successor, LINK_PREVIOUS));
    save(edit, successor);
}

void edit_link(editor *edit, ptx_place place, ptx_node node)
{
    save_gap(edit, place.parent, place.before);
    save(edit, node);
    node_link(edit->module, place.parent, place.field, place.before, node);
    mark(edit, place.parent, place.field == PTX_FIELD_STATEMENT ? 0 : NODE_RESHAPED);
}

void edit_unlink(editor *edit, ptx_node node)
{
    const ptx_node parent = node_parent(edit->module, node);
    const ptx_field field = node_field(edit->module, node);

    if (!parent.id)
        return;
    save_gap(edit, parent, node_next_sibling(edit->module, node));
    save(edit, node_follow(edit->module, node, LINK_PREVIOUS));
    node_unlink(edit->module, node);
    mark(edit, parent, field == PTX_FIELD_STATEMENT ? 0 : NODE_RESHAPED);
}

void edit_set_text(editor *edit, ptx_node node, const char *text)
{
    const atom interned = atom_intern(&edit->module->atoms, text, strlen(text));
    const text_rule rule = schema_of(node_kind(edit->module, node))->text;

    if (interned == node_atom(edit->module, node))
        return;
    save(edit, node)->text = interned;
    /* The exact printer can swap a name or a literal in place. An operator is not its node's first
     * token, and an opcode may be several, so their statement is printed anew. */
    mark(edit, node, rule == TEXT_FIXED || rule == TEXT_OPCODE ? NODE_RESHAPED : NODE_RETEXTED);
}

void edit_set_side_span(editor *edit, ptx_node node, enum node_flag flag, ptx_span span)
{
    if (node_has_flag(edit->module, node, flag))
        VECTOR_PUSH(edit->module->memory, &edit->span_journal,
                    (saved_span){node, flag, node_side_span(edit->module, node, flag)});
    save(edit, node);
    mark(edit, node, 0);
    node_set_side_span(edit->module, node, flag, span);
}

void edit_add_semicolon(editor *edit, ptx_node function)
{
    if (node_has_flag(edit->module, function, NODE_NO_SEMICOLON)) {
        save(edit, function)->flags &= FLAG_MASK & ~NODE_NO_SEMICOLON;
        mark(edit, function, NODE_RESHAPED);
    }
}
