/* Properties of parsing and printing, on the corpus and on seeded random modules. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ast/node.h"
#include "ast/schema.h"
#include "support/harness.h"

const char test_suite_name[] = "round_trip";

enum {
    MODULES = 400,
    MAX_DEPTH = 9
};

/* A grammar written apart from the parser's. Words are split at spaces, and alternatives at " / ".
 * A capital letter and `_` name a rule, which a `*` repeats and a `?` may leave out. The first
 * alternative of each rule leads to an end. */
/* NOLINTBEGIN(bugprone-suspicious-missing-comma) */
static const char *const rules[] = {
    ['M'] = "T_* T_ T_",
    ['T'] =
        ".version 9.2 / .target sm_90 , debug / .address_size 64 / .alias N_ , N_ ; / D_ / "
        "H_ ; / H_ G_* B_ / H_ G_* B_ / H_ B_ / .pragma \"a\" , \"b\" ; / .future\t1,a; / "
        ".file I_ \"a.cu\" / .file I_ \"/src\" \"a.cu\" , I_ , I_ / .section .debug_x { Y_* } / "
        "@@DWARF .byte I_ , I_ / @@DWARF .section .debug_x , \"\" , @ progbits",
    ['H'] = ".entry N_ / .visible .entry N_ P_ / .extern .func P_ N_ P_ / "
            ".func .attribute ( .unified ( I_ , I_ ) ) N_ P_",
    ['G'] = ".noreturn / .maxntid I_ , I_ / .pragma \"nounroll\" ;",
    ['P'] = "( ) / ( Q_ N_ ) / ( Q_ N_ [ I_ ] , Q_ _ , Q_ N_ )",
    ['Q'] =
        ".reg .b32 / .param .align I_ .b8 / .global .v2 .f32 / .global .attribute ( .managed ) .u8",
    ['D'] = "Q_ V_ ; / Q_ V_ , V_ ;",
    ['V'] = "N_ / N_ < I_ > / N_ [ ] [ I_ ] / N_ = E_ / N_ [ ] = { E_ K_* K_* K_* } / "
            "N_ = { width = I_ , N_ = N_ }",
    ['B'] = "{ S_* S_* }",
    ['S'] = "ret ; / U_? C_ E_ K_* ; / U_? C_ N_ K_* ; / N_ : / B_ / D_ / .loc I_ I_ I_ / "
            ".loc I_ I_ I_ , function_name N_ + I_ , inlined_at I_ I_ I_ / "
            "U_? call.uni ( N_ ) , N_ , ( N_ K_* K_* ) ; / N_ : .callprototype P_? _ P_? ; / "
            "N_ : .calltargets N_ , N_ ; / N_ : .branchtargets N_ < I_ > , N_ ;",
    ['U'] = "@ N_ / @ ! N_",
    ['C'] = "bra / add.s32 / ld .global .b8 / cp.async.bulk.shared::cluster.global.L2::cache_hint",
    ['K'] = ", E_",
    ['E'] = "N_ / I_ / F_ / N_ / _ / %tid.x / N_ .y / [ E_ K_? ] / [ N_ + I_ ] .unified / "
            "{ E_ K_* } / ( E_ K_? ) / N_ [ E_ ] / generic ( N_ ) / 0xFF ( E_ ) / ( .u64 ) E_ / "
            "W_ E_ / E_ O_ E_ / E_ O_ E_ / E_ ? E_ : E_",
    ['W'] = "- / + / ! / ~",
    ['O'] = "+ / - / * / \\ / % / << / >> / < / > / <= / >= / == / != / & / ^ / | / && / ||",
    ['Y'] = ".b8 I_ / .b8 1 , 0 , 255 / .b16 - I_ , I_ / N_ : / .b32 .debug_x + I_ / .b64 N_ - N_",
    ['N'] = "a / %r1 / $L__BB0_1 / _ZN4long4name9that6makes5lines4wrapEPKfPfii / %0",
    ['I'] = "1 / 0 / 300 / 0x1F / 017 / 4U / WARP_SZ",
    ['F'] = "1.0 / 2. / .5 / 1e3 / 0f3F800000 / 0d3FF0000000000000",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

typedef struct generator {
    FILE *out;
    uint64_t choices, layout; /* two streams, so that one module can be laid out in two ways */
    unsigned comments;
    bool with_comments;
} generator;

static void write_word(generator *g, const char *word, size_t length)
{
    static const char *const gaps[] = {" ", " ", " ", " ", "\t", "  ", "\n", "\r\n", "\n\n\n"};
    static const char *const comments[][2] = {
        {" /* ", " */ "}, {" // ", "\n"}, {"\n// ", "\n"}, {"\n  /* ", "\n   * more */\n"}};

    /* A backslash stands for the operator that splits alternatives. */
    fwrite(*word == '\\' ? "/" : word, 1, length, g->out);
    if (g->with_comments && random_below(&g->layout, 12) == 0) {
        const char *const *comment = comments[random_below(&g->layout, COUNT_OF(comments))];
        fprintf(g->out, "%sc%u%s", comment[0], g->comments++, comment[1]);
    } else {
        fputs(gaps[random_below(&g->layout, COUNT_OF(gaps))], g->out);
    }
}

static const char *choose(generator *g, const char *rule, unsigned depth)
{
    const char *chosen = rule;

    for (uint32_t seen = 2; depth < MAX_DEPTH && (rule = strstr(rule, " / ")); seen++) {
        rule += strlen(" / ");
        if (random_below(&g->choices, seen) == 0)
            chosen = rule;
    }
    return chosen;
}

static void expand(generator *g, char rule, unsigned depth) /* NOLINT(misc-no-recursion) */
{
    const char *word = choose(g, rules[(int)rule], depth);

    for (size_t length; *word && *word != '/'; word += length + strspn(word + length, " ")) {
        length = strcspn(word, " ");
        if (word[0] < 'A' || word[0] > 'Z' || word[1] != '_') {
            write_word(g, word, length);
            continue;
        }
        const uint32_t most = depth >= MAX_DEPTH ? 0 : word[2] == '*' ? 4 : 1;
        for (uint32_t left = length == 2 ? 1 : random_below(&g->choices, most + 1); left-- > 0;)
            expand(g, word[0], depth + 1);
    }
}

static ptx_module *random_module(uint64_t seed, bool with_comments)
{
    char *text;
    size_t length;
    generator g = {open_memstream(&text, &length), seed, ~seed + with_comments, 0, with_comments};

    expand(&g, 'M', 0);
    fclose(g.out);
    ptx_module *module = parse_text(text);
    free(text);
    return module;
}

static void assert_same_tree(const ptx_module *module, const ptx_module *other)
{
    ck_assert_msg(ptx_node_equal(module, module->root, other, other->root),
                  "these differ:\n%.1500s\n%.1500s", ptx_module_text(module, NULL),
                  ptx_module_text(other, NULL));
}

static void assert_follows_schema(const ptx_module *module, ptx_node node)
{
    const schema_slot *const slots = schema_of(node_kind(module, node))->slots;
    ptx_node child = node_first_child(module, node);

    for (const schema_slot *slot = slots; slot < slots + MAX_SLOTS && slot->field; slot++) {
        size_t count = 0;
        for (; node_field(module, child) == slot->field; count++) {
            if (!kind_in(node_kind(module, child), slot->kinds))
                break;
            child = node_next_sibling(module, child);
        }
        if (count == 0 ? slot->required : count > 1 && !slot->repeats)
            ck_abort_msg("%zu children in the field %s", count, ptx_field_name(slot->field));
    }
    if (child.id)
        ck_abort_msg("a %s has no place here", ptx_node_kind_name(node_kind(module, child)));
}

static void assert_spans_nest(const ptx_module *module, ptx_node node)
{
    ptx_span room = ptx_node_span(module, node);

    FOR_EACH_CHILD(child, module, node) {
        const ptx_span span = ptx_node_span(module, child);
        if (span.start < room.start || span.start >= span.end || span.end > room.end)
            ck_abort_msg("a %s is out of place", ptx_node_kind_name(node_kind(module, child)));
        room.start = span.end;
    }
}

/* The formatter may change the white space in a comment. */
static bool note_comment(void *out, ptx_token_kind kind, const char *text, size_t length,
                         size_t offset)
{
    (void)offset;
    for (size_t at = 0; kind == PTX_TOKEN_COMMENT && at < length; at++) {
        if (!is_space(text[at]))
            fputc(text[at], out);
    }
    return true;
}

static char *comments_of(const ptx_module *module)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    assert_ok(ptx_print_tokens(module, module->root, &exact, note_comment, out));
    fclose(out);
    return text;
}

