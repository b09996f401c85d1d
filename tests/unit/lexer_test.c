#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lexer/lexer.h"
#include "support/harness.h"

const char test_suite_name[] = "lexer";

static const char *const kind_names[] = {
#define TOKEN(name, class, description) #name,
#include "lexer/tokens.def"
#undef TOKEN
};

static void assert_tokens(lexer input, const char *expected)
{
    char found[400] = "";
    size_t length = 0;

    for (token next; (next = lexer_next(&input)).kind != TOKEN_END;)
        length += snprintf(found + length, sizeof found - length, "%s%s<%.*s>", length ? " " : "",
                           kind_names[next.kind], (int)(next.span.end - next.span.start),
                           input.text + next.span.start);
    ck_assert_str_eq(found, expected);
    ck_assert_int_eq(lexer_next(&input).kind, TOKEN_END);
}

/* Each word is one token of that kind. */
static const struct {
    token_kind kind;
    const char *words;
} single_tokens[] = {
    {TOKEN_NAME, "a %r1 $L__BB0_1 _Z1kv __x a$b %0 $1 bra WARP_SZ1 function_names"},
    {TOKEN_DOTTED_NAME, "%tid.x ld.global.L1::no_allocate.f32 tcgen05.cp.64x128b.warpx2::02_13"},
    {TOKEN_DOT_WORD, ".f32 .b128 .b80 .2d .shared::cta .entry1 .location .debug_info"},
    {TOKEN_DATA_WORD, ".b8 .b16 .b32 .b64 .byte .4byte .quad"},
    {TOKEN_INTEGER, "0 42 017 0x1F 0XaB 0b101 0B1 7U 0xffU WARP_SZ 99999999999999999999999"},
    {TOKEN_FLOAT, "1.0 1. .5 1e9 1E-9 1.5e+3 0f3F800000 0F7fc00000 0d3FF0000000000000"},
    {TOKEN_BAD_NUMBER, "09 0x 0b2 1u 1.0f 1e 12abc 0f3F80 0f3F8000000 0d3FF00000"},
    {TOKEN_BAD_CHARACTER, "` \\ ' $ . \001 \013 \303\251 \342\210\222 \377"},
};

START_TEST(words_have_their_kinds)
{
    lexer input = {.text = single_tokens[_i].words};

    for (uint32_t start = 0; start < strlen(input.text); start = input.offset + 1) {
        const token next = lexer_next(&input);
        ck_assert_msg(next.kind == single_tokens[_i].kind && next.span.start == start &&
                          next.span.end == start + strcspn(input.text + start, " "),
                      "%s at '%s'", kind_names[next.kind], input.text + start);
    }
}
END_TEST

static const struct {
    const char *text, *tokens;
} sequences[] = {
    {"a\r\f\032\t\nb", "NAME<a> NAME<b>"},
    {"ld .global .u32", "NAME<ld> SPACE<.global> DOT_WORD<.u32>"},
    {".reg.b16", "REG<.reg> DATA_WORD<.b16>"},
    {".version8.0", "VERSION<.version> FLOAT<8.0>"},
    {"7%2 7 % 2", "INTEGER<7> NAME<%2> INTEGER<7> PRODUCT<%> INTEGER<2>"},
    {"_|_p", "SINK<_> BIT_OR<|> NAME<_p>"},
    {"@!%p", "AT<@> NOT<!> NAME<%p>"},
    {"@@DWARF", "DWARF<@@DWARF>"},
    {"<<<=&&&!==", "SHIFT<<<> ORDER<<=> AND<&&> BIT_AND<&> EQUALITY<!=> ASSIGN<=>"},
    {"[r+-4]", "OPEN_BRACKET<[> NAME<r> PLUS<+> MINUS<-> INTEGER<4> CLOSE_BRACKET<]>"},
    {"// a\rb\nc", "COMMENT<// a\rb> NAME<c>"},
    {"// a\\\nb", "COMMENT<// a\\> NAME<b>"},
    {"/* /* \n **/a/**/", "COMMENT</* /* \n **/> NAME<a> COMMENT</**/>"},
    {"/*/ a *", "OPEN_COMMENT</*/ a *>"},
    {"\"src\\\" a", "STRING<\"src\\\"> NAME<a>"},
    {"\"// /*\"", "STRING<\"// /*\">"},
    {"\"a\nb\";", "STRING<\"a\nb\"> SEMICOLON<;>"},
    {"\"a\n\"b\"", "OPEN_STRING<\"a> STRING<\"b\">"},
    {"#line 1 \"a.cu\"\n# 2 \"b.h\" 1 3\n", "COMMENT<#line 1 \"a.cu\"> COMMENT<# 2 \"b.h\" 1 3>"},
    {"#if 1\n", "BAD_HASH<#> NAME<if> INTEGER<1>"},
};

START_TEST(text_is_split_as_ptxas_splits_it)
{
    assert_tokens((lexer){.text = sequences[_i].text}, sequences[_i].tokens);
}
END_TEST

