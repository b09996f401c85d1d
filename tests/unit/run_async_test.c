/* `cp.async`, bulk copies, mbarriers and clusters. */
#include "../run/matrices.h"
#include "support/arena.h"

const char test_suite_name[] = "run_async";

#define SHARED ".shared .align 128 .b8 tile[1024]; .shared .align 8 .b64 bar;"

/* %r1 is the address of the thread's word of the tile, which holds 7; its word of the data holds
 * 100 more than its index. */
#define START                                                                                      \
    "mov.u32 %r1, tile; mad.lo.u32 %r1, %thread, 4, %r1; st.shared.u32 [%r1], 7;"                  \
    "add.u32 %r2, %index, 100; st.global.u32 [%mine], %r2; setp.eq.u32 %p1, %thread, 0;"
#define INIT(count)                                                                                \
    "@%p1 mbarrier.init.shared.b64 [bar], " #count "; fence.proxy.async; bar.sync 0;"
#define WAIT "{ again: mbarrier.try_wait.parity.shared.b64 %p2, [bar], 0; @!%p2 bra again; }"
#define EXPECT(bytes) "@%p1 mbarrier.arrive.expect_tx.shared.b64 _, [bar], " #bytes ";"
#define BULK_LOAD "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes"
#define OUTPUT "ld.shared.u32 %r3, [%r1]; st.global.u32 [%mine], %r3;"
#define CLUSTER_SYNC "barrier.cluster.arrive; barrier.cluster.wait;"
#define COPY "cp.async.ca.shared.global [%r1], [%mine], 4;"

/* Some kernels here race, to show when an operation completes. */
static rig *launch(const char *body, uint32_t blocks, uint32_t threads)
{
    rig *it = rig_new(&(ptx_run_device_options){.size = sizeof(ptx_run_device_options),
                                                .jobs = 1,
                                                .unchecked = PTX_RUN_RACE},
                      SHARED, body);

    rig_launch_with(it, (ptx_run_launch_options){.grid = {blocks, 1, 1},
                                                 .block = {threads, 1, 1},
                                                 .cluster = {blocks, 1, 1}});
    return it;
}

static rig *run(const char *body, uint32_t blocks, uint32_t threads)
{
    rig *it = launch(body, blocks, threads);

    if (ptx_run_finding_count(it->device) > 0)
        ck_abort_msg("%s", ptx_run_finding_at(it->device, 0)->message);
    return it;
}

static const struct {
    const char *body;
    bool has_landed;
} waits[] = {
    {START COPY "cp.async.wait_all;" OUTPUT, true},
    {START COPY "cp.async.commit_group; cp.async.wait_group 0;" OUTPUT, true},
    {START COPY "cp.async.commit_group; cp.async.commit_group; cp.async.wait_group 1;" OUTPUT,
     true},
    {START COPY "cp.async.commit_group; cp.async.wait_group 1;" OUTPUT, false},
    {START COPY "cp.async.wait_group 0;" OUTPUT, false},
    {START COPY "cp.async.commit_group; cp.async.bulk.wait_group 0; bar.sync 0;" OUTPUT, false},
    {START INIT(64) COPY "cp.async.mbarrier.arrive.noinc.shared.b64 [bar];" WAIT OUTPUT, true},
    {START INIT(64) COPY "cp.async.mbarrier.arrive.shared.b64 [bar];"
                         "mbarrier.arrive.shared.b64 _, [bar];" WAIT OUTPUT,
     true},
    {START INIT(64) COPY "mbarrier.arrive.shared.b64 _, [bar];" WAIT OUTPUT, false},
    {START INIT(1) EXPECT(256) "@%p1 " BULK_LOAD " [tile], [%data], 256, [bar];" WAIT OUTPUT, true},
    {START INIT(1) EXPECT(256) "@%p1 " BULK_LOAD " [tile], [%data], 256, [bar]; bar.sync 0;"
                               "mbarrier.try_wait.parity.shared.b64 %p2, [bar], 0;" OUTPUT,
     false},
    {START COPY
     "spin: ld.volatile.shared.u32 %r3, [%r1]; setp.eq.u32 %p2, %r3, 7; @%p2 bra spin;" OUTPUT,
     true},
};

