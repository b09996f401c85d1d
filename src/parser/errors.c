#include "parser/errors.h"

#include "parser/characters.h"

enum {
    MAX_QUOTED = 40
};

static const token_set continuations =
    TOKEN_BIT(PLUS) | TOKEN_BIT(MINUS) | TOKEN_BIT(LESS) | TOKEN_BIT(GREATER) | TOKEN_BIT(PRODUCT) |
    TOKEN_BIT(SHIFT) | TOKEN_BIT(ORDER) | TOKEN_BIT(EQUALITY) | TOKEN_BIT(BIT_AND) |
    TOKEN_BIT(BIT_XOR) | TOKEN_BIT(BIT_OR) | TOKEN_BIT(AND) | TOKEN_BIT(OR) | TOKEN_BIT(QUESTION);

static const token_set expression_starts =
    TOKEN_BIT(NAME) | TOKEN_BIT(DOTTED_NAME) | TOKEN_BIT(INTEGER) | TOKEN_BIT(FLOAT) |
    TOKEN_BIT(SINK) | TOKEN_BIT(OPEN_PAREN) | TOKEN_BIT(OPEN_BRACKET) | TOKEN_BIT(OPEN_BRACE) |
    TOKEN_BIT(PLUS) | TOKEN_BIT(MINUS) | TOKEN_BIT(NOT) | TOKEN_BIT(COMPLEMENT);

static const token_set qualifier_starts =
    TOKEN_BIT(LINKAGE) | TOKEN_BIT(SPACE) | TOKEN_BIT(REG) | TOKEN_BIT(ALIGN) |
    TOKEN_BIT(ATTRIBUTE) | TOKEN_BIT(DOT_WORD) | TOKEN_BIT(DATA_WORD) | TOKEN_BIT(FUNCTION);

/* Where all of `sign` is expected, `phrase` stands for all of `members`. The first that fits wins.
 * Groups without a phrase are possible, but seldom what was meant. */
static const struct token_group {
    token_set sign, members;
    const char *phrase;
} token_groups[] = {
    {TOKEN_BIT(VERSION), ~(token_set)0, "a directive"},
    {TOKEN_BIT(LOC), ~(token_set)0, "an instruction, a label or a directive"},
    {TOKEN_BIT(BYTE_LIST), ~(token_set)0, "a label or a data directive such as '.b8'"},
    {TOKEN_BIT(COMPLEMENT), expression_starts | TOKEN_BIT(DOT_WORD), "an operand"},
    {TOKEN_BIT(PRODUCT), continuations, NULL},
    {TOKEN_BIT(SINK) | TOKEN_BIT(ALIGN), qualifier_starts | TOKEN_BIT(SINK) | TOKEN_BIT(SEMICOLON),
     NULL},
    {TOKEN_BIT(SPACE), qualifier_starts, "a state space such as '.param'"},
    {TOKEN_BIT(NAME) | TOKEN_BIT(DOTTED_NAME), TOKEN_BIT(NAME) | TOKEN_BIT(DOTTED_NAME),
     "an opcode"},
    {TOKEN_BIT(NAME) | TOKEN_BIT(DOT_WORD), TOKEN_BIT(DOT_WORD) | TOKEN_BIT(MINUS), NULL},
    {TOKEN_BIT(NAME), TOKEN_BIT(SINK) | TOKEN_BIT(ATTRIBUTE), NULL},
    {TOKEN_BIT(SEMICOLON), TOKEN_BIT(DOT_WORD) | TOKEN_BIT(PRAGMA), NULL},
};

/* Counts the next error if there is no room to keep it. */
static bool drops_error(parser *p)
{
    const bool is_full = p->kept_errors != 0 && p->errors->entries.count >= p->kept_errors;

    p->errors->dropped += is_full;
    return is_full;
}

ptx_diagnostic *syntax_error(parser *p, diagnostic_code code, ptx_span span, const char *format,
                             ...)
{
    va_list arguments;

    if (drops_error(p))
        return NULL;
    va_start(arguments, format);
    const char *message = arena_vformat(p->errors->memory, format, arguments);
    va_end(arguments);
    ptx_diagnostic *error = diagnostics_add(p->errors, PTX_ERROR, message);
    error->code = code;
    diagnostics_place(p->errors, error, &p->module->input, span);
    return error;
}

static void describe_expected(buffer *text, token_set expected)
{
    const char *phrases[COUNT_OF(token_groups) + TOKEN_KIND_COUNT];
    size_t count = 0;

    for (size_t index = 0; index < COUNT_OF(token_groups); index++) {
        const struct token_group *group = &token_groups[index];
        if ((expected & group->sign) != group->sign)
            continue;
        expected &= ~group->members;
        if (group->phrase)
            phrases[count++] = group->phrase;
    }
    for (token_kind kind = TOKEN_END; kind < TOKEN_COMMENT; kind++) {
        if (token_in(kind, expected))
            phrases[count++] = token_description(kind);
    }
    for (size_t index = 0; index < count; index++) {
        buffer_string(text, index == 0 ? "" : index + 1 < count ? ", " : " or ");
        buffer_string(text, phrases[index]);
    }
}

