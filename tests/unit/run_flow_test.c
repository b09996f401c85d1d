/* Branches, calls, system calls, and launches that are refused or stopped. */
#include <string.h>

#include <stdio.h>

#include "../run/rig.h"

const char test_suite_name[] = "run_flow";

START_TEST(lanes_merge_after_a_path_at_the_end_of_the_text)
{
    rig *it = rig_run("",
                      "setp.lt.u32 %p1, %thread, 5; @%p1 bra rare;\n"
                      "join: activemask.b32 %r1; st.u32 [%mine], %r1; ret;\n"
                      "rare: bra join;",
                      1, 32);

    assert_words(it, 32, UINT32_MAX);
    rig_free(it);
}
END_TEST

START_TEST(lanes_merge_after_a_loop)
{
    rig *it = rig_run(
        "",
        "mov.u32 %r1, 0; bra loop;\n"
        "done: activemask.b32 %r1; st.u32 [%mine], %r1; ret;\n"
        "loop: setp.eq.u32 %p1, %r1, %thread; @%p1 bra done; add.u32 %r1, %r1, 1; bra loop;",
        1, 32);

    assert_words(it, 32, UINT32_MAX);
    rig_free(it);
}
END_TEST

START_TEST(each_lane_recurses_to_its_own_depth)
{
    rig *it =
        rig_run(".func (.param .b32 r) sum(.param .b32 n) {\n"
                ".reg .b32 %n, %s; .reg .pred %p; .local .b32 kept; .param .b32 a, b;\n"
                "ld.param.b32 %n, [n]; st.local.b32 [kept], %n; mov.b32 %s, 0;\n"
                "setp.eq.u32 %p, %n, 0; @%p bra end; sub.u32 %n, %n, 1; st.param.b32 [a], %n;\n"
                "call (b), sum, (a); ld.param.b32 %s, [b];\n"
                "end: ld.local.b32 %n, [kept]; add.u32 %s, %s, %n; st.param.b32 [r], %s; ret; }",
                "call (%r1), sum, (%thread); st.u32 [%mine], %r1;", 1, 64);

    assert_words(it, 64, i * (i + 1) / 2);
    rig_free(it);
}
END_TEST

START_TEST(lanes_call_through_their_own_pointers)
{
    rig *it = rig_run(
        ".func (.reg .b32 r) one() { mov.b32 r, 1; }\n"
        ".func (.reg .b32 r) two() { mov.b32 r, 2; }\n"
        ".global .u64 table[2] = {one, two};",
        "and.b32 %r1, %thread, 1; ld.global.u64 %rd1, table[%r1];\n"
        "p: .callprototype (.reg .b32 _) _ (); call (%r1), %rd1, (), p; st.u32 [%mine], %r1;",
        1, 32);

    assert_words(it, 32, 1 + i % 2);
    rig_free(it);
}
END_TEST

START_TEST(a_jump_table_checks_its_index)
{
    rig *it = rig_new(NULL, "",
                      "t: .branchtargets a, b; brx.idx %thread, t;\n"
                      "a: st.u32 [%mine], 5; ret; b: st.u32 [%mine], 6;");

    assert_ok(rig_launch(it, 1, 2));
    assert_words(it, 2, 5 + i);
    ck_assert_int_eq(rig_launch(it, 1, 3), PTX_ERROR_FAULT);
    ck_assert_uint_eq(rig_assert_finding(it, PTX_RUN_OUT_OF_BOUNDS, "entry 2")->thread.x, 2);
    rig_free(it);
}
END_TEST

START_TEST(endless_recursion_overflows_the_stack)
{
    rig *it = rig_new(NULL, ".func f() { call f; }", "call f;");

    ck_assert_int_eq(rig_launch(it, 1, 32), PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_OUT_OF_BOUNDS, "stack overflow");
    rig_free(it);
}
END_TEST

START_TEST(a_finding_has_the_call_stack_and_source_lines)
{
    rig *it =
        rig_new(NULL, ".file 1 \"a.cu\"\n.func f() {\n.loc 1 7 3\ntrap; }", ".loc 1 20 1\ncall f;");

    ck_assert_int_eq(rig_launch(it, 1, 1), PTX_ERROR_FAULT);

    const ptx_run_frame *top = rig_assert_finding(it, PTX_RUN_TRAP, "trap")->stack;

    ck_assert_str_eq(top->function, "f");
    ck_assert_str_eq(top->source_file, "a.cu");
    ck_assert_uint_eq(top->source_position.line, 7);
    ck_assert_uint_eq(top->caller->source_position.line, 20);
    ck_assert_ptr_null(top->caller->caller);
    rig_free(it);
}
END_TEST

