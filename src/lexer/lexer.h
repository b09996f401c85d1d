/* Splitting text into tokens. A lexer is a small value: copy it to look ahead. */
#ifndef PTX_LEXER_LEXER_H
#define PTX_LEXER_LEXER_H

#include <ptx/print.h>

#include "support/source.h"

typedef enum token_kind {
#define TOKEN(name, class, description) TOKEN_##name,
#include "lexer/tokens.def"
#undef TOKEN
    TOKEN_KIND_COUNT
} token_kind;

typedef struct token {
    token_kind kind;
    ptx_span span;
} token;

typedef struct lexer {
    const char *text; /* ends at its first NUL */
    uint32_t base;    /* the offset of text[0] */
    uint32_t offset;  /* where the next token is looked for */
    /* Gives a whole `.b8 1,2,3` as one TOKEN_BYTE_LIST where that is sure to be right. Debug
     * builds consist mostly of such lines. */
    bool packs_bytes;
} lexer;

static inline lexer lexer_at(const source_piece *piece, uint32_t offset)
{
    return (lexer){piece->text, piece->base, offset, false};
}

static inline const char *lexer_text_at(const lexer *input, uint32_t offset)
{
    return input->text + (offset - input->base);
}

/* A token less its end, which fits in a register. A whole one would be returned through memory in
 * pieces, which stalls the processor. */
typedef struct token_head {
    token_kind kind;
    uint32_t start;
} token_head;

token_head lexer_scan(lexer *input);

/* The next token, which may be a comment. TOKEN_END repeats. */
static inline token lexer_next(lexer *input)
{
    const token_head head = lexer_scan(input);

    return (token){head.kind, {head.start, input->offset}};
}

/* The next token that is not a comment. */
token lexer_next_code(lexer *input);

ptx_token_kind token_class(token_kind kind);
const char *token_description(token_kind kind);

#endif