static void quote(parser *p, token found)
{
    const char *text = parser_text_at(p, found.span.start);
    const size_t length =
        found.kind == TOKEN_BYTE_LIST ? strlen(".b8") : found.span.end - found.span.start;

    if (found.kind == TOKEN_END || found.kind == TOKEN_STRING)
        buffer_string(&p->text, token_description(found.kind));
    else
        buffer_format(&p->text, "'%.*s%s'", length > MAX_QUOTED ? MAX_QUOTED : (int)length, text,
                      length > MAX_QUOTED ? "..." : "");
}

/* Why a token that is fine elsewhere cannot start a statement here; NULL if we can't say. */
static const char *misplacement(const parser *p)
{
    const token_kind found = p->lookahead.kind;
    const token_set in_bodies = TOKEN_BIT(LOC) | TOKEN_BIT(DOTTED_NAME) | TOKEN_BIT(AT);
    const bool at_top = token_in(TOKEN_VERSION, p->expected);
    const bool in_body = token_in(TOKEN_LOC, p->expected);

    if (token_in(found, TOKEN_BIT(FUNCTION_NAME) | TOKEN_BIT(INLINED_AT)) &&
        token_in(TOKEN_NAME, p->expected))
        return "is a reserved word";
    if (!at_top && !in_body && !token_in(TOKEN_BYTE_LIST, p->expected))
        return NULL;
    if (found == TOKEN_INTEGER && parser_in_section(p))
        return "needs a ',' or a directive such as '.b8' before it";
    if (found == TOKEN_SEMICOLON)
        return "is not allowed here: what comes before it takes none";
    if (at_top && found == TOKEN_CLOSE_BRACE)
        return "closes nothing";
    if (at_top && token_in(found, in_bodies))
        return "can only stand in a function's body";
    if (in_body && token_in(found, TOKEN_BIT(VERSION) | TOKEN_BIT(ADDRESS_SIZE)))
        return "cannot stand in a function's body";
    if (token_in(found,
                 TOKEN_BIT(CALL_PROTOTYPE) | TOKEN_BIT(CALL_TARGETS) | TOKEN_BIT(BRANCH_TARGETS)))
        return "must follow a label in a function's body";
    if (found == TOKEN_DATA_WORD)
        return "needs a state space such as '.reg' before it, or a '.section' around it";
    return NULL;
}

/* An invisible character often comes in a run, as indentation does. */
static ptx_span span_of_run(const parser *p, ptx_span first)
{
    const uint32_t length = first.end - first.start;
    ptx_span run = first;

    while (strncmp(parser_text_at(p, run.end), parser_text_at(p, first.start), length) == 0)
        run.end += length;
    return run;
}

static void report_foreign_character(parser *p)
{
    const ptx_span place = p->lookahead.span;
    const char *ascii =
        describe_character(&p->text, parser_text_at(p, place.start), place.end - place.start);
    ptx_diagnostic *error = syntax_error(
        p, CODE_BAD_CHARACTER, place,
        "stray character %s; only comments can hold text that is not ASCII", buffer_text(&p->text));
    const bool is_blank = ascii && (*ascii == ' ' || *ascii == '\0');

    if (ascii)
        error->fix = (text_fix){is_blank ? span_of_run(p, place) : place, ascii,
                                is_blank ? FIX_IS_SAFE : FIX_IS_A_GUESS};
}

/* Whether the ':' that is next ends a label such as `for.body`, and is no half of a '::'. */
static bool ends_dotted_label(const parser *p)
{
    uint32_t at = p->lookahead.span.start;

    if (p->lookahead.kind != TOKEN_COLON || is_name_character(*parser_text_at(p, at + 1)))
        return false;
    while (at > p->text_start && is_name_character(*parser_text_at(p, at - 1)))
        at--;
    return at > p->text_start + 1 && *parser_text_at(p, at - 1) == '.' &&
           is_name_character(*parser_text_at(p, at - 2));
}

/* Compilers of other languages make such names as `geo..Point`, `main.k` and `str.1`. */
static bool is_dot_in_name(const parser *p)
{
    const token found = p->lookahead;

    if (found.kind == TOKEN_DOTTED_NAME)
        return token_in(TOKEN_NAME, p->expected) &&
               !(p->expected & (TOKEN_BIT(DOTTED_NAME) | TOKEN_BIT(NOT)));
    if (*parser_text_at(p, found.span.start) != '.' || p->previous_end != found.span.start)
        return false;

    lexer before = p->input;

    before.offset = found.span.start;
    while (before.offset > p->text_start &&
           is_name_character(*parser_text_at(p, before.offset - 1)))
        before.offset--;
    if (before.offset > p->text_start && *parser_text_at(p, before.offset - 1) == '.')
        return false;
    return before.offset < found.span.start && lexer_next(&before).kind == TOKEN_NAME;
}

