/* Launches from a kernel, and the other calls of CUDA's runtime that it can make. */
#include "../run/rig.h"

const char test_suite_name[] = "run_children";

#define RUNTIME                                                                                    \
    ".extern .func (.param .b64 r) __cudaCDP2GetParameterBufferV2(.param .b64 f,\n"                \
    "  .param .align 4 .b8 g[12], .param .align 4 .b8 b[12], .param .b32 s);\n"                    \
    ".extern .func (.param .b32 r) __cudaCDP2LaunchDeviceV2(.param .b64 b, .param .b64 s);\n"      \
    ".extern .func (.param .b32 r) __cudaCDP2GetLastError();\n"

#define SHAPE(blocks, threads)                                                                     \
    ".param .align 4 .b8 g[12]; .param .align 4 .b8 b[12];\n"                                      \
    "st.param.b32 [g], " #blocks "; st.param.b32 [g+4], 1; st.param.b32 [g+8], 1;\n"               \
    "st.param.b32 [b], " #threads "; st.param.b32 [b+4], 1; st.param.b32 [b+8], 1;\n"

/* kernel<<<blocks, threads, 0, stream>>>(%data, digit), with the status in %r0. */
#define LAUNCH(kernel, blocks, threads, stream, digit)                                             \
    "{ .reg .b64 f, buffer; mov.u64 f, " #kernel ";\n" SHAPE(blocks, threads) SUBMIT(stream, digit)
#define SUBMIT(stream, digit)                                                                      \
    "call (buffer), __cudaCDP2GetParameterBufferV2, (f, g, b, 0);\n"                               \
    "st.u64 [buffer], %data; st.u32 [buffer+8], " #digit ";\n"                                     \
    "call (%r0), __cudaCDP2LaunchDeviceV2, (buffer, " #stream "); }\n"

#define CHILD(name, body)                                                                          \
    ".entry " #name "(.param .u64 p, .param .u32 d) { .reg .b64 %data; .reg .b32 %r<3>;\n"         \
    "ld.param.u64 %data, [p]; ld.param.u32 %r1, [d];\n" body "}\n"

#define APPEND_DIGIT "ld.u32 %r2, [%data]; mad.lo.u32 %r2, %r2, 10, %r1; st.u32 [%data], %r2;\n"
#define LEAF CHILD(leaf, APPEND_DIGIT)
#define ADDER CHILD(adder, "red.add.u32 [%data], %r1;")

START_TEST(children_run_in_order_with_their_descendants_and_tails_last)
{
    rig *it = rig_run(RUNTIME LEAF CHILD(branch, APPEND_DIGIT LAUNCH(leaf, 1, 1, 0, 3)),
                      "st.u32 [%data], 1;" LAUNCH(leaf, 1, 1, 3, 5) LAUNCH(branch, 1, 1, 0, 2)
                          LAUNCH(leaf, 1, 1, 0, 4),
                      1, 1);

    ck_assert_uint_eq(it->words[0], 12345);
    rig_free(it);
}
END_TEST

START_TEST(each_thread_of_each_job_can_launch)
{
    rig *it = rig_new(&(ptx_run_device_options){sizeof(ptx_run_device_options), .jobs = 3},
                      RUNTIME ADDER, ".reg .b32 n; mov.u32 n, %index;" LAUNCH(adder, 2, 3, 0, n));

    ck_assert_int_eq(rig_launch(it, 4, 40), PTX_OK);
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 0);
    ck_assert_uint_eq(it->words[0], 6 * 159 * 160 / 2);
    rig_free(it);
}
END_TEST

START_TEST(a_launch_can_be_written_as_the_programming_guide_has_it)
{
    rig *it = rig_run(
        ".extern .func (.param .b64 r) cudaGetParameterBuffer(.param .b64 a, .param .b64 n);\n"
        ".extern .func (.param .b32 r) cudaLaunchDevice(.param .b64 f, .param .b64 p,\n"
        "  .param .align 4 .b8 g[12], .param .align 4 .b8 b[12], .param .b32 n, .param .b64 "
        "s);\n" ADDER,
        SHAPE(5, 7) "call (%rd1), cudaGetParameterBuffer, (8, 12); mov.u64 %rd2, adder;\n"
                    "st.u64 [%rd1], %data; st.u32 [%rd1+8], 2;\n"
                    "call (%r0), cudaLaunchDevice, (%rd2, %rd1, g, b, 0, 0);",
        1, 1);

    ck_assert_uint_eq(it->words[0], 70);
    rig_free(it);
}
END_TEST

