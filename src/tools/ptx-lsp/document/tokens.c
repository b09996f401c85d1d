#include "tools/ptx-lsp/document/tokens.h"

#include <string.h>

#include "tools/common/array.h"

static bool add_token(void *context, ptx_token_kind kind, const char *text, size_t length,
                      size_t offset)
{
    token_list *tokens = context;
    const token found = {{(uint32_t)offset, (uint32_t)(offset + length)}, kind};

    (void)text;
    if (kind == PTX_TOKEN_COMMENT)
        ARRAY_PUSH(tokens->comments, tokens->comment_count, found);
    else
        ARRAY_PUSH(tokens->code, tokens->code_count, found);
    return true;
}

token_list tokens_of(const ptx_module *module)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    token_list tokens = {.text = ptx_module_text(module, NULL)};

    if (ptx_print_tokens(module, ptx_module_root(module), &exact, add_token, &tokens) != PTX_OK)
        cli_out_of_memory();
    return tokens;
}

void tokens_free(token_list *tokens)
{
    free(tokens->code);
    free(tokens->comments);
    *tokens = (token_list){0};
}

size_t tokens_before(const token *tokens, size_t count, uint32_t offset)
{
    size_t low = 0;

    while (low < count) {
        const size_t middle = low + (count - low) / 2;

        if (tokens[middle].span.start < offset)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

bool is_among(const char *text, size_t length, const char *words)
{
    for (size_t size; *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (size == length && memcmp(words, text, length) == 0)
            return true;
    }
    return false;
}

bool token_has_kind(const token_list *tokens, size_t index, ptx_token_kind kind)
{
    return index < tokens->code_count && tokens->code[index].kind == kind;
}

bool token_is(const token_list *tokens, size_t index, const char *words)
{
    if (index >= tokens->code_count)
        return false;

    const ptx_span span = tokens->code[index].span;

    return is_among(tokens->text + span.start, span.end - span.start, words);
}

bool token_starts_line(const token_list *tokens, size_t index)
{
    if (index == 0 || index >= tokens->code_count)
        return index < tokens->code_count;

    const uint32_t gap = tokens->code[index - 1].span.end;

    return memchr(tokens->text + gap, '\n', tokens->code[index].span.start - gap) != NULL;
}

/* An operand on a line of its own may be called `add` too. */
bool token_is_opcode(const token_list *tokens, size_t index)
{
    if (!token_has_kind(tokens, index, PTX_TOKEN_NAME))
        return false;

    const ptx_span span = tokens->code[index].span;
    const char *text = tokens->text + span.start;

    return *text != '%' && !token_is(tokens, index + 1, ", ) }") &&
           ptx_isa_summary(text, span.end - span.start);
}

bool token_starts_statement(const token_list *tokens, size_t index)
{
    if (index >= tokens->code_count)
        return false;
    if (index == 0 || token_is(tokens, index - 1, "; :") || token_is(tokens, index, "@") ||
        token_is(tokens, index + 1, ":"))
        return true;
    return token_starts_line(tokens, index) &&
           (tokens->code[index].kind == PTX_TOKEN_DOT_WORD || token_is_opcode(tokens, index));
}
