#include "parser/words.h"

void words_start(parser *p)
{
    /* A small module would spend longer on clearing a large table than on reading. */
    const unsigned bits = p->text_end < 65536 ? 7 : 11;

    if (p->recent_words)
        return;
    p->recent_words = ARENA_ARRAY(p->scratch, recent_word, 1U << bits);
    p->recent_word_shift = 64 - bits;
}

static uint32_t word_length_at(const parser *p, uint32_t start)
{
    for (uint32_t end = start;;) {
        const char *const text = parser_text_at(p, end);
        const uint32_t length = p->text_end - end >= SHORT_ATOM
                                    ? word_length_in_piece(text)
                                    : is_name_character(*text) || *text == '.';

        if (length > 0)
            end += length;
        else if (text[0] == ':' && text[1] == ':')
            end += strlen("::");
        else
            return end - start;
    }
}

static token_kind classify(const atom_table *atoms, atom text)
{
    lexer spelling = {.text = atom_text(atoms, text)};
    const token first = lexer_next(&spelling);

    return first.span.end == atom_length(atoms, text) ? first.kind : TOKEN_BAD_CHARACTER;
}

static inline token_kind kind_of(parser *p, atom text)
{
    while (p->word_kinds.count <= text)
        VECTOR_PUSH(p->scratch, &p->word_kinds, TOKEN_END);
    if (p->word_kinds.items[text] == TOKEN_END)
        p->word_kinds.items[text] = (uint8_t)classify(&p->module->atoms, text);
    return p->word_kinds.items[text];
}

word any_word_at(parser *p, uint32_t start)
{
    const uint32_t length = word_length_at(p, start);
    const atom text = atom_intern(&p->module->atoms, parser_text_at(p, start), length);

    return (word){kind_of(p, text), text, {start, start + length}};
}

void word_look_up(parser *p, recent_word *entry, uint32_t length)
{
    entry->text = atom_intern_within(&p->module->atoms, (const char *)&entry->characters, length,
                                     sizeof entry->characters);
    entry->kind = kind_of(p, entry->text);
}
