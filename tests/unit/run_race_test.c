/* The check `race`, beyond the manual's litmus tests. */
#include <stdio.h>
#include <string.h>

#include "../run/verdicts.h"
#include "support/arena.h"

const char test_suite_name[] = "run_race";

#define SHARED ".shared .align 128 .b8 tile[1024]; .shared .align 8 .b64 bar;"

/* %r1 is the thread's word of the tile, and %r2 that of the thread whose number differs by `bits`.
 */
#define WORDS(bits)                                                                                \
    "mov.u32 %r1, tile; xor.b32 %r2, %thread, " #bits "; mad.lo.u32 %r2, %r2, 4, %r1;"             \
    "mad.lo.u32 %r1, %thread, 4, %r1; setp.eq.u32 %p1, %thread, 0;"
#define PUT "st.shared.u32 [%r1], %index;"
#define GET "ld.shared.u32 %r3, [%r2];"
#define HALVES "and.b32 %r4, %thread, 16; shl.b32 %r4, 0xffff, %r4; bar.warp.sync %r4;"
#define COPY "cp.async.ca.shared.global [%r1], [%mine], 4;"
#define BULK_STORE                                                                                 \
    "@%p1 cp.async.bulk.global.shared::cta.bulk_group [%data], [tile], 256; "                      \
    "cp.async.bulk.commit_group;"
#define INCREMENT "ld.u32 %r8, [%data]; add.u32 %r9, %r8, 1; @%p1 st.u32 [%data], %r9;"
#define FENCE "fence.proxy.async;"
#define CLUSTER_SYNC "barrier.cluster.arrive; barrier.cluster.wait;"
#define PEER_GET                                                                                   \
    "mov.u32 %r4, %cluster_ctarank; xor.b32 %r4, %r4, 1; mapa.shared::cluster.u32 %r4, %r1, %r4; " \
    "ld.shared::cluster.u32 %r3, [%r4];"
#define COUNT_BLOCKS                                                                               \
    "@!%p1 ret; membar.gl; atom.inc.u32 %r3, [%data+60000], 999; setp.ne.u32 %p2, %r3, 99; @%p2 "  \
    "ret; membar.gl;"

