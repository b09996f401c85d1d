#include "lexer/token.h"

#include "support/arena.h"

static const struct {
    ptx_token_kind class;
    const char *description;
} token_facts[] = {
#define TOKEN(name, class, description) {PTX_TOKEN_##class, description},
#include "lexer/tokens.def"
#undef TOKEN
};

ptx_token_kind token_class(token_kind kind)
{
    return token_facts[kind].class;
}

const char *token_description(token_kind kind)
{
    return token_facts[kind].description;
}

const char *ptx_token_kind_name(ptx_token_kind kind)
{
    static const char *const names[] = {
        [PTX_TOKEN_NAME] = "name",       [PTX_TOKEN_DOT_WORD] = "dot_word",
        [PTX_TOKEN_INTEGER] = "integer", [PTX_TOKEN_FLOAT] = "float",
        [PTX_TOKEN_STRING] = "string",   [PTX_TOKEN_PUNCTUATION] = "punctuation",
        [PTX_TOKEN_COMMENT] = "comment", [PTX_TOKEN_INVALID] = "invalid",
    };

    return (size_t)kind < COUNT_OF(names) ? names[kind] : NULL;
}
