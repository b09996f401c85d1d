#include "edit/prune.h"

#include "ast/schema.h"
#include "edit/splice.h"
#include "emit/trivia.h"
#include "parser/fragment.h"
#include "support/buffer.h"

void doom_debug_option(const ptx_module *module, ptx_node target, bool *doomed)
{
    bool has_other = false;

    FOR_EACH_CHILD(option, module, target) {
        doomed[option.id] = strcmp(node_text(module, option), "debug") == 0;
        has_other |= !doomed[option.id];
    }
    doomed[target.id] = !has_other;
}

/* LLVM makes these for debug information, and prints them whether or not that refers to them. */
static bool is_debug_label(const char *name)
{
    static const char *const stems[] = {"$L__tmp", "$L__func_begin", "$L__func_end",
                                        "Ltmp",    "Lfunc_begin",    "Lfunc_end"};

    for (size_t index = 0; index < COUNT_OF(stems); index++) {
        const size_t length = strlen(stems[index]);
        if (strncmp(name, stems[index], length) == 0)
            return name[length] != '\0' &&
                   name[length + strspn(name + length, "0123456789")] == '\0';
    }
    return false;
}

/* By symbol id: whether a name that is not doomed refers to it. */
static bool *find_surviving_uses(editor *edit, const ptx_symbols *table, const bool *doomed)
{
    const ptx_module *module = edit->module;
    bool *used = ARENA_ARRAY(edit->scratch, bool, table->symbols.count);

    for (ptx_node node = module->root; node.id;) {
        if (doomed[node.id]) {
            node = walk_skip(module, module->root, node);
            continue;
        }
        if (node_kind(module, node) == PTX_NODE_NAME)
            used[table->bindings[node.id]] = true;
        if (node_kind(module, node) == PTX_NODE_NAME_RANGE) {
            for (uint32_t index = 0; index < table->bindings[node.id]; index++)
                used[map_get(&table->range_targets, map_pair(node.id, index))] = true;
        }
        node = walk_next(module, module->root, node);
    }
    return used;
}

static void doom_labels(editor *edit, const ptx_symbols *table, bool *doomed)
{
    const bool *used = find_surviving_uses(edit, table, doomed);

    for (uint32_t id = 1; id < table->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(table, id);
        if (symbol->declared->kind == PTX_SYMBOL_LABEL && !used[id] &&
            (symbol->use_count > 0 || is_debug_label(symbol_name(table, symbol))))
            doomed[symbol->declared->node.id] = true;
    }
}

/* Adds what stands before a statement to `kept`: all of it, or only its whole lines. */
static void keep_leading(const ptx_module *module, ptx_node statement, bool whole_lines,
                         buffer *kept)
{
    ptx_span anchor;
    size_t hint = 0;

    if (!trivia_anchor(module, statement, &anchor))
        return;
    const trivia before = trivia_before(&module->input, anchor.start, &hint);
    const char *text = source_text_at(&module->input, before.span.start);
    size_t length = before.span.end - before.span.start;

    while (whole_lines && length > 0 && text[length - 1] != '\n' && is_space(text[length - 1]))
        length--;
    buffer_append(kept, text, length);
}

/* The comments before a `.loc` or a label are about the code that follows, which inherits them. */
static void bequeath(editor *edit, buffer *kept, ptx_node heir)
{
    ptx_module *module = edit->module;
    ptx_span anchor;
    const bool has_trivia = trivia_anchor(module, heir, &anchor);

    keep_leading(module, heir, false, kept);
    /* The comments become a fragment of the source, and the heir's leading trivia are then those
     * before the end of that fragment. */
    parse_fragment(module, FRAGMENT_BODY, kept->bytes, kept->length, module->edit_errors);
    anchor.start = VECTOR_LAST(&module->input.pieces).end;
    if (!has_trivia)
        anchor.end = anchor.start;
    edit_set_side_span(edit, heir, NODE_TRIVIA_SET, anchor);
    kept->length = 0;
}

static void remove_doomed_children(editor *edit, ptx_node parent, const bool *doomed, buffer *kept)
{
    const ptx_module *module = edit->module;

    kept->length = 0;
    for (ptx_node child = node_first_child(module, parent), next; child.id; child = next) {
        next = node_next_sibling(module, child);
        if (!doomed[child.id]) {
            if (kept->length > 0)
                bequeath(edit, kept, child);
            continue;
        }
        if (kind_in(node_kind(module, child), KIND(LOC) | KIND(LABEL)))
            keep_leading(module, child, true, kept);
        if (node_field(module, child) == PTX_FIELD_STATEMENT)
            splice_out(edit, child);
        else
            edit_unlink(edit, child);
    }
}

void prune(editor *edit, const ptx_symbols *table, bool *doomed)
{
    const ptx_module *module = edit->module;
    buffer kept = {.memory = edit->scratch};

    doom_labels(edit, table, doomed);
    FOR_EACH_DESCENDANT(node, module, module->root)
        remove_doomed_children(edit, node, doomed, &kept);
}
