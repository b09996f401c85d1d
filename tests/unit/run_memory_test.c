/* Loads, stores, atomics, state spaces and their faults. */
#include <string.h>

#include "../run/rig.h"

const char test_suite_name[] = "run_memory";

static const struct {
    const char *body;
    ptx_run_kind kind;
    const char *message;
} faults[] = {
    {"st.global.u32 [%mine+65536], 1;", PTX_RUN_OUT_OF_BOUNDS,
     "write of 4 bytes just past the end of the managed allocation 'data'"},
    {"ld.u32 %r1, [%mine+65532];", PTX_RUN_OUT_OF_BOUNDS, "just past the end"},
    {"ld.u32 %r1, [%mine+-4];", PTX_RUN_OUT_OF_BOUNDS, "4 bytes before"},
    {"ld.u64 %rd1, [%mine];", PTX_RUN_MISALIGNED, "at offset 4 of"},
    {"mov.u64 %rd1, 0; ld.u32 %r1, [%rd1+8];", PTX_RUN_OUT_OF_BOUNDS, "null pointer"},
    {".shared .b32 a[4], b[4]; st.shared.u32 [b], 0; st.shared.u32 [a+16], 0;",
     PTX_RUN_OUT_OF_BOUNDS, "shared variable 'a'"},
    {".local .b32 a[4], b[4]; st.local.u32 [b], 0; st.local.u32 [a+16], 0;", PTX_RUN_OUT_OF_BOUNDS,
     "local variable 'a'"},
    {".shared .b32 a; cvta.shared.u64 %rd1, a; st.global.u32 [%rd1], 0;", PTX_RUN_OUT_OF_BOUNDS,
     "not global memory"},
    {".local .b32 a; cvta.local.u64 %rd1, a; red.add.u32 [%rd1], 1;", PTX_RUN_OUT_OF_BOUNDS,
     "where nothing is atomic"},
    /* In these an op has been allowed before it is not. */
    {"again: ld.u32 %r1, [%mine]; add.u64 %mine, %mine, 100; bra again;", PTX_RUN_OUT_OF_BOUNDS,
     "just past the end"},
    {"again: st.u32 [%mine], 0; sub.u64 %mine, %mine, 4; bra again;", PTX_RUN_OUT_OF_BOUNDS,
     "4 bytes before"},
    {"again: ld.u32 %r1, [%data]; add.u64 %data, %data, 2; bra again;", PTX_RUN_MISALIGNED,
     "at offset 2 of"},
    {".shared .b32 a[9]; mov.u32 %r2, a; setp.eq.u32 %p1, %thread, 5;\n"
     "again: @%p1 st.shared.u32 [%r2], 0; add.u32 %r2, %r2, 4; bra again;",
     PTX_RUN_OUT_OF_BOUNDS, "just past the end of the shared variable 'a'"},
    {"setp.ne.u32 %p1, %thread, 0; @%p1 ret; call (%rd1), malloc, (8);\n"
     "again: st.u32 [%rd1], 0; call free, (%rd1); bra again;",
     PTX_RUN_OUT_OF_BOUNDS, "write of 4 bytes"},
    {"cvta.const.u64 %rd1, c; st.u32 [%rd1], 0;", PTX_RUN_OUT_OF_BOUNDS, "read-only"},
    {"alloca.u64 %rd1, 8; st.local.u32 [%rd1+8], 0;", PTX_RUN_OUT_OF_BOUNDS, "'alloca'"},
    {"call (%rd1), malloc, (8); call free, (%rd1); st.u32 [%rd1], 0;", PTX_RUN_OUT_OF_BOUNDS,
     "freed heap block"},
    {"call (%rd1), malloc, (8); call free, (%rd1); call free, (%rd1);", PTX_RUN_OUT_OF_BOUNDS,
     "free() of"},
};

