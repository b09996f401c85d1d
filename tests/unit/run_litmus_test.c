/* The race check against PTX ISA, "Memory Consistency Model". A test races if the manual allows the
 * outcome that its author would not want. */
#include <stdio.h>

#include "../run/verdicts.h"
#include "support/arena.h"

const char test_suite_name[] = "run_litmus";

/* Where the threads of a test are, each further apart than the one before. */
typedef enum placement {
    LANES,
    WARPS,
    PEERS, /* blocks of a cluster */
    BLOCKS,
    NOWHERE
} placement;

#define X "[%data]"
#define FLAG "[%data+256]"
#define OTHER "[%data+512]"
#define WRITE "st.global.u32 " X ", 42;"
#define READ "ld.global.u32 %r2, " X ";"
#define UNTIL(value, poll) "{ again: " poll "; setp.ne.u32 %p1, %r1, " #value "; @%p1 bra again; }"
#define AWAIT(how) UNTIL(1, "ld." how ".global.u32 %r1, " FLAG)
#define RAISE(how) "st." how ".global.u32 " FLAG ", 1;"

static const struct litmus {
    const char *name;
    placement races_from;
    const char *threads[3];
} cases[] = {
    {"atomicity 1",
     NOWHERE,
     {"atom.sys.inc.u32 %r1, " X ", 9;", "atom.sys.inc.u32 %r1, " X ", 9;"}},
    {"atomicity 2", PEERS, {"atom.cta.inc.u32 %r1, " X ", 9;", "atom.gpu.inc.u32 %r1, " X ", 9;"}},
    {"atomicity in a cluster",
     BLOCKS,
     {"red.cluster.add.u32 " X ", 1;", "red.gpu.add.u32 " X ", 1;"}},
    {"load buffering",
     LANES,
     {READ "st.global.u32 " OTHER ", %r2;",
      "ld.global.u32 %r2, " OTHER "; st.global.u32 " X ", %r2;"}},
    {"CoRR",
     NOWHERE,
     {"st.relaxed.sys.u32 " X ", 1;",
      "ld.relaxed.sys.u32 %r1, " X "; ld.relaxed.sys.u32 %r2, " X ";"}},
    {"CoRR with a weak read", LANES, {"st.relaxed.sys.u32 " X ", 1;", "ld.u32 %r1, " X ";"}},
    {"volatile", NOWHERE, {"st.volatile.u32 " X ", 1;", "ld.volatile.u32 %r1, " X ";"}},
    {"MP",
     NOWHERE,
     {WRITE "fence.sys;" RAISE("relaxed.sys"), AWAIT("relaxed.sys") "fence.sys;" READ}},
    {"MP with membar",
     NOWHERE,
     {WRITE "membar.gl;" RAISE("volatile"), AWAIT("volatile") "membar.gl;" READ}},
    {"MP, no release", LANES, {WRITE RAISE("relaxed.sys"), AWAIT("relaxed.sys") "fence.sys;" READ}},
    {"MP, no acquire", LANES, {WRITE "fence.sys;" RAISE("relaxed.sys"), AWAIT("relaxed.sys") READ}},
    {"MP, the write after the fence",
     LANES,
     {"fence.sys;" WRITE RAISE("relaxed.sys"), AWAIT("acquire.sys") READ}},
    {"MP, the fence before the poll",
     LANES,
     {WRITE RAISE("release.sys"), "fence.sys;" AWAIT("relaxed.sys") READ}},
    {"MP, fences the wrong way",
     LANES,
     {WRITE "fence.acquire.gpu;" RAISE("relaxed.gpu"),
      AWAIT("relaxed.gpu") "fence.release.gpu;" READ}},
    {"MP, one-way fences",
     NOWHERE,
     {WRITE "fence.release.gpu;" RAISE("relaxed.gpu"),
      AWAIT("relaxed.gpu") "fence.acquire.gpu;" READ}},
    {"MP, ordered accesses", NOWHERE, {WRITE RAISE("release.gpu"), AWAIT("acquire.gpu") READ}},
    {"MP, a narrow release",
     PEERS,
     {WRITE "fence.cta;" RAISE("relaxed.gpu"), AWAIT("acquire.gpu") READ}},
    {"MP, a narrow acquire",
     PEERS,
     {WRITE RAISE("release.gpu"), AWAIT("relaxed.gpu") "fence.cta;" READ}},
    {"MP in a cluster",
     BLOCKS,
     {WRITE "fence.acq_rel.cluster;" RAISE("relaxed.gpu"), AWAIT("acquire.gpu") READ}},
    {"MP with red",
     LANES,
     {WRITE RAISE("release.gpu"),
      UNTIL(1, "ld.relaxed.gpu.u32 %r1, " OTHER) "red.sys.add.u32 " FLAG
                                                 ", 1; fence.acquire.gpu;" READ,
      AWAIT("relaxed.gpu") "st.relaxed.gpu.u32 " OTHER ", 1;"}},
    {"MP with atom",
     NOWHERE,
     {WRITE RAISE("release.gpu"),
      UNTIL(1, "ld.relaxed.gpu.u32 %r1, " OTHER) "atom.sys.add.u32 %r1, " FLAG
                                                 ", 1; fence.acquire.gpu;" READ,
      AWAIT("relaxed.gpu") "st.relaxed.gpu.u32 " OTHER ", 1;"}},
    {"a release, then a store of the same thread",
     NOWHERE,
     {WRITE "st.release.gpu.u32 " FLAG ", 7;" RAISE("relaxed.gpu"), AWAIT("acquire.gpu") READ}},
    {"a release, then an update of another thread",
     NOWHERE,
     {WRITE RAISE("release.gpu"), AWAIT("relaxed.gpu") "red.relaxed.gpu.add.u32 " FLAG ", 1;",
      UNTIL(2, "ld.acquire.gpu.u32 %r1, " FLAG) READ}},
    {"a release, then a store of another thread",
     LANES,
     {WRITE RAISE("release.gpu"),
      AWAIT("relaxed.gpu") "st.relaxed.gpu.u32 " FLAG ", 2; st.relaxed.gpu.u32 " OTHER ", 1;",
      UNTIL(1, "ld.relaxed.gpu.u32 %r1, " OTHER) "ld.acquire.gpu.u32 %r1, " FLAG ";" READ}},
    {"cumulativity",
     NOWHERE,
     {WRITE RAISE("release.gpu"), AWAIT("acquire.gpu") "st.release.gpu.u32 " OTHER ", 1;",
      UNTIL(1, "ld.acquire.gpu.u32 %r1, " OTHER) READ}},
    {"a broken chain",
     LANES,
     {WRITE RAISE("release.gpu"), AWAIT("relaxed.gpu") "st.release.gpu.u32 " OTHER ", 1;",
      UNTIL(1, "ld.acquire.gpu.u32 %r1, " OTHER) READ}},
    {"observation orders the write itself",
     NOWHERE,
     {RAISE("relaxed.gpu"), AWAIT("relaxed.gpu") "st.global.u32 " FLAG ", 0;"}},
    /* `fence.sc` rules out one outcome of the weak accesses, but leaves them unordered. */
    {"SB",
     LANES,
     {WRITE "fence.sc.sys; ld.global.u32 %r1, " OTHER ";",
      "st.global.u32 " OTHER ", 1; fence.sc.sys;" READ}},
    {"SB with strong accesses",
     NOWHERE,
     {"st.relaxed.sys.u32 " X ", 1; fence.sc.sys; ld.relaxed.sys.u32 %r1, " OTHER ";",
      "st.relaxed.sys.u32 " OTHER ", 1; fence.sc.sys; ld.relaxed.sys.u32 %r1, " X ";"}},
};

