/* The exact printer gives back any bytes, and the formatter changes only white space. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/fuzz.h"

typedef struct text {
    char *bytes;
    size_t length;
} text;

typedef struct token_record {
    FILE *stream;
    bool of_comments;
} token_record;

static text print(const ptx_module *module, ptx_print_style style, bool strip_comments)
{
    const ptx_print_options options = {sizeof options, style, strip_comments};
    text printed;

    REQUIRE(ptx_print_string(module, ptx_module_root(module), &options, &printed.bytes,
                             &printed.length) == PTX_OK);
    return printed;
}

/* Frees both. */
static bool same(text a, text b)
{
    const bool equal = a.length == b.length && memcmp(a.bytes, b.bytes, a.length) == 0;

    free(a.bytes);
    free(b.bytes);
    return equal;
}

/* The formatter may change the white space in a comment or a line marker, and joins
 * `ld .global`, so a token that starts with a dot gets no mark before it. */
static bool record_token(void *context, ptx_token_kind kind, const char *bytes, size_t length,
                         size_t offset)
{
    const token_record *record = context;

    (void)offset;
    if ((kind == PTX_TOKEN_COMMENT) != record->of_comments)
        return true;
    if (kind != PTX_TOKEN_DOT_WORD)
        fputc('\n', record->stream);
    for (size_t at = 0; at < length; at++) {
        const bool blank = isspace((unsigned char)bytes[at]) || bytes[at] == '\032';
        if (!blank || (kind == PTX_TOKEN_STRING && bytes[at] != '\r'))
            fputc(bytes[at], record->stream);
    }
    return true;
}

static text tokens(const ptx_module *module, bool of_comments)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    text recorded;
    token_record record = {open_memstream(&recorded.bytes, &recorded.length), of_comments};

    REQUIRE(record.stream);
    REQUIRE(ptx_print_tokens(module, ptx_module_root(module), &exact, record_token, &record) ==
            PTX_OK);
    REQUIRE(fclose(record.stream) == 0);
    return recorded;
}

static bool has_syntax_errors(const ptx_module *module)
{
    return ptx_diagnostics_count(ptx_module_syntax_errors(module)) > 0;
}

static void check_formatting(const ptx_module *module, bool strip_comments)
{
    const text formatted = print(module, PTX_PRINT_CANONICAL, strip_comments);
    ptx_module *reread = fuzz_parse(formatted.bytes, formatted.length);

    REQUIRE(!has_syntax_errors(reread));
    REQUIRE(ptx_node_equal(module, ptx_module_root(module), reread, ptx_module_root(reread)));
    REQUIRE(same(tokens(module, false), tokens(reread, false)));
    REQUIRE(strip_comments || same(tokens(module, true), tokens(reread, true)));
    REQUIRE(same(print(reread, PTX_PRINT_CANONICAL, strip_comments), formatted));
    ptx_module_free(reread);
}

/* A fragment is read by the grammar alone, without the parser's shortcuts. */
static void check_against_grammar(const ptx_module *module)
{
    const text formatted = print(module, PTX_PRINT_CANONICAL, true);
    ptx_module *built = fuzz_parse("", 0);
    const ptx_node root = ptx_module_root(built);

    /* This fails for a text with no statement, which leaves the two equal. */
    ptx_insert_text(built, ptx_place_last(built, root, PTX_FIELD_STATEMENT), formatted.bytes, NULL);
    REQUIRE(ptx_node_equal(module, ptx_module_root(module), built, root));
    ptx_module_free(built);
    free(formatted.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ptx_module *module = fuzz_parse(data, size);
    const text exact = print(module, PTX_PRINT_EXACT, false);

    REQUIRE(exact.length == size && memcmp(exact.bytes, data, size) == 0);
    free(exact.bytes);
    if (has_syntax_errors(module)) {
        free(print(module, PTX_PRINT_CANONICAL, false).bytes);
        free(tokens(module, false).bytes);
    } else {
        check_formatting(module, false);
        check_formatting(module, true);
        check_against_grammar(module);
    }
    ptx_module_free(module);
    return 0;
}
