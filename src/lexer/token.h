/* The kinds of token, which tokens.def lists. */
#ifndef PTX_LEXER_TOKEN_H
#define PTX_LEXER_TOKEN_H

#include <ptx/print.h>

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

ptx_token_kind token_class(token_kind kind);
const char *token_description(token_kind kind);

#endif
