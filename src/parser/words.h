/* Reading a name, number, opcode or directive faster than the lexer can.
 *
 * A word is a run of the characters that those are made of. Its end is found without a branch, and
 * then it is interned, as it must be anyway. The lexer is asked once for each spelling what kind of
 * token it is, so it stays the only definition. */
#ifndef PTX_PARSER_WORDS_H
#define PTX_PARSER_WORDS_H

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "parser/parser.h"

typedef struct word {
    token_kind kind; /* none that a statement has, unless it is surely one whole token */
    atom text;
    uint32_t length;
} word;

typedef uint8_t text_piece __attribute__((vector_size(SHORT_ATOM)));
typedef int8_t piece_mask __attribute__((vector_size(SHORT_ATOM)));

/* Moves the range to the top of the signed bytes, where one comparison finds it. */
static inline piece_mask bytes_between(text_piece bytes, char first, char last)
{
    return (piece_mask)(bytes + (uint8_t)(INT8_MAX - last)) >
           (int8_t)(INT8_MAX - 1 - (last - first));
}

/* How many of the next SHORT_ATOM characters belong to a word. */
static inline uint32_t word_length_in_piece(const char *text)
{
    text_piece bytes;

    memcpy(&bytes, text, sizeof bytes);
    const piece_mask inside = bytes_between(bytes | 0x20, 'a', 'z') |
                              bytes_between(bytes, '0', '9') | bytes_between(bytes, '$', '%') |
                              (bytes == '_') | (bytes == '.');
#ifdef __SSE2__
    return (uint32_t)__builtin_ctz(~(unsigned)_mm_movemask_epi8((__m128i)inside));
#else
    uint32_t length = 0;

    while (length < SHORT_ATOM && inside[length])
        length++;
    return length;
#endif
}

/* The general way, for a word that is empty or long, has `::` in it, or is near the end. */
word any_word_at(parser *p, uint32_t start);

/* Asks the lexer, and keeps the answer in `p->word_kinds`. */
token_kind word_classify(parser *p, atom text);

static inline token_kind word_kind(parser *p, atom text)
{
    return RARELY(text >= p->word_kinds.count || p->word_kinds.items[text] == TOKEN_END)
               ? word_classify(p, text)
               : p->word_kinds.items[text];
}

/* Only in the module's own text. */
static inline word word_at(parser *p, uint32_t start)
{
    const char *const text = p->input.text + start;
    const uint32_t length =
        RARELY(p->text_end - start < SHORT_ATOM) ? SHORT_ATOM : word_length_in_piece(text);

    if (RARELY(length == 0 || length == SHORT_ATOM || memcmp(text + length, "::", 2) == 0))
        return any_word_at(p, start);
    const atom spelling = atom_intern_short(&p->module->atoms, text, length);

    return (word){word_kind(p, spelling), spelling, length};
}

typedef struct byte_word {
    uint32_t value, length;
} byte_word;

/* A decimal from 0 to 255 as it would be printed, or length 0 for any other text. Reads four
 * characters, with no branch on how many are digits: that would be mispredicted. */
static inline byte_word byte_at(const char *text)
{
    uint32_t characters;

    memcpy(&characters, text, sizeof characters);
    const uint32_t digits = le32toh(characters) ^ 0x30303030U;
    const uint32_t others = (digits | (digits + 0x76767676U)) & 0x80808080U;

    if (others == 0)
        return (byte_word){0, 0};
    const uint32_t length = (uint32_t)__builtin_ctz(others) / 8;
    const uint32_t three = digits << (24 - 8 * length);
    const uint32_t value = (three & 0xff) * 100 + (three >> 8 & 0xff) * 10 + (three >> 16 & 0xff);
    static const uint8_t least[] = {1, 0, 10, 100};

    return (byte_word){value, value <= UINT8_MAX && value >= least[length] ? length : 0};
}

#endif
