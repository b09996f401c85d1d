/* The grammar ignores lines, but people and compilers don't: they are the best hint of where a
 * broken statement ends. */
#include "parser/recovery.h"

#include "parser/actions.h"
#include "parser/errors.h"

#define TOP_LEVEL_STARTS                                                                           \
    (TOKEN_BIT(LINKAGE) | TOKEN_BIT(FUNCTION) | TOKEN_BIT(FILE) | TOKEN_BIT(SECTION))
#define HEADER_STARTS (TOKEN_BIT(VERSION) | TOKEN_BIT(TARGET) | TOKEN_BIT(ADDRESS_SIZE))
#define DIRECTIVE_STARTS                                                                           \
    (TOP_LEVEL_STARTS | HEADER_STARTS | TOKEN_BIT(SPACE) | TOKEN_BIT(REG) | TOKEN_BIT(ALIGN) |     \
     TOKEN_BIT(PRAGMA) | TOKEN_BIT(ALIAS) | TOKEN_BIT(DWARF))
#define OPCODES (TOKEN_BIT(NAME) | TOKEN_BIT(DOTTED_NAME))
#define STATEMENT_STARTS                                                                           \
    (DIRECTIVE_STARTS | OPCODES | TOKEN_BIT(AT) | TOKEN_BIT(LOC) | TOKEN_BIT(OPEN_BRACE))
/* A line that ends in one of these goes on. */
#define LINE_CONTINUERS                                                                            \
    (TOKEN_BIT(COMMA) | TOKEN_BIT(OPEN_PAREN) | TOKEN_BIT(OPEN_BRACKET) | TOKEN_BIT(OPEN_BRACE) |  \
     TOKEN_BIT(ASSIGN) | TOKEN_BIT(PLUS) | TOKEN_BIT(MINUS))

/* A second reading of the broken statement, token by token. */
typedef struct reading {
    token first, previous, current;
    bool starts_line;      /* `current` does */
    bool previous_started; /* `previous` did, and follows an opcode that could stand alone */
    uint32_t line_end;     /* of the last token before the latest line break */
    size_t count;          /* of tokens before `current` */
    size_t braces;         /* open before `current` */
    bool is_function;
} reading;

static void advance(parser *p, reading *text)
{
    const token passed = text->current;

    text->is_function |= passed.kind == TOKEN_FUNCTION;
    text->braces += passed.kind == TOKEN_OPEN_BRACE;
    text->braces -= passed.kind == TOKEN_CLOSE_BRACE && text->braces > 0;
    text->previous_started = text->starts_line && token_in(passed.kind, OPCODES) &&
                             token_in(text->previous.kind, OPCODES);
    text->previous = passed;
    text->current = parser_scan(p);
    text->count++;
    text->starts_line = parser_line_breaks(p, passed.span.end, text->current.span.start);
    if (text->starts_line)
        text->line_end = passed.span.end;
}

static reading read_to_error(parser *p, uint32_t start)
{
    p->input.offset = start;
    const token first = parser_scan(p);
    reading text = {.first = first, .previous = {TOKEN_END, {start, start}}, .current = first};

    while (text.current.span.start < p->lookahead.span.start)
        advance(p, &text);
    return text;
}

static bool next_is(const parser *p, token_set kinds)
{
    lexer ahead = p->input;

    return token_in(lexer_next_code(&ahead).kind, kinds);
}

static bool starts_statement(const parser *p, const reading *text, token_set starts)
{
    /* An operand on a line of its own looks like an opcode, but for what follows it. */
    return text->starts_line && token_in(text->current.kind, starts) &&
           !token_in(text->previous.kind, LINE_CONTINUERS) &&
           !next_is(p, TOKEN_BIT(COMMA) | TOKEN_BIT(CLOSE_PAREN));
}

static bool closes_block(const parser *p, const reading *text)
{
    const token_set in_operands =
        TOKEN_BIT(COMMA) | TOKEN_BIT(SEMICOLON) | TOKEN_BIT(CLOSE_BRACKET);

    return text->current.kind == TOKEN_CLOSE_BRACE && text->braces == 0 &&
           (text->count == 0 || !next_is(p, in_operands));
}

/* Code outside a function, as after one '}' too many, goes on until something that no body has. */
static bool ends_stray_code(const parser *p, const reading *text)
{
    const char *word = parser_text_at(p, text->current.span.start);
    const bool is_data = strncmp(word, ".global", strlen(".global")) == 0 ||
                         strncmp(word, ".const", strlen(".const")) == 0;

    return text->starts_line &&
           (is_data || token_in(text->current.kind, TOP_LEVEL_STARTS | HEADER_STARTS));
}

static bool resumes_at_top(const parser *p, const reading *text)
{
    const bool after_semicolon = text->previous.kind == TOKEN_SEMICOLON;

    if (text->is_function)
        return after_semicolon || text->current.kind == TOKEN_OPEN_BRACE ||
               starts_statement(p, text, TOP_LEVEL_STARTS);
    if (text->first.kind == TOKEN_SECTION)
        return text->previous.kind == TOKEN_CLOSE_BRACE ||
               starts_statement(p, text, TOP_LEVEL_STARTS);
    if (token_in(text->first.kind, DIRECTIVE_STARTS | TOKEN_BIT(SEMICOLON)))
        return after_semicolon || starts_statement(p, text, DIRECTIVE_STARTS);
    return ends_stray_code(p, text);
}

