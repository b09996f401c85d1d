/* The instruction set as a reference: <ptx/isa.h>. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/harness.h"

const char test_suite_name[] = "reference";

static ptx_isa_entry *look_up(const char *text, size_t length)
{
    ptx_isa_entry *entry;

    assert_ok(ptx_isa_look_up(text, length, NULL, &entry));
    return entry;
}

static bool is_offered(const char *text, size_t length, const char *modifier, size_t its_length)
{
    ptx_isa_entry *entry = look_up(text, length);
    const char *offer;
    bool is_found = false;

    for (size_t i = 0; (offer = ptx_isa_entry_modifier_at(entry, i)); i++)
        is_found |= strlen(offer) == its_length && memcmp(offer, modifier, its_length) == 0;
    ptx_isa_entry_free(entry);
    return is_found;
}

static const struct {
    const char *text, *modifier;
    bool can_follow;
} offers[] = {
    {"cp", ".async", true},          {"cp.async", ".bulk", true}, {"cp.async", ".ca", true},
    {"add", ".sat", true},           {"add.sat", ".s32", true},   {"add.sat", ".u64", false},
    {"add.sat", ".sat", false},      {"add.rn", ".s32", false},   {"add.f32", ".ftz", true},
    {"ld.global", ".shared", false}, {"ld.shared", ".nc", false}, {"ld", ".nc", true},
    {"ld.global", ".f16", false},    {"mul.s32", ".lo", false},   {"nothing", ".f32", false},
};

START_TEST(only_modifiers_that_can_follow_are_offered)
{
    const char *text = offers[_i].text, *modifier = offers[_i].modifier;

    ck_assert_int_eq(is_offered(text, strlen(text), modifier, strlen(modifier)),
                     offers[_i].can_follow);
}
END_TEST

START_TEST(what_ptxas_accepts_can_be_typed_from_the_offers)
{
    char *verdicts = read_file("tests/conformance/drawn.tsv", NULL);
    size_t typed = 0;

    for (const char *line = verdicts; (line = strstr(line, "\taccept\tvalid\t"));) {
        line += strlen("\taccept\tvalid\t");

        const size_t length = strcspn(line, " ;");

        for (size_t known = strcspn(line, ". ;"), word; known < length; known += word) {
            word = 1 + strcspn(line + known + 1, ". ;");
            ck_assert_msg(is_offered(line, known, line + known, word), "%.*s", (int)(known + word),
                          line);
        }
        typed++;
    }
    ck_assert_uint_gt(typed, 100);
    free(verdicts);
}
END_TEST

START_TEST(every_name_has_forms)
{
    const char *name;
    size_t count = 0;

    for (; (name = ptx_isa_name_at(count)); count++) {
        ptx_isa_entry *entry = look_up(name, strlen(name));

        ck_assert_msg(ptx_isa_entry_form_at(entry, 0), "%s", name);
        ptx_isa_entry_free(entry);
    }
    ck_assert_uint_gt(count, 100);
}
END_TEST

START_TEST(a_whole_spelling_tells_its_operands)
{
    ptx_isa_entry *entry = look_up("ld.global.v2.f32 is not read", strlen("ld.global.v2.f32"));
    const ptx_isa_form *form = ptx_isa_entry_form_at(entry, 0);

    ck_assert_ptr_null(ptx_isa_entry_problem(entry));
    ck_assert_ptr_null(ptx_isa_entry_form_at(entry, 1));
    ck_assert_str_eq(ptx_isa_form_syntax(form), "ld.global.v2.f32 d, [a]");
    ck_assert_str_eq(ptx_isa_form_item_at(form, PTX_ISA_OPERAND_NAMES, 1), "a");
    ck_assert_str_eq(ptx_isa_form_item_at(form, PTX_ISA_OPERAND_TYPES, 0), ".f32");
    ck_assert_str_eq(ptx_isa_form_item_at(form, PTX_ISA_OPERAND_MEANINGS, 1),
                     "a .global address; reads 8 bytes, aligned to 8");
    ck_assert_ptr_null(ptx_isa_form_item_at(form, PTX_ISA_OPERAND_NAMES, 2));
    ck_assert_ptr_null(ptx_isa_form_item_at(form, (ptx_isa_list)99, 0));
    ptx_isa_entry_free(entry);
}
END_TEST

static const char *const lowest[][3] = {
    {"add.s32", "1.0", "sm_10"},
    {"ld.acquire.gpu.b32", "6.0", "sm_70"},
    {"ld.acquire", "6.0", "sm_70"},
    {"wgmma.fence.sync.aligned", "8.0", "sm_90a"},
    {"cvt.rn.satfinite.e4m3x2.f32", "7.8", "sm_90"},
    {"set.eq.u8x4", "9.4", "sm_107f"},
};

START_TEST(a_form_tells_its_lowest_header)
{
    ptx_isa_entry *entry = look_up(lowest[_i][0], strlen(lowest[_i][0]));
    const ptx_isa_form *form = ptx_isa_entry_form_at(entry, 0);

    ck_assert_str_eq(ptx_isa_form_lowest(form, PTX_REQUIRED_VERSION), lowest[_i][1]);
    ck_assert_str_eq(ptx_isa_form_lowest(form, PTX_REQUIRED_TARGET), lowest[_i][2]);
    ptx_isa_entry_free(entry);
}
END_TEST

static const struct {
    const char *bytes;
    size_t length;
} strays[] = {{"", 0}, {".", 1}, {"ld.", 3}, {"ld..", 4}, {"lod", 3}, {"cp\0.", 3}, {"\xff.b8", 4}};

START_TEST(other_text_has_a_problem_and_no_form)
{
    ptx_isa_entry *entry = look_up(strays[_i].bytes, strays[_i].length);

    ck_assert_ptr_nonnull(ptx_isa_entry_problem(entry));
    ck_assert_ptr_null(ptx_isa_entry_form_at(entry, 0));
    ck_assert_ptr_null(ptx_isa_entry_modifier_at(entry, 0));
    ptx_isa_entry_free(entry);
}
END_TEST

static ptx_status look_up_mma(const ptx_allocator *allocator, void *context)
{
    ptx_isa_entry *entry;
    const ptx_status status = ptx_isa_look_up("mma", strlen("mma"), allocator, &entry);

    (void)context;
    ptx_isa_entry_free(entry);
    return status;
}

START_TEST(a_look_up_survives_running_out_of_memory)
{
    fail_each_allocation(look_up_mma, NULL);
}
END_TEST

START_TEST(every_instruction_and_special_register_has_a_summary)
{
    const char *name, *type;
    unsigned length;

    for (size_t i = 0; (name = ptx_isa_name_at(i)); i++)
        ck_assert_msg(ptx_isa_summary(name, strlen(name)), "summaries.def lacks %s", name);
    for (size_t i = 0; (name = ptx_isa_special_register_at(i, &type, &length)); i++)
        ck_assert_msg(ptx_isa_summary(name, strlen(name)), "summaries.def lacks %s", name);
}
END_TEST

START_TEST(the_longest_name_gives_the_summary)
{
    ck_assert_ptr_nonnull(strstr(ptx_isa_summary("mul.hi.u32", 10), "upper half"));
    ck_assert_ptr_eq(ptx_isa_summary("mul.hi.u32", 3), ptx_isa_summary("mul.f32", 7));
    ck_assert_ptr_null(ptx_isa_summary("mul2", 4));
    ck_assert_ptr_null(ptx_isa_summary("", 0));
}
END_TEST

START_TEST(an_operand_tells_which_names_fit)
{
    ptx_isa_entry *entry;

    ck_assert_int_eq(ptx_isa_look_up("ld.global.f32", 13, NULL, &entry), PTX_OK);

    const ptx_isa_form *form = ptx_isa_entry_form_at(entry, 0);
    const char *loaded = ptx_isa_form_item_at(form, PTX_ISA_OPERAND_FITS, 0);

    ck_assert(strstr(loaded, ".f32 ") && strstr(loaded, ".b32 ") && !strstr(loaded, ".u32 "));
    ck_assert_str_eq(ptx_isa_form_item_at(form, PTX_ISA_OPERAND_FITS, 1),
                     "address .b64 .u64 .s64 .global ");
    ptx_isa_entry_free(entry);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_instruction_and_special_register_has_a_summary);
    tcase_add_test(tests, the_longest_name_gives_the_summary);
    tcase_add_test(tests, an_operand_tells_which_names_fit);
    tcase_add_loop_test(tests, only_modifiers_that_can_follow_are_offered, 0,
                        sizeof offers / sizeof *offers);
    tcase_add_test(tests, what_ptxas_accepts_can_be_typed_from_the_offers);
    tcase_add_test(tests, every_name_has_forms);
    tcase_add_test(tests, a_whole_spelling_tells_its_operands);
    tcase_add_loop_test(tests, a_form_tells_its_lowest_header, 0, sizeof lowest / sizeof *lowest);
    tcase_add_loop_test(tests, other_text_has_a_problem_and_no_form, 0,
                        sizeof strays / sizeof *strays);
    tcase_add_test(tests, a_look_up_survives_running_out_of_memory);
}
