/* Formatting changes only white space, so each gap between words that differs is an edit of its
 * own. That keeps the editor's cursor and marks in place, and makes a range a matter of choosing.
 */
#include "tools/ptx-lsp/features/features.h"

enum {
    MAX_EDITS = 10000 /* for a whole file: editors take long over more, and get one */
};

typedef struct formatter {
    document_text *text;
    const char *formatted;
    ptx_span lines; /* in which edits may start */
    bool is_whole;
    json_t *edits;
} formatter;

static uint32_t after_gap(const char *text, uint32_t at, size_t length)
{
    if (at == 0 && strncmp(text, "\xef\xbb\xbf", 3) == 0)
        at = 3;
    while (at < length && strchr(" \t\r\n\f\x1a", text[at]))
        at++;
    return at;
}

/* Where the last line of a gap starts; its start if it is within one line. */
static uint32_t last_line_of(const char *text, ptx_span gap)
{
    while (gap.end > gap.start && text[gap.end - 1] != '\n')
        gap.end--;
    return gap.end;
}

/* A range keeps the ends of lines that the rest of the file has. */
static void add_edit(formatter *it, ptx_span old, ptx_span wanted)
{
    if (old.start < it->lines.start || old.start > it->lines.end)
        return;

    const char *line_end = it->is_whole ? "\n" : text_line_end(it->text);
    text_stream gap;
    FILE *out = text_stream_open(&gap);

    for (uint32_t at = wanted.start; at < wanted.end; at++)
        fputs(it->formatted[at] == '\n' ? line_end : (char[]){it->formatted[at], '\0'}, out);
    text_stream_close(&gap);
    if (gap.length != old.end - old.start ||
        memcmp(gap.bytes, it->text->bytes + old.start, gap.length) != 0)
        json_push(it->edits, text_edit(it->text, old, gap.bytes, gap.length));
    free(gap.bytes);
}

/* Indentation belongs to the line after it, and the rest of a gap to the line before. */
static void compare_gaps(formatter *it, ptx_span old, ptx_span wanted)
{
    const uint32_t old_indent = last_line_of(it->text->bytes, old);
    const uint32_t wanted_indent = last_line_of(it->formatted, wanted);

    if (old.end - old.start == wanted.end - wanted.start &&
        memcmp(it->text->bytes + old.start, it->formatted + wanted.start, old.end - old.start) == 0)
        return;
    if (old_indent > old.start && wanted_indent > wanted.start) {
        add_edit(it, (ptx_span){old.start, old_indent}, (ptx_span){wanted.start, wanted_indent});
        add_edit(it, (ptx_span){old_indent, old.end}, (ptx_span){wanted_indent, wanted.end});
    } else if (old.end <= it->lines.end) {
        add_edit(it, old, wanted);
    }
}

/* False if gaps will not do for the whole file. */
static bool compare_texts(formatter *it, size_t formatted_length)
{
    const document_text *text = it->text;

    for (ptx_span old = {0}, wanted = {0};;
         old.start = old.end + 1, wanted.start = wanted.end + 1) {
        old.end = after_gap(text->bytes, old.start, text->length);
        wanted.end = after_gap(it->formatted, wanted.start, formatted_length);
        compare_gaps(it, old, wanted);
        if (old.end == text->length || text->bytes[old.end] != it->formatted[wanted.end])
            return old.end == text->length && wanted.end == formatted_length;
        if (it->is_whole && json_array_size(it->edits) > MAX_EDITS)
            return false;
    }
}

/* A range that ends at the start of a line leaves that line out. */
static ptx_span whole_lines(const document_text *text, ptx_span range)
{
    const uint32_t last = text_line_at(text, range.end - (range.end > range.start));

    return (ptx_span){text_line(text, text_line_at(text, range.start)).start,
                      text_line(text, last).end};
}

json_t *answer_formatting(request *asked)
{
    const ptx_module *module = document_module(asked->doc);
    document_text *text = &asked->doc->text;
    const bool is_whole = asked->range.start == 0 && asked->range.end == text->length;
    char *formatted;
    size_t length;

    /* The findings say why. An error here would nag at every save. */
    if (has_syntax_errors(module))
        return NULL;

    const ptx_status status =
        ptx_print_string(module, ptx_module_root(module), NULL, &formatted, &length);

    if (status != PTX_OK || length > PTX_MAX_TEXT_LENGTH) {
        asked->refusal = cli_format("%s", ptx_status_message(status ? status : PTX_ERROR_LIMIT));
        free(formatted);
        return NULL;
    }

    formatter it = {text, formatted, is_whole ? asked->range : whole_lines(text, asked->range),
                    is_whole, PACK("[]")};

    if (!compare_texts(&it, length) && is_whole) {
        json_array_clear(it.edits);
        json_push(it.edits, text_edit_to(text, formatted, length));
    }
    free(formatted);
    return it.edits;
}
