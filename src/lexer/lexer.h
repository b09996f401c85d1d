/* Splitting text into tokens. A lexer is a small value: copy it to look ahead. */
#ifndef PTX_LEXER_LEXER_H
#define PTX_LEXER_LEXER_H

#include "lexer/scanner.h"

static inline lexer lexer_at(const source_piece *piece, uint32_t offset)
{
    return (lexer){piece->text, piece->base, offset, false};
}

static inline const char *lexer_text_at(const lexer *input, uint32_t offset)
{
    return input->text + (offset - input->base);
}

/* The next token, which may be a comment. TOKEN_END repeats. */
static inline token lexer_next(lexer *input)
{
    const token_head head = lexer_scan(input);

    return (token){head.kind, {head.start, input->offset}};
}

/* The next token that is not a comment. */
token lexer_next_code(lexer *input);

static inline lexer lexer_over(const char *text)
{
    return (lexer){.text = text};
}

#endif
