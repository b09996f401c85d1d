/* The check `uninitialized`. */
#include "../run/verdicts.h"
#include "support/arena.h"

const char test_suite_name[] = "run_uninitialized";

#define OUTSIDE                                                                                    \
    ".shared .align 16 .b8 tile[512];"                                                             \
    ".extern .func (.param .b64 block) malloc(.param .b64 size);"                                  \
    ".func (.param .b32 out) twice(.param .b32 in) { .reg .b32 %v; ld.param.b32 %v, [in];"         \
    "add.u32 %v, %v, %v; st.param.b32 [out], %v; }"                                                \
    ".func (.reg .b32 %out) keep(.reg .b32 %in) { .local .b32 cell; .reg .pred %q;"                \
    "setp.ne.u32 %q, %in, 0; @%q st.local.b32 [cell], %in; ld.local.b32 %out, [cell]; }"

#define GAP "ld.shared.u32 %r1, [tile+8];"
#define OUT "st.u32 [%mine], %r1;"
#define HALF "st.shared.u16 [tile+8], 7;" GAP
#define WORD "mov.u32 %r2, tile; mad.lo.u32 %r2, %thread, 4, %r2;"
#define ROWS "mov.u32 %r2, tile; mad.lo.u32 %r2, %thread, 16, %r2; setp.lt.u32 %p1, %thread, 15;"
/* In lane 3 a gap decides whether %r2 is written, or perhaps %r3. The ways lie out of order. */
#define FORK(test)                                                                                 \
    "mov.u32 %r1, 0; mov.u32 %r2, 0; mov.u32 %r3, 0; mov.u32 %r4, 0; setp.eq.u32 %p2, %thread, 3;" \
    "@%p2 " GAP "setp." test ".u32 %p1, %r1, 0; @%p1 bra far; @%p2 bra join; mov.u32 %r3, 1;"      \
    "join: bra end; far: mov.u32 %r2, 1; bra join; end:"
#define PRODUCT                                                                                    \
    ROWS                                                                                           \
        "@%p1 st.shared.v4.u32 [%r2], {0, 0, 0, 0}; bar.sync 0; mov.u32 %r5, 0; mov.f32 %f4, 0.0;" \
        "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r3, %r4}, [%r2];"                              \
        "mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%f0, %f1, %f2, %f3}, {%r3, %r4}, "      \
        "{%r5}, {%f4, %f4, %f4, %f4};"

