#include "elf/image/ptx_text.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum {
    /* Lines are too short for calls of memchr() and memcpy() to pay. They are searched and copied
     * in pieces of this size. */
    PIECE = 64
};

/* Writes each line as a string without its comments and the white space around it. */
typedef struct lister {
    const listing *source;
    const char *end; /* of the text */
    section *out;
    size_t line_start; /* in its data */
} lister;

static bool is_blank(char byte)
{
    return (unsigned char)byte <= ' ';
}

static const char *find_or_end(const char *text, const char *end, char byte)
{
    const char *found = memchr(text, byte, (size_t)(end - text));

    return found ? found : end;
}

static void end_line(lister *state)
{
    buffer *out = &state->out->data;

    while (out->length > state->line_start && is_blank(out->bytes[out->length - 1]))
        out->length--;
    put_byte(out, 0);
    section_settle(state->out);
    state->line_start = out->length;
}

static uint32_t line_of(const lister *state, const char *place)
{
    return ptx_module_position(state->source->parsed, (uint32_t)(place - state->source->text)).line;
}

/* Leaves the text out, and keeps its lines. */
static void omit(lister *state, const char *text, const char *end)
{
    if (find_or_end(text, end, '\n') == end)
        return;
    end_line(state);
    buffer_repeat(&state->out->data, 0, line_of(state, end) - line_of(state, text) - 1);
    state->line_start = state->out->data.length;
}

/* The text has no line feed. */
static void keep(lister *state, const char *text, const char *end)
{
    if (state->out->data.length == state->line_start) {
        text += (text < end) & is_blank(*text);
        while (RARELY((text < end) & is_blank(*text)))
            text++;
    }
    if (RARELY(state->end - text < PIECE))
        buffer_append(&state->out->data, text, (size_t)(end - text));
    else
        buffer_append_padded(&state->out->data, text, (size_t)(end - text), PIECE);
}

/* `text` is at a slash, and is returned if no comment starts there. */
static const char *skip_comment(const char *text, const char *end)
{
    if (end - text >= 2 && text[1] == '/')
        return find_or_end(text, end, '\n');
    if (end - text < 4 || text[1] != '*')
        return text;
    for (text += 3; text < end; text++) {
        if (text[-1] == '*' && text[0] == '/')
            return text + 1;
    }
    return end;
}

/* A bit for each line feed, slash and quote among the first `count` bytes of a piece. */
static uint64_t stops_in_piece(const char *text, size_t count, const char *readable_end)
{
    uint64_t stops = 0;

#ifdef __SSE2__
    if (readable_end - text >= PIECE) {
        for (size_t at = 0; at < PIECE; at += sizeof(__m128i)) {
            char __attribute__((vector_size(sizeof(__m128i)))) bytes;

            memcpy(&bytes, text + at, sizeof bytes);
            const __m128i found = (__m128i)((bytes == '\n') | (bytes == '/') | (bytes == '"'));
            stops |= (uint64_t)_mm_movemask_epi8(found) << at;
        }
        return stops & UINT64_MAX >> (PIECE - count);
    }
#endif
    for (size_t at = 0; at < count && text + at < readable_end; at++)
        stops |= (uint64_t)(text[at] == '\n' || text[at] == '/' || text[at] == '"') << at;
    return stops;
}

static void keep_code(lister *state, const char *text, const char *end)
{
    bool in_string = false;

    for (const char *piece = text; piece < end; piece += PIECE) {
        const size_t count = end - piece < PIECE ? (size_t)(end - piece) : PIECE;

        for (uint64_t stops = stops_in_piece(piece, count, state->end); stops != 0;
             stops &= stops - 1) {
            const char *const stop = piece + __builtin_ctzll(stops), *after;

            if (RARELY(stop < text)) /* in a comment */
                continue;
            if (*stop == '\n') {
                keep(state, text, stop);
                end_line(state);
                text = stop + 1;
            } else if (*stop == '"') {
                in_string = !in_string;
            } else if (!in_string && (after = skip_comment(stop, end)) > stop) {
                keep(state, text, stop);
                omit(state, stop, after);
                text = after;
            }
        }
    }
    keep(state, text, end);
}

ALL_INLINED void write_ptx_text(const listing *text, section *out)
{
    const char *const start = text->text, *const end = start + text->length;
    const char *at = strncmp(start, "\xef\xbb\xbf", 3) == 0 ? start + 3 : start;
    lister state = {text, end, out, 0};

    for (size_t index = 0; index < text->omitted.count; index++) {
        const ptx_span span = text->omitted.items[index];
        if (start + span.start < at)
            continue;
        keep_code(&state, at, start + span.start);
        omit(&state, start + span.start, start + span.end);
        at = start + span.end;
    }
    keep_code(&state, at, end);
    if (out->data.length > state.line_start)
        end_line(&state);
}