START_TEST(each_thread_reads_and_writes_its_own_word)
{
    rig *it = rig_run("",
                      "st.global.u32 [%mine], %index; bra next; trap;\n"
                      "next: ld.global.u32 %r1, [%mine]; add.u32 %r1, %r1, 7; st.u32 [%mine], %r1;",
                      3, 50);

    assert_words(it, 160, i < 150 ? i + 7 : 0);
    rig_free(it);
}
END_TEST

START_TEST(a_narrow_load_extends_to_its_register)
{
    rig *it = rig_run("",
                      "st.u8 [%data], 0x80; ld.s8 %rd1, [%data]; ld.u8 %r1, [%data];\n"
                      "st.u64 [%data+8], %rd1; st.u32 [%data+4], %r1;",
                      1, 1);

    assert_words(it, 4, ((uint32_t[]){0x80, 0x80, 0xffffff80, 0xffffffff})[i]);
    rig_free(it);
}
END_TEST

START_TEST(vectors_pack_and_unpack)
{
    rig *it = rig_run("",
                      ".reg .b128 %q; .reg .v2 .b32 %v;\n"
                      "mov.b32 {%h1, %h2}, 0x00020001; mov.b32 %v.x, {%h2, %h1}; mov.b32 %v.y, 3;\n"
                      "mov.b64 %rd1, %v; mov.b128 %q, {%rd1, %data}; st.b128 [%data], %q;\n"
                      "ld.v4.u32 {%r1, %r2, _, _}, [%data]; st.v2.u32 [%data+8], {%r2, %r1};",
                      1, 1);

    assert_words(it, 4, ((uint32_t[]){0x10002, 3, 3, 0x10002})[i]);
    rig_free(it);
}
END_TEST

START_TEST(generic_addresses_reach_every_space)
{
    rig *it = rig_run(
        ".const .u32 c[2] = {0, 100}; .global .u64 p = generic(c) + 4;",
        ".shared .b32 s; .local .b32 l; cvta.local.u64 %rd1, l; st.u32 [%rd1], %thread;\n"
        "cvta.shared.u64 %rd2, s; st.shared.u32 [s], 1000; bar.sync 0;\n"
        "ld.global.u64 %rd3, [p]; ld.u32 %r3, [%rd3]; ld.u32 %r2, [%rd2]; ld.local.u32 %r1, [l];\n"
        "isspacep.shared %p1, %rd2; isspacep.global %p2, %rd1; @!%p1 trap; @%p2 trap;\n"
        "add.u32 %r1, %r1, %r2; add.u32 %r1, %r1, %r3; st.u32 [%mine], %r1;",
        1, 40);

    assert_words(it, 40, 1100 + i);
    rig_free(it);
}
END_TEST

START_TEST(atomics_lose_no_update_across_cores)
{
    rig *it = rig_new(&(ptx_run_device_options){.jobs = 4}, "",
                      "atom.add.u32 %r1, [%data], 1; red.max.s32 [%data+4], %index;\n"
                      "red.add.f32 [%data+8], 1.0; red.inc.u32 [%data+12], 9;\n"
                      "mov.b32 %r2, 0x3c003c00; red.add.noftz.f16x2 [%data+16], %r2;");

    assert_ok(rig_launch(it, 64, 64));
    assert_words(it, 5, ((uint32_t[]){4096, 4095, 0x45800000, 6, 0x68006800})[i]);
    rig_free(it);
}
END_TEST

START_TEST(a_bad_access_stops_the_launch)
{
    rig *it = rig_new(&(ptx_run_device_options){.unchecked = _i % 2 ? UINT32_MAX : PTX_RUN_RACE},
                      ".const .u32 c; .extern .func (.param .b64 r) malloc(.param .b64 n);\n"
                      ".extern .func free(.param .b64 p);",
                      faults[_i / 2].body);

    ck_assert_int_eq(rig_launch(it, 1, 32), PTX_ERROR_FAULT);
    ck_assert(rig_assert_finding(it, faults[_i / 2].kind, faults[_i / 2].message)->is_fatal);
    rig_free(it);
}
END_TEST