static const verdict verdicts[] = {
    {"lanes", "another lane", 1, 32, WORDS(1) PUT GET},
    {"lanes that meet", NULL, 1, 32, WORDS(1) PUT "bar.warp.sync -1;" GET},
    {"any collective", NULL, 1, 32, WORDS(1) PUT "match.any.sync.b32 %r4, %r1, -1;" GET},
    {"within a half", NULL, 1, 32, WORDS(15) PUT HALVES GET},
    {"across halves", "another lane", 1, 32, WORDS(16) PUT HALVES GET},
    {"warps", "another warp", 1, 64, WORDS(32) PUT "bar.warp.sync -1;" GET},
    {"the cause of an unwritten value", "another warp", 1, 64,
     WORDS(32) PUT GET "st.u32 [%mine], %r3;"},
    {"a barrier of other warps", "no barrier", 1, 128,
     WORDS(64) PUT "shr.u32 %r4, %thread, 6; bar.sync %r4, 64;" GET},
    {"an arrival acquires nothing", "another warp", 1, 64,
     WORDS(32) PUT
     "setp.lt.u32 %p2, %thread, 32; @%p2 bar.arrive 1, 64; @!%p2 bar.sync 1, 64;" GET},
    {"an exit counts as an arrival", NULL, 1, 64,
     WORDS(32) PUT "setp.lt.u32 %p2, %thread, 40; @%p2 ret; bar.sync 0;" GET},
    {"a lane's own copy", NULL, 1, 64, WORDS(0) COPY "cp.async.wait_all;" GET},
    {"a neighbour's copy", "another lane", 1, 64, WORDS(1) COPY "cp.async.wait_all;" GET},
    {"the copy of the one lane that has not waited", "no wait", 1, 64,
     WORDS(8) COPY "setp.ne.u32 %p2, %thread, 45; @%p2 cp.async.wait_all; bar.sync 0; @%p2 " GET},
    {"the rest of a copy's zeroes", "no wait", 1, 32,
     WORDS(0) "cp.async.ca.shared.global [%r1], [%mine], 4, 1; ld.shared.u8 %r3, [%r1+3];"},
    {"the same value", NULL, 3, 64, "st.u32 [%data], 5; st.shared.v2.u32 [tile], {1, 2};"},
    {"lanes of one store", "another lane", 1, 32, "st.u32 [%data], %thread;"},
    {"different values", "another block", 3, 1, "add.u32 %r1, %index, 1; st.u32 [%data], %r1;"},
    {"neighbouring bytes", NULL, 3, 33,
     "cvt.u64.u32 %rd1, %index; add.u64 %rd1, %rd1, %data; st.u8 [%rd1], %index;"},
    {"a byte of a word", "another block", 2, 1,
     "setp.eq.u32 %p1, %index, 0; @%p1 st.u8 [%data+3], 1; @!%p1 ld.u32 %r1, [%data];"},
    {"one writer among many readers", "another block", 300, 32,
     "ld.u32 %r1, [%data]; setp.eq.u32 %p1, %index, 9599; bar.sync 0; @%p1 st.u32 [%data], 1;"},
    {"a read under many scattered ones", "another block", 300, 32,
     "setp.eq.u32 %p1, %index, 0; @%p1 ld.u32 %r3, [%data+12]; mul.lo.u32 %r1, %thread, 13; "
     "and.b32 %r1, %r1, 31;"
     "mad.wide.u32 %rd1, %r1, 4, %data; ld.relaxed.gpu.u32 %r3, [%rd1]; setp.ne.u32 %p1, %r1, 3; "
     "@%p1 ld.u32 %r3, [%rd1];"
     "setp.eq.u32 %p1, %index, 9599; @%p1 st.relaxed.gpu.u32 [%data+12], 1;"},
    {"a plain write under many atomics", "another block", 2, 1024,
     "setp.eq.u32 %p1, %index, 0; @%p1 st.u32 [%data], 1; bar.sync 0; red.add.u32 [%data], 1;"},
    {"the guess of a swap", NULL, 2, 32,
     "ld.u32 %r1, [%data]; again: mov.u32 %r2, %r1; add.u32 %r3, %r1, 1;"
     "atom.cas.b32 %r1, [%data], %r2, %r3; setp.ne.u32 %p1, %r1, %r2; @%p1 bra again;"},
    {"readers that drop the value", NULL, 1, 64, WORDS(0) INCREMENT},
    {"readers that use it", "races", 1, 64, WORDS(0) INCREMENT "st.u32 [%mine+4], %r8;"},
    {"two that write it back", "another lane", 1, 32, "setp.lt.u32 %p1, %thread, 2;" INCREMENT},
    {"the last block", NULL, 100, 64,
     WORDS(0) "st.u32 [%mine], 1; bar.sync 0;" COUNT_BLOCKS
              "ld.u32 %r3, [%data+20]; ld.u32 %r3, [%data+20020]; st.u32 [%data+60000], 0;"},
    {"a fence speaks for its own thread", "another", 100, 32,
     WORDS(0) "st.u32 [%mine], 1; membar.gl;" COUNT_BLOCKS "ld.u32 %r3, [%data+20];"},

    {"a copy, in its own thread", "no wait", 1, 32, WORDS(0) COPY GET "cp.async.wait_all;"},
    {"a copy that is waited for", NULL, 1, 32, WORDS(0) COPY "cp.async.wait_all;" GET},
    {"the copy of another lane", "races", 1, 32, WORDS(1) COPY "cp.async.wait_all;" GET},
    {"a barrier before the wait", "races", 1, 64,
     WORDS(32) COPY "bar.sync 0; cp.async.wait_all;" GET},
    {"no proxy fence", "fence.proxy.async", 1, 64, WORDS(0) PUT "bar.sync 0;" BULK_STORE},
    {"the writers' proxy fence", NULL, 1, 64,
     WORDS(0) PUT FENCE "bar.sync 0;" BULK_STORE "cp.async.bulk.wait_group 0;"},
    {"the reader's proxy fence", NULL, 1, 64,
     WORDS(0) PUT "bar.sync 0; @%p1 " FENCE BULK_STORE "cp.async.bulk.wait_group 0;"},
    {"a proxy fence too soon", "fence.proxy.async", 1, 64,
     WORDS(0) PUT "@%p1 " FENCE "bar.sync 0;" BULK_STORE},
    {"a proxy fence for another space", "fence.proxy.async", 1, 64,
     WORDS(0) PUT "fence.proxy.async.global; bar.sync 0;" BULK_STORE},
    {"a wait for reads frees the source", NULL, 1, 64,
     WORDS(0) PUT FENCE "bar.sync 0;" BULK_STORE
                        "cp.async.bulk.wait_group.read 0; bar.sync 0;" PUT},
    {"but not the destination", "no wait", 1, 64,
     WORDS(0) PUT FENCE "bar.sync 0;" BULK_STORE
                        "cp.async.bulk.wait_group.read 0; bar.sync 0; ld.u32 %r3, [%mine];"},
};

