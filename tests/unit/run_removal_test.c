/* Takes one barrier, fence or wait at a time out of correct kernels. */
#include <string.h>

#include "../run/rig.h"
#include "support/arena.h"

const char test_suite_name[] = "run_removal";

enum {
    SEEDS = 6,
    WORDS = 2048 /* of the data */
};

/* These mark what is taken out. */
#define NEEDED(text) "/*<*/" text "/*>*/"
#define SPARE(text) "/*<?*/" text "/*>*/"

#define SHARED ".shared .align 1024 .b8 tile[4096]; .shared .align 8 .b64 full, empty;"

/* %r1 is the thread's word of the tile, and %r2 its mirror image. %r5 sums, and %r6 counts rounds.
 */
#define START                                                                                      \
    "mov.u32 %r1, tile; xor.b32 %r2, %thread, 63; mad.lo.u32 %r2, %r2, 4, %r1;"                    \
    "mad.lo.u32 %r1, %thread, 4, %r1; setp.eq.u32 %p1, %thread, 0; mov.u32 %r5, 0; mov.u32 %r6, "  \
    "0;"
#define ROUNDS(body)                                                                               \
    "{ round: and.b32 %r7, %r6, 1; mad.wide.u32 %rd1, %r6, 256, %mine;" body                       \
    "add.u32 %r6, %r6, 1; setp.lt.u32 %p2, %r6, 3; @%p2 bra round; }"
#define PUT "ld.u32 %r3, [%rd1]; st.shared.u32 [%r1], %r3;"
#define ADD "ld.shared.u32 %r3, [%r2]; mad.lo.u32 %r5, %r5, 3, %r3;"
#define END "st.u32 [%mine+4096], %r5;"
#define WAIT(on)                                                                                   \
    "{ again: mbarrier.try_wait.parity.shared.b64 %p3, [" on "], %r7; @!%p3 bra again; }"
#define INIT(a, b)                                                                                 \
    "@%p1 mbarrier.init.shared.b64 [full], " #a "; @%p1 mbarrier.init.shared.b64 [empty], " #b ";"
#define CLUSTER_SYNC "barrier.cluster.arrive; barrier.cluster.wait;"