static const verdict verdicts[] = {
    {"unused", NULL, 1, 32, GAP "add.u32 %r1, %r1, 1; st.shared.u32 [tile], %r1;"},
    {"stored", "offset 8 of the shared variable 'tile'", 1, 32, GAP "mul.lo.u32 %r1, %r1, 3;" OUT},
    {"a branch", "decides a branch", 1, 32,
     GAP "setp.eq.u32 %p1, %r1, 0; @%p1 bra end; st.u32 [%mine], 1; end: ret;"},
    {"a fork whose result is dropped", NULL, 1, 32, FORK("eq") "mov.u32 %r1, %r4;" OUT},
    {"the way that a fork takes", "reaches global", 1, 32, FORK("eq") "st.u32 [%mine], %r2;"},
    {"the way that it does not", "reaches global", 1, 32, FORK("ne") "st.u32 [%mine], %r2;"},
    {"a fork within one", "reaches global", 1, 32, FORK("ne") "st.u32 [%mine], %r3;"},
    {"the other lanes of a fork", NULL, 1, 32,
     FORK("eq") "setp.ne.u32 %p1, %thread, 3; @%p1 st.u32 [%mine], %r2;"},
    {"written after a fork", NULL, 1, 32, FORK("eq") "mov.u32 %r2, 1; st.u32 [%mine], %r2;"},
    {"a loop", "decides a branch", 1, 32,
     GAP "again: shr.u32 %r1, %r1, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra again;"},
    {"a guard", "whether this instruction runs", 1, 32,
     GAP "setp.eq.u32 %p1, %r1, 0; @%p1 st.u32 [%mine], 1;"},
    {"an address", "decides an address", 1, 32,
     GAP "mad.wide.u32 %rd1, %r1, 4, %data; ld.u32 %r2, [%rd1];"},
    {"left by an earlier block", "reaches global", 2, 1,
     "setp.eq.u32 %p1, %index, 0; @%p1 st.shared.u32 [tile+8], 1;" GAP OUT},
    {"runs of words", NULL, 2, 96, WORD "st.shared.u32 [%r2], 1; ld.shared.u32 %r1, [%r2];" OUT},
    {"the end of a later warp's run", "offset 316 of", 1, 96,
     WORD
     "setp.ne.u32 %p1, %thread, 79; @%p1 st.shared.u32 [%r2], 1; ld.shared.u32 %r1, [%r2];" OUT},
    {"just past runs", "offset 384 of", 1, 96,
     WORD "st.shared.u32 [%r2], 1; bar.sync 0; ld.shared.u32 %r1, [%r2+4];" OUT},
    {"overwritten", NULL, 1, 32, GAP "mov.u32 %r1, 4;" OUT},
    {"not chosen", NULL, 1, 32, GAP "setp.gt.u32 %p1, %thread, 99; selp.u32 %r1, %r1, 0, %p1;" OUT},
    {"choosing", "reaches global", 1, 32,
     GAP "setp.gt.u32 %p1, %r1, 9; selp.u32 %r1, 1, 0, %p1;" OUT},
    {"a settled condition", NULL, 1, 32,
     GAP
     "setp.gt.u32 %p1, %r1, 9; setp.gt.u32 %p2, %thread, 99; and.pred %p1, %p1, %p2; @%p1 ret;"},
    {"masked", NULL, 1, 1, HALF "and.b32 %r1, %r1, 0xffff; add.u32 %r1, %r1, 1;" OUT},
    {"the other half", "reaches global", 1, 1,
     HALF "shr.u32 %r1, %r1, 16; add.u32 %r1, %r1, 1;" OUT},
    {"padding", NULL, 1, 1, HALF OUT},
    {"a register", "the register '%r9'", 1, 32,
     "setp.lt.u32 %p1, %thread, 31; @%p1 mov.u32 %r9, 1; mov.u32 %r1, %r9;" OUT},
    {"a register in other lanes", NULL, 1, 32,
     "setp.lt.u32 %p1, %thread, 31; @%p1 mov.u32 %r9, 1; mov.u32 %r1, %r9; @%p1 " OUT},
    {"through memory", "offset 8", 1, 1,
     GAP "st.shared.u32 [tile], %r1; ld.shared.u32 %r1, [tile];" OUT},
    {"through a call", "offset 8", 1, 32,
     GAP "{ .param .b32 a, b; st.param.b32 [a], %r1; call (b), twice, (a); ld.param.b32 %r1, [b]; "
         "}" OUT},
    {"left by an earlier call", "local variable 'cell'", 1, 32,
     "call (%r1), keep, (1); call (%r1), keep, (0);" OUT},
    {"a written local", NULL, 1, 32, "call (%r1), keep, (0); call (%r1), keep, (1);" OUT},
    {"shuffled in", "reaches global", 1, 32,
     "setp.eq.u32 %p1, %thread, 3; mov.u32 %r1, 0; @%p1 " GAP
     "shfl.sync.idx.b32 %r1, %r1, 3, 31, -1; @!%p1 " OUT},
    {"shuffled out", NULL, 1, 32,
     "setp.eq.u32 %p1, %thread, 3; mov.u32 %r1, 0; @%p1 " GAP
     "shfl.sync.idx.b32 %r1, %r1, 4, 31, -1;" OUT},
    {"summed", "reaches global", 1, 32, GAP "redux.sync.add.u32 %r1, %r1, -1;" OUT},
    {"a counter that was not cleared", "reaches global", 1, 32,
     "red.shared.add.u32 [tile+8], 1; bar.sync 0;" GAP OUT},
    {"the heap", "heap block", 1, 1,
     "{ .param .b64 a, b; st.param.b64 [a], 8; call (b), malloc, (a); ld.param.b64 %rd1, [b]; } "
     "ld.u32 %r1, [%rd1];" OUT},
    {"the stack", "alloca", 1, 1, "alloca.u64 %rd1, 16; ld.local.u32 %r1, [%rd1];" OUT},
    {"a bulk copy", "reaches global", 1, 1,
     "cp.async.bulk.global.shared::cta.bulk_group [%data], [tile], 32; cp.async.bulk.commit_group; "
     "cp.async.bulk.wait_group 0;"},
    {"written rows of a matrix", NULL, 1, 32,
     PRODUCT "st.f32 [%mine], %f1; setp.lt.u32 %p1, %thread, 28; @%p1 st.f32 [%mine], %f2;"},
    {"its last row", "offset 240", 1, 32, PRODUCT "st.f32 [%mine], %f2;"},
};

START_TEST(a_kernel_gets_its_verdict)
{
    assert_verdict(&verdicts[_i], PTX_RUN_UNINITIALIZED, OUTSIDE, 0);
}
END_TEST

/* Whether a kernel that adds to 4 words of device memory gives a finding. */
static bool finds_a_gap(rig *it, ptx_run_address address)
{
    it->address = address;
    ptx_run_findings_clear(it->device);
    assert_ok(rig_launch(it, 1, 4));
    return ptx_run_finding_count(it->device) > 0;
}

START_TEST(the_host_writes_just_the_bytes_that_it_copies)
{
    rig *it = rig_new(NULL, "", "red.add.u32 [%mine], 1;");
    const uint32_t words[4] = {0};
    ptx_run_address a, b;

    assert_ok(ptx_run_allocate(it->device, PTX_RUN_MEMORY_DEVICE, 16, "a", &a));
    assert_ok(ptx_run_allocate(it->device, PTX_RUN_MEMORY_DEVICE, 16, "b", &b));
    assert_ok(ptx_run_write(it->device, a, words, 15));
    assert_ok(ptx_run_copy(it->device, b, a, 16));
    ck_assert(finds_a_gap(it, b));
    rig_assert_finding(it, PTX_RUN_UNINITIALIZED, "reaches global memory");
    assert_ok(ptx_run_fill(it->device, a + 15, words, 1, 1));
    ck_assert(!finds_a_gap(it, a));
    rig_free(it);
}
END_TEST

START_TEST(a_check_that_is_off_finds_nothing)
{
    rig *it = rig_new(&(ptx_run_device_options){.unchecked = PTX_RUN_UNINITIALIZED}, OUTSIDE,
                      GAP "add.u32 %r1, %r1, %r9;" OUT);

    assert_ok(rig_launch(it, 1, 32));
    ck_assert_uint_eq(ptx_run_finding_count(it->device), 0);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_kernel_gets_its_verdict, 0, COUNT_OF(verdicts));
    tcase_add_test(tests, the_host_writes_just_the_bytes_that_it_copies);
    tcase_add_test(tests, a_check_that_is_off_finds_nothing);
}
