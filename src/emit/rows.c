#include "emit/rows.h"

#include "lexer/lexer.h"

bool may_have_rows(const ptx_module *module, ptx_node declaration)
{
    const ptx_span span = node_span(module, declaration);

    if (!memchr(source_text_at(&module->input, span.start), '\n', span.end - span.start))
        return false;
    if (!node_has_flag(module, declaration, NODE_EDITED))
        return true;
    FOR_EACH_DESCENDANT(node, module, declaration) {
        if (node_has_flag(module, node, NODE_RESHAPED))
            return false;
    }
    return true;
}

/* The white space and comments on one side of a comma. */
typedef struct gap {
    bool has_newline, has_comment;
} gap;

/* Reads up to the next token. */
static gap read_gap(lexer *input)
{
    gap found = {false, false};

    for (;;) {
        const char byte = *lexer_text_at(input, input->offset);

        if (is_space(byte)) {
            found.has_newline |= byte == '\n';
            input->offset++;
        } else if (byte == '/' || byte == '#') {
            found.has_comment = true;
            lexer_next(input);
        } else {
            return found;
        }
    }
}

/* An initialised variable counts, since whether it is wrapped as a whole depends on its rows. */
static bool is_item(const ptx_module *module, ptx_node node)
{
    return node_field(module, node) == PTX_FIELD_ELEMENT ||
           node_field(module, node_last_child(module, node)) == PTX_FIELD_INITIALIZER;
}

bool starts_row(const printer *to, ptx_node node)
{
    const ptx_module *module = to->module;
    const ptx_node previous = node_previous_sibling(module, node);

    if (!is_item(module, node) || node_field(module, previous) != node_field(module, node))
        return false;
    const uint32_t end = node_span(module, previous).end;

    /* Most gaps are a comma and at most a space. */
    if (node_span(module, node).start - end <= strlen(", ") &&
        !count_newlines(source_text_at(&module->input, end), strlen(", ")))
        return false;
    lexer input = lexer_at(source_piece_at(&module->input, end), end);
    const gap before = read_gap(&input);

    input.offset += strlen(",");
    const gap after = read_gap(&input);

    if (to->options.strip_comments)
        return before.has_newline || after.has_newline;
    return !after.has_comment && (after.has_newline || (before.has_newline && !before.has_comment));
}