START_TEST(a_copy_lands_only_when_it_is_waited_for)
{
    rig *it = run(waits[_i].body, 1, 64);

    assert_words(it, 64, waits[_i].has_landed ? 100 + i : 7);
    rig_free(it);
}
END_TEST

START_TEST(each_lane_counts_its_own_groups)
{
    rig *it = run(START COPY "cp.async.commit_group; setp.lt.u32 %p2, %thread, 5;"
                             "@%p2 cp.async.commit_group; cp.async.wait_group 1;" OUTPUT,
                  1, 32);

    assert_words(it, 32, i < 5 ? 100 + i : 7);
    rig_free(it);
}
END_TEST

START_TEST(a_short_or_ignored_source_is_filled_with_zeroes)
{
    rig *it =
        run(START "st.global.u32 [%mine], 0x44332211; rem.u32 %r4, %thread, 5;"
                  "cp.async.ca.shared.global [%r1], [%mine], 4, %r4; cp.async.wait_all;"
                  "mov.u64 %rd1, 0; @%p1 st.shared.u32 [%r1], 9;"
                  "@%p1 cp.async.ca.shared.global [%r1], [%rd1], 4, %p1; cp.async.wait_all;" OUTPUT,
            1, 32);

    assert_words(it, 32, 0x44332211 & ((UINT64_C(1) << i % 5 * 8) - 1));
    rig_free(it);
}
END_TEST

START_TEST(a_warp_that_skips_the_wait_sees_old_data)
{
    rig *it = run(START INIT(1)
                      EXPECT(256) "@%p1 " BULK_LOAD " [tile], [%data], 256, [bar];"
                                  "setp.ge.u32 %p3, %thread, 32; @%p3 bra skip;" WAIT
                                  "skip: ld.shared.u32 %r3, [%r1]; st.global.u32 [%mine+256], %r3;",
                  1, 64);

    assert_words(it, 128, i < 96 ? 100 + i % 64 : 7);
    rig_free(it);
}
END_TEST

#define BULK_STORE                                                                                 \
    START "fence.proxy.async; bar.sync 0;"                                                         \
          "@%p1 cp.async.bulk.global.shared::cta.bulk_group [%data], [tile], 128;"                 \
          "cp.async.bulk.commit_group;"
#define OVERWRITE_AND_LOOK                                                                         \
    "bar.sync 0; st.shared.u32 [%r1], 8; ld.global.u32 %r3, [%mine]; st.global.u32 [%mine+128], "  \
    "%r3;"

START_TEST(a_bulk_store_reads_and_writes_as_late_as_its_wait_allows)
{
    rig *all = run(BULK_STORE "cp.async.bulk.wait_group 0;" OVERWRITE_AND_LOOK, 1, 32);
    rig *reads = run(BULK_STORE "cp.async.bulk.wait_group.read 0;" OVERWRITE_AND_LOOK, 1, 32);
    rig *none = run(BULK_STORE OVERWRITE_AND_LOOK, 1, 32);

    assert_words(all, 64, 7);
    assert_words(reads, 64, i < 32 ? 7 : 100 + i - 32);
    assert_words(none, 64, i < 32 ? 8 : 100 + i - 32);
    rig_free(all);
    rig_free(reads);
    rig_free(none);
}
END_TEST

START_TEST(many_bulk_reductions_whose_writes_nobody_awaits_all_land)
{
    rig *it = run(START "fence.proxy.async; bar.sync 0; mov.u32 %r4, 0; more:"
                        "@%p1 cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32"
                        " [%data], [tile], 128;"
                        "cp.async.bulk.commit_group; cp.async.bulk.wait_group.read 1;"
                        "add.u32 %r4, %r4, 1; setp.lt.u32 %p2, %r4, 50; @%p2 bra more;",
                  1, 32);

    assert_words(it, 32, 100 + i + 50 * 7);
    rig_free(it);
}
END_TEST