#define KEEP_ERRORS                                                                                \
    "st.u32 [%mine], %r0;\n"                                                                       \
    "call (%r0), __cudaCDP2GetLastError; st.u32 [%mine+8], %r0;\n"                                 \
    "call (%r0), __cudaCDP2GetLastError; st.u32 [%mine+16], %r0;"

START_TEST(an_empty_grid_is_an_error_of_its_thread_alone)
{
    rig *it =
        rig_run(RUNTIME CHILD(idle, ""),
                ".reg .b32 n; mov.u32 n, %thread;" LAUNCH(idle, n, 1, 0, 0) KEEP_ERRORS, 1, 2);

    assert_words(it, 6, i == 0 || i == 2 ? 9 : 0);
    rig_free(it);
}
END_TEST

START_TEST(what_the_runtime_writes_counts_as_written)
{
    rig *it =
        rig_run(".extern .func (.param .b32 r) __cudaCDP2Malloc(.param .b64 p, .param .b64 n);",
                ".local .b64 block; cvta.local.u64 %rd1, block;\n"
                "call (%r0), __cudaCDP2Malloc, (%rd1, 4); ld.u64 %rd2, [%rd1];\n"
                "st.u32 [%rd2], %index; ld.u32 %r1, [%rd2]; st.u32 [%mine], %r1;",
                1, 40);

    assert_words(it, 40, i);
    rig_free(it);
}
END_TEST

static void assert_stops(const char *outside, const char *body, ptx_run_kind kind, const char *text)
{
    rig *it = rig_new(&(ptx_run_device_options){sizeof(ptx_run_device_options), .work_limit = 5000},
                      outside, body);

    ck_assert_int_eq(rig_launch(it, 1, 1), PTX_ERROR_FAULT);
    rig_assert_finding(it, kind, text);
    ck_assert_uint_eq(it->words[0], 0);
    rig_free(it);
}

START_TEST(a_fault_stops_the_whole_family)
{
    assert_stops(RUNTIME LEAF, LAUNCH(leaf, 1, 2000, 0, 1) LAUNCH(leaf, 1, 1, 0, 1), PTX_RUN_TRAP,
                 "a launch from a kernel is refused: a block of 2000x1x1");
    assert_stops(RUNTIME LEAF CHILD(bad, "trap;"), LAUNCH(bad, 1, 1, 0, 1) LAUNCH(leaf, 1, 1, 0, 1),
                 PTX_RUN_TRAP, "trap");
    assert_stops(RUNTIME, LAUNCH(16, 1, 1, 0, 1), PTX_RUN_OUT_OF_BOUNDS, "has no kernel");
    assert_stops(RUNTIME CHILD(again, LAUNCH(again, 1, 1, 3, 0)), LAUNCH(again, 1, 1, 0, 0),
                 PTX_RUN_WORK_LIMIT, "5000");
}
END_TEST

START_TEST(the_runtime_that_is_linked_in_does_not_run)
{
    assert_stops(".func __cudaCDP2MemsetAsync() { trap; }", "call __cudaCDP2MemsetAsync;",
                 PTX_RUN_UNSUPPORTED, "cudaMemsetAsync is not supported in a kernel");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, children_run_in_order_with_their_descendants_and_tails_last);
    tcase_add_test(tests, each_thread_of_each_job_can_launch);
    tcase_add_test(tests, a_launch_can_be_written_as_the_programming_guide_has_it);
    tcase_add_test(tests, an_empty_grid_is_an_error_of_its_thread_alone);
    tcase_add_test(tests, what_the_runtime_writes_counts_as_written);
    tcase_add_test(tests, a_fault_stops_the_whole_family);
    tcase_add_test(tests, the_runtime_that_is_linked_in_does_not_run);
}
