/* What a diff ignores, and what it must show. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/arena.h"
#include "support/harness.h"

const char test_suite_name[] = "diff";

#define KERNEL(body) ".entry k() { .reg .pred %p<3>; .reg .b32 %r<9>; " body " }"
#define HIDDEN(hash, name) "_ZN32_GLOBAL__N__" hash "_4_k_cu_main1" name
#define UNIT(hash)                                                                                 \
    ".global .b32 " HIDDEN(hash, "vE") "; .func " HIDDEN(                                          \
        hash, "fEv") "() { ret; }"                                                                 \
                     ".entry " HIDDEN(hash, "kEv") "() { call " HIDDEN(                            \
                         hash, "fEv") "; st.b32 [" HIDDEN(hash, "vE") "], 0; }"
#define SIXTEEN "0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"

/* The changed lines, with single blanks, each followed by `|`. To free(). */
static char *changes_between(const char *old_text, const char *new_text)
{
    ptx_module *old = parse_text(old_text), *new = parse_text(new_text);
    ptx_diff *diff;
    const ptx_diff_part *part;
    const ptx_diff_line *line;
    char *changes;
    size_t length;
    FILE *out = open_memstream(&changes, &length);

    assert_ok(ptx_diff_new(old, new, &diff));
    ptx_module_free(old);
    ptx_module_free(new);
    for (size_t i = 0; (part = ptx_diff_part_at(diff, i)); i++) {
        for (size_t j = 0; (line = ptx_diff_line_at(part, j)); j++) {
            const char *text = ptx_diff_line_text(line);

            if (ptx_diff_line_change(line) == PTX_DIFF_KEPT)
                continue;
            fputc(ptx_diff_line_change(line) == PTX_DIFF_ADDED ? '+' : '-', out);
            for (text += strspn(text, " "); *text; text++) {
                if (text[0] != ' ' || text[1] != ' ')
                    fputc(*text, out);
            }
            fputc('|', out);
        }
    }
    ptx_diff_free(diff);
    fclose(out);
    return changes;
}

/* clang-format off */
static const char *const equals[][2] = {
    {"", "// nothing"},
    {KERNEL("add.s32 %r1,%r2,1;"), KERNEL("/* a */ add .s32\n %r1 , %r2, 1; // b\n")},
    {KERNEL("sub.s32 %r1, %r2, %r3; mov.b32 %r2, %r1;"),
     ".entry k() { .reg .b32 a, %r1; .reg .b32 x<2>; sub.s32 x1, a, %r1; mov.b32 a, x01; }"},
    {KERNEL("a: @%p1 bra b; bra a; b: ret;"), KERNEL("b: @%p2 bra a; bra b; a: ret;")},
    {KERNEL("ret;"), KERNEL(".reg .f64 unused; idle: ret;")},
    {KERNEL("t: .branchtargets L<2>; brx.idx %r1, t; L0: ret; L1: exit;"),
     KERNEL("u: .branchtargets x, y; brx.idx %r1, u; x: ret; y: exit;")},
    {".entry k(.param .b32 a) { .local .b8 depot0[8]; .reg .b32 r; ld.param.b32 r, [a];"
     "st.local.b32 [depot0], r; }",
     ".entry k(.param .b32 b) { .local .b8 depot7[8]; .reg .b32 r; ld.param.b32 r, [b];"
     "st.local.b32 [depot7], r; }"},
    {".func f(.param .b32 a);", ".func f(.param .b32 b)"},
    {".entry a() { ret; } .entry b() { exit; }", ".entry b() { exit; } .entry a() { ret; }"},
    {".target sm_80 .entry k() { ret; }",
     ".target sm_80, debug .file 1 \"a.cu\" .entry k() { .loc 1 2 3 begin: ret; end: }"
     ".section .debug_info { .b64 begin .b64 end }"},
    {".target sm_10", ".target sm_10 .target debug @@DWARF .byte 1"},
    {".future a,b;", ".future  a ,\n b;"},
    {UNIT("9a76563c"), UNIT("f638e00d")},
};