START_TEST(reserved_shared_memory_is_there_for_a_kernel_that_asks)
{
    rig *it = rig_run(
        "",
        ".shared .b32 own; st.shared.u32 [own], 1; mov.u32 %r2, %reserved_smem_offset_1;\n"
        "mov.u32 %r3, %reserved_smem_offset_end; st.shared.u32 [%r2], 20;\n"
        "st.shared.u32 [%r3+-4], 300; ld.shared.u32 %r2, [%r2]; ld.shared.u32 %r3, [%r3+-4];\n"
        "ld.shared.u32 %r4, [own]; add.u32 %r2, %r2, %r3; add.u32 %r2, %r2, %r4; st.u32 [%mine], "
        "%r2;",
        2, 1);

    assert_words(it, 2, 321);
    rig_free(it);
}
END_TEST

START_TEST(a_function_past_the_limit_on_its_variables_is_refused)
{
    rig *it = rig_new(NULL, ".func f(.param .b8 a[8388609]) { ret; }",
                      "{ .param .b8 a[8388609]; call f, (a); }");

    ck_assert_int_eq(rig_launch(it, 1, 1), PTX_ERROR_LIMIT);
    ck_assert_str_eq(ptx_run_device_error(it->device),
                     "the variables of 'k' are past the limit of 8 MiB for a thread");
    rig_free(it);
}
END_TEST

START_TEST(copies_from_the_host_are_checked)
{
    rig *it = rig_new(NULL, "", "");

    ptx_run_address address;
    uint32_t word = 7;

    assert_ok(ptx_run_allocate(it->device, PTX_RUN_MEMORY_DEVICE, 12, "x", &address));
    assert_ok(ptx_run_fill(it->device, address, &word, sizeof word, 3));
    assert_ok(ptx_run_copy(it->device, it->address, address, 12));
    assert_words(it, 4, i < 3 ? 7 : 0);
    assert_ok(ptx_run_free(it->device, address));
    ck_assert_int_eq(ptx_run_free(it->device, address), PTX_ERROR_NOT_FOUND);
    ck_assert_int_eq(ptx_run_read(it->device, &word, address, 4), PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_OUT_OF_BOUNDS, "freed allocation 'x'");
    rig_free(it);
}
END_TEST

START_TEST(mapped_memory_is_used_in_place)
{
    rig *it = rig_new(NULL, "", "st.u32 [%mine], %index;");

    uint32_t words[4] = {0};
    ptx_run_address again;

    assert_ok(ptx_run_map(it->device, words, sizeof words, false, NULL, &it->address));
    ck_assert_int_eq(ptx_run_map(it->device, words + 3, 4, false, NULL, &again),
                     PTX_ERROR_CONFLICT);
    assert_ok(rig_launch(it, 1, 4));
    ck_assert_uint_eq(words[3], 3);
    ck_assert_int_eq(rig_launch(it, 1, 5), PTX_ERROR_FAULT);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_thread_reads_and_writes_its_own_word);
    tcase_add_test(tests, a_narrow_load_extends_to_its_register);
    tcase_add_test(tests, vectors_pack_and_unpack);
    tcase_add_test(tests, generic_addresses_reach_every_space);
    tcase_add_test(tests, atomics_lose_no_update_across_cores);
    tcase_add_loop_test(tests, a_bad_access_stops_the_launch, 0,
                        2 * sizeof(faults) / sizeof(faults[0]));
    tcase_add_test(tests, reserved_shared_memory_is_there_for_a_kernel_that_asks);
    tcase_add_test(tests, a_function_past_the_limit_on_its_variables_is_refused);
    tcase_add_test(tests, copies_from_the_host_are_checked);
    tcase_add_test(tests, mapped_memory_is_used_in_place);
}
