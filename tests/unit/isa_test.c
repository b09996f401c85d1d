#include "isa/decode.h"
#include "isa/special.h"
#include "isa/wording.h"
#include "support/harness.h"

const char test_suite_name[] = "isa";

static const isa_spelling *decode(const char *text)
{
    return isa_decode(test_memory(), text, strlen(text));
}

static bool is_valid(const char *text)
{
    return decode(text)->signature_count > 0;
}

static isa_target target_named(const char *name)
{
    isa_target target = {0};

    ck_assert(isa_target_parse(name, strlen(name), &target));
    return target;
}

static bool includes(const char *target, const char *other)
{
    return isa_target_includes(target_named(target), target_named(other));
}

static isa_header header_of(isa_version version, const char *target)
{
    return (isa_header){version, target_named(target)};
}

START_TEST(malformed_targets_do_not_parse)
{
    static const char *const names[] = {"",       "sm_",     "sm_a",    "sm_090",
                                        "sm_90b", "sm_90af", "sm_99999"};
    isa_target target;

    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(!isa_target_parse(names[i], strlen(names[i]), &target), "%s", names[i]);
    ck_assert(isa_target_equal(target_named("compute_90a"), target_named("sm_90a")));
}
END_TEST

START_TEST(only_baseline_features_reach_later_families)
{
    ck_assert(includes("sm_120", "sm_90"));
    ck_assert(!includes("sm_100a", "sm_90a"));
    ck_assert(includes("sm_103a", "sm_100f"));
    ck_assert(!includes("sm_103", "sm_100f"));
    ck_assert(!includes("sm_100f", "sm_103f"));
    ck_assert(!includes("sm_120f", "sm_100f"));
}
END_TEST

START_TEST(sm_101_is_the_old_name_of_sm_110)
{
    ck_assert(includes("sm_101a", "sm_110a"));
    ck_assert(!includes("sm_101f", "sm_100f"));
}
END_TEST

START_TEST(a_gate_with_two_ranges_explains_the_nearer)
{
    const isa_gate gate = {.ranges = {{78, {{90, ISA_BASELINE}}}, {81, {{89, ISA_BASELINE}}}}};
    const isa_gate_words why = isa_gate_explain(&gate, header_of(80, "sm_89"));
    const isa_gate_words whole = isa_gate_describe(&gate);

    ck_assert(isa_gate_allows(&gate, header_of(78, "sm_90")));
    ck_assert(isa_gate_allows(&gate, header_of(81, "sm_89")));
    ck_assert(!isa_gate_allows(&gate, header_of(80, "sm_89")));
    ck_assert_str_eq(why.text, "requires PTX ISA 8.1 or later, but the module has .version 8.0");
    ck_assert_str_eq(whole.text, "PTX ISA 7.8 or later and sm_90 or higher, or "
                                 "PTX ISA 8.1 or later and sm_89 or higher");
}
END_TEST

START_TEST(a_removal_needs_both_its_version_and_its_target)
{
    const isa_gate gate = ISA_GATE_REMOVED(64, 70);

    ck_assert(isa_gate_allows(&gate, header_of(63, "sm_70")));
    ck_assert(isa_gate_allows(&gate, header_of(90, "sm_62")));
    ck_assert(!isa_gate_allows(&gate, header_of(64, "sm_70")));
}
END_TEST

START_TEST(special_registers_are_found_by_their_whole_name)
{
    ck_assert_int_eq(isa_special_find("%tid", 4)->vector_length, 4);
    ck_assert_int_eq(isa_special_find("%clock64", 8)->type, ISA_TYPE_u64);
    ck_assert_int_eq(isa_special_find("%clock64", 6)->type, ISA_TYPE_u32);
    ck_assert_ptr_null(isa_special_find("%envreg32", 9));
}
END_TEST

START_TEST(a_spelling_tells_its_parts)
{
    const isa_spelling *load = decode("ld.shared::cta.v4.f32");
    const isa_spelling *convert = decode("cvt.rzi.s32.f64");

    ck_assert_int_eq(load->opcode, ISA_OP_ld);
    ck_assert_int_eq(load->spaces[0], ISA_SPACE_SHARED);
    ck_assert_int_eq(load->vector_length, 4);
    ck_assert_int_eq(load->work_class, ISA_CLASS_load);
    ck_assert_int_eq(convert->rounding, ISA_MOD_rzi);
    ck_assert_int_eq(convert->types[0], ISA_TYPE_s32);
    ck_assert_int_eq(convert->types[1], ISA_TYPE_f64);
    ck_assert(isa_has(decode("mul.wide.u32"), ISA_MOD_wide));
}
END_TEST