static const struct {
    const char *text, *tokens;
} byte_lists[] = {
    {".b8 0,19 ,\t255\n}", "BYTE_LIST<.b8 0,19 ,\t255> CLOSE_BRACE<}>"},
    {".b8 256\n", "DATA_WORD<.b8> INTEGER<256>"},
    {".b8 01\n", "DATA_WORD<.b8> INTEGER<01>"},
    {".b8 1,a\n", "DATA_WORD<.b8> INTEGER<1> COMMA<,> NAME<a>"},
    {".b8 1\n,2\n", "DATA_WORD<.b8> INTEGER<1> COMMA<,> INTEGER<2>"},
    {".b8 1 /**/,2\n", "DATA_WORD<.b8> INTEGER<1> COMMENT</**/> COMMA<,> INTEGER<2>"},
};

START_TEST(bytes_are_packed_only_where_the_list_surely_ends)
{
    assert_tokens((lexer){.text = byte_lists[_i].text, .packs_bytes = true}, byte_lists[_i].tokens);
}
END_TEST

#define PICK(random, ...)                                                                          \
    ((const char *[]){__VA_ARGS__})[random_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

/* A comment after `.b8` keeps the lexer from packing the line. */
static ptx_module *parse_random_section(uint64_t random, const char *after_b8)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fputs(".section .debug_info {\n", out);
    for (int line = 0; line < 2000; line++) {
        fprintf(out, ".b8%s%s", after_b8, PICK(&random, " ", "\t", "  "));
        for (uint32_t left = 1 + random_below(&random, 4); left-- > 0;) {
            if (random_below(&random, 10) > 0)
                fprintf(out, "%u", random_below(&random, 270));
            else
                fputs(PICK(&random, "0", "007", "0x10", "1U", "-1", "1000", "a", "a+1"), out);
            if (left > 0)
                fputs(PICK(&random, ",", ",", ", ", " ,", ",\n", "\n,", " // ,\n,"), out);
        }
        fputs(PICK(&random, "\n", "\n", "\r\n", " ", " // x\n", "/**/", "\nlabel:\n"), out);
    }
    fputs("}", out);
    fclose(out);
    ptx_module *module = parse_text(text);
    free(text);
    return module;
}

START_TEST(packed_bytes_give_the_tree_of_the_general_path)
{
    ptx_module *packed = parse_random_section(_i, ""), *general = parse_random_section(_i, "/**/");

    find_node(packed, PTX_NODE_BYTES, 500);
    find_node(packed, PTX_NODE_DATA, 100);
    ck_assert(ptx_node_equal(packed, ptx_module_root(packed), general, ptx_module_root(general)));
    ptx_module_free(packed);
    ptx_module_free(general);
}
END_TEST

START_TEST(every_byte_keeps_its_value)
{
    char text[2000] = ".section .debug_str { .b8 0";
    size_t count;

    for (unsigned value = 1; value <= 255; value++)
        sprintf(strchr(text, '\0'), value < 255 ? ",%u" : ",%u }", value);
    ptx_module *module = parse_text(text);
    const uint8_t *bytes = ptx_node_bytes(module, find_node(module, PTX_NODE_BYTES, 0), &count);
    ck_assert_uint_eq(count, 256);
    for (size_t value = 0; value < count; value++)
        ck_assert_uint_eq(bytes[value], value);
    ptx_module_free(module);
}
END_TEST

typedef struct token_check {
    const char *source;
    size_t end; /* of the last token */
} token_check;

static bool follows_in_source(void *context, ptx_token_kind kind, const char *text, size_t length,
                              size_t offset)
{
    token_check *check = context;

    while (is_space(check->source[check->end]))
        check->end++;
    const bool follows = offset == check->end && memcmp(text, check->source + offset, length) == 0;
    check->end += length;
    return follows && kind != PTX_TOKEN_INVALID && ptx_token_kind_name(kind);
}

START_TEST(the_tokens_of_a_module_cover_all_but_its_white_space)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++) {
        ptx_module *module = parse_file(files.gl_pathv[index]);
        token_check check = {ptx_module_text(module, NULL), 0};
        assert_ok(
            ptx_print_tokens(module, ptx_module_root(module), &exact, follows_in_source, &check));
        const char *rest = check.source + check.end;
        ck_assert_str_eq(rest + strspn(rest, " \t\n"), "");
        ptx_module_free(module);
    }
    globfree(&files);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, words_have_their_kinds, 0, COUNT_OF(single_tokens));
    tcase_add_loop_test(tests, text_is_split_as_ptxas_splits_it, 0, COUNT_OF(sequences));
    tcase_add_loop_test(tests, bytes_are_packed_only_where_the_list_surely_ends, 0,
                        COUNT_OF(byte_lists));
    tcase_add_loop_test(tests, packed_bytes_give_the_tree_of_the_general_path, 0, 3);
    tcase_add_test(tests, every_byte_keeps_its_value);
    tcase_add_test(tests, the_tokens_of_a_module_cover_all_but_its_white_space);
}