START_TEST(an_mbarrier_counts_arrivals_through_its_phases)
{
    rig *it =
        run(START INIT(
                5) "mbarrier.test_wait.parity.shared.b64 %p2, [bar], 1; selp.u32 %r4, 1, 0, %p2;"
                   "mbarrier.arrive.noComplete.shared.b64 %rd1, [bar], 2;"
                   "mbarrier.pending_count.b64 %r5, %rd1;"
                   "mbarrier.arrive_drop.shared.b64 _, [bar], 2;"
                   "mbarrier.test_wait.shared.b64 %p2, [bar], %rd1; selp.u32 %r6, 1, 0, %p2;"
                   "mbarrier.expect_tx.shared.b64 [bar], 16; mbarrier.arrive.shared.b64 _, [bar];"
                   "mbarrier.test_wait.shared.b64 %p2, [bar], %rd1; selp.u32 %r7, 1, 0, %p2;"
                   "mbarrier.complete_tx.shared.b64 [bar], 16;"
                   "mbarrier.test_wait.shared.b64 %p2, [bar], %rd1; selp.u32 %r8, 1, 0, %p2;"
                   "mbarrier.arrive.noComplete.b64 %rd1, [bar], 1; mbarrier.pending_count.b64 %r9, "
                   "%rd1;"
                   "st.global.v4.u32 [%data], {%r4, %r5, %r6, %r7}; st.global.v2.u32 [%data+16], "
                   "{%r8, %r9};",
            1, 1);

    assert_words(it, 6, (uint32_t[]){1, 5, 0, 0, 1, 3}[i]);
    rig_free(it);
}
END_TEST

#define NEXT_BLOCK "mov.u32 %r4, %cluster_ctarank; add.u32 %r4, %r4, 1; rem.u32 %r4, %r4, 3;"

START_TEST(a_block_reads_its_peers_shared_memory)
{
    rig *it =
        run(START "st.shared.u32 [%r1], %index;" CLUSTER_SYNC NEXT_BLOCK
                  "mapa.shared::cluster.u32 %r5, %r1, %r4; ld.shared::cluster.u32 %r6, [%r5];"
                  "cvt.u64.u32 %rd1, %r1; cvta.shared.u64 %rd1, %rd1; mapa.u64 %rd2, %rd1, %r4;"
                  "ld.u32 %r7, [%rd2]; getctarank.u64 %r8, %rd2; getctarank.u64 %r9, %rd1;"
                  "add.u32 %r6, %r6, %r7; mad.lo.u32 %r6, %r8, 1000, %r6;"
                  "mad.lo.u32 %r6, %r9, 10000, %r6; st.global.u32 [%mine], %r6;" CLUSTER_SYNC,
            3, 40);

    assert_words(it, 120, 2 * ((i + 40) % 120) + (i / 40 + 1) % 3 * 1000 + i / 40 * 10000);
    rig_free(it);
}
END_TEST

START_TEST(the_clusters_barrier_does_not_wait_for_threads_that_exit)
{
    rig *it = run(
        "setp.ge.u32 %p1, %index, 70; @%p1 exit; red.global.add.u32 [%data+512], 1;" CLUSTER_SYNC
        "ld.global.u32 %r1, [%data+512]; st.global.u32 [%mine], %r1;",
        3, 40);

    assert_words(it, 120, i < 70 ? 70 : 0);
    rig_free(it);
}
END_TEST

START_TEST(a_multicast_reaches_the_blocks_of_its_mask)
{
    rig *it = run(START INIT(1) CLUSTER_SYNC
                  "mov.u32 %r4, %ctaid.x; setp.eq.u32 %p3, %r4, 1; setp.eq.u32 %p4, %index, 32; "
                  "mov.u16 %h1, 5;"
                  "@%p4 " BULK_LOAD ".multicast::cluster [tile], [%data], 128, [bar], %h1;"
                  "@%p3 bra skip;" EXPECT(128) WAIT "skip:" CLUSTER_SYNC OUTPUT,
                  3, 32);

    assert_words(it, 96, i / 32 == 1 ? 7 : 100 + i % 32);
    rig_free(it);
}
END_TEST

static const struct {
    const char *instruction;
    uint32_t added;
} remote_stores[] = {
    {"st.async.shared::cluster.mbarrier::complete_tx::bytes.u32 [%r5], %index, [%r6];", 0},
    {"red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32"
     " [%r5], %index, [%r6];",
     7},
    {"st.shared.u32 [%r1+512], %index; fence.proxy.async; bar.sync 0;"
     "@%p1 cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes"
     " [%r5], [tile+512], 128, [%r6];",
     0},
};

