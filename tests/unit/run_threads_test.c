/* Collectives, barriers, threads that spin, and deadlocks. Tests in a loop use one job and three in
 * turn.
 */
#include <pthread.h>
#include <semaphore.h>
#include <string.h>

#include "../run/rig.h"
#include "sanitizers.h"

const char test_suite_name[] = "run_threads";

/* As a debug build has them, with all values in memory. */
static const char declarations[] =
    ".global .u32 flag, count;\n"
    ".func (.param .b32 old) add_one(.param .b64 at) { .reg .b64 a; .reg .b32 v;\n"
    "ld.param.u64 a, [at]; atom.add.u32 v, [a], 1; st.param.u32 [old], v; }\n"
    ".func (.param .b32 seen) look() { .reg .b32 v; ld.volatile.u32 v, [flag]; st.param.u32 "
    "[seen], v; }";

#define ADD_ONE                                                                                    \
    "{ .param .b64 at; .param .b32 old; st.param.u64 [at], %rd1; call (old), add_one, (at);\n"     \
    "ld.param.u32 %r2, [old]; }\n"
#define LOOK "{ .param .b32 seen; call (seen), look; ld.param.u32 %r1, [seen]; }\n"
#define WHILE_ZERO "setp.eq.u32 %p1, %r1, 0; @%p1 bra again;\n"

static const char *const hangs[] = {
    "again: bra again;",
    "mov.u32 %r2, 0; again: add.u32 %r2, %r2, 1; ld.volatile.u32 %r1, [flag];\n" WHILE_ZERO
    "st.u32 [%mine], %r2;",
    "again: atom.cas.b32 %r1, [flag], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra again;",
    "mov.u64 %rd1, %globaltimer; again: mov.u64 %rd2, %globaltimer; sub.u64 %rd2, %rd2, %rd1;\n"
    "setp.gt.u64 %p1, %rd2, 40000; @%p1 nanosleep.u32 99; bra again;",
    "setp.lt.u32 %p1, %thread, 32; @%p1 bar.sync 1; @!%p1 bar.sync 2;",
    ".local .b32 depot[2]; cvta.local.u64 %rd1, depot; st.u32 [%rd1], 0;\n"
    "again: ld.u32 %r2, [%rd1]; add.u32 %r2, %r2, 1; st.u32 [%rd1], %r2;\n" LOOK
    "st.u32 [%rd1+4], %r1; ld.u32 %r1, [%rd1+4];\n" WHILE_ZERO,
    "cvta.global.u64 %rd1, count; again:" ADD_ONE "st.u32 [%mine], %r2;" LOOK WHILE_ZERO,
};

/* Only memory tells their rounds apart. Each ends by setting the first word. */
static const char *const long_counts[] = {
    ".local .b32 n; st.local.u32 [n], 0; again: ld.local.u32 %r2, [n]; add.u32 %r2, %r2, 1;\n"
    "st.local.u32 [n], %r2; setp.lt.u32 %p1, %r2, 120000; mov.u32 %r2, 0; @%p1 bra again; st.u32 "
    "[%data], 1;",
    "cvta.global.u64 %rd1, count; again:" ADD_ONE
    "setp.lt.u32 %p1, %r2, 120000; mov.u32 %r2, 0; @%p1 bra again; st.u32 [%data], 1;",
    /* One block counts until the other has seen enough. */
    "setp.eq.u32 %p2, %index, 0; @%p2 bra watch; again: red.add.u32 [count], 1;" LOOK WHILE_ZERO
    "ret;\n"
    "watch: ld.volatile.u32 %r2, [count]; setp.lt.u32 %p1, %r2, 6000; mov.u32 %r2, 0; @%p1 bra "
    "watch;\n"
    "st.volatile.u32 [flag], 1; st.u32 [%data], 1;",
};

static const char waits_for_host[] = "again: ld.volatile.u32 %r1, [%data];" WHILE_ZERO;

static rig *rig_with(int round, const char *body, ptx_run_device_options options)
{
    options.jobs = round % 2 ? 3 : 1;
    options.unchecked = UINT32_MAX;
    return rig_new(&options, declarations, body);
}

static rig *rig_with_jobs(int round, const char *body)
{
    return rig_with(round, body, (ptx_run_device_options){0});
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

    /* Calls take their time for each lane. */
    ck_assert_int_eq(rig_launch(it, 3, strstr(hangs[_i / 2], "call") ? 2 : 64), PTX_ERROR_FAULT);
    rig_assert_finding(it, PTX_RUN_DEADLOCK, "no thread can make progress");
    rig_free(it);
}
END_TEST

START_TEST(a_count_in_memory_that_ends_a_loop_is_no_deadlock)
{
    rig *it = rig_with_jobs(_i, long_counts[_i / 2]);

    assert_ok(rig_launch(it, _i / 2 == 2 ? 2 : 1, 1));
    ck_assert_uint_eq(it->words[0], 1);
    rig_free(it);
}
END_TEST

enum {
    WORK_TO_FIND_DEADLOCK = 20000 /* at most, with one job */
};

typedef struct releaser {
    sem_t is_due;
    uint32_t *flag;
} releaser;

static bool wake_releaser(void *context, const ptx_run_progress *progress)
{
    if (progress->work > WORK_TO_FIND_DEADLOCK)
        sem_post(&((releaser *)context)->is_due);
    return true;
}

static void *release(void *context)
{
    releaser *host = context;

    sem_wait(&host->is_due);
    __atomic_store_n(host->flag, 1, __ATOMIC_RELEASE);
    return NULL;
}

START_TEST(another_thread_of_the_host_can_release_a_kernel)
{
    releaser host;
    pthread_t thread;
    /* With a limit, progress is reported however little a round does. */
    rig *it = rig_with(_i, waits_for_host,
                       (ptx_run_device_options){
                           .work_limit = UINT64_MAX, .progress = wake_releaser, .context = &host});

    host.flag = it->words;
    ck_assert_int_eq(sem_init(&host.is_due, 0, 0), 0);
    ck_assert_int_eq(pthread_create(&thread, NULL, release, &host), 0);
    assert_ok(rig_launch(it, 2, 32));
    pthread_join(thread, NULL);
    rig_free(it);
}
END_TEST

#ifndef HAS_THREAD_SANITIZER /* which has a thread of its own */
START_TEST(a_host_with_one_thread_cannot)
{
    rig *it = rig_with(_i, waits_for_host,
                       (ptx_run_device_options){.work_limit = _i ? 0 : WORK_TO_FIND_DEADLOCK});

    ck_assert_int_eq(rig_launch(it, 2, 32), PTX_ERROR_FAULT);
    ck_assert_ptr_nonnull(
        strstr(rig_assert_finding(it, PTX_RUN_DEADLOCK, "spin")->next_note->message, "the host"));
    rig_free(it);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_count_in_memory_that_ends_a_loop_is_no_deadlock, 0,
                        2 * sizeof(long_counts) / sizeof(long_counts[0]));
    tcase_add_loop_test(tests, another_thread_of_the_host_can_release_a_kernel, 0, 2);
#ifndef HAS_THREAD_SANITIZER
    tcase_add_loop_test(tests, a_host_with_one_thread_cannot, 0, 2);
#endif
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
