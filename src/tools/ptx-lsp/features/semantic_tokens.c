/* Colours for the editor, from what each token means. */
#include "tools/ptx-lsp/features/features.h"

typedef enum token_type {
    TYPE_KEYWORD,  /* an instruction */
    TYPE_MODIFIER, /* a directive, or a word such as `.global` in a declaration */
    TYPE_TYPE,
    TYPE_FUNCTION,
    TYPE_PARAMETER,
    TYPE_VARIABLE,
    TYPE_LABEL,
    TYPE_NAMESPACE, /* a section */
    TYPE_NUMBER,
    TYPE_STRING,
    TYPE_COMMENT,
    TYPE_NONE
} token_type;

enum {
    IS_DECLARATION = 1 << 0,
    IS_READONLY = 1 << 1,
    IS_DEFAULT_LIBRARY = 1 << 2
};

json_t *semantic_token_legend(void)
{
    return PACK("{s[sssssssssss] s[sss]}", "tokenTypes", "keyword", "modifier", "type", "function",
                "parameter", "variable", "label", "namespace", "number", "string", "comment",
                "tokenModifiers", "declaration", "readonly", "defaultLibrary");
}

typedef struct colour {
    token_type type;
    int modifiers;
} colour;

typedef struct painter {
    request *asked;
    json_t *data;
    text_position previous; /* each token is placed from the start of the one before */
} painter;

static colour colour_of_name(const name_index *names, const occurrence *name)
{
    const int declares = name->declares ? IS_DECLARATION : 0;
    const bool is_constant = ptx_symbol_space(names->symbols, name->symbol) == PTX_SPACE_CONST;

    switch (ptx_symbol_kind_of(names->symbols, name->symbol)) {
    case PTX_SYMBOL_NONE:
        return (colour){TYPE_NONE, 0};
    case PTX_SYMBOL_VARIABLE:
    case PTX_SYMBOL_RANGE:
        return (colour){TYPE_VARIABLE, declares | (is_constant ? IS_READONLY : 0)};
    case PTX_SYMBOL_SPECIAL_REGISTER:
        return (colour){TYPE_VARIABLE, IS_READONLY | IS_DEFAULT_LIBRARY};
    case PTX_SYMBOL_PARAMETER:
    case PTX_SYMBOL_RESULT:
        return (colour){TYPE_PARAMETER, declares};
    case PTX_SYMBOL_KERNEL:
    case PTX_SYMBOL_FUNCTION:
        return (colour){TYPE_FUNCTION, declares};
    case PTX_SYMBOL_SECTION:
        return (colour){TYPE_NAMESPACE, declares};
    default:
        return (colour){TYPE_LABEL, declares};
    }
}

static bool is_type(const char *word, size_t length)
{
    return (length > 2 && strchr("bfsu", word[1]) && word[2] >= '1' && word[2] <= '9') ||
           is_among(word, length, ".pred .texref .samplerref .surfref");
}

static colour colour_of(const request *asked, token found)
{
    const bool is_word = found.kind == PTX_TOKEN_NAME || found.kind == PTX_TOKEN_DOT_WORD;
    const occurrence *name = is_word ? name_starting_at(asked->names, found.span.start) : NULL;
    const char *text = asked->doc->text.bytes + found.span.start;

    if (name)
        return colour_of_name(asked->names, name);
    switch (found.kind) {
    case PTX_TOKEN_NAME:
        return (colour){*text == '%' ? TYPE_VARIABLE : TYPE_KEYWORD, 0};
    case PTX_TOKEN_DOT_WORD:
        return (colour){
            is_type(text, found.span.end - found.span.start) ? TYPE_TYPE : TYPE_MODIFIER, 0};
    case PTX_TOKEN_INTEGER:
    case PTX_TOKEN_FLOAT:
        return (colour){TYPE_NUMBER, 0};
    case PTX_TOKEN_STRING:
        return (colour){TYPE_STRING, 0};
    default:
        return (colour){found.kind == PTX_TOKEN_COMMENT ? TYPE_COMMENT : TYPE_NONE, 0};
    }
}

/* Not every editor takes a token of several lines. */
static void paint(painter *it, token found)
{
    document_text *text = &it->asked->doc->text;
    const colour chosen = colour_of(it->asked, found);

    for (uint32_t at = found.span.start; chosen.type != TYPE_NONE && at < found.span.end;) {
        const text_position start = text_position_of(text, at);
        const uint32_t line_end = text_line(text, start.line).end;
        const text_position end =
            text_position_of(text, line_end < found.span.end ? line_end : found.span.end);
        const uint32_t numbers[] = {
            start.line - it->previous.line,
            start.character - (start.line == it->previous.line ? it->previous.character : 0),
            end.character - start.character, chosen.type, (uint32_t)chosen.modifiers};

        at = text_line(text, start.line + 1).start;
        if (end.character == start.character)
            continue;
        for (size_t index = 0; index < sizeof numbers / sizeof *numbers; index++)
            json_push(it->data, json_integer(numbers[index]));
        it->previous = start;
    }
}

/* The index of the first that ends after `offset`. */
static size_t first_reaching(const token *tokens, size_t count, uint32_t offset)
{
    const size_t index = tokens_before(tokens, count, offset);

    return index - (index > 0 && tokens[index - 1].span.end > offset);
}

json_t *answer_semantic_tokens(request *asked)
{
    const token_list *all = document_tokens(asked->doc);
    const size_t code_end = tokens_before(all->code, all->code_count, asked->range.end);
    const size_t comment_end = tokens_before(all->comments, all->comment_count, asked->range.end);
    size_t code = first_reaching(all->code, all->code_count, asked->range.start);
    size_t comment = first_reaching(all->comments, all->comment_count, asked->range.start);
    painter it = {.asked = asked, .data = PACK("[]")};

    while (code < code_end || comment < comment_end) {
        const bool is_code =
            comment == comment_end ||
            (code < code_end && all->code[code].span.start < all->comments[comment].span.start);

        paint(&it, is_code ? all->code[code++] : all->comments[comment++]);
    }
    return PACK("{so}", "data", it.data);
}