/* Whether the next statement starts at the current token. */
static bool resumes(const parser *p, const reading *text)
{
    if (text->current.kind == TOKEN_END)
        return true;
    if (text->count == 0)
        return false;
    if (p->open_braces.count == 0)
        return resumes_at_top(p, text);
    if (closes_block(p, text))
        return true;
    if (parser_in_section(p))
        return text->starts_line && text->previous.kind != TOKEN_COMMA;
    return text->previous.kind == TOKEN_SEMICOLON || starts_statement(p, text, STATEMENT_STARTS);
}

/* Whether the statement shows that the open block or section should have ended before it. */
static bool lacks_closing_brace(const parser *p, const reading *text)
{
    if (p->open_braces.count == 0)
        return false;
    if (text->first.kind == TOKEN_END || text->first.kind == TOKEN_SECTION)
        return true;
    if (parser_in_section(p))
        return token_in(text->first.kind, TOP_LEVEL_STARTS);
    return text->is_function && text->current.kind == TOKEN_OPEN_BRACE;
}

/* Where a forgotten ';' would explain the error: the token after it, or TOKEN_COMMENT. */
static token after_missing_semicolon(const parser *p, const reading *text)
{
    const bool in_body = p->open_braces.count > 0 && !parser_in_section(p);
    const token_set starts = in_body ? STATEMENT_STARTS : DIRECTIVE_STARTS;

    if (token_in(TOKEN_SEMICOLON, p->expected) &&
        (starts_statement(p, text, starts) || (in_body && closes_block(p, text))))
        return text->current;
    /* After `ret`, the next line's opcode or label was taken for an operand. */
    if (in_body && text->previous_started && !text->starts_line &&
        text->current.kind < TOKEN_COMMENT)
        return text->previous;
    return (token){.kind = TOKEN_COMMENT};
}

static ptx_node resume_at(parser *p, token next, ptx_span *skipped, uint32_t end)
{
    if (next.kind == TOKEN_END)
        p->braces_to_close = p->open_braces.count;
    skipped->end = end;
    p->input.offset = next.span.start;
    p->lookahead.span = *skipped;
    return skipped->start < end ? make_node(p, PTX_NODE_ERROR, *skipped) : NO_NODE;
}

static bool is_c_keyword(const parser *p, token word)
{
    static const char keywords[][8] = {"if", "else", "for", "while", "do", "switch"};
    const size_t length = word.span.end - word.span.start;

    for (size_t index = 0; index < COUNT_OF(keywords); index++) {
        if (length == strlen(keywords[index]) &&
            memcmp(parser_text_at(p, word.span.start), keywords[index], length) == 0)
            return true;
    }
    return false;
}

/* An `else` is part of the mistake of its `if`. */
static bool continues_c_if(const parser *p, uint32_t start)
{
    static const char about_if[] = "PTX has no 'if'";

    return strncmp(parser_text_at(p, start), "else", strlen("else")) == 0 &&
           p->errors->entries.count > 0 &&
           strncmp(VECTOR_LAST(&p->errors->entries)->message, about_if, strlen(about_if)) == 0;
}

/* Passes over `if (...)`, `else` and their like. What they govern is read as a statement, so that
 * its braces still match. */
static ptx_node skip_c_control(parser *p, ptx_span *span)
{
    p->input.offset = span->start;
    reading text = {.current = parser_scan(p)};
    size_t depth = 0;

    if (!continues_c_if(p, span->start))
        syntax_error(p, CODE_SYNTAX, text.current.span,
                     "PTX has no '%.*s'; set a predicate with 'setp', and branch with '@p bra'",
                     (int)(text.current.span.end - span->start), parser_text_at(p, span->start));
    do {
        depth += text.current.kind == TOKEN_OPEN_PAREN;
        depth -= text.current.kind == TOKEN_CLOSE_PAREN;
        advance(p, &text);
    } while (depth > 0 ? text.current.kind != TOKEN_END && !text.starts_line
                       : text.current.kind == TOKEN_OPEN_PAREN || is_c_keyword(p, text.current));
    return resume_at(p, text.current, span, text.previous.span.end);
}

ptx_node recover(parser *p, ptx_span *span)
{
    reading text = read_to_error(p, span->start);

    if (lacks_closing_brace(p, &text)) {
        report_unclosed_brace(p, text.first);
        p->braces_to_close = p->open_braces.count;
        return resume_at(p, text.first, span, span->start);
    }
    if (p->open_braces.count > 0 && !parser_in_section(p) && is_c_keyword(p, text.first))
        return skip_c_control(p, span);

    const token next = after_missing_semicolon(p, &text);
    if (next.kind != TOKEN_COMMENT) {
        const bool same_line = next.span.start == text.current.span.start && !text.starts_line;
        const uint32_t end = same_line ? text.previous.span.end : text.line_end;
        report_missing_semicolon(p, end);
        return resume_at(p, next, span, end);
    }
    report_unexpected(p);
    while (!resumes(p, &text))
        advance(p, &text);
    return resume_at(p, text.current, span, text.previous.span.end);
}

ptx_node adopt_body(parser *p, ptx_node error, ptx_node body)
{
    node_set_span(p->module, error,
                  (ptx_span){node_span(p->module, error).start, node_span(p->module, body).end});
    return node_append(p->module, error, PTX_FIELD_BODY, body);
}