static const struct kernel {
    uint32_t blocks, threads, cluster;
    const char *body;
} kernels[] = {
    /* Tiles. */
    {1, 64, 1,
     START SPARE("bar.sync 0;") ROUNDS(PUT NEEDED("bar.sync 0;") ADD NEEDED("bar.sync 0;")) END},
    /* The end of a reduction. */
    {1, 64, 1,
     START "st.shared.u32 [%r1], %thread;" NEEDED(
         "bar.sync 0;") "mov.u32 %r6, 32; setp.ge.u32 %p2, %thread, 32; @%p2 ret;"
                        "halve: mad.lo.u32 %r2, %r6, 4, %r1; ld.shared.u32 %r3, [%r2]; "
                        "ld.shared.u32 %r5, [%r1];"
                        "add.u32 %r5, %r5, %r3;" NEEDED("bar.warp.sync -1;") "st.shared.u32 [%r1], "
                                                                             "%r5;" NEEDED(
                                                                                 "bar.warp.sync "
                                                                                 "-1;") "shr.u32 "
                                                                                        "%r6, %r6, "
                                                                                        "1; "
                                                                                        "setp.ne."
                                                                                        "u32 %p2, "
                                                                                        "%r6, 0; "
                                                                                        "@%p2 bra "
                                                                                        "halve"
                                                                                        ";" END},
    /* A lock. */
    {3, 32, 1,
     "lock: atom.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra lock;" NEEDED(
         "membar.gl;") "ld.u32 %r2, [%data+4]; add.u32 %r2, %r2, %index; st.u32 [%data+4], "
                       "%r2;" NEEDED("membar.gl;") "atom.exch.b32 %r1, [%data], 0;" SPARE("membar."
                                                                                          "gl;")},
    /* A barrier of the grid. */
    {2, 64, 1,
     START "st.u32 [%mine+512], %index;" NEEDED("bar.sync 0;") "@!%p1 bra met;" NEEDED(
         "fence.gpu;") "red.add.u32 [%data], 1;" NEEDED("again: ld.relaxed.gpu.u32 %r3, [%data]; "
                                                        "setp.ne.u32 %p2, %r3, 2; @%p2 bra again;")
         NEEDED("fence.gpu;") "met:" NEEDED(
             "bar.sync 0;") "xor.b32 %r3, %index, 127; mad.wide.u32 %rd1, %r3, 4, %data; ld.u32 "
                            "%r5, [%rd1+512];" END},
    /* Copies. */
    {1, 64, 1,
     START ROUNDS("cp.async.ca.shared.global [%r1], [%rd1], 4;" NEEDED("cp.async.commit_group;")
                      NEEDED("cp.async.wait_group 0;") NEEDED("bar.sync 0;")
                          ADD NEEDED("bar.sync 0;")) END},
    /* A stage that bulk copies fill. */
    {1, 64, 1,
     START INIT(1, 64) NEEDED("bar.sync 0;") ROUNDS(
         "@%p1 mbarrier.arrive.expect_tx.shared.b64 _, [full], 256;"
         "@%p1 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [tile], [%rd1], "
         "256, [full];" NEEDED(WAIT("full")) ADD NEEDED("mbarrier.arrive.shared.b64 _, [empty];")
             NEEDED(WAIT("empty"))) END},
    /* One that they empty. */
    {1, 64, 1,
     START ROUNDS(PUT NEEDED("fence.proxy.async;") NEEDED(
         "bar.sync 0;") "@%p1 cp.async.bulk.global.shared::cta.bulk_group [%rd1+4096], [tile], "
                        "256;" NEEDED("cp.async.bulk.commit_group;")
                            NEEDED("cp.async.bulk.wait_group.read 0;")
                                NEEDED("bar.sync 0;")) "cp.async.bulk.wait_group 0;"},
    /* Peers. */
    {2, 64, 2,
     START "mov.u32 %r3, %cluster_ctarank; xor.b32 %r3, %r3, 1; mapa.shared::cluster.u32 %r2, %r2, "
           "%r3;" ROUNDS(PUT SPARE("bar.sync 0;") NEEDED(
               CLUSTER_SYNC) "ld.shared::cluster.u32 %r5, [%r2];" NEEDED(CLUSTER_SYNC)) END},
    /* A warpgroup's product, with both matrices in the tile. */
    {1, 128, 1,
     START
     "mov.u32 %r3, tile; shr.u32 %r3, %r3, 4; mad.wide.u32 %rd2, %r3, 1, 0x1000080000;"
     "shl.b32 %r3, %thread, 4; mov.u32 %r1, tile; add.u32 %r1, %r1, %r3; setp.ne.u32 %p4, %r1, "
     "%r1;" ROUNDS(
         "add.u32 %r3, %r6, 0x3c003c00; st.shared.v4.u32 [%r1], {%r3, %r3, %r3, %r3};" NEEDED(
             "fence.proxy.async;")
             NEEDED("bar.sync 0;") "wgmma.fence.sync.aligned;"
                                   "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%f0, %f1, "
                                   "%f2, %f3}, %rd2, %rd2, %p4, 1, 1, 0, 0;"
                                   "wgmma.commit_group.sync.aligned;" NEEDED(
                                       "wgmma.wait_group.sync.aligned 0;")) "st.f32 [%mine+4096], "
                                                                            "%f0;"},
};

/* Whether there is a finding. */
static bool run(const struct kernel *kernel, const char *body, uint64_t seed, uint32_t *words)
{
    rig *it = rig_new(&(ptx_run_device_options){.seed = seed}, SHARED, body);

    for (uint32_t i = 0; i < WORDS; i++)
        it->words[i] = i * i;
    rig_launch_with(it, (ptx_run_launch_options){.grid = {kernel->blocks, 1, 1},
                                                 .block = {kernel->threads, 1, 1},
                                                 .cluster = {kernel->cluster, 1, 1}});
    memcpy(words, it->words, WORDS * sizeof *words);

    const ptx_run_finding *first = ptx_run_finding_at(it->device, 0);
    const bool is_reported = first != NULL;

    ck_assert_msg(!first || body != kernel->body, "%s", first ? first->message : "");
    rig_free(it);
    return is_reported;
}

START_TEST(a_finding_follows_each_removal_that_can_change_the_result)
{
    const struct kernel *kernel = &kernels[_i];
    uint32_t right[WORDS], words[WORDS];
    char body[4096];

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        run(kernel, kernel->body, seed, seed == 0 ? right : words);
        ck_assert(seed == 0 || memcmp(words, right, sizeof right) == 0);
    }
    for (const char *mark = strstr(kernel->body, "/*<"); mark; mark = strstr(mark + 1, "/*<")) {
        const int length = (int)(strstr(mark, "/*>") - mark);
        const bool is_needed = mark[3] != '?';

        memset((char *)memcpy(body, kernel->body, strlen(kernel->body) + 1) + (mark - kernel->body),
               ' ', (size_t)length);
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            ck_assert_msg(run(kernel, body, seed, words) == is_needed,
                          "seed %d, without %.*s at %td", (int)seed, length, mark,
                          mark - kernel->body);
            ck_assert(is_needed || memcmp(words, right, sizeof right) == 0);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_finding_follows_each_removal_that_can_change_the_result, 0,
                        COUNT_OF(kernels));
}