static const verdict pairs[] = {
    {"a peer", NULL, 4, 32, WORDS(0) PUT CLUSTER_SYNC PEER_GET CLUSTER_SYNC},
    {"a relaxed arrival", "another block", 2, 32,
     WORDS(0) PUT "barrier.cluster.arrive.relaxed; barrier.cluster.wait;" PEER_GET CLUSTER_SYNC},
    {"a peer that may be gone", "the exit", 2, 32, WORDS(0) PUT CLUSTER_SYNC PEER_GET},
};

START_TEST(a_kernel_gets_its_verdict)
{
    assert_verdict(&verdicts[_i], PTX_RUN_RACE, SHARED, 0);
}
END_TEST

START_TEST(a_cluster_of_two_gets_its_verdict)
{
    assert_verdict(&pairs[_i], PTX_RUN_RACE, SHARED, 2);
}
END_TEST

START_TEST(a_race_is_reported_once_with_both_threads_and_lines)
{
    rig *it = rig_new(NULL, SHARED ".file 1 \"k.cu\"\n",
                      WORDS(32) "\n.loc 1 7 0\n" PUT PUT "\n.loc 1 9 0\n" GET GET);

    assert_ok(rig_launch(it, 5, 64));
    assert_ok(rig_launch(it, 5, 64));
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 1);

    const ptx_run_finding *race = rig_assert_finding(it, PTX_RUN_RACE, "shared variable 'tile'");

    ck_assert_uint_eq(
        race->stack->source_position.line * race->next_note->stack->source_position.line, 7 * 9);
    ck_assert_uint_eq(race->thread.x ^ race->next_note->thread.x, 32);
    ptx_run_findings_clear(it->device);
    assert_ok(rig_launch(it, 1, 64));
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 1);
    rig_free(it);
}
END_TEST

/* Random kernels, against a comparison of every pair of accesses. */

enum {
    THREADS = 64,
    STEPS = 4,
    BYTES = 1024,
    KERNELS = 400
};

typedef struct step {
    uint32_t size, stride, start; /* a thread touches element start + thread * stride */
    uint32_t first, count;        /* of the threads that do */
    bool writes;
    uint32_t meeting; /* then each so many threads synchronize */
} step;

static step random_step(uint64_t *state)
{
    static const uint32_t strides[] = {1, 1, 1, 0, 2, 3, 33, UINT32_MAX},
                          meetings[] = {1, 16, 32, 64};
    const bool is_whole = random_below(state, 2);

    return (step){.size = 1U << random_below(state, 4),
                  .stride = strides[random_below(state, COUNT_OF(strides))],
                  .start = random_below(state, 2) * random_below(state, 40),
                  .first = is_whole ? 0 : random_below(state, THREADS),
                  .count = is_whole ? THREADS : 1 + random_below(state, 20),
                  .writes = random_below(state, 2),
                  .meeting = meetings[random_below(state, COUNT_OF(meetings))]};
}

