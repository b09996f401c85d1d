/* The check `sync`. */
#include "../run/verdicts.h"
#include "support/arena.h"

const char test_suite_name[] = "run_sync";

#define BELOW(count) "setp.lt.u32 %p1, %thread, " #count ";"
#define EITHER(a, b) "@%p1 bra low;" b "ret; low:" a
#define DOWN "shfl.sync.down.b32 %r1, %thread, 1, 31, 0xffff;"

static const verdict verdicts[] = {
    {"a lane outside its mask", "leaves it out", 1, 32, "vote.sync.ballot.b32 %r1, 1, 0xffff;"},
    {"masks that differ", "of that mask has", 1, 32,
     BELOW(16) "selp.b32 %r1, 0xffff, -1, %p1; bar.warp.sync %r1;"},
    {"two groups", NULL, 1, 32,
     BELOW(16) "selp.b32 %r1, 0xffff, 0xffff0000, %p1; bar.warp.sync %r1;"},
    {"a mask with lanes that have exited", NULL, 1, 20, BELOW(9) "@%p1 ret; bar.warp.sync -1;"},
    {"a collective from two places", NULL, 1, 32,
     BELOW(9) EITHER("bar.warp.sync -1;", "bar.warp.sync -1;")},
    {"lanes that never come", "they never do", 1, 32,
     BELOW(16) "@%p1 vote.sync.any.pred %p2, %p1, -1; bar.sync 0;"},
    {"a shuffle from outside", "reads lane 16", 1, 32,
     BELOW(16) "@!%p1 ret;" DOWN "st.u32 [%mine], %r1;"},
    {"whose result is dropped", NULL, 1, 32,
     BELOW(16) "@!%p1 ret;" DOWN BELOW(15) "@%p1 st.u32 [%mine], %r1;"},
    {"lanes at two aligned barriers", "lanes of a warp", 1, 32,
     BELOW(9) EITHER("bar.sync 0;", "bar.sync 0;")},
    {"warps at two", "threads of a block", 1, 64, BELOW(32) EITHER("bar.sync 0;", "bar.sync 0;")},
    {"barriers that are not aligned", NULL, 1, 64,
     BELOW(9) EITHER("barrier.sync 0;", "barrier.sync 0;")},
    {"warps in two roles", NULL, 1, 64, BELOW(32) EITHER("bar.sync 1, 64;", "bar.sync 1, 64;")},
    {"counts that differ", "threads here", 1, 64,
     BELOW(32) EITHER("bar.sync 1, 64;", "bar.sync 1, 96;")},
    {"a reduction and a wait", "meet at barrier 1", 1, 64,
     BELOW(32) EITHER("bar.sync 1, 64;", "bar.red.or.pred %p2, 1, 64, %p1;")},
    {"two arrivals", "again", 1, 96, BELOW(32) "@%p1 bar.arrive 1, 64; @%p1 bar.arrive 1, 64;"},
    {"two numbers", "name the barriers", 1, 32, "and.b32 %r1, %thread, 1; bar.sync %r1;"},
    {"a matrix without its lanes", "needs a whole warp", 1, 32,
     BELOW(16) "@%p1 ret; movmatrix.sync.aligned.m8n8.trans.b16 %r1, %thread;"},
};

START_TEST(a_kernel_gets_its_verdict)
{
    assert_verdict(&verdicts[_i], PTX_RUN_SYNC, "", 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_kernel_gets_its_verdict, 0, COUNT_OF(verdicts));
}
