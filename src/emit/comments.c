#include "emit/comments.h"

static ptx_span comment_at(const printer *to, trivia comments, size_t index)
{
    return to->module->input.comments.items[comments.first_comment + index];
}

static const char *text_at(const printer *to, uint32_t offset)
{
    return source_text_at(&to->module->input, offset);
}

static size_t newlines_between(const printer *to, uint32_t start, uint32_t end)
{
    return count_newlines(text_at(to, start), end - start);
}

/* Counts no further than COMMENT_COLUMN, which is all that the caller needs to know. */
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

    /* One line feed makes a blank line before the first comment. After a comment it takes two,
     * since the first only ends the comment's line. */
    for (size_t index = 0;; index++) {
        const bool last = index == before.comment_count;
        const ptx_span comment =
            last ? (ptx_span){before.span.end, 0} : comment_at(to, before, index);
        to->wants_blank |= newlines_between(to, at, comment.start) > (index > 0);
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
        if (newlines_between(to, at, comment.start) > 0)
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
    size_t woven;     /* comments */
    uint32_t at;      /* in the source */
    size_t indent;    /* after a line break that the printed text does not have */
    size_t start;     /* of the statement in the output */
    bool follows_row; /* whether a row of a table has ended since the last comment */
} weaver;

/* Passes white space in the source, and says whether a line ended in it. */
static bool skip_source_space(weaver *job)
{
    bool newline = false;

    for (const char *text = text_at(job->to, job->at); is_space(*text); text++, job->at++)
        newline |= *text == '\n';
    return newline;
}

static bool at_comment(const weaver *job)
{
    return job->woven < job->inside.comment_count &&
           comment_at(job->to, job->inside, job->woven).start == job->at;
}

/* Wrapping comes after padding, so a comment after a wrapped list is one space from it. A later run
 * takes those line breaks for the rows of a table, and must leave the comment where it is. */
static bool ends_wrapped_list(const weaver *job)
{
    const char *comment = text_at(job->to, job->at);

    return job->follows_row && comment[-1] == ' ' && !is_space(comment[-2]) &&
           job->indent + (job->to->out.length - job->start) > LINE_WIDTH;
}

/* Prints the comments of one gap. `gap` is the white space that it would have had without them,
 * and `next` the token after it. */
static void weave_gap(weaver *job, const char *gap, const char *next, bool starts_line)
{
    printer *to = job->to;
    const bool breaks = *gap == '\n', closes = strchr(",;)]}", *next) != NULL;
    const size_t token_indent = breaks ? (size_t)(next - gap - 1) : job->indent;
    bool own_line = false, first = true;

    for (; at_comment(job); first = false) {
        const ptx_span comment = comment_at(to, job->inside, job->woven++);
        const bool is_block = text_at(to, comment.start)[1] == '*';
        own_line |= starts_line;
        if (starts_line)
            put_line_break(to, closes ? job->indent : token_indent);
        else if (first && !is_block && !ends_wrapped_list(job))
            pad_to_comment_column(to);
        else
            put_char(to, ' ');
        put_comment(to, comment);
        job->at = comment.end;
        job->follows_row = false;
        starts_line = skip_source_space(job);
    }
    if (starts_line || (breaks && !own_line))
        put_line_break(to, token_indent);
    else if (!closes)
        put_char(to, ' ');
}

void weave_comments(printer *to, size_t start, trivia inside, size_t indent)
{
    weaver job = {
        .to = to, .inside = inside, .at = inside.span.start, .indent = indent, .start = start};
    const char *gap = take_draft(to, start);

    while (job.woven < inside.comment_count && *gap != '\0') {
        const char *next = gap;
        while (is_space(*next))
            next++;
        const bool starts_line = skip_source_space(&job);
        if (at_comment(&job)) {
            weave_gap(&job, gap, next, starts_line);
        } else {
            job.follows_row |= to->row_indent > 0 && *gap == '\n' && gap[-1] == ',';
            buffer_append(&to->out, gap, (size_t)(next - gap));
        }
        put_char(to, *next);
        job.at++;
        gap = next + 1;
    }
    put(to, gap);
}
