/* `out-of-bounds` and `misaligned`, for each kind of instruction that has an address. */
#include <stdio.h>

#include "../run/rig.h"
#include "support/arena.h"

const char test_suite_name[] = "run_addresses";

enum {
    TILE_BYTES = 1024
};

#define BULK_WAIT "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;"

/* %rd1 is the address under test. */
static const struct use {
    bool is_shared;
    uint32_t alignment;
    const char *text;
} uses[] = {
    {false, 2, "ld.global.u16 %h1, [%rd1];"},
    {false, 8, "ldu.global.u64 %rd2, [%rd1];"},
    {false, 16, "ld.global.nc.v4.u32 {%r1, %r2, %r3, %r4}, [%rd1];"},
    {false, 16, "st.volatile.v2.u64 [%rd1], {1, 2};"},
    {false, 8, "atom.add.u64 %rd2, [%rd1], 1;"},
    {false, 16, "{ .reg .b128 %q; mov.b128 %q, {%rd1, %rd1}; atom.exch.b128 %q, [%rd1], %q; }"},
    {false, 8, "red.global.add.v2.f32 [%rd1], {1.0, 2.0};"},
    {false, 128, "discard.global.L2 [%rd1], 128;"},
    {false, 16, "cp.async.cg.shared.global [tile], [%rd1], 16; cp.async.wait_all;"},
    {false, 16, "cp.async.bulk.global.shared::cta.bulk_group [%rd1], [tile], 32;" BULK_WAIT},
    {false, 16,
     "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u32 [%rd1], [tile], 32;" BULK_WAIT},
    {false, 16, "wmma.load.c.sync.aligned.row.m16n16k16.global.f16 {%r1, %r2, %r3, %r4}, [%rd1];"},
    {true, 4, "red.shared.add.u32 [%rd1], 1;"},
    {true, 8, "mbarrier.init.shared.b64 [%rd1], 1;"},
    {true, 8, "cp.async.ca.shared.global [%rd1], [%data], 8; cp.async.wait_all;"},
    {true, 16, "cp.async.bulk.global.shared::cta.bulk_group [%data], [%rd1], 32;" BULK_WAIT},
    {true, 16, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r1}, [%rd1];"},
    {true, 16, "stmatrix.sync.aligned.m8n8.x1.shared.b16 [%rd1], {%thread};"},
};

/* The kind of the finding, or 0. */
static int finding_at(const struct use *use, uint32_t offset)
{
    char body[512];

    snprintf(body, sizeof body, "mov.u64 %%rd1, %s; add.u64 %%rd1, %%rd1, %u; %s",
             use->is_shared ? "tile" : "%data", offset, use->text);

    rig *it = rig_new(&(ptx_run_device_options){.unchecked = UINT32_MAX},
                      ".shared .align 128 .b8 tile[1024], next[1024];", body);
    const int kind =
        rig_launch(it, 1, 32) == PTX_OK ? 0 : (int)ptx_run_finding_at(it->device, 0)->kind;

    rig_free(it);
    return kind;
}

START_TEST(an_address_must_be_aligned_and_within_its_object)
{
    const struct use *use = &uses[_i];

    ck_assert_int_eq(finding_at(use, use->alignment), 0);
    ck_assert_int_eq(finding_at(use, use->alignment / 2), PTX_RUN_MISALIGNED);
    ck_assert_int_eq(finding_at(use, use->is_shared ? TILE_BYTES : RIG_BYTES),
                     PTX_RUN_OUT_OF_BOUNDS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_address_must_be_aligned_and_within_its_object, 0, COUNT_OF(uses));
}
