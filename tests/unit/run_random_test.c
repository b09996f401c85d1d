/* Valid kernels that are made at random. Whatever they do, the host must come to no harm; and the
 * fast ways must give what the portable ones give under all checks. RANDOM_KERNELS=N runs more. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../run/rig.h"

const char test_suite_name[] = "run_random";

enum {
    KERNELS = 120,
    STATEMENTS = 40,
    LABELS = 8,
    ODDS_OF_WILD = 60
};

/* `$` and a letter stand for one of its choices. Addresses stay out of %r, %rd1 to %rd7 and memory,
 * as they differ from run to run. */
static const char *const choices[128] = {
    ['r'] = "%r1 %r2 %r3 %r4 %r5 %r6 %r7",
    ['v'] = "%r1 %r2 %r3 %r4 %r5 %r6 %r7 %thread %index 0 1 -1 4 31 32 0x80000000 0x7fc00000",
    ['d'] = "%rd1 %rd2 %rd3",
    ['f'] = "%f1 %f2 %f3",
    ['p'] = "%p1 %p2 %p3",
    ['g'] = "@%p1 @!%p2 @%p3 @%p4 @%p5 @%p5 @%p5 @%p5 @%p5 @%p5",
    ['i'] = "%thread %thread %index %r8 %r9 %r1 %r2 3",
    ['n'] = "0 1 2 16 31 %r1",
    ['c'] = "31 0 0x181f 0x1c03 %r2",
    ['s'] = "u32 s32",
    ['w'] = "u8 s8 u16 s16 u32 u32 u32",
    ['o'] = "0 0 16 32 4064",
    ['<'] = "eq ne lt le gt ge",
    ['?'] = "eq ne lt le gt ge equ neu ltu leu gtu geu num nan",
    ['+'] = "add sub mul.lo mul.hi div rem min max",
    ['m'] = "up down bfly idx",
    ['a'] = "%data %data %rd9 %rd10",
    ['x'] = "-4 1 2 65536 4096 0x7fffffff -0x80000000",
};

#define INDEX(scale) "and.b32 %r10, $i, 255; mad.wide.u32 %rd8, %r10, " #scale ", $a; "
#define SHARED_INDEX(scale) "and.b32 %r10, $i, 255; mad.lo.u32 %r10, %r10, " #scale ", %r11; "

static const char *const tame[] = {
    "$g $+.$s $r, $v, $v;",
    "$g $+.s64 $d, $d, $d;",
    "$g mad.wide.$s $d, $v, $v, $d;",
    "$g shr.$s $r, $v, $v;",
    "$g bfe.$s $r, $v, $r, $r;",
    "$g prmt.b32 $r, $v, $v, $v;",
    "$g mov.b64 {%r1, %r2}, $d;",
    "$g mov.b32 $f, $r;",
    "$g fma.rn.f32 $f, $f, $f, $f;",
    "$g cvt.rzi.$s.f32 $r, $f;",
    "$g selp.b32 $r, $v, $v, $p;",
    "$g setp.$<.$s $p, $v, $v;",
    "$g setp.$<.s64 $p, $d, $d;",
    "$g setp.$?.f32 $p, $f, $f;",
    INDEX(4) "$g ld.$w $r, [%rd8+$o];",
    INDEX(4) "$g st.u32 [%rd8+$o], $r;",
    INDEX(8) "$g ld.u64 $d, [%rd8+$o];",
    INDEX(8) "$g st.u64 [%rd8+$o], $d;",
    INDEX(16) "$g ld.v4.u32 {%r1, %r2, %r3, %r4}, [%rd8];",
    INDEX(2) "$g st.u16 [%rd8], $r;",
    SHARED_INDEX(4) "$g ld.shared.$w $r, [%r10+$o];",
    SHARED_INDEX(4) "$g st.shared.u32 [%r10+$o], $r;",
    SHARED_INDEX(8) "$g ld.shared.u64 $d, [%r10];",
    SHARED_INDEX(8) "$g st.shared.u64 [%r10], $d;",
    "$g atom.add.u32 $r, [%data+$o], $v;",
    "shfl.sync.$m.b32 $r|$p, $r, $n, $c, -1;",
    "vote.sync.ballot.b32 $r, $p, -1;",
    "$g call ($r), deep, ($r);",
    "@$p bra $L;",
    "bar.sync 0;",
};

