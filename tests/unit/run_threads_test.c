/* Collectives, barriers, threads that spin, and deadlocks. Tests in a loop use one job and three in
 * turn.
 */
#include <string.h>

#include "../run/rig.h"

const char test_suite_name[] = "run_threads";

static const char *const hangs[] = {
    "again: bra again;",
    "mov.u32 %r2, 0; again: add.u32 %r2, %r2, 1; ld.volatile.u32 %r1, [%data];\n"
    "setp.eq.u32 %p1, %r1, 0; @%p1 bra again; st.u32 [%mine], %r2;",
    "again: atom.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra again;",
    "mov.u64 %rd1, %globaltimer; again: mov.u64 %rd2, %globaltimer; sub.u64 %rd2, %rd2, %rd1;\n"
    "setp.gt.u64 %p1, %rd2, 40000; @%p1 nanosleep.u32 99; bra again;",
    "setp.lt.u32 %p1, %thread, 32; @%p1 bar.sync 1; @!%p1 bar.sync 2;",
};

static rig *rig_with_jobs(int round, const char *body)
{
    return rig_new(&(ptx_run_device_options){.jobs = round % 2 ? 3 : 1, .unchecked = UINT32_MAX},
                   "", body);
}

START_TEST(a_shuffle_stays_within_its_segment)
{
    rig *it =
        rig_run("", "shfl.sync.down.b32 %r1, %thread, 3, 0x181f, -1; st.u32 [%mine], %r1;", 1, 32);

    assert_words(it, 32, i % 8 < 5 ? i + 3 : i);
    rig_free(it);
}
END_TEST

START_TEST(lanes_at_different_shuffles_exchange_values)
{
    rig *it = rig_run("",
                      "setp.lt.u32 %p1, %thread, 16; @%p1 bra low;\n"
                      "shfl.sync.bfly.b32 %r1, %thread, 16, 31, -1; st.u32 [%mine], %r1; ret;\n"
                      "low: add.u32 %r3, %thread, 100; shfl.sync.bfly.b32 %r2, %r3, 16, 31, -1; "
                      "st.u32 [%mine], %r2;",
                      1, 32);

    assert_words(it, 32, i < 16 ? i + 16 : i + 84);
    rig_free(it);
}
END_TEST

START_TEST(each_tile_votes_and_reduces_on_its_own)
{
    rig *it =
        rig_run("",
                "setp.lt.u32 %p1, %thread, 16; selp.b32 %r1, 0xffff, 0xffff0000, %p1;\n"
                "redux.sync.add.u32 %r2, %thread, %r1; vote.sync.ballot.b32 %r3, !%p1, %r1;\n"
                "match.any.sync.b32 %r4, %r1, -1; elect.sync %r5|%p2, %r1; st.u32 [%mine], %r2;\n"
                "st.u32 [%mine+128], %r3; st.u32 [%mine+256], %r4; st.u32 [%mine+384], %r5;",
                1, 32);

    assert_words(it, 128,
                 ((uint32_t[]){120, 376, 0, 0xffff0000, 0xffff, 0xffff0000, 0, 16})[i / 16]);
    rig_free(it);
}
END_TEST

START_TEST(a_barrier_counts_votes_and_does_not_wait_for_exited_threads)
{
    rig *it =
        rig_with_jobs(0, "setp.ge.u32 %p1, %thread, 70; @%p1 exit; setp.lt.u32 %p2, %thread, 45;\n"
                         "barrier.red.popc.u32 %r1, 0, %p2; st.u32 [%mine], %r1;");

    assert_ok(rig_launch(it, 1, 128));
    assert_words(it, 128, i < 70 ? 45 : 0);
    rig_free(it);
}
END_TEST

