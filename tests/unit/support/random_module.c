#include "random_module.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"
#include "support/arena.h"

enum {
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
    static const char *const comments[][2] = {{" /* ", " */ "},
                                              {" // ", "\n"},
                                              {"\n// ", "\n"},
                                              {"\n  /* ", "\n   * more */\n"},
                                              {" // ptx-lint: disable=all ", "\n"},
                                              {"\n// ptx-lint: disable=all ", "\n"},
                                              {" /* ptx-lint: disable=all ", " */ "},
                                              {" /* ptxfmt: off ", " */ "},
                                              {" // ptxfmt: on ", "\n"},
                                              {"\n// ptxfmt: on ", "\n"}};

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

ptx_module *random_module(uint64_t seed, bool with_comments)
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
