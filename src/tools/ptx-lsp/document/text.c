#include "tools/ptx-lsp/document/text.h"

#include "tools/common/array.h"

document_text text_new(position_encoding encoding)
{
    return (document_text){.bytes = cli_allocated(calloc(1, 1)),
                           .line_starts = cli_allocated(calloc(1, sizeof(uint32_t))),
                           .line_count = 1,
                           .encoding = encoding};
}

void text_free(document_text *text)
{
    free(text->bytes);
    free(text->line_starts);
}

static bool starts_line(const char *bytes, uint32_t offset)
{
    return offset == 0 || bytes[offset - 1] == '\n' ||
           (bytes[offset - 1] == '\r' && bytes[offset] != '\n');
}

/* After the bytes `old` have become those up to `new_end`. A line that starts at either edge is
 * looked at again, since the change may have joined or parted a CR and an LF. */
static void update_lines(document_text *text, ptx_span old, uint32_t new_end)
{
    const uint32_t before = old.start > 0 ? text_line_at(text, old.start - 1) + 1 : 0;
    const uint32_t first_after = text_line_at(text, old.end) + 1;
    uint32_t count = before + text->line_count - first_after;

    for (uint32_t at = old.start; at <= new_end; at++)
        count += starts_line(text->bytes, at);

    uint32_t *starts = cli_allocated(calloc((size_t)count + 1, sizeof *starts));
    uint32_t *next = starts + before;

    memcpy(starts, text->line_starts, before * sizeof *starts);
    for (uint32_t at = old.start; at <= new_end; at++) {
        if (starts_line(text->bytes, at))
            *next++ = at;
    }
    for (uint32_t line = first_after; line < text->line_count; line++)
        *next++ = text->line_starts[line] - old.end + new_end;
    free(text->line_starts);
    text->line_starts = starts;
    text->line_count = count;
}

bool text_replace(document_text *text, ptx_span old, const char *bytes, size_t length)
{
    const size_t rest = text->length - old.end, total = old.start + length + rest;

    /* The other half is room for the edits that are tried on a copy. */
    if (total > PTX_MAX_TEXT_LENGTH / 2)
        return false;
    if (total > text->length)
        text->bytes = cli_allocated(realloc(text->bytes, total + 1));
    memmove(text->bytes + old.start + length, text->bytes + old.end, rest + 1);
    memcpy(text->bytes + old.start, bytes, length);
    text->length = (uint32_t)total;
    text->latest_offset = 0;
    text->latest = (text_position){0};
    update_lines(text, old, old.start + (uint32_t)length);
    return true;
}

uint32_t text_line_at(const document_text *text, uint32_t offset)
{
    uint32_t low = 0, high = text->line_count;

    while (high - low > 1) {
        const uint32_t middle = low + (high - low) / 2;

        if (text->line_starts[middle] <= offset)
            low = middle;
        else
            high = middle;
    }
    return low;
}

ptx_span text_line(const document_text *text, uint32_t line)
{
    if (line >= text->line_count)
        return (ptx_span){text->length, text->length};

    ptx_span span = {text->line_starts[line],
                     line + 1 < text->line_count ? text->line_starts[line + 1] : text->length};

    span.end -= span.end > span.start && text->bytes[span.end - 1] == '\n';
    span.end -= span.end > span.start && text->bytes[span.end - 1] == '\r';
    return span;
}

const char *text_line_end(const document_text *text)
{
    return strncmp(text->bytes + text_line(text, 0).end, "\r\n", 2) == 0 ? "\r\n" : "\n";
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* A character of four bytes is a surrogate pair in UTF-16. */
static uint32_t units_of(const document_text *text, uint32_t offset)
{
    const char byte = text->bytes[offset];

    if (text->encoding == ENCODING_UTF_8)
        return 1;
    if (text->encoding == ENCODING_UTF_16 && (unsigned char)byte >= 0xF0)
        return 2;
    return !continues_character(byte);
}

text_position text_position_of(document_text *text, uint32_t offset)
{
    const uint32_t line = text_line_at(text, offset);
    const ptx_span span = text_line(text, line);

    offset = offset < span.end ? offset : span.end;
    if (line != text->latest.line) {
        text->latest = (text_position){line, 0};
        text->latest_offset = span.start;
    }
    while (text->latest_offset < offset)
        text->latest.character += units_of(text, text->latest_offset++);
    while (text->latest_offset > offset)
        text->latest.character -= units_of(text, --text->latest_offset);
    return text->latest;
}

static bool read_count(const json_t *position, const char *key, uint32_t *count)
{
    const json_t *value = member(position, key);
    const json_int_t number = json_integer_value(value);

    *count = number < INT32_MAX ? (uint32_t)number : INT32_MAX;
    return json_is_integer(value) && number >= 0;
}

bool text_read_position(const document_text *text, const json_t *position, uint32_t *offset)
{
    text_position wanted;

    if (!read_count(position, "line", &wanted.line) ||
        !read_count(position, "character", &wanted.character))
        return false;

    const ptx_span span = text_line(text, wanted.line);
    uint32_t at = span.start;

    for (uint32_t units = 0; at < span.end && (units += units_of(text, at)) <= wanted.character;)
        at++;
    while (at > span.start && continues_character(text->bytes[at]))
        at--;
    *offset = at;
    return true;
}

bool text_read_range(const document_text *text, const json_t *range, ptx_span *span)
{
    uint32_t start, end;

    if (!text_read_position(text, member(range, "start"), &start) ||
        !text_read_position(text, member(range, "end"), &end))
        return false;
    *span = start <= end ? (ptx_span){start, end} : (ptx_span){end, start};
    return true;
}

json_t *text_range(document_text *text, ptx_span span)
{
    const text_position start = text_position_of(text, span.start);
    const text_position end = text_position_of(text, span.end);

    return PACK("{s{si si} s{si si}}", "start", "line", (int)start.line, "character",
                (int)start.character, "end", "line", (int)end.line, "character",
                (int)end.character);
}

json_t *text_edit(document_text *text, ptx_span old, const char *bytes, size_t length)
{
    return PACK("{so so}", "range", text_range(text, old), "newText",
                json_from_bytes(bytes, length));
}

json_t *text_edit_to(document_text *text, const char *bytes, size_t length)
{
    const size_t most = length < text->length ? length : text->length;
    uint32_t head = 0, tail = 0;

    while (head < most && bytes[head] == text->bytes[head])
        head++;
    head = text->line_starts[text_line_at(text, head)];
    while (head + tail < most && bytes[length - tail - 1] == text->bytes[text->length - tail - 1])
        tail++;
    while (tail > 0 && !starts_line(text->bytes, text->length - tail))
        tail--;
    return text_edit(text, (ptx_span){head, text->length - tail}, bytes + head,
                     length - head - tail);
}
