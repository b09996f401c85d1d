#include "check/source_notes.h"

#include <string.h>

enum {
    MAX_INLINING_NOTES = 16,
    MAX_PATH_LENGTH = 4096
};

static void note_lines(const ptx_symbols *symbols, ptx_diagnostics *list,
                       ptx_diagnostic *diagnostic, ptx_node node, const char *message)
{
    ptx_node loc = covering_loc(symbols, node);

    for (unsigned depth = 0; loc.id && depth < MAX_INLINING_NOTES; depth++) {
        const char *path;
        const ptx_position position = ptx_symbols_source(symbols, loc, &path);

        if (path && position.line > 0) {
            ptx_diagnostic *note = diagnostics_add_note(list, diagnostic, message);

            note->node = loc;
            note->position = position;
            note->source_file = arena_string(list->memory, path, strnlen(path, MAX_PATH_LENGTH));
        }
        message = "inlined here";
        loc = ptx_symbols_inlined_at(symbols, loc);
    }
}

void check_note_source(const ptx_symbols *symbols, ptx_diagnostics *list,
                       ptx_diagnostic *diagnostic, ptx_node node)
{
    note_lines(symbols, list, diagnostic, node, "generated from this source line");
}

void check_note_source_of_call(const ptx_symbols *symbols, ptx_diagnostics *list,
                               ptx_diagnostic *diagnostic, ptx_node call)
{
    note_lines(symbols, list, diagnostic, call, "called here");
}

static bool lacks_source(const ptx_diagnostic *diagnostic)
{
    const bool is_about_text = !diagnostic->node.id && diagnostic->position.line != 0;

    while (diagnostic->next_note)
        diagnostic = diagnostic->next_note;
    return is_about_text && !diagnostic->source_file;
}

void check_note_sources_of_text(const ptx_symbols *symbols, ptx_diagnostics *list)
{
    const ptx_module *module = symbols->module;
    ptx_node next = node_first_child(module, module->root), outermost = NO_NODE, loc = NO_NODE;

    for (size_t index = 0; index < list->entries.count; index++) {
        ptx_diagnostic *diagnostic = list->entries.items[index];

        if (!lacks_source(diagnostic))
            continue;
        while (next.id && node_span(module, next).start <= diagnostic->span.start) {
            const ptx_node_kind kind = node_kind(module, next);

            if (node_parent(module, next).id == module->root.id) {
                outermost = next;
                loc = NO_NODE;
            } else if (kind == PTX_NODE_LOC) {
                loc = next;
            }
            next = kind == PTX_NODE_FUNCTION || kind == PTX_NODE_BLOCK
                       ? walk_next(module, module->root, next)
                       : walk_skip(module, module->root, next);
        }
        if (loc.id && diagnostic->span.start < node_span(module, outermost).end)
            check_note_source(symbols, list, diagnostic, loc);
    }
}
