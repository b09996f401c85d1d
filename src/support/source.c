#include "support/source.h"

#include <ptx/module.h>
#include <string.h>

#include "support/newlines.h"

enum {
    MARK_INTERVAL = 128
};

static const char byte_order_mark[] = "\xef\xbb\xbf";

static bool has_nul(const char *interval)
{
    uint8_t least = UINT8_MAX;

    for (size_t at = 0; at < MARK_INTERVAL; at++)
        least = (uint8_t)interval[at] < least ? (uint8_t)interval[at] : least;
    return least == 0;
}

/* Marks the lines and finds the first NUL in one pass, as a large text leaves the cache. */
static void survey(source *input, arena *memory)
{
    const char *const text = input->pieces.items[0].text;
    const size_t count = input->length / MARK_INTERVAL + 1;
    uint32_t *const lines = input->lines = arena_resize(memory, NULL, count, sizeof *lines);
    size_t clean = 0; /* intervals before the first NUL */

    lines[0] = 1;
    for (size_t index = 0; index + 1 < count; index++) {
        const char *const interval = text + index * MARK_INTERVAL;

        lines[index + 1] = lines[index] + newlines_in_piece(interval, MARK_INTERVAL, MARK_INTERVAL);
        clean += (clean == index) & !has_nul(interval);
    }
    input->pieces.items[0].first_nul =
        (uint32_t)(clean * MARK_INTERVAL + strlen(text + clean * MARK_INTERVAL));
}

void source_init(source *input, arena *memory, const char *text, size_t length)
{
    source_piece piece = {.text = text, .end = (uint32_t)length};

    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        piece.start = (uint32_t)strlen(byte_order_mark);
    while (piece.end > piece.start && text[piece.end - 1] == '\0')
        piece.end--;
    *input = (source){.length = (uint32_t)length};
    VECTOR_PUSH(memory, &input->pieces, piece);
    survey(input, memory);
}

void source_number_from(source *input, uint32_t first_line)
{
    for (size_t index = 0; index <= input->length / MARK_INTERVAL; index++)
        input->lines[index] += first_line - 1;
}

source_piece source_append(source *input, arena *memory, const char *text, size_t length)
{
    const uint32_t base =
        (input->pieces.count == 1 ? input->length : VECTOR_LAST(&input->pieces).end) + 1;

    if (base > PTX_MAX_TEXT_LENGTH || length > PTX_MAX_TEXT_LENGTH - base)
        arena_fail(memory, PTX_ERROR_LIMIT);
    const char *const copy = arena_string(memory, text, length);
    const source_piece piece = {copy, base, base, base + (uint32_t)length,
                                base + (uint32_t)strlen(copy)};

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

/* Of the line that holds `offset`. The marks spare a search through a long one. */
static uint32_t line_start(const source *input, uint32_t offset, uint32_t line)
{
    const source_piece *parsed = input->pieces.items;
    size_t low = 0, high = offset / MARK_INTERVAL;

    if (line == input->lines[0])
        return parsed->start;
    if (input->lines[high] == line) {
        while (high - low > 1) {
            const size_t middle = low + (high - low) / 2;

            if (input->lines[middle] < line)
                low = middle;
            else
                high = middle;
        }
        offset = (uint32_t)high * MARK_INTERVAL;
    }
    while (parsed->text[offset - 1] != '\n')
        offset--;
    return offset;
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
    const uint32_t line =
        input->lines[index] + newlines_in_piece(interval, MARK_INTERVAL, (uint8_t)(offset - start));
    const uint32_t first = line_start(input, offset, line);

    return (ptx_position){line, offset < first ? 1 : offset - first + 1};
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
