/* What a launch's workers share: the checks' records, the heap, the findings, and the knowledge of
 * who is stuck. `make check-tsan` runs this too. */
#include "../run/rig.h"

const char test_suite_name[] = "run_workers";

START_TEST(workers_share_a_device_under_all_checks)
{
    rig *it = rig_new(&(ptx_run_device_options){.jobs = 4},
                      ".global .u32 total; .extern .func (.param .b64 r) malloc(.param .b64 n);\n"
                      ".extern .func free(.param .b64 p);",
                      ".shared .b32 s; st.shared.u32 [s], %thread; call (%rd1), malloc, (8);\n"
                      "st.u32 [%rd1], %index; ld.u32 %r2, [%rd1]; call free, (%rd1); bar.sync 0;\n"
                      "red.add.u32 [total], 1; membar.gl; st.u32 [%mine], %r2;");

    assert_ok(rig_launch(it, 16, 64));
    assert_words(it, 16 * 64, i);
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 1);
    ck_assert_int_eq(ptx_run_finding_at(it->device, 0)->kind, PTX_RUN_RACE);
    rig_free(it);
}
END_TEST

START_TEST(workers_agree_on_a_deadlock)
{
    rig *it =
        rig_new(&(ptx_run_device_options){.jobs = 3}, ".global .u32 lock;",
                "again: atom.cas.b32 %r1, [lock], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra again;");

    ck_assert_int_eq(rig_launch(it, 3, 2), PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_DEADLOCK, "no thread can make progress");
    rig_free(it);
}
END_TEST

#define UNTIL_SET "again: ld.acquire.sys.u32 %r1, [%data]; setp.eq.u32 %p1, %r1, 0;\n"

static ptx_run_pause *start_paused(rig *it, uint32_t blocks)
{
    const ptx_run_launch_options options = {.size = sizeof options,
                                            .grid = {blocks, 1, 1},
                                            .block = {2, 1, 1},
                                            .packed_arguments = &it->address,
                                            .packed_size = sizeof it->address};
    ptx_run_pause *pause;

    assert_ok(ptx_run_launch_start(it->kernel, &options, &pause));
    ck_assert(pause && pause->has_moved && pause->polls_host);
    return pause;
}

static void assert_ends(ptx_run_pause *pause, ptx_run_resumption how, ptx_status status)
{
    ck_assert_int_eq(ptx_run_launch_resume(&pause, how), status);
    ck_assert_ptr_null(pause);
}

/* The first block ends at once. */
START_TEST(workers_pause_together_and_go_on_after_another_launch)
{
    rig *it =
        rig_new(&(ptx_run_device_options){.jobs = 3}, "",
                "setp.lt.u32 %p1, %index, 2; @%p1 ret;\n"
                "again: ld.volatile.u32 %r1, [%data]; setp.eq.u32 %p1, %r1, 0;\n"
                "@%p1 bra again; ld.u32 %r2, [%mine]; add.u32 %r2, %r2, 1; st.u32 [%mine], %r2;");
    ptx_run_pause *pause = start_paused(it, 5);

    assert_ok(ptx_run_launch_resume(&pause, PTX_RUN_TIME_OUT));
    ck_assert(pause && !pause->has_moved && !pause->is_restless);
    it->words[0] = 1;
    assert_ok(rig_launch(it, 5, 2));
    assert_ends(pause, PTX_RUN_RETRY, PTX_OK);
    assert_words(it, 10, i < 2 ? i == 0 : 2);
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 0);
    rig_free(it);
}
END_TEST

START_TEST(a_paused_launch_can_be_given_up_or_cancelled)
{
    rig *it = rig_new(&(ptx_run_device_options){.jobs = 3}, "", UNTIL_SET "@%p1 bra again;");

    assert_ends(start_paused(it, 3), PTX_RUN_CANCEL, PTX_ERROR_WRITE);
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 0);
    assert_ends(start_paused(it, 3), PTX_RUN_GIVE_UP, PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_DEADLOCK, "spin");
    rig_free(it);
}
END_TEST

START_TEST(a_timeout_expires_only_when_asked)
{
    rig *it = rig_new(NULL, "",
                      "mov.u64 %rd1, %globaltimer;" UNTIL_SET
                      "mov.u64 %rd2, %globaltimer; sub.u64 %rd2, %rd2, %rd1;\n"
                      "setp.lt.and.u64 %p1, %rd2, 5000000000, %p1; @%p1 bra again;");
    ptx_run_pause *pause = start_paused(it, 1);

    assert_ok(ptx_run_launch_resume(&pause, PTX_RUN_RETRY));
    ck_assert_ptr_nonnull(pause);
    assert_ends(pause, PTX_RUN_TIME_OUT, PTX_OK);
    rig_free(it);
}
END_TEST

START_TEST(memory_that_is_freed_in_a_pause_is_out_of_bounds)
{
    rig *it = rig_new(NULL, "",
                      "ld.u64 %rd1, [%data+8];" UNTIL_SET "ld.u32 %r2, [%rd1]; @%p1 bra again;");
    ptx_run_address other;

    assert_ok(ptx_run_allocate(it->device, PTX_RUN_MEMORY_PINNED, 4, NULL, &other));
    assert_ok(ptx_run_write(it->device, it->address + 8, &other, sizeof other));

    ptx_run_pause *pause = start_paused(it, 1);

    assert_ok(ptx_run_free(it->device, other));
    it->words[0] = 1;
    assert_ends(pause, PTX_RUN_RETRY, PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_OUT_OF_BOUNDS, "read of 4");
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, workers_pause_together_and_go_on_after_another_launch);
    tcase_add_test(tests, a_paused_launch_can_be_given_up_or_cancelled);
    tcase_add_test(tests, a_timeout_expires_only_when_asked);
    tcase_add_test(tests, memory_that_is_freed_in_a_pause_is_out_of_bounds);
    tcase_add_test(tests, workers_share_a_device_under_all_checks);
    tcase_add_test(tests, workers_agree_on_a_deadlock);
}