START_TEST(effects_follow_the_modifiers)
{
    ck_assert_int_eq(decode("add.u32")->effects, 0);
    ck_assert_int_eq(decode("add.cc.u32")->effects, ISA_EFFECT_writes_carry);
    ck_assert_int_eq(decode("addc.u32")->effects, ISA_EFFECT_reads_carry);
    ck_assert_int_eq(decode("atom.add.u32")->effects,
                     ISA_EFFECT_reads_memory | ISA_EFFECT_writes_memory);
    ck_assert(isa_has_effect(decode("bar.sync"), ISA_EFFECT_aligned));
    ck_assert(!isa_has_effect(decode("barrier.sync"), ISA_EFFECT_aligned));
    ck_assert(isa_has_effect(decode("barrier.sync.aligned"), ISA_EFFECT_aligned));
}
END_TEST

START_TEST(modifiers_may_move_but_types_and_names_may_not)
{
    ck_assert(is_valid("add.f32.sat.rn"));
    ck_assert(is_valid("cvt.f32.f16"));
    ck_assert(!is_valid("cvt.f16.f32"));
    ck_assert(!is_valid("mul.s32.lo"));
}
END_TEST

START_TEST(only_some_modifiers_may_repeat)
{
    ck_assert(is_valid("add.sat.sat.f32"));
    ck_assert(!is_valid("add.ftz.ftz.f32"));
}
END_TEST

START_TEST(an_endless_spelling_is_refused)
{
    buffer text = {.memory = test_memory()};

    buffer_string(&text, "add.f32");
    for (int i = 0; i < 100000; i++)
        buffer_string(&text, ".sat");
    ck_assert(!is_valid(buffer_text(&text)));
}
END_TEST

/* Tries seeded fillings of the slots until the form accepts one. */
static bool can_be_spelled(const isa_name_row *name, const isa_form_row *form)
{
    uint64_t random = 1;

    for (int attempt = 0; attempt < 20000; attempt++) {
        buffer text = {.memory = arena_child(test_memory())};

        buffer_string(&text, name->text);
        for (size_t i = 0; i < form->slots.count; i++) {
            const isa_slot_row *slot = &isa_slots[form->slots.first + i];
            const size_t member = slot->members.first + random_below(&random, slot->members.count);

            if (!slot->optional || random_below(&random, 2))
                buffer_string(&text, isa_modifiers[isa_members[member]].text);
        }

        const isa_spelling *spelling = isa_decode(text.memory, text.bytes, text.length);
        const isa_match match = isa_match_form(spelling, form);
        const bool fits = spelling->name == name && isa_match_is_perfect(&match);

        arena_free(text.memory);
        if (fits)
            return true;
    }
    return false;
}

START_TEST(every_form_has_a_spelling)
{
    for (const isa_name_row *name = isa_names; name < isa_names + ISA_NAME_COUNT; name++) {
        for (size_t i = 0; i < name->forms.count; i++) {
            const isa_form_row *form = &isa_forms[name->forms.first + i];

            ck_assert_msg(can_be_spelled(name, form), "%s",
                          isa_form_syntax(test_memory(), name, form));
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, malformed_targets_do_not_parse);
    tcase_add_test(tests, only_baseline_features_reach_later_families);
    tcase_add_test(tests, sm_101_is_the_old_name_of_sm_110);
    tcase_add_test(tests, a_gate_with_two_ranges_explains_the_nearer);
    tcase_add_test(tests, a_removal_needs_both_its_version_and_its_target);
    tcase_add_test(tests, special_registers_are_found_by_their_whole_name);
    tcase_add_test(tests, a_spelling_tells_its_parts);
    tcase_add_test(tests, effects_follow_the_modifiers);
    tcase_add_test(tests, modifiers_may_move_but_types_and_names_may_not);
    tcase_add_test(tests, only_some_modifiers_may_repeat);
    tcase_add_test(tests, an_endless_spelling_is_refused);
    tcase_add_test(tests, every_form_has_a_spelling);
}