static const char *const differences[][3] = {
    {KERNEL("mov.b32 %r1, 1; mov.b32 %r2, 2; sub.s32 %r3, %r1, %r2;"),
     KERNEL("mov.b32 %r5, 1; mov.b32 %r4, 2; sub.s32 %r6, %r4, %r5;"),
     "-sub.s32 %r3, %r5, %r4;|+sub.s32 %r6, %r4, %r5;|"},
    {KERNEL("@%p1 bra a; @%p2 bra b; bra a; a: ret; b: exit;"),
     KERNEL("@%p1 bra a; @%p2 bra b; bra b; a: ret; b: exit;"), "-bra a;|+bra b;|"},
    {KERNEL("bra a; a: ret; exit;"), KERNEL("bra a; ret; a: exit;"), "-a:|+a:|"},
    {KERNEL("add.s32 %r1, %r2, %r3;"), KERNEL("add.s32 %r1, %r2, %r2;"),
     "-add.s32 %r1, %r2, %r3;|+add.s32 %r1, %r2, %r2;|"},
    {KERNEL("@%p1 ret;"), KERNEL("@!%p1 ret;"), "-@%p1 ret;|+@!%p1 ret;|"},
    {KERNEL("mov.b32 %r1, %tid.x;"), KERNEL("mov.b32 %r1, %ntid.x;"),
     "-mov.b32 %r1, %tid.x;|+mov.b32 %r1, %ntid.x;|"},
    {KERNEL("mov.b32 %r1, 1; mov.b32 %r2, 2;"), KERNEL("mov.b32 %r1, 2;"), "-mov.b32 %r1', 1;|"},

    /* One spelling, two registers. */
    {KERNEL("mov.b32 %r1, 1; { nanosleep.u32 %r1; }"),
     KERNEL("mov.b32 %r1, 1; { .reg .b32 %r1; nanosleep.u32 %r1; }"),
     "-nanosleep.u32 %r1;|+nanosleep.u32 %r1;|"},
    {KERNEL(".reg .b32 x; ld.s8 x, [0];"), KERNEL(".reg .b64 x; ld.s8 x, [0];"),
     "-.reg .b32 x;|+.reg .b64 x;|"},
    {KERNEL(".reg .b32 x<2>; mov.b32 x1, 0;"), KERNEL(".reg .b32 x<1>; mov.b32 x1, 0;"),
     "-mov.b32 x1, 0;|+mov.b32 x1, 0;|"},
    {KERNEL(".reg .v2 .b32 v; mov.b32 v.x, 0; mov.b32 %r1, v.x;"),
     KERNEL(".reg .v2 .b32 w; mov.b32 w.x, 0; mov.b32 %r1, w.y;"),
     "-mov.b32 %r1, w.x;|+mov.b32 %r1, w.y;|"},
    {KERNEL(".local .b8 a[8];"), KERNEL(".local .b8 a[16];"),
     "-.local .b8 a[8];|+.local .b8 a[16];|"},
    {".entry k(.param .b32 a, .param .b32 b) { .reg .b32 r; ld.param.b32 r, [a]; }",
     ".entry k(.param .b32 a, .param .b32 b) { .reg .b32 r; ld.param.b32 r, [b]; }",
     "-ld.param.b32 r, [a];|+ld.param.b32 r, [b];|"},
    {".entry k() .maxntid 64 {}", ".entry k() .maxntid 32 {}", "-.maxntid 64|+.maxntid 32|"},
    {KERNEL("t: .branchtargets a, b; brx.idx %r1, t; a: ret; b: exit;"),
     KERNEL("t: .branchtargets b, a; brx.idx %r1, t; a: ret; b: exit;"),
     "-t: .branchtargets a, b;|+t: .branchtargets b, a;|"},

    /* Names that others can see, or that stand where a renaming cannot be followed. */
    {".global .b32 a;", ".global .b32 b;", "-.global .b32 a;|+.global .b32 b;|"},
    {KERNEL(".global .b32 a;"), KERNEL(".global .b32 b;"), "-.global .b32 a;|+.global .b32 b;|"},
    {KERNEL("mov.b32 %r1, 1; .future %r1;"), KERNEL("mov.b32 %r2, 1; .future %r1;"),
     "-mov.b32 %r1, 1;|+mov.b32 %r2, 1;|"},
    {KERNEL("a: ret;") ".section .table { .b64 a }", KERNEL("ret; a:") ".section .table { .b64 a }",
     "-a:|+a:|"},
    {UNIT("9a76563c") UNIT("f638e00d") ".entry k { call " HIDDEN("9a76563c", "fEv") "; }",
     UNIT("9a76563c") UNIT("f638e00d") ".entry k { call " HIDDEN("f638e00d", "fEv") "; }",
     "-call " HIDDEN("9a76563c", "fEv") ";|+call " HIDDEN("f638e00d", "fEv") ";|"},
    {".section .table { .b8 1 }", ".section .table { .b8 2 }", "-.b8 1|+.b8 2|"},

    {".const .b8 t[] = {" SIXTEEN SIXTEEN "1};", ".const .b8 t[] = {" SIXTEEN SIXTEEN "2};",
     "-1|+2|"},
    {"", ".const .b8 t[2][1] = {{1}, {2}};", "+.const .b8 t[2][1] = {|+{1},|+{2}|+};|"},
    {".func f(.param .b32 a);", "", "-.func f(.param .b32 a);|"},
    {".entry a { ret; } .entry b { exit; }", ".entry d { exit; } .entry c { ret; }",
     "-.entry b|+.entry d|-.entry a|+.entry c|"},
    {".entry a(.param .b32 x) { ret; }", ".entry b(.param .b32 x, .param .b8 y) { ret; }",
     "-.entry a(|+.entry b(|+.param .b8 y|"},
    {".entry a { ret; } .entry b { exit; }", ".entry a { ret; }", "-.entry b|-{|-exit;|-}|"},
};