static bool conflict(const step *a, uint32_t s, const step *b, uint32_t t)
{
    const uint32_t x = (a->start + s * a->stride) * a->size % BYTES;
    const uint32_t y = (b->start + t * b->stride) * b->size % BYTES;

    return s - a->first < a->count && t - b->first < b->count && (a->writes || b->writes) &&
           x < y + b->size && y < x + a->size;
}

static bool has_race(const step *steps)
{
    for (const step *a = steps; a < steps + STEPS; a++) {
        uint32_t together = 1;

        for (const step *b = a; b < steps + STEPS; b++) {
            for (uint32_t pair = 0; pair < THREADS * THREADS; pair++) {
                const uint32_t s = pair / THREADS, t = pair % THREADS;

                if (s / together != t / together && conflict(a, s, b, t))
                    return true;
            }
            together = b->meeting > together ? b->meeting : together;
        }
    }
    return false;
}

/* Each byte that is stored tells its thread and its step. */
static int print_step(char *text, size_t room, const step *it, uint32_t index)
{
    char access[64];

    snprintf(access, sizeof access,
             it->writes ? "st.u%u [%%rd1], %%rd2;" : "ld.u%u %%rd2, [%%rd1];", 8 * it->size);
    return snprintf(
        text, room,
        "mad.lo.u32 %%r1, %%thread, %u, %u; mul.lo.u32 %%r1, %%r1, %u; rem.u32 %%r1, %%r1, %d;"
        "mad.wide.u32 %%rd1, %%r1, 1, %%rd0; mad.wide.u32 %%rd2, %%thread, %d, %u;"
        "mul.lo.u64 %%rd2, %%rd2, 0x0101010101010101; sub.u32 %%r2, %%thread, %u;"
        "setp.lt.u32 %%p1, %%r2, %u; @%%p1 %s %s",
        it->stride, it->start, it->size, BYTES, STEPS, index, it->first, it->count, access,
        it->meeting == 64   ? "bar.sync 0;"
        : it->meeting == 32 ? "bar.warp.sync -1;"
        : it->meeting == 16 ? HALVES
                            : "");
}

START_TEST(a_random_kernel_is_reported_if_and_only_if_it_races)
{
    uint64_t state = 16;
    uint32_t racy = 0;

    for (uint32_t kernel = 0; kernel < KERNELS; kernel++) {
        step steps[STEPS];
        char body[4096];
        size_t length = (size_t)sprintf(
            body, "%s", kernel % 2 ? "mov.u64 %rd0, %data;" : "cvta.shared.u64 %rd0, tile;");

        for (uint32_t i = 0; i < STEPS; i++) {
            steps[i] = random_step(&state);
            length += (size_t)print_step(body + length, sizeof body - length, &steps[i], i);
        }

        rig *it = rig_new(&(ptx_run_device_options){.seed = kernel % 5}, SHARED, body);

        assert_ok(rig_launch(it, 1, THREADS));
        racy += has_race(steps);
        ck_assert_msg((ptx_run_finding_count(it->device) > 0) == has_race(steps), "kernel %u: %s",
                      kernel, body);
        rig_free(it);
    }
    ck_assert(racy > KERNELS / 5 && racy < 4 * KERNELS / 5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_kernel_gets_its_verdict, 0, COUNT_OF(verdicts));
    tcase_add_loop_test(tests, a_cluster_of_two_gets_its_verdict, 0, COUNT_OF(pairs));
    tcase_add_test(tests, a_race_is_reported_once_with_both_threads_and_lines);
    tcase_add_test(tests, a_random_kernel_is_reported_if_and_only_if_it_races);
}
