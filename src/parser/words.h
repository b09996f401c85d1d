/* Reading a name, number, opcode or directive faster than the lexer can.
 *
 * A word is a run of the characters that those are made of. Its end is found without a branch, and
 * then it is interned, as it must be anyway. The lexer is asked once for each spelling what kind of
 * token it is, so it stays the only definition. */
#ifndef PTX_PARSER_WORDS_H
#define PTX_PARSER_WORDS_H

#include <endian.h>

#include "parser/parser.h"

typedef struct word {
    token_kind kind; /* none that a statement has, unless it is surely one whole token */
    atom text;
    ptx_span span;
} word;

/* How many of the next SHORT_ATOM characters belong to a word. */
static inline uint32_t word_length_in_piece(const char *text)
{
    typedef uint8_t piece __attribute__((vector_size(SHORT_ATOM)));
    typedef uint64_t halves __attribute__((vector_size(SHORT_ATOM)));
    piece bytes;

    memcpy(&bytes, text, sizeof bytes);
    const halves stops = ~(halves)(((bytes | 0x20) - 'a' <= 'z' - 'a') | (bytes - '0' <= 9) |
                                   (bytes - '$' <= '%' - '$') | (bytes == '_') | (bytes == '.'));
    const uint64_t low = le64toh(stops[0]), high = le64toh(stops[1]);

    if (!(low | high))
        return SHORT_ATOM;
    return (low ? 0U : 8U) + (uint32_t)__builtin_ctzll(low ? low : high) / 8;
}

/* One of the short words that were read last. Most come again within a few lines. */
typedef struct recent_word {
    short_text characters;
    atom text;
    token_kind kind;
} recent_word;

/* Makes `p->recent_words`, unless it is there. */
void words_start(parser *p);

/* The general way, for a word that is long, has `::` in it, or is near the end of the text. */
word any_word_at(parser *p, uint32_t start);

/* Fills in the rest from its `characters`. */
void word_look_up(parser *p, recent_word *entry, uint32_t length);

/* Only in the module's own text, and after words_start(). */
static inline word word_at(parser *p, uint32_t start)
{
    const char *const text = p->input.text + start;
    const uint32_t length =
        RARELY(p->text_end - start < SHORT_ATOM) ? SHORT_ATOM : word_length_in_piece(text);

    if (RARELY(length == SHORT_ATOM || (text[length] == ':' && text[length + 1] == ':')))
        return any_word_at(p, start);
    const short_text characters = load_short(text, length);
    const uint64_t hash = (characters.head + 3 * characters.tail) * UINT64_C(0x9e3779b97f4a7c15);
    recent_word *recent = &p->recent_words[hash >> p->recent_word_shift];

    if (recent->characters.head != characters.head || recent->characters.tail != characters.tail) {
        recent->characters = characters;
        word_look_up(p, recent, length);
    }
    return (word){recent->kind, recent->text, {start, start + length}};
}

#endif