START_TEST(a_block_sends_to_its_peer)
{
    const char *body =
        text_of("%s%s%s",
                START INIT(1) CLUSTER_SYNC NEXT_BLOCK "mapa.shared::cluster.u32 %r5, %r1, %r4;"
                                                      "mapa.shared::cluster.u32 %r6, bar, %r4;",
                remote_stores[_i].instruction, EXPECT(128) WAIT OUTPUT CLUSTER_SYNC);

    rig *it = run(body, 3, 32);

    assert_words(it, 96, (i + 64) % 96 + remote_stores[_i].added);
    rig_free(it);
}
END_TEST

START_TEST(a_copy_over_an_unused_mbarrier_needs_no_proxy_fence)
{
    rig *it = rig_run(SHARED,
                      START INIT(1) "mbarrier.init.shared.b64 [tile], 1;" EXPECT(16) BULK_LOAD
                      " [tile], [%data], 16, [bar];" WAIT
                      "ld.shared.u32 %r3, [%r1]; st.global.u32 [%data+4], %r3;",
                      1, 1);

    assert_words(it, 2, 100);
    rig_free(it);
}
END_TEST

START_TEST(lanes_that_issue_the_same_bulk_store_do_not_race)
{
    rig *it = rig_run(
        SHARED,
        START "fence.proxy.async; bar.sync 0; and.b32 %r4, %thread, 16; shl.b32 %r4, %r4, 2;"
              "mad.wide.u32 %rd1, %r4, 1, %data;"
              "cp.async.bulk.global.shared::cta.bulk_group [%rd1], [tile], 64;"
              "cp.async.bulk.commit_group; setp.eq.u32 %p2, %thread, 21;"
              "@%p2 cp.async.bulk.wait_group 0; @%p2 ld.global.u32 %r3, [%mine];"
              "@%p2 st.global.u32 [%data+128], %r3;",
        1, 32);

    assert_words(it, 33, 7);
    rig_free(it);
}
END_TEST

START_TEST(the_forms_of_sm_100_write_global_memory)
{
    rig *it = rig_for_target(
        "sm_100", SHARED,
        "st.async.release.gpu.global.f32 [%data], 1.0;"
        "st.async.release.gpu.global.u8 [%data+5], 3;"
        "st.global.u32 [%data+8], 4; red.async.release.gpu.global.add.u32 [%data+8], 5;"
        "st.shared.v2.u64 [tile], {-1, -1}; st.bulk.shared::cta [tile], 8, 0;"
        "fence.proxy.async; mov.u64 %rd1, -1; st.global.v2.u64 [%data+16], {%rd1, 0};"
        "fence.proxy.async;"
        "cp.async.bulk.global.shared::cta.bulk_group.cp_mask [%data+16], [tile], 16, 0x8103;");

    launch_cleanly(it, 1);
    assert_words(it, 8,
                 (uint32_t[]){0x3f800000, 0x300, 9, 0, 0xffff0000, ~0U, 0xff, 0xff000000}[i]);
    rig_free(it);
}
END_TEST