static void describe_unexpected(parser *p, const char *reason)
{
    const token found = p->lookahead;

    if (is_dot_in_name(p) || ends_dotted_label(p)) {
        buffer_string(&p->text, DOT_IN_NAME);
    } else if (found.kind > TOKEN_COMMENT) {
        buffer_string(&p->text, token_description(found.kind));
        if (found.kind == TOKEN_BAD_CHARACTER || found.kind == TOKEN_BAD_NUMBER) {
            buffer_char(&p->text, ' ');
            quote(p, found);
        }
    } else if (reason) {
        quote(p, found);
        buffer_format(&p->text, " %s", reason);
    } else {
        buffer_string(&p->text, "expected ");
        describe_expected(&p->text, p->expected);
        buffer_string(&p->text, ", found ");
        quote(p, found);
    }
}

static void report_token(parser *p)
{
    const token found = p->lookahead;
    const char *reason = misplacement(p);
    const token_set statement_starts = TOKEN_BIT(VERSION) | TOKEN_BIT(LOC) | TOKEN_BIT(BYTE_LIST);
    /* What is missing belongs at the end of the unfinished line. */
    const bool ends_line =
        found.kind < TOKEN_COMMENT && !reason && !(p->expected & statement_starts) &&
        !is_dot_in_name(p) &&
        (found.kind == TOKEN_END || parser_line_breaks(p, p->previous_end, found.span.start));

    describe_unexpected(p, reason);

    ptx_diagnostic *error =
        syntax_error(p, found.kind == TOKEN_BAD_CHARACTER ? CODE_BAD_CHARACTER : CODE_SYNTAX,
                     ends_line ? (ptx_span){p->previous_end, p->previous_end} : found.span, "%s",
                     buffer_text(&p->text));

    if (reason && found.kind == TOKEN_SEMICOLON)
        error->fix =
            (text_fix){found.span, is_name_character(*parser_text_at(p, found.span.end)) ? " " : "",
                       FIX_IS_SAFE};
}

void report_unexpected(parser *p)
{
    if (drops_error(p))
        return;
    if (p->lookahead.kind > TOKEN_COMMENT &&
        (unsigned char)*parser_text_at(p, p->lookahead.span.start) > 0x7f)
        report_foreign_character(p);
    else
        report_token(p);
    p->text.length = 0;
}

void report_missing_semicolon(parser *p, uint32_t offset)
{
    const ptx_span place = {offset, offset};
    ptx_diagnostic *error =
        syntax_error(p, CODE_MISSING_SEMICOLON, place, "missing ';' at the end of the statement");

    if (error)
        error->fix = (text_fix){place, ";", FIX_IS_SAFE};
}

void report_unclosed_brace(parser *p, token next)
{
    const ptx_span place =
        next.kind == TOKEN_END ? (ptx_span){p->previous_end, p->previous_end} : next.span;

    quote(p, next);
    ptx_diagnostic *error = syntax_error(p, CODE_UNCLOSED_BRACE, place, "expected '}' before %s",
                                         buffer_text(&p->text));
    p->text.length = 0;
    if (error)
        diagnostics_place(p->errors, diagnostics_add_note(p->errors, error, "to match this '{'"),
                          &p->module->input, VECTOR_LAST(&p->open_braces));
}

/* A CR alone is white space, so the first comment would swallow the file. */
static bool report_bare_returns(parser *p, const source_piece *piece)
{
    const char *comment = strchr(piece->text, '\n') ? NULL : strstr(piece->text, "//");
    const char *line_end = comment ? strchr(comment, '\r') : NULL;

    if (!line_end || line_end[1] == '\0')
        return false;
    const uint32_t offset = piece->base + (uint32_t)(line_end - piece->text);

    syntax_error(
        p, CODE_ENCODING, (ptx_span){offset, offset + 1},
        "lines end in CR alone, which does not end a comment; save the file with LF or CRLF")
        ->line.text = NULL;
    return true;
}

bool report_binary_input(parser *p, const source_piece *piece)
{
    static const struct {
        const char *magic, *message;
    } formats[] = {
        {"\177ELF", "this is an ELF file, such as a cubin, not PTX text"},
        {"\x50\xed\x55\xba", "this is a fatbin, not PTX text; 'cuobjdump -ptx' extracts its PTX"},
        {"!<arch>\n", "this is an archive, such as a static library, not PTX text"},
        {"BC\xc0\xde", "this is LLVM bitcode, not PTX text"},
        {"\x1f\x8b", "this is a gzip file, not PTX text"},
        {"\xff\xfe", "this file is in UTF-16; save it as UTF-8"},
        {"\xfe\xff", "this file is in UTF-16; save it as UTF-8"},
    };
    const uint32_t first_nul = piece->first_nul;

    for (size_t index = 0; index < COUNT_OF(formats); index++) {
        if (strncmp(piece->text, formats[index].magic, strlen(formats[index].magic)) == 0) {
            syntax_error(p, CODE_ENCODING, (ptx_span){piece->base, piece->base}, "%s",
                         formats[index].message)
                ->line.text = NULL;
            return true;
        }
    }
    if (first_nul >= piece->end)
        return report_bare_returns(p, piece);
    syntax_error(p, CODE_ENCODING, (ptx_span){first_nul, first_nul + 1},
                 "NUL byte in the text: is this a binary file, or UTF-16?")
        ->line.text = NULL;
    return true;
}
