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

void add_tests(TCase *tests)
{
    tcase_add_test(tests, workers_share_a_device_under_all_checks);
    tcase_add_test(tests, workers_agree_on_a_deadlock);
}
