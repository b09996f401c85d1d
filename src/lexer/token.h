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

static inline bool is_name_character(char byte)
{
    return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') ||
           byte == '_' || byte == '$' || byte == '%';
}

#endif
