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
    token_kind kind; /* TOKEN_BAD_CHARACTER unless it is surely one whole token */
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

/* The length of a word that is long, has `::` in it, or is near the end of the text. */
uint32_t word_length_at(const parser *p, uint32_t start);

/* Asks the lexer about a spelling, and notes the answer. */
token_kind word_classify(parser *p, atom text);

static inline word word_at(parser *p, uint32_t start)
{
    const char *const text = parser_text_at(p, start);
    const uint32_t readable = p->text_end - start;
    uint32_t length = readable < SHORT_ATOM ? SHORT_ATOM : word_length_in_piece(text);

    if (length == SHORT_ATOM || (text[length] == ':' && text[length + 1] == ':'))
        length = word_length_at(p, start);
    const atom name = atom_intern_within(&p->module->atoms, text, length, readable);
    const token_kind known = name < p->word_kinds.count ? p->word_kinds.items[name] : TOKEN_END;

    return (word){
        known != TOKEN_END ? known : word_classify(p, name), name, {start, start + length}};
}

#endif
