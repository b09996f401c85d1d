#include "emit/canonical.h"

#include "ast/schema.h"
#include "emit/comments.h"
#include "emit/restore.h"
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

/* The text between the comments around the last line printed, up to the first kept layout from the
 * offset `first` on. */
static ptx_span bare_text(const printer *to, uint32_t first)
{
    const source *input = &to->module->input;
    const size_t next = to->next_comment;
    ptx_span text = {next > 0 ? input->comments.items[next - 1].end : 0, input->length};

    if (next < input->comments.count && input->comments.items[next].start < text.end)
        text.end = input->comments.items[next].start;
    if (to->kept.is_needed && kept_layout_next(&to->kept, first) < text.end)
        text.end = kept_layout_next(&to->kept, first);
    return text;
}

/* Ends a line and starts the next, as put_char() and start_line() would. */
static inline void break_line(printer *to, bool follows_blank, size_t indent)
{
    const size_t newlines = 1U + ((follows_blank | to->wants_blank) & !to->at_list_start);
    char *const end = buffer_room(&to->out, 2 + indent_at(MAX_INDENT_DEPTH));

    to->wants_blank = to->at_list_start = false;
    to->out.length += newlines + indent;
    end[0] = end[1] = '\n';
    memset(end + newlines, ' ', indent_at(MAX_INDENT_DEPTH));
}

ptx_node print_bare_lines(printer *to, ptx_node node, size_t depth, size_t output_limit)
{
    const ptx_module *module = to->module;
    const char *const text = module->input.pieces.items[0].text;
    const ptx_span bare = bare_text(to, node_at(module, node)->start);
    const size_t inner = indent_at(depth), outer = indent_at(depth - 1);
    int64_t line_start = INT64_MIN; /* in the source, after the line that was printed last */

    while (to->out.length < output_limit) {
        const node_data data = *node_at(module, node);
        const ptx_node next = node_next_sibling(module, node);
        const uint32_t end = data.start + data.length;
        uint32_t gap_start = data.start, newlines = 0;

        /* It must be unedited, be one line to the printer, and end its line in the source. */
        if (data.flags != 0 || data.length == LONG_SPAN || !next.id || end >= bare.end ||
            kind_in(data.kind, KIND(FUNCTION) | KIND(SECTION) | KIND(BLOCK)) ||
            (text[end] != '\n' && (text[end] != '\r' || text[end + 1] != '\n')))
            break;
        /* Compilers indent by one tab, or not at all. */
        if (data.start != line_start &&
            (data.start != line_start + 1 || text[line_start] != '\t')) {
            while (gap_start > bare.start && is_space(text[gap_start - 1]))
                newlines += text[--gap_start] == '\n';
            if (gap_start <= bare.start)
                break;
        }
        const size_t indent = data.kind == PTX_NODE_LABEL ? outer : inner;

        break_line(to, newlines > 1, indent);
        print_statement(to, node, (trivia){0}, indent);
        to->restored_end = NO_OFFSET;
        line_start = end + 1;
        node = next;
    }
    return node;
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
