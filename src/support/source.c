#include "support/source.h"

#include <ptx/module.h>
#include <string.h>

enum {
    MARK_INTERVAL = 128
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

/* Among the first `length` bytes of a whole interval. A fixed count and a narrow sum let compilers
 * turn this into a few vector instructions. */
static uint32_t newlines_in_interval(const char *text, uint8_t length)
{
    uint8_t count = 0;

    for (uint8_t at = 0; at < (uint8_t)MARK_INTERVAL; at++)
        count = (uint8_t)(count + ((text[at] == '\n') & (at < length)));
    return count;
}

/* The mark for `offset`, from an earlier one and the number of line feeds since. */
static line_mark mark_after(line_mark earlier, const char *text, uint32_t offset, uint32_t newlines)
{
    if (newlines == 0)
        return earlier;
    while (text[offset - 1] != '\n')
        offset--;
    return (line_mark){earlier.line + newlines, offset};
}

static void mark_lines(source *input, arena *memory)
{
    const source_piece *piece = input->pieces.items;
    const size_t count = input->length / MARK_INTERVAL + 1;
    line_mark mark = {1, piece->start};

    input->marks = arena_resize(memory, NULL, count, sizeof mark);
    input->marks[0] = mark;
    for (uint32_t index = 1; index < count; index++) {
        const uint32_t end = index * MARK_INTERVAL;
        const uint32_t newlines =
            newlines_in_interval(piece->text + end - MARK_INTERVAL, MARK_INTERVAL);
        input->marks[index] = mark = mark_after(mark, piece->text, end, newlines);
    }
}

void source_init(source *input, arena *memory, const char *text, size_t length)
{
    source_piece piece = {text, 0, 0, (uint32_t)length};

    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        piece.start = (uint32_t)strlen(byte_order_mark);
    while (piece.end > piece.start && text[piece.end - 1] == '\0')
        piece.end--;
    *input = (source){.length = (uint32_t)length};
    VECTOR_PUSH(memory, &input->pieces, piece);
    mark_lines(input, memory);
}

void source_number_from(source *input, uint32_t first_line)
{
    for (size_t index = 0; index <= input->length / MARK_INTERVAL; index++)
        input->marks[index].line += first_line - 1;
}

source_piece source_append(source *input, arena *memory, const char *text, size_t length)
{
    const uint32_t base =
        (input->pieces.count == 1 ? input->length : VECTOR_LAST(&input->pieces).end) + 1;

    if (base > PTX_MAX_TEXT_LENGTH || length > PTX_MAX_TEXT_LENGTH - base)
        arena_fail(memory, PTX_ERROR_LIMIT);
    const source_piece piece = {arena_string(memory, text, length), base, base,
                                base + (uint32_t)length};
    VECTOR_PUSH(memory, &input->pieces, piece);
    return piece;
}

const source_piece *source_piece_at(const source *input, uint32_t offset)
{
    size_t low = 0, high = offset <= input->length ? 1 : input->pieces.count;

    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        if (input->pieces.items[middle].base <= offset)
            low = middle;
        else
            high = middle;
    }
    return &input->pieces.items[low];
}

ptx_position source_position(const source *input, uint32_t offset)
{
    if (offset > input->length)
        return (ptx_position){0, 0};
    const char *const text = input->pieces.items[0].text;
    const uint32_t index = offset / MARK_INTERVAL, start = index * MARK_INTERVAL;
    const char *interval = text + start;
    char last_interval[MARK_INTERVAL];

    if (input->length - start < MARK_INTERVAL)
        interval = memcpy(memset(last_interval, 0, MARK_INTERVAL), interval, offset - start);
    const line_mark mark = mark_after(input->marks[index], text, offset,
                                      newlines_in_interval(interval, (uint8_t)(offset - start)));

    return (ptx_position){mark.line, offset < mark.line_start ? 1 : offset - mark.line_start + 1};
}

size_t source_comment_from(const source *input, uint32_t offset)
{
    size_t low = 0, high = input->comments.count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (input->comments.items[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool source_uses_crlf(const source *input)
{
    const char *const text = input->pieces.items[0].text, *newline = strchr(text, '\n');

    return newline && newline > text && newline[-1] == '\r';
}
