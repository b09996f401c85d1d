/* The two directives about a compiler's intermediate code. Their text is read token by token. */
#include "resolve/intermediate.h"

#include <inttypes.h>

#include "check/module/checks.h"

static const isa_gate gate = ISA_GATE(94, 0);

/* Takes the next token if it is of that kind and, unless `word` is NULL, spelled so. */
static bool take(lexer *input, token_kind kind, const char *word)
{
    lexer ahead = *input;
    const token next = lexer_next(&ahead);

    if (next.kind != kind ||
        (word && (next.span.end - next.span.start != strlen(word) ||
                  memcmp(lexer_text_at(input, next.span.start), word, strlen(word)) != 0)))
        return false;
    *input = ahead;
    return true;
}

static void check_loc_of(check_context *checker, ptx_node statement, lexer input)
{
    size_t numbers = 0;

    while (take(&input, TOKEN_INTEGER, NULL))
        numbers++;
    if (!checker->function)
        check_error(checker, CODE_BAD_DIRECTIVE, statement,
                    "'.loc_intermediate' must stand inside a function");
    else if (numbers != 3 || !take(&input, TOKEN_END, NULL))
        check_error(checker, CODE_BAD_DIRECTIVE, statement,
                    "'.loc_intermediate' takes a file, a line and a column, on a line of its own");
    else
        check_require(checker, statement, &gate, "'.loc_intermediate'");
}

static bool take_field(lexer *input, const char *name, token_kind value)
{
    return take(input, TOKEN_DOT_WORD, name) && take(input, TOKEN_COLON, NULL) &&
           take(input, value, NULL);
}

static bool take_code_blocks(lexer *input)
{
    bool is_right = take(input, TOKEN_OPEN_BRACE, NULL);

    while (is_right && take(input, TOKEN_DOT_WORD, ".code_block"))
        is_right = take(input, TOKEN_OPEN_BRACE, NULL) &&
                   take_field(input, ".ir_name", TOKEN_STRING) &&
                   take_field(input, ".sourceFileName", TOKEN_INTEGER) &&
                   take(input, TOKEN_SOURCE_TEXT, NULL) && take(input, TOKEN_CLOSE_BRACE, NULL);
    return is_right && take(input, TOKEN_CLOSE_BRACE, NULL) && take(input, TOKEN_END, NULL);
}

static void check_source_of(check_context *checker, ptx_node statement, lexer input)
{
    lexer whole = input;
    uint64_t index;
    ptx_span place;

    if (checker->function) {
        check_error(checker, CODE_BAD_DIRECTIVE, statement,
                    "'.nv_intermediate_source_section' cannot stand inside a function");
    } else if (!take_code_blocks(&input)) {
        check_error(checker, CODE_BAD_DIRECTIVE, statement,
                    "each '.code_block' must hold '.ir_name:', '.sourceFileName:', and lines "
                    "between '.source_begin' and '.source_end', in that order");
    } else if (check_require(checker, statement, &gate, "'.nv_intermediate_source_section'") &&
               check_string(checker, statement)) {
        while (intermediate_next_file(&whole, &index, &place)) {
            if (!map_get(&checker->symbols->file_numbers, index))
                check_error(checker, CODE_BAD_DEBUG_DATA, statement,
                            "no '.file' has the index %" PRIu64, index);
        }
    }
}

void check_intermediate(check_context *checker, ptx_node statement)
{
    lexer input = lexer_over(text_of(checker, statement));

    lexer_next(&input);
    if (is_intermediate_loc(checker->module, statement))
        check_loc_of(checker, statement, input);
    else
        check_source_of(checker, statement, input);
}