static const struct {
    const char *body;
    ptx_run_kind kind;
    const char *text;
} faults[] = {
    {START INIT(1) EXPECT(192) "@%p1 " BULK_LOAD " [tile], [%data], 128, [bar];" WAIT,
     PTX_RUN_DEADLOCK,
     "32 threads wait for the mbarrier at offset 0 of the shared variable 'bar' (8 bytes), whose "
     "phase of parity 0 has 0 of 1 arrival and 64 bytes still due"},
    {START INIT(1) EXPECT(112) "@%p1 " BULK_LOAD " [tile], [%data], 128, [bar];" WAIT,
     PTX_RUN_DEADLOCK, "has got 16 bytes more than it expects"},
    {START INIT(33) "mbarrier.arrive.shared.b64 _, [bar];" WAIT, PTX_RUN_DEADLOCK,
     "has 1 of 33 arrivals still due"},
    {"barrier.cluster.wait;", PTX_RUN_DEADLOCK, "no 'barrier.cluster.arrive' came before"},
    {START WAIT, PTX_RUN_UNINITIALIZED, "mbarrier has not been initialized"},
    {START INIT(1) "@%p1 mbarrier.inval.shared.b64 [bar];" EXPECT(0), PTX_RUN_UNINITIALIZED,
     "invalidated"},
    {START INIT(1) "@%p1 mbarrier.arrive.shared.b64 _, [bar], 2;", PTX_RUN_SYNC,
     "too many arrivals"},
    {START INIT(1) "@%p1 mbarrier.arrive.noComplete.shared.b64 _, [bar], 1;", PTX_RUN_SYNC,
     "completes"},
    {"mbarrier.init.shared.b64 [bar], %thread;", PTX_RUN_SYNC, "from 1 to 1048575, not 0"},
    {"mbarrier.init.shared.b64 [tile+4], 1;", PTX_RUN_MISALIGNED, "8 bytes"},
    {"mbarrier.init.b64 [%data], 1;", PTX_RUN_OUT_OF_BOUNDS, "needs an address in shared memory"},
    {"cp.async.cg.shared.global [tile], [%data+8], 16;", PTX_RUN_MISALIGNED, "16 bytes"},
    {"cp.async.ca.shared.global [tile+4], [%data], 8;", PTX_RUN_MISALIGNED, "8 bytes"},
    {"cp.async.ca.shared.global [tile+1024], [%data], 4;", PTX_RUN_OUT_OF_BOUNDS, "'tile'"},
    {BULK_LOAD " [tile+8], [%data], 16, [bar];", PTX_RUN_MISALIGNED, "16 bytes"},
    {BULK_LOAD " [tile], [%data+8], 16, [bar];", PTX_RUN_MISALIGNED, "16 bytes"},
    {"mov.u32 %r1, 24;" BULK_LOAD " [tile], [%data], %r1, [bar];", PTX_RUN_MISALIGNED, "not 24"},
    {BULK_LOAD " [tile+16], [%data], 1024, [bar];", PTX_RUN_OUT_OF_BOUNDS, "over the end"},
    {"mov.u16 %h1, 2;" BULK_LOAD ".multicast::cluster [tile], [%data], 16, [bar], %h1;",
     PTX_RUN_OUT_OF_BOUNDS, "no block of rank 1"},
    {"mapa.shared::cluster.u32 %r1, tile, 1; ld.shared::cluster.u32 %r2, [%r1];",
     PTX_RUN_OUT_OF_BOUNDS, "read of 4 bytes"},
    {"st.async.shared::cluster.mbarrier::complete_tx::bytes.v2.u32 [tile+4], {1, 2}, [bar];",
     PTX_RUN_MISALIGNED, "8 bytes"},
};

START_TEST(a_fault_names_its_cause)
{
    rig *it = launch(faults[_i].body, 1, 32);

    rig_assert_finding(it, faults[_i].kind, faults[_i].text);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_copy_lands_only_when_it_is_waited_for, 0, COUNT_OF(waits));
    tcase_add_test(tests, each_lane_counts_its_own_groups);
    tcase_add_test(tests, a_short_or_ignored_source_is_filled_with_zeroes);
    tcase_add_test(tests, a_warp_that_skips_the_wait_sees_old_data);
    tcase_add_test(tests, a_bulk_store_reads_and_writes_as_late_as_its_wait_allows);
    tcase_add_test(tests, many_bulk_reductions_whose_writes_nobody_awaits_all_land);
    tcase_add_test(tests, an_mbarrier_counts_arrivals_through_its_phases);
    tcase_add_test(tests, a_block_reads_its_peers_shared_memory);
    tcase_add_test(tests, the_clusters_barrier_does_not_wait_for_threads_that_exit);
    tcase_add_test(tests, a_multicast_reaches_the_blocks_of_its_mask);
    tcase_add_loop_test(tests, a_block_sends_to_its_peer, 0, COUNT_OF(remote_stores));
    tcase_add_test(tests, a_copy_over_an_unused_mbarrier_needs_no_proxy_fence);
    tcase_add_test(tests, lanes_that_issue_the_same_bulk_store_do_not_race);
    tcase_add_test(tests, the_forms_of_sm_100_write_global_memory);
    tcase_add_loop_test(tests, a_fault_names_its_cause, 0, COUNT_OF(faults));
}
