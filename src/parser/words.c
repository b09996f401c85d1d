#include "parser/words.h"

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

token_kind word_classify(parser *p, atom text)
{
    const atom_table *atoms = &p->module->atoms;
    lexer spelling = lexer_over(atom_text(atoms, text));
    const token first = lexer_next(&spelling);
    const bool is_whole = text != ATOM_EMPTY && first.span.end == atom_length(atoms, text);
    const token_kind kind = is_whole ? first.kind : TOKEN_BAD_CHARACTER;

    while (p->word_kinds.count <= text)
        VECTOR_PUSH(p->scratch, &p->word_kinds, TOKEN_END);
    p->word_kinds.items[text] = (uint8_t)kind;
    return kind;
}

word any_word_at(parser *p, uint32_t start)
{
    const uint32_t length = word_length_at(p, start);
    const atom text = atom_intern(&p->module->atoms, parser_text_at(p, start), length);

    return (word){word_kind(p, text), text, length};
}