START_TEST(printf_formats_its_arguments_and_never_writes_through_n)
{
    rig *it = rig_new(
        NULL, ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 a);",
        ".local .align 8 .b8 a[24]; st.local.u32 [a], -3; st.local.f64 [a+8], 1.5;\n"
        "st.local.u64 [a+16], %data; cvta.local.u64 %rd1, a; call (%r1), vprintf, (%data, %rd1);");

    snprintf((char *)it->words, RIG_BYTES, "%s", "%04d|%.2f|%-4.2s|%%%n");
    assert_ok(rig_launch(it, 1, 1));
    ck_assert_str_eq(it->printed, "-003|1.50|%0  |%%n");
    rig_free(it);
}
END_TEST

START_TEST(the_work_limit_stops_a_long_launch)
{
    rig *it = rig_new(&(ptx_run_device_options){.work_limit = 10000}, "",
                      "again: red.add.u32 [%data], 1; bra again;");

    ck_assert_int_eq(rig_launch(it, 1, 32), PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_WORK_LIMIT, "10000");
    rig_free(it);
}
END_TEST

START_TEST(what_a_device_would_refuse_is_refused)
{
    rig *it = rig_new(NULL, "", "");

    const ptx_run_dim3 one = {1, 1, 1};
    const struct {
        ptx_run_launch_options options;
        ptx_run_refusal refusal;
    } cases[] = {
        {{.grid = {1, 65536, 1}, .block = one}, PTX_RUN_BAD_GRID},
        {{.grid = one, .block = {32, 33, 1}}, PTX_RUN_BAD_BLOCK},
        {{.grid = {3, 1, 1}, .block = one, .cluster = {2, 1, 1}}, PTX_RUN_BAD_CLUSTER},
        {{.grid = one, .block = one, .dynamic_shared = 1 << 18}, PTX_RUN_TOO_MUCH_SHARED},
        {{.grid = {9999, 1, 1}, .block = one, .cooperative = true}, PTX_RUN_TOO_MANY_BLOCKS},
        {{.grid = one, .block = one}, PTX_RUN_BAD_ARGUMENTS}};

    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ptx_run_launch_options options = cases[i].options;

        options.size = sizeof options;
        ck_assert_int_eq(ptx_run_launch_refusal(it->kernel, &options), cases[i].refusal);
        ck_assert_int_eq(ptx_run_launch(it->kernel, &options), PTX_ERROR_ARGUMENT);
    }
    rig_free(it);
}
END_TEST

START_TEST(a_target_before_sm_20_flushes_subnormals)
{
    static const char kernel[] =
        ".version 2.3\n.target %s\n.address_size 64\n"
        ".entry k(.param .u64 data) { .reg .b64 a; .reg .f32 x, y; .reg .b32 n; ld.param.u64 a, "
        "[data];\n"
        "mov.f32 x, 0f80000001; st.global.f32 [a], x; add.f32 y, x, x; st.global.f32 [a+4], y;\n"
        "mul.f32 y, 0f00800000, 0.5; st.global.f32 [a+8], y; set.ne.u32.f32 n, x, 0.0; "
        "st.global.u32 [a+12], n; }";
    static const uint32_t results[2][4] = {{0x80000001, 0x80000000, 0, 0},
                                           {0x80000001, 0x80000002, 0x400000, UINT32_MAX}};
    char text[sizeof kernel + 8];

    snprintf(text, sizeof text, kernel, _i ? "sm_20" : "sm_13");

    rig *it = rig_of_module(NULL, text);

    assert_ok(rig_launch(it, 1, 1));
    assert_words(it, 4, results[_i][i]);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_target_before_sm_20_flushes_subnormals, 0, 2);
    tcase_add_test(tests, lanes_merge_after_a_path_at_the_end_of_the_text);
    tcase_add_test(tests, lanes_merge_after_a_loop);
    tcase_add_test(tests, each_lane_recurses_to_its_own_depth);
    tcase_add_test(tests, lanes_call_through_their_own_pointers);
    tcase_add_test(tests, a_jump_table_checks_its_index);
    tcase_add_test(tests, endless_recursion_overflows_the_stack);
    tcase_add_test(tests, a_finding_has_the_call_stack_and_source_lines);
    tcase_add_test(tests, printf_formats_its_arguments_and_never_writes_through_n);
    tcase_add_test(tests, the_work_limit_stops_a_long_launch);
    tcase_add_test(tests, what_a_device_would_refuse_is_refused);
}