static const char *const stable_names[][2] = {
    {"_ZN35_GLOBAL__N__9a76563c_4_k_cu__Z2akPi1kEPi", "_ZN12_GLOBAL__N_11kEPi"},
    {"_ZZN33_INTERNAL_9a76563c_4_k_cu__Z2akPi2sfEiE3cnt", "_ZZN9_INTERNAL2sfEiE3cnt"},
    {"__nv_static_24__9a76563c_4_k_cu__Z2akPi__Z2tkIN35_GLOBAL__N__9a76563c_4_k_cu__Z2akPi1SEEvT_",
     "_Z2tkIN12_GLOBAL__N_11SEEvT_"},
    {"__nv_static_32__e24e8716_10_globals_cu_counters_flag", "flag"},
    {"_ZN3__441_GLOBAL__N__0ee8a3a1_9_groups_cu_e0baab871xE", "_ZN3__412_GLOBAL__N_11xE"},
    {"_ZN31_GLOBAL__N__9_k_cpp1_ii_0badf001kEv", "_ZN12_GLOBAL__N_11kEv"},
    {"_ZL1sPi__intern__be7b5edda0839134", "_ZL1sPi"},
    {"_ZL1v__static__be7b5edda0839134", "_ZL1v"},
    {"_ZN12_GLOBAL__N_11kEPi", NULL},
    {"_ZN99_GLOBAL__N__9a76563c_4_k_cu_", NULL},
    {"__nv_static_24_short", NULL},
    {"k__static__add", NULL},
    {"", NULL},
};
/* clang-format on */

START_TEST(a_stable_name_lacks_only_what_names_its_unit)
{
    const char *name = stable_names[_i][0], *expected = stable_names[_i][1];
    char *stable = malloc(strlen(name) + 1);

    ptx_stable_name(name, stable);
    ck_assert_str_eq(stable, expected ? expected : name);
    free(stable);
}
END_TEST

START_TEST(the_same_program_has_no_difference)
{
    for (int way = 0; way < 2; way++) {
        char *changes = changes_between(equals[_i][way], equals[_i][!way]);

        ck_assert_str_eq(changes, "");
        free(changes);
    }
}
END_TEST

START_TEST(another_program_shows_just_what_changed)
{
    char *changes = changes_between(differences[_i][0], differences[_i][1]);
    char *reversed = changes_between(differences[_i][1], differences[_i][0]);

    ck_assert_str_eq(changes, differences[_i][2]);
    ck_assert_str_ne(reversed, "");
    free(changes);
    free(reversed);
}
END_TEST