START_TEST(a_producer_arrives_without_waiting)
{
    rig *it = rig_run("",
                      ".shared .b32 s; setp.eq.u32 %p2, %thread, 32; setp.lt.u32 %p1, %thread, 32; "
                      "@%p1 bra take;\n"
                      "@%p2 st.shared.u32 [s], 9; bar.arrive 1, 64; ret;\n"
                      "take: bar.sync 1, 64; ld.shared.u32 %r1, [s]; st.u32 [%mine], %r1;",
                      1, 64);

    assert_words(it, 32, 9);
    rig_free(it);
}
END_TEST

START_TEST(every_lane_gets_a_contended_lock)
{
    rig *it =
        rig_with_jobs(_i, "again: atom.acquire.gpu.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p1, "
                          "%r1, 0; @%p1 bra again;\n"
                          "ld.u32 %r2, [%data+4]; add.u32 %r2, %r2, 1; st.u32 [%data+4], %r2;\n"
                          "st.release.gpu.u32 [%data], 0;");

    assert_ok(rig_launch(it, 4, 96));
    ck_assert_uint_eq(it->words[1], 384);
    rig_free(it);
}
END_TEST

START_TEST(a_block_can_wait_for_one_that_has_not_started)
{
    rig *it = rig_with_jobs(
        _i,
        "red.add.u32 [%data], 1;\n"
        "again: ld.acquire.gpu.u32 %r1, [%data]; setp.lt.u32 %p1, %r1, 20 * 64; @%p1 bra again;");

    assert_ok(rig_launch(it, 20, 64));
    ck_assert_uint_eq(it->words[0], 20 * 64);
    rig_free(it);
}
END_TEST

START_TEST(a_timeout_and_a_long_loop_are_no_deadlock)
{
    rig *it = rig_with_jobs(
        0, "mov.u32 %r1, 0; count: add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 300000; @%p1 bra "
           "count;\n"
           "mov.u64 %rd1, %clock64; wait: mov.u64 %rd2, %clock64; sub.u64 %rd2, %rd2, %rd1;\n"
           "setp.lt.u64 %p1, %rd2, 60000000000; @%p1 bra wait; st.u32 [%data], %r1;");

    assert_ok(rig_launch(it, 1, 1));
    ck_assert_uint_eq(it->words[0], 300000);
    rig_free(it);
}
END_TEST

START_TEST(long_recursion_without_a_loop_is_no_deadlock)
{
    rig *it = rig_run(".func (.reg .b32 r) leaves(.reg .b32 n) { .reg .b32 %m, %a; .reg .pred %p;\n"
                      "mov.b32 r, 1; setp.eq.u32 %p, n, 0; @%p ret; sub.u32 %m, n, 1;\n"
                      "call (%a), leaves, (%m); call (r), leaves, (%m); add.u32 r, r, %a; }",
                      "call (%r1), leaves, (16); st.u32 [%data], %r1;", 1, 1);

    ck_assert_uint_eq(it->words[0], 1 << 16);
    rig_free(it);
}
END_TEST

START_TEST(a_hang_is_a_deadlock)
{
    rig *it = rig_with_jobs(_i, hangs[_i / 2]);

    ck_assert_int_eq(rig_launch(it, 3, 64), PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_DEADLOCK, "no thread can make progress");
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_shuffle_stays_within_its_segment);
    tcase_add_test(tests, lanes_at_different_shuffles_exchange_values);
    tcase_add_test(tests, each_tile_votes_and_reduces_on_its_own);
    tcase_add_test(tests, a_barrier_counts_votes_and_does_not_wait_for_exited_threads);
    tcase_add_test(tests, a_producer_arrives_without_waiting);
    tcase_add_loop_test(tests, every_lane_gets_a_contended_lock, 0, 2);
    tcase_add_loop_test(tests, a_block_can_wait_for_one_that_has_not_started, 0, 2);
    tcase_add_test(tests, a_timeout_and_a_long_loop_are_no_deadlock);
    tcase_add_test(tests, long_recursion_without_a_loop_is_no_deadlock);
    tcase_add_loop_test(tests, a_hang_is_a_deadlock, 0, 2 * sizeof(hangs) / sizeof(hangs[0]));
}
