#include "emit/canonical.h"

#include "ast/schema.h"
#include "emit/comments.h"
#include "emit/plain.h"
#include "emit/restore.h"

static size_t indent_of(const ptx_module *module, const line *next)
{
    const bool outdented = next->depth > 0 && node_kind(module, next->node) == PTX_NODE_LABEL;

    return indent_at(next->depth - outdented);
}

unsigned line_flags(const ptx_module *module, const line *next)
{
    unsigned flags = 0;

    if (next->kind != LINE_STATEMENT || !node_has_flag(module, next->node, NODE_EDITED))
        return 0;
    FOR_EACH_DESCENDANT(node, module, next->node) {
        const ptx_field field = node_field(module, node);
        if (node.id != next->node.id && (field == PTX_FIELD_BODY || field == PTX_FIELD_STATEMENT))
            break;
        flags |= node_at(module, node)->flags;
    }
    return flags;
}

void print_canonical_code(printer *to, const line *next)
{
    const size_t indent = indent_of(to->module, next);
    trivia inside = {0};

    if (next->kind != LINE_STATEMENT) {
        put(to, next->kind == LINE_OPEN ? "{" : next->kind == LINE_CLOSE ? "}" : "");
        return;
    }
    if (next->text.start != NO_OFFSET && !to->options.strip_comments)
        inside = trivia_within(&to->module->input, next->text, &to->next_comment);
    if (inside.comment_count > 0 &&
        line_flags(to->module, next) & (NODE_RETEXTED | NODE_RESHAPED)) {
        print_displaced(to, inside, indent);
        inside.comment_count = 0;
    }
    print_statement(to, next->node, inside, indent);
}

/* Whether the line is the tokens of one span of the source, with the comments around that. */
static bool is_as_parsed(const ptx_module *module, const line *next)
{
    return next->text.end <= module->input.length && next->leading_end == next->text.start &&
           next->trailing_start == next->text.end &&
           !(line_flags(module, next) & (NODE_RETEXTED | NODE_RESHAPED));
}

/* Returns the span from the first of its trivia to the last. */
static ptx_span print_with_trivia(printer *to, const line *next)
{
    const source *input = &to->module->input;
    const size_t indent = indent_of(to->module, next);
    /* A function or a section at the top level has a blank line on each side. */
    const bool stands_apart = next->depth == 0 && next->is_first != next->is_last;
    trivia before = {0}, after = {.span = next->text};

    if (next->leading_end != NO_OFFSET)
        before = trivia_before(input, next->leading_end, &to->next_comment);
    if (next->kind == LINE_CLOSE || next->kind == LINE_END) {
        print_dangling(to, before, indent_at(next->depth + (next->kind == LINE_CLOSE)));
        put_spaces(to, indent);
    } else {
        to->wants_blank |= stands_apart;
        /* No blank line goes between the head of a function and its brace. */
        to->at_list_start |= !next->is_first;
        print_leading(to, before, indent);
    }
    print_canonical_code(to, next);
    if (next->trailing_start != NO_OFFSET && next->kind != LINE_END) {
        after = trivia_after(input, next->trailing_start, &to->next_comment);
        if (after.comment_count > 0)
            print_trailing(to, after, next->kind == LINE_STATEMENT, indent);
    }
    to->at_list_start = next->kind == LINE_OPEN;
    to->wants_blank = stands_apart && next->is_last;
    return (ptx_span){before.span.start, after.span.end};
}

void print_canonical_line(printer *to, const line *next)
{
    const size_t start = to->out.length;

    if (!to->at_line_start)
        put_char(to, '\n');
    to->at_line_start = false;
    const ptx_span text = print_with_trivia(to, next);

    if (to->kept.is_needed && is_as_parsed(to->module, next))
        restore_layout(
            to, start, text,
            hanging_indent(node_kind(to->module, next->node), indent_of(to->module, next)));
    else
        to->restored_end = NO_OFFSET;
}