START_TEST(lines_know_their_nodes_and_places)
{
    ptx_module *old = parse_text(".entry k\n{\nret;\n}"),
               *new = parse_text("\n\n.entry k {\nexit;\n}");
    ptx_diff *diff;

    assert_ok(ptx_diff_new(old, new, &diff));
    ck_assert_uint_eq(ptx_diff_part_count(diff), 1);
    const ptx_diff_part *part = ptx_diff_part_at(diff, 0);
    ck_assert_uint_eq(ptx_diff_part_node(part, PTX_DIFF_NEW).id,
                      find_node(new, PTX_NODE_FUNCTION, 0).id);
    ck_assert_uint_eq(ptx_diff_line_count(part), 5);
    const ptx_diff_line *removed = ptx_diff_line_at(part, 2), *brace = ptx_diff_line_at(part, 4);
    ck_assert_uint_eq(ptx_diff_line_node(removed, PTX_DIFF_OLD).id,
                      find_node(old, PTX_NODE_INSTRUCTION, 0).id);
    ck_assert_uint_eq(ptx_diff_line_node(removed, PTX_DIFF_NEW).id, 0);
    ck_assert_uint_eq(ptx_diff_line_number(removed, PTX_DIFF_OLD), 3);
    ck_assert_uint_eq(ptx_diff_line_number(removed, PTX_DIFF_NEW), 0);
    ck_assert_uint_eq(ptx_diff_line_number(brace, PTX_DIFF_OLD), 4);
    ck_assert_uint_eq(ptx_diff_line_number(brace, PTX_DIFF_NEW), 5);
    ptx_diff_free(diff);
    ptx_module_free(old);
    ptx_module_free(new);
}
END_TEST

START_TEST(an_inserted_statement_has_a_text_but_no_line)
{
    ptx_module *old = parse_body("ret;"), *new = parse_body("ret;");
    const ptx_node ret = find_node(new, PTX_NODE_INSTRUCTION, 0);
    ptx_diff *diff;

    assert_ok(ptx_insert_text(new, ptx_place_before(new, ret), "trap; // why", NULL));
    assert_ok(ptx_diff_new(old, new, &diff));
    const ptx_diff_line *line = ptx_diff_line_at(ptx_diff_part_at(diff, 0), 2);
    ck_assert_int_eq(ptx_diff_line_change(line), PTX_DIFF_ADDED);
    ck_assert_str_eq(ptx_diff_line_text(line), "    trap;");
    ck_assert_uint_eq(ptx_diff_line_number(line, PTX_DIFF_NEW), 0);
    ptx_diff_free(diff);
    ptx_module_free(old);
    ptx_module_free(new);
}
END_TEST

START_TEST(a_module_with_syntax_errors_is_not_compared)
{
    ptx_module *sound = parse_text(""), *broken;
    ptx_diff *diff;

    assert_ok(ptx_parse("?", 1, NULL, &broken));
    ck_assert_int_eq(ptx_diff_new(sound, broken, &diff), PTX_ERROR_SYNTAX);
    ck_assert_int_eq(ptx_diff_new(broken, broken, &diff), PTX_ERROR_SYNTAX);
    ck_assert_ptr_null(diff);
    ptx_module_free(sound);
    ptx_module_free(broken);
}
END_TEST

static ptx_status compare_texts(const ptx_allocator *allocator, void *context)
{
    char *const *texts = context;
    const ptx_module_options options = {.size = sizeof options, .allocator = allocator};
    ptx_module *old = parse_text(texts[0]), *new;
    ptx_diff *diff = NULL;
    ptx_status status = ptx_parse(texts[1], strlen(texts[1]), &options, &new);

    if (status == PTX_OK)
        status = ptx_diff_new(old, new, &diff);
    ptx_diff_free(diff);
    ptx_module_free(old);
    ptx_module_free(new);
    return status;
}

START_TEST(running_out_of_memory_is_an_error_value)
{
    char *texts[] = {read_file("tests/ptx-corpus/clang-stencil.ptx", NULL),
                     read_file("tests/ptx-corpus/clang-mandelbrot.ptx", NULL)};

    fail_each_allocation(compare_texts, texts);
    free(texts[0]);
    free(texts[1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_same_program_has_no_difference, 0, COUNT_OF(equals));
    tcase_add_loop_test(tests, another_program_shows_just_what_changed, 0, COUNT_OF(differences));
    tcase_add_loop_test(tests, a_stable_name_lacks_only_what_names_its_unit, 0,
                        COUNT_OF(stable_names));
    tcase_add_test(tests, lines_know_their_nodes_and_places);
    tcase_add_test(tests, an_inserted_statement_has_a_text_but_no_line);
    tcase_add_test(tests, a_module_with_syntax_errors_is_not_compared);
    tcase_add_test(tests, running_out_of_memory_is_an_error_value);
}
