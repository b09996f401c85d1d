#include "emit/canonical.h"

#include "emit/comments.h"
#include "emit/statement.h"

static size_t indent_at(size_t depth)
{
    return INDENT_WIDTH * (depth < MAX_INDENT_DEPTH ? depth : MAX_INDENT_DEPTH);
}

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

/* Most lines are a statement of the parsed text with no comment near it. Says whether this one was,
 * and is now printed. */
static bool print_bare_line(printer *to, const line *next)
{
    const source *input = &to->module->input;
    const char *const text = input->pieces.items[0].text;
    const ptx_span *comments = input->comments.items;
    uint32_t gap_start = next->text.start, newlines = 0;

    if (next->kind != LINE_STATEMENT || next->depth == 0 || next->text.end > input->length ||
        node_has_flag(to->module, next->node, NODE_EDITED | NODE_TRIVIA_SET) ||
        text[next->text.end + (text[next->text.end] == '\r')] != '\n')
        return false;
    while (gap_start > 0 && is_space(text[gap_start - 1]))
        newlines += text[--gap_start] == '\n';
    if ((to->next_comment > 0 && comments[to->next_comment - 1].end >= gap_start) ||
        (to->next_comment < input->comments.count &&
         comments[to->next_comment].start < next->text.end))
        return false;
    const size_t indent = indent_of(to->module, next);

    to->wants_blank |= newlines > 1;
    start_line(to, indent);
    print_statement(to, next->node, (trivia){0}, indent);
    return true;
}

NOT_INLINED static void print_any_line(printer *to, const line *next)
{
    const source *input = &to->module->input;
    const size_t indent = indent_of(to->module, next);
    /* A function or a section at the top level has a blank line on each side. */
    const bool stands_apart = next->depth == 0 && next->is_first != next->is_last;
    trivia before = {0};

    if (next->leading_end != NO_OFFSET)
        before = trivia_before(input, next->leading_end, &to->next_comment);
    if (next->kind == LINE_CLOSE || next->kind == LINE_END) {
        print_dangling(to, before, indent_at(next->depth + (next->kind == LINE_CLOSE)));
        put_spaces(to, indent);
    } else {
        to->wants_blank |= stands_apart;
        /* Nor does a blank line part a head from its brace. */
        to->at_list_start |= !next->is_first;
        print_leading(to, before, indent);
    }
    print_canonical_code(to, next);
    if (next->trailing_start != NO_OFFSET && next->kind != LINE_END) {
        const trivia after = trivia_after(input, next->trailing_start, &to->next_comment);
        if (after.comment_count > 0)
            print_trailing(to, after, next->kind == LINE_STATEMENT, indent);
    }
    to->at_list_start = next->kind == LINE_OPEN;
    to->wants_blank = stands_apart && next->is_last;
}

void print_canonical_line(printer *to, const line *next)
{
    if (!print_bare_line(to, next))
        print_any_line(to, next);
}
