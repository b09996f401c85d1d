#include "emit/comments.h"

static ptx_span comment_at(const printer *to, trivia comments, size_t index)
{
    return to->module->input.comments.items[comments.first_comment + index];
}

static const char *text_at(const printer *to, uint32_t offset)
{
    return source_text_at(&to->module->input, offset);
}

static size_t count_newlines(const printer *to, uint32_t start, uint32_t end)
{
    const char *text = text_at(to, start);
    size_t count = 0;

    for (uint32_t at = 0; at < end - start; at++)
        count += text[at] == '\n';
    return count;
}

/* Past the comment column the exact value does not matter, so long lines cost nothing. */
static size_t column_of_output(const printer *to)
{
    size_t column = 0;

    while (column < to->out.length && column < COMMENT_COLUMN &&
           to->out.bytes[to->out.length - 1 - column] != '\n')
        column++;
    return column;
}

static void pad_to_comment_column(printer *to)
{
    const size_t column = column_of_output(to);

    put_spaces(to, column < COMMENT_COLUMN ? COMMENT_COLUMN - column : 1);
}

/* Leaves out white space at the ends of lines, which takes care of CRLF too. */
static void put_comment(printer *to, ptx_span comment)
{
    const char *line = text_at(to, comment.start);
    const char *const end = line + (comment.end - comment.start);

    for (;;) {
        const char *const newline = memchr(line, '\n', (size_t)(end - line));
        const char *last = newline ? newline : end;
        while (last > line && is_space(last[-1]))
            last--;
        buffer_append(&to->out, line, (size_t)(last - line));
        if (!newline)
            return;
        put_char(to, '\n');
        line = newline + 1;
    }
}

/* Prints the comments, and notes whether a blank line follows them. */
static void print_own_lines(printer *to, trivia before, size_t indent)
{
    uint32_t at = before.span.start;

    /* The trivia start on a fresh line; after a comment, its own line has yet to end. */
    for (size_t index = 0;; index++) {
        const bool last = index == before.comment_count;
        const ptx_span comment =
            last ? (ptx_span){before.span.end, 0} : comment_at(to, before, index);
        to->wants_blank |= count_newlines(to, at, comment.start) > (index > 0);
        if (last)
            return;
        if (!to->options.strip_comments) {
            start_line(to, *text_at(to, comment.start) == '#' ? 0 : indent);
            put_comment(to, comment);
            put_char(to, '\n');
        }
        at = comment.end;
    }
}

void print_leading(printer *to, trivia before, size_t indent)
{
    print_own_lines(to, before, indent);
    start_line(to, indent);
}

void print_dangling(printer *to, trivia before, size_t indent)
{
    print_own_lines(to, before, indent);
    to->wants_blank = to->at_list_start = false;
}

void print_trailing(printer *to, trivia after, bool aligned, size_t indent)
{
    uint32_t at = after.span.start;

    for (size_t index = 0; index < after.comment_count && !to->options.strip_comments; index++) {
        const ptx_span comment = comment_at(to, after, index);
        if (count_newlines(to, at, comment.start) > 0)
            put_line_break(to, indent);
        else if (aligned && index == 0)
            pad_to_comment_column(to);
        else
            put_char(to, ' ');
        put_comment(to, comment);
        at = comment.end;
    }
}

void print_displaced(printer *to, trivia inside, size_t indent)
{
    for (size_t index = 0; index < inside.comment_count; index++) {
        put_comment(to, comment_at(to, inside, index));
        put_line_break(to, indent);
    }
}

/* The printed tokens and the source are the same but for white space and comments, so the weaver
 * walks both in step. */
typedef struct weaver {
    printer *to;
    trivia inside;
    size_t woven;  /* comments */
    uint32_t at;   /* in the source */
    size_t indent; /* after a line break that the printed text does not have */
} weaver;

/* Passes white space in the source, and says whether a line ended in it. */
static bool skip_source_space(weaver *loom)
{
    bool newline = false;

    for (const char *text = text_at(loom->to, loom->at); is_space(*text); text++, loom->at++)
        newline |= *text == '\n';
    return newline;
}

static bool at_comment(const weaver *loom)
{
    return loom->woven < loom->inside.comment_count &&
           comment_at(loom->to, loom->inside, loom->woven).start == loom->at;
}

/* Prints the comments of one gap. `gap` is the white space that it would have had without them,
 * and `next` the token after it. */
static void weave_gap(weaver *loom, const char *gap, const char *next, bool starts_line)
{
    printer *to = loom->to;
    const bool breaks = *gap == '\n', closes = strchr(",;)]}", *next) != NULL;
    const size_t token_indent = breaks ? (size_t)(next - gap - 1) : loom->indent;
    bool own_line = false, first = true;

    for (; at_comment(loom); first = false) {
        const ptx_span comment = comment_at(to, loom->inside, loom->woven++);
        const bool is_block = text_at(to, comment.start)[1] == '*';
        own_line |= starts_line;
        if (starts_line)
            put_line_break(to, closes ? loom->indent : token_indent);
        else if (first && !is_block)
            pad_to_comment_column(to);
        else
            put_char(to, ' ');
        put_comment(to, comment);
        loom->at = comment.end;
        starts_line = skip_source_space(loom);
    }
    if (starts_line || (breaks && !own_line))
        put_line_break(to, token_indent);
    else if (!closes)
        put_char(to, ' ');
}

void weave_comments(printer *to, size_t start, trivia inside, size_t indent)
{
    weaver loom = {to, inside, 0, inside.span.start, indent};
    const char *gap = take_draft(to, start);

    while (loom.woven < inside.comment_count && *gap != '\0') {
        const char *next = gap;
        while (is_space(*next))
            next++;
        const bool starts_line = skip_source_space(&loom);
        if (at_comment(&loom))
            weave_gap(&loom, gap, next, starts_line);
        else
            buffer_append(&to->out, gap, (size_t)(next - gap));
        put_char(to, *next);
        loom.at++;
        gap = next + 1;
    }
    put(to, gap);
}