static const char *const wild[] = {
    "$g ld.u32 $r, [$d];",
    "$g st.u64 [%mine+$x], $d;",
    "$g st.shared.u32 [$r+$x], 0;",
    "$g ld.local.u32 $r, [$r];",
    "$g ld.param.u32 $r, [$d];",
    "$g atom.exch.b32 $r, [%rd10+$x], 1;",
    "$g alloca.u64 %rd11, $d; stackrestore.u64 $d;",
    "$g call $d, shape;",
    "$g brx.idx $r, targets;",
    "$g bar.sync $r, $r;",
    "$g bar.arrive 1, 64;",
    "$g shfl.sync.$m.b32 $r, $r, $r, $r, $r;",
    "$g redux.sync.add.u32 $r, $r, $r;",
    "$g call (%rd11), malloc, ($d); $g call free, ($d);",
    "$g call ($r), vprintf, (%data, %mine);",
    "$g cp.async.ca.shared.global [$r], [%mine], 4, $r;",
    "$g cp.async.bulk.global.shared::cta.bulk_group [%data], [%r11], $r;",
    "$g mbarrier.init.shared.b64 [%r11], $r;",
    "$g mbarrier.arrive.shared.b64 %rd11, [%r11], $r;",
    "$g mbarrier.try_wait.parity.shared.b64 $p, [%r11], $r;",
    "$g ldmatrix.sync.aligned.m8n8.x1.shared.b16 {$r}, [$r];",
    "$g wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%r1, %r2}, $d, $d, 0, 1, 1, 0, 0;",
    "$g tex.1d.v4.u32.s32 {%r1, %r2, %r3, %r4}, [$d, {$r}];",
    "$g mapa.shared::cluster.u32 %r10, %r11, $r; $g st.shared::cluster.u32 [%r10], 1;",
    "$g barrier.cluster.wait;",
    "$g exit;",
    "$g bra start;",
};

static const char declarations[] =
    ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 p);\n"
    ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 values);\n"
    ".func (.reg .b32 r) deep(.reg .b32 n) { .reg .pred p; .reg .b32 m; shr.u32 m, n, 5; mov.b32 "
    "r, n;\n"
    "setp.eq.u32 p, m, 0; @p ret; call (r), deep, (m); add.u32 r, r, n; }";

static const char prologue[] =
    ".shared .align 16 .b8 tile[8192]; .local .align 16 .b8 depot[8192]; shape: .callprototype _ "
    "();\n"
    "targets: .branchtargets start, L7; cvta.shared.u64 %rd9, tile; cvta.local.u64 %rd10, depot;\n"
    "mov.u32 %r11, tile; shr.u32 %r8, %thread, 4; and.b32 %r9, %thread, 15; not.b32 %r1, %index;\n"
    "mul.lo.u32 %r2, %index, 0x9e3779b9; mov.u32 %r3, %thread; mov.u32 %r4, 7; shl.b32 %r5, %r2, "
    "9;\n"
    "mov.u32 %r6, %r8; mov.u32 %r7, 0; cvt.u64.u32 %rd1, %r2; cvt.s64.s32 %rd2, %r1; mov.u64 %rd3, "
    "8;\n"
    "mov.b32 %f1, %r2; mov.b32 %f2, %r1; mov.f32 %f3, 1.5; setp.lt.s32 %p1, %r2, 0;\n"
    "setp.lt.u32 %p2, %thread, 40; setp.eq.u32 %p3, %r9, 0; setp.eq.u32 %p4, %thread, 3;\n"
    "setp.eq.u32 %p5, 0, 0; start:\n";

