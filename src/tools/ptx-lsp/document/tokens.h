/* The tokens of a text, which it has whether or not it parses. */
#ifndef PTX_LSP_TOKENS_H
#define PTX_LSP_TOKENS_H

#include <ptx/ptx.h>

typedef struct token {
    ptx_span span;
    ptx_token_kind kind;
} token;

/* Comments are kept apart, so that neighbours in `code` are neighbours for the grammar. */
typedef struct token_list {
    const char *text;
    token *code, *comments;
    size_t code_count, comment_count;
} token_list;

/* The list points into the module's text. */
token_list tokens_of(const ptx_module *module);
void tokens_free(token_list *tokens);

/* How many of these tokens start before `offset`. */
size_t tokens_before(const token *tokens, size_t count, uint32_t offset);

/* The rest take an index in `code`, and are false if that is out of range. */

bool token_has_kind(const token_list *tokens, size_t index, ptx_token_kind kind);

/* Whether it is one of `words`, which have spaces between them. */
bool token_is(const token_list *tokens, size_t index, const char *words);

bool token_starts_line(const token_list *tokens, size_t index);

bool token_is_opcode(const token_list *tokens, size_t index);

/* Whether it most likely starts a statement, going by the lines as a person would. */
bool token_starts_statement(const token_list *tokens, size_t index);

/* Whether the `length` bytes at `text` are one of `words`. */
bool is_among(const char *text, size_t length, const char *words);

#endif
