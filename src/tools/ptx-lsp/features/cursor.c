#include "tools/ptx-lsp/features/cursor.h"

#include <ctype.h>

/* A colon is part of a word only in a pair, as in `.shared::cta`. */
static uint32_t start_of_word(const char *text, uint32_t at)
{
    for (; at > 0; at--) {
        const char byte = text[at - 1];

        if (at > 1 && byte == ':' && text[at - 2] == ':')
            at--;
        else if (!isalnum((unsigned char)byte) && !(byte && strchr("_$%.", byte)))
            break;
    }
    return at;
}

static bool is_in_comment_or_string(const token_list *tokens, uint32_t offset)
{
    const size_t comments = tokens_before(tokens->comments, tokens->comment_count, offset);
    const size_t code = tokens_before(tokens->code, tokens->code_count, offset);

    if (comments > 0) {
        const ptx_span span = tokens->comments[comments - 1].span;

        if (offset < span.end || (offset == span.end && tokens->text[span.start + 1] != '*'))
            return true;
    }
    return code > 0 && offset < tokens->code[code - 1].span.end &&
           tokens->code[code - 1].kind == PTX_TOKEN_STRING;
}

/* Whether a statement goes on over a line break after this token. */
static bool goes_on_after(const token_list *tokens, size_t index)
{
    return token_is(tokens, index, ", ( [ + | call call.uni") ||
           (token_is(tokens, index, "{") && token_is(tokens, index - 1, ","));
}

/* The first token of the statement that reaches `offset`, where token `end` would start. */
static size_t start_of_statement(const token_list *tokens, size_t end, uint32_t offset)
{
    size_t first = end;

    while (first > 0 && !token_is(tokens, first - 1, "; :")) {
        const uint32_t gap = tokens->code[first - 1].span.end;
        const bool starts_line =
            first == end ? gap < offset && memchr(tokens->text + gap, '\n', offset - gap)
                         : token_starts_line(tokens, first);

        if (starts_line && (!goes_on_after(tokens, first - 1) ||
                            (first < end && token_starts_statement(tokens, first))))
            break;
        first--;
    }
    /* What stands before the brace of a body, as in `.entry k() { mov`, is not part of it. */
    for (size_t index = first + 1; index < end; index++) {
        if (token_is(tokens, index, "{") && token_is(tokens, index - 1, ")"))
            first = index;
    }
    while (first < end && token_is(tokens, first, "{ }"))
        first++;
    return first;
}

static ptx_node scope_after(const ptx_module *module, const token_list *tokens, size_t end)
{
    /* Mending may have blanked the last tokens, and so ended an open block before them. */
    enum {
        MAX_STEPS = 16
    };

    for (size_t step = 1; step <= end && step <= MAX_STEPS; step++) {
        const ptx_span span = tokens->code[end - step].span;
        const ptx_node block = enclosing(module, ptx_node_at(module, span.start), PTX_NODE_BLOCK);

        if (token_is(tokens, end - step, "}") && ptx_node_span(module, block).end == span.end)
            return enclosing(module, ptx_node_parent(module, block), PTX_NODE_BLOCK);
        if (block.id)
            return block;
    }
    return (ptx_node){0};
}

static void count_operands(cursor *at, const token_list *tokens, size_t opcode, size_t end)
{
    size_t depth = 0;

    at->opcode = tokens->code[opcode].span;
    for (size_t index = opcode + 1; index < end; index++) {
        if (token_is(tokens, index, "( [ {") && depth++ == 0)
            at->bracket = tokens->text[tokens->code[index].span.start];
        else if (depth > 0 && token_is(tokens, index, ") ] }") && --depth == 0)
            at->bracket = 0;
        at->operand += depth == 0 && token_is(tokens, index, ",");
    }
}

static cursor_place read_statement(cursor *at, const token_list *tokens, size_t first, size_t end)
{
    const bool is_dot_word = at->word.end > at->word.start && tokens->text[at->word.start] == '.';

    if (is_dot_word)
        return first == end || !token_has_kind(tokens, first, PTX_TOKEN_NAME) ? CURSOR_DIRECTIVE
                                                                              : CURSOR_ELSEWHERE;
    if (!at->scope.id)
        return first == end ? CURSOR_DIRECTIVE : CURSOR_ELSEWHERE;
    if (first < end && token_is(tokens, first, "@")) {
        first += token_is(tokens, first + 1, "!") ? 3 : 2;
        if (first > end)
            return CURSOR_GUARD;
    }
    if (first == end)
        return CURSOR_OPCODE;
    if (!token_has_kind(tokens, first, PTX_TOKEN_NAME))
        return CURSOR_ELSEWHERE;
    count_operands(at, tokens, first, end);
    return CURSOR_OPERAND;
}

cursor cursor_at(document *doc, uint32_t offset)
{
    const token_list *tokens = document_tokens(doc);
    cursor at = {.word = {start_of_word(doc->text.bytes, offset), offset}};
    const size_t end = tokens_before(tokens->code, tokens->code_count, at.word.start);

    if (is_in_comment_or_string(tokens, offset))
        return at;
    at.scope = scope_after(doc->names.module, tokens, end);
    at.place = read_statement(&at, tokens, start_of_statement(tokens, end, at.word.start), end);
    return at;
}