static const char epilogue[] =
    "mad.wide.u32 %rd8, %index, 64, %data; st.v4.u32 [%rd8+16384], {%r1, %r2, %r3, %r4};\n"
    "st.v4.b32 [%rd8+16400], {%r5, %r6, %r7, %f1}; st.v2.u64 [%rd8+16416], {%rd1, %rd2};\n"
    "selp.u32 %r1, 1, 0, %p1; @%p2 add.u32 %r1, %r1, 2; @%p3 add.u32 %r1, %r1, 4; st.u32 "
    "[%rd8+16432], %r1;";

static void put_choice(FILE *out, const char *words, uint64_t *random)
{
    uint32_t count = 1;

    for (const char *at = words; *at; at++)
        count += *at == ' ';
    for (uint32_t skipped = random_below(random, count); skipped > 0; skipped--)
        words += strcspn(words, " ") + 1;
    fwrite(words, 1, strcspn(words, " "), out);
}

/* `$L` is a label from `first_label` on, so that only wild statements make loops. */
static void put_statement(FILE *out, const char *pattern, uint32_t first_label, uint64_t *random)
{
    for (const char *at = pattern; *at; at++) {
        if (*at != '$')
            fputc(*at, out);
        else if (*++at == 'L')
            fprintf(out, "L%u", first_label + random_below(random, LABELS - first_label));
        else
            put_choice(out, choices[(unsigned char)*at], random);
    }
    fputc('\n', out);
}

#define ANY_OF(table, random) (table)[random_below(random, sizeof(table) / sizeof((table)[0]))]

/* To free(). */
static char *random_body(uint64_t *random)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fputs(prologue, out);
    for (uint32_t label = 0; label < LABELS; label++) {
        for (int i = 0; i < STATEMENTS / LABELS; i++)
            put_statement(out,
                          random_below(random, ODDS_OF_WILD) ? ANY_OF(tame, random)
                                                             : ANY_OF(wild, random),
                          label, random);
        fprintf(out, "L%u:\n", label);
    }
    fputs(epilogue, out);
    fclose(out);
    return text;
}

/* Whether it ran to its end. */
static bool runs(rig *it, uint32_t threads)
{
    const ptx_status status = rig_launch(it, 2, threads);

    ck_assert_msg(status == PTX_OK || status == PTX_ERROR_FAULT, "%s",
                  ptx_run_device_error(it->device));
    return status == PTX_OK;
}

START_TEST(a_random_kernel_harms_nothing_and_gives_one_result)
{
    const char *asked = getenv("RANDOM_KERNELS");
    const uint64_t count = asked ? strtoull(asked, NULL, 10) : KERNELS;
    const ptx_run_device_options fast = {.unchecked = UINT32_MAX, .work_limit = 20000};
    const ptx_run_device_options careful = {.portable = true, .work_limit = fast.work_limit};
    uint64_t compared = 0;

    for (uint64_t seed = 1; seed <= count; seed++) {
        uint64_t random = seed;
        char *body = random_body(&random);
        const uint32_t threads = seed % 4 ? 64 : 1 + random_below(&random, 128);
        rig *first = rig_new(&fast, declarations, body),
            *second = rig_new(&careful, declarations, body);
        const int ended = runs(first, threads) + runs(second, threads);

        ck_assert_msg(ended < 2 || memcmp(first->words, second->words, RIG_BYTES) == 0,
                      "the results of kernel %lu differ:\n%s", (unsigned long)seed,
                      body + sizeof prologue - 1);
        compared += ended == 2;
        rig_free(first);
        rig_free(second);
        free(body);
    }
    ck_assert_uint_gt(compared, count / 4);
    ck_assert_uint_lt(compared, count);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_random_kernel_harms_nothing_and_gives_one_result);
}
