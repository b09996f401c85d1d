/* The folding of constants. run_values_test.c holds the other claims against the executor. */
#include <stdio.h>

#include "analysis/values/values.h"
#include "analyze.h"

const char test_suite_name[] = "values";

static const struct {
    const char *statements;
    uint64_t result;
} folds[] = {
    {"mul.wide.s32 d, -2, 3;", UINT64_C(0xfffffffffffffffa)},
    {"mul.wide.u32 d, -2, 3;", UINT64_C(0x2fffffffa)},
    {"mad.wide.s16 r, -2, 3, 7;", 1},
    {"mul.hi.u32 r, -1, -1;", 0xfffffffe},
    {"div.s32 r, -7, 2;", 0xfffffffd},
    {"rem.s32 r, -7, 2;", 0xffffffff},
    {"div.s64 d, 0x8000000000000000, -1;", UINT64_C(0x8000000000000000)},
    {"shr.s64 d, -8, 200;", UINT64_MAX},
    {"shl.b64 d, 1, 64;", 0},
    {"bfe.s32 r, 0xf0, 4, 4;", 0xffffffff},
    {"bfe.u32 r, -1, 28, 8;", 15},
    {"bfe.s32 r, -1, 3, 0;", 0},
    {"mov.u32 r, 0x180; cvt.s64.s8 d, r;", UINT64_C(0xffffffffffffff80)},
    {"mov.u32 r, 0x180; cvt.s8.s32 r, r;", 0xffffff80},
    {"neg.s32 r, 1; not.b32 r, r;", 0},
    {"mov.u64 d, 0x500000007; mov.b64 {r, _}, d;", 7},
    {"setp.lt.s32 _|p, -1, 0;", 0},
    {"setp.lo.u32 p, -1, 0; setp.eq.xor.u32 p, 1, 1, !p;", 0},
    {"mov.pred p, -1; selp.u32 r, 5, 6, p;", 5},
};

static const char *const unknowns[] = {
    "div.u32 r, 1, 0;",
    "add.future.u32 r, 1, 1;",
    "add.u32 r, 1;",
    "mov.u32 r, 1; future.op r;",
    "add.sat.s32 r, 0x7fffffff, 1;",
    "add.u16x2 r, 0xffff, 1;",
    "mul.hi.u64 d, -1, -1;",
    "mov.u32 r, 300; cvt.sat.u8.u32 r, r;",
    "mov.u64 d, 0x500000007; mov.b64 {_, r}, d;",
};

static void read_last_value(flow_function *flow, void *context)
{
    *(flow_value *)context = *flow_value_of(flow, flow_definitions_of(flow)->count - 1);
}

static flow_value last_value(const char *statements)
{
    char body[256];
    flow_value value;

    snprintf(body, sizeof body, ".reg .b32 r; .reg .b64 d; .reg .pred p; %s", statements);
    analyze(parse_body(body), read_last_value, &value);
    return value;
}

START_TEST(constants_fold_by_width_and_sign)
{
    const flow_value value = last_value(folds[_i].statements);

    ck_assert_msg(flow_is_constant(&value), "%s", folds[_i].statements);
    ck_assert_uint_eq(value.bits, folds[_i].result);
}
END_TEST

START_TEST(what_is_not_modelled_is_not_guessed)
{
    ck_assert_uint_eq(last_value(unknowns[_i]).known, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, constants_fold_by_width_and_sign, 0, COUNT_OF(folds));
    tcase_add_loop_test(tests, what_is_not_modelled_is_not_guessed, 0, COUNT_OF(unknowns));
}
