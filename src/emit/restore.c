#include "emit/restore.h"

#include "lexer/lexer.h"

/* Walks the source and the canonical text in step, a token at a time. */
typedef struct restorer {
    printer *to;
    const source_piece *parsed;
    const char *draft; /* what is left of the canonical text */
    size_t indent;
    bool owes_blank; /* a blank line that waits for the end of a continued comment */
    bool has_moved;  /* whether a line break came or went, so that canonical columns are off */
} restorer;

static bool lies_in(const restorer *job, layout_rule rule, ptx_span span)
{
    return kept_span_from(&job->to->kept, rule, span.end).start <= span.start;
}

static bool touches(const restorer *job, layout_rule rule, ptx_span span)
{
    return kept_span_from(&job->to->kept, rule, span.start).start <= span.end;
}

/* Even here lines end in LF, so that the way a file was saved does not matter. */
static void put_verbatim(const restorer *job, ptx_span span)
{
    const char *const text = job->parsed->text;

    for (uint32_t at = span.start; at < span.end;) {
        const uint32_t returns = (uint32_t)strspn(text + at, "\r");
        const uint32_t end = at + (returns > 0 ? returns : 1);

        if (returns == 0 || (text[end] != '\n' && text[end] != '\0'))
            put_source(job->to, at, end);
        at = end;
    }
}

/* Prints the white space before a token. `gap` is that of the source, and `follows_on` says
 * whether the token before it there is also the last one printed. */
static void put_gap(restorer *job, ptx_span gap, bool follows_on)
{
    printer *to = job->to;
    const char *const canonical = job->draft;

    while (is_space(*job->draft))
        job->draft++;
    const size_t length = (size_t)(job->draft - canonical), start = to->out.length;
    const size_t breaks = count_newlines(canonical, length);
    const bool source_breaks = memchr(job->parsed->text + gap.start, '\n', gap.end - gap.start);
    const bool keeps_lines = follows_on && touches(job, KEEP_LINES, gap);

    if ((follows_on || source_breaks) && lies_in(job, KEEP_SPACING, gap)) {
        put_verbatim(job, gap);
        job->owes_blank = false;
    } else if (follows_on && source_breaks && lies_in(job, KEEP_ALIGNMENT, gap)) {
        put_line_break(to, to->comment_column);
        job->owes_blank |= breaks > 1;
    } else if (keeps_lines && source_breaks && breaks == 0) {
        put_line_break(to, job->indent);
        job->has_moved = true;
    } else if (keeps_lines && !source_breaks && length > 0 && (breaks > 0 || job->has_moved)) {
        /* Padding would reach no column here, so one space does for any gap. */
        const bool opens = to->out.bytes[start - 1] == '(';

        put(to, opens || *job->draft == ')' ? "" : " ");
        job->has_moved = true;
    } else {
        put(to, job->owes_blank && breaks == 1 ? "\n" : "");
        buffer_append(&to->out, canonical, length);
        job->has_moved &= breaks == 0;
        job->owes_blank = false;
    }
}

/* Passes the token in the canonical text, where white space inside it may differ. */
static const char *take_token(restorer *job, ptx_span span)
{
    const char *const start = job->draft;

    for (uint32_t at = span.start; at < span.end; at++) {
        if (is_space(job->parsed->text[at]))
            continue;
        while (is_space(*job->draft))
            job->draft++;
        job->draft += *job->draft != '\0';
    }
    return start;
}

/* Moves the further lines of a comment as far as its first line has moved. */
static void put_aligned(const restorer *job, ptx_span comment, const char *text)
{
    printer *to = job->to;
    const size_t old_column =
        column_at(job->parsed->text, job->parsed->start, comment.start, TAB_WIDTH);

    to->comment_column = column_at(to->out.bytes, 0, to->out.length, TAB_WIDTH);
    for (const char *line = text; line < job->draft;) {
        const size_t blanks = strspn(line, " \t");

        if (line > text && line[blanks] != '\n' && old_column != to->comment_column) {
            const size_t column = to->comment_column + column_at(line, 0, blanks, TAB_WIDTH);

            put_spaces(to, column > old_column ? column - old_column : 0);
            line += blanks;
        }
        do
            put_char(to, *line);
        while (*line++ != '\n' && line < job->draft);
    }
}

static void put_token(restorer *job, token next)
{
    const char *const text = take_token(job, next.span);

    if (next.kind == TOKEN_COMMENT && lies_in(job, KEEP_SPACING, next.span))
        put_verbatim(job, next.span);
    else if (lies_in(job, KEEP_ALIGNMENT, next.span))
        put_aligned(job, next.span, text);
    else
        buffer_append(&job->to->out, text, (size_t)(job->draft - text));
}

void restore_layout(printer *to, size_t start, ptx_span text, size_t indent)
{
    const source_piece *parsed = to->module->input.pieces.items;
    uint32_t gap_start = text.start;

    while (gap_start != to->restored_end && gap_start > parsed->start &&
           is_space(parsed->text[gap_start - 1]))
        gap_start--;
    bool follows_on = gap_start == to->restored_end;

    to->restored_end = NO_OFFSET;
    if (kept_layout_next(&to->kept, gap_start) > text.end)
        return;
    restorer job = {.to = to, .parsed = parsed, .draft = take_draft(to, start), .indent = indent};
    lexer input = lexer_at(parsed, text.start);

    for (token next; (next = lexer_next(&input)).span.start < text.end; follows_on = true) {
        put_gap(&job, (ptx_span){gap_start, next.span.start}, follows_on);
        put_token(&job, next);
        to->restored_end = gap_start = next.span.end;
    }
    put(to, job.draft);
}
