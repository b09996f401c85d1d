/* The text of a module. Offsets run through the parsed text, then on through each fragment that
 * was parsed later, so that one span can point into any of them. */
#ifndef PTX_SUPPORT_SOURCE_H
#define PTX_SUPPORT_SOURCE_H

#include "support/vector.h"

/* One text, followed by a NUL. `start` is past a byte-order mark and `end` before final NULs. */
typedef struct source_piece {
    const char *text;
    uint32_t base; /* the offset of text[0] */
    uint32_t start, end;
    uint32_t first_nul; /* before `end` only in what is no text */
} source_piece;

typedef struct source {
    VECTOR(source_piece) pieces; /* the first is the parsed text */
    uint32_t length;             /* of the parsed text, with its mark and NULs */
    uint32_t *lines; /* the line at a mark, every hundred bytes or so of the parsed text */
    VECTOR(ptx_span) comments; /* of all pieces, in order */
} source;

/* `text` must outlive the source, and have a NUL after it. */
void source_init(source *input, arena *memory, const char *text, size_t length);

/* Makes lines count from `first_line`. Call it once, before any position is asked for. */
void source_number_from(source *input, uint32_t first_line);

/* Adds a copy of a fragment. */
source_piece source_append(source *input, arena *memory, const char *text, size_t length);

const source_piece *source_piece_at(const source *input, uint32_t offset);

static inline const char *source_text_at(const source *input, uint32_t offset)
{
    const source_piece *piece =
        offset <= input->length ? input->pieces.items : source_piece_at(input, offset);

    return piece->text + (offset - piece->base);
}

/* Line 0 for an offset in a fragment. */
ptx_position source_position(const source *input, uint32_t offset);

/* The index of the first comment that starts at or after `offset`; the count if there is none. */
size_t source_comment_from(const source *input, uint32_t offset);

/* Whether the first line of the parsed text ends in CRLF. */
bool source_uses_crlf(const source *input);

static inline bool source_has_byte_order_mark(const source *input)
{
    return input->pieces.items[0].start > 0;
}

static inline bool source_ends_in_nul(const source *input)
{
    return input->pieces.items[0].end < input->length;
}

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

/* White space, as ptxas has it. */
static inline bool is_space(char byte)
{
    static const bool spaces[UINT8_MAX + 1] = {
        [' '] = true, ['\t'] = true, ['\n'] = true, ['\r'] = true, ['\f'] = true, ['\x1a'] = true};

    return spaces[(unsigned char)byte];
}

#endif
