/* What folds: functions, blocks, sections, long declarations, and comments. */
#include "tools/ptx-lsp/features/features.h"

/* `kind` may be NULL. */
static void add_fold(json_t *folds, const document_text *text, ptx_span span, const char *kind)
{
    const uint32_t first = text_line_at(text, span.start), last = text_line_at(text, span.end - 1);

    if (first < last)
        json_push(folds,
                  PACK("{si si ss*}", "startLine", (int)first, "endLine", (int)last, "kind", kind));
}

/* A body folds with its function. */
static bool folds_up(const ptx_module *module, ptx_node node)
{
    const ptx_node_kind kind = ptx_node_kind_of(module, node);

    return kind == PTX_NODE_FUNCTION || kind == PTX_NODE_SECTION || kind == PTX_NODE_DECLARATION ||
           (kind == PTX_NODE_BLOCK && ptx_node_field(module, node) == PTX_FIELD_STATEMENT);
}

static bool is_first_on_line(const document_text *text, uint32_t offset)
{
    while (offset > 0 && (text->bytes[offset - 1] == ' ' || text->bytes[offset - 1] == '\t'))
        offset--;
    return offset == 0 || text->bytes[offset - 1] == '\n';
}

/* Comments that have neighbouring lines to themselves fold as one. */
static void add_comments(json_t *folds, const document_text *text, const token_list *tokens)
{
    for (size_t index = 0; index < tokens->comment_count;) {
        ptx_span run = tokens->comments[index++].span;
        const bool goes_on = is_first_on_line(text, run.start);

        for (; goes_on && index < tokens->comment_count; index++) {
            const ptx_span next = tokens->comments[index].span;

            if (text_line_at(text, next.start) != text_line_at(text, run.end - 1) + 1 ||
                !is_first_on_line(text, next.start))
                break;
            run.end = next.end;
        }
        add_fold(folds, text, run, "comment");
    }
}

json_t *answer_folding(request *asked)
{
    const ptx_module *module = asked->names->module;
    const ptx_node root = ptx_module_root(module);
    json_t *folds = PACK("[]");

    for (ptx_node node = root; node.id; node = ptx_walk_next(module, root, node)) {
        if (folds_up(module, node))
            add_fold(folds, &asked->doc->text, ptx_node_span(module, node), NULL);
    }
    add_comments(folds, &asked->doc->text, document_tokens(asked->doc));
    return folds;
}