/* Frees the module. */
static void assert_round_trip(ptx_module *module)
{
    char *formatted = print_node(module, module->root, PTX_PRINT_CANONICAL);
    ptx_module *reread = parse_text(formatted);
    char *comments = comments_of(module), *comments_after = comments_of(reread);

    FOR_EACH_DESCENDANT(node, module, module->root) {
        assert_follows_schema(module, node);
        assert_spans_nest(module, node);
    }
    assert_prints(module, module->root, PTX_PRINT_EXACT, ptx_module_text(module, NULL));
    assert_same_tree(module, reread);
    ck_assert_msg(strcmp(comments, comments_after) == 0, "comments changed:\n%.3000s", formatted);
    assert_prints(reread, reread->root, PTX_PRINT_CANONICAL, formatted);
    free(comments);
    free(comments_after);
    free(formatted);
    ptx_module_free(reread);
    ptx_module_free(module);
}

START_TEST(the_corpus_survives_printing)
{
    glob_t files = corpus_files();

    for (size_t index = 0; index < files.gl_pathc; index++)
        assert_round_trip(parse_file(files.gl_pathv[index]));
    globfree(&files);
}
END_TEST

START_TEST(random_modules_survive_printing)
{
    for (uint64_t seed = 0; seed < MODULES; seed++)
        assert_round_trip(random_module(seed, _i));
}
END_TEST

START_TEST(layout_and_comments_do_not_change_the_tree)
{
    for (uint64_t seed = 0; seed < MODULES; seed++) {
        ptx_module *bare = random_module(seed, false), *commented = random_module(seed, true);
        assert_same_tree(bare, commented);
        ptx_module_free(bare);
        ptx_module_free(commented);
    }
}
END_TEST

START_TEST(random_modules_hold_every_kind_of_node)
{
    uint64_t kinds = KIND(NONE) | KIND(ERROR);

    for (uint64_t seed = 0; seed < MODULES; seed++) {
        ptx_module *module = random_module(seed, false);
        FOR_EACH_DESCENDANT(node, module, module->root)
            kinds |= UINT64_C(1) << node_kind(module, node);
        ptx_module_free(module);
    }
    for (ptx_node_kind kind = PTX_NODE_MODULE; ptx_node_kind_name(kind); kind++)
        ck_assert_msg(kind_in(kind, kinds), "no %s", ptx_node_kind_name(kind));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_corpus_survives_printing);
    tcase_add_loop_test(tests, random_modules_survive_printing, 0, 2);
    tcase_add_test(tests, layout_and_comments_do_not_change_the_tree);
    tcase_add_test(tests, random_modules_hold_every_kind_of_node);
}