START_TEST(a_litmus_test_races_where_the_manual_says)
{
    static const struct {
        uint32_t blocks, threads, cluster, spacing;
    } shapes[] = {[LANES] = {1, 32, 0, 1},
                  [WARPS] = {1, 96, 0, 32},
                  [PEERS] = {3, 1, 3, 1},
                  [BLOCKS] = {3, 1, 0, 1}};
    const struct litmus *test = &cases[_i];
    char body[2048], name[128];

    for (placement at = LANES; at < NOWHERE; at++) {
        const uint32_t spacing = shapes[at].spacing;

        snprintf(name, sizeof name, "%s, placement %d", test->name, at);
        snprintf(body, sizeof body,
                 "setp.eq.u32 %%p0, %%index, %u; @%%p0 bra second;"
                 "setp.eq.u32 %%p0, %%index, %u; @%%p0 bra third;"
                 "setp.ne.u32 %%p0, %%index, 0; @%%p0 ret; %s ret; second: %s ret; third: %s ret;",
                 spacing, 2 * spacing, test->threads[0], test->threads[1],
                 test->threads[2] ? test->threads[2] : "");
        assert_verdict(&(verdict){name, at >= test->races_from ? "races" : NULL, shapes[at].blocks,
                                  shapes[at].threads, body},
                       PTX_RUN_RACE, "", shapes[at].cluster);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_litmus_test_races_where_the_manual_says, 0, COUNT_OF(cases));
}
