#include "random_kernel.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    STATEMENTS_OF_PART = 5,
    MAX_PARTS = 16,
    ODDS_OF_WILD = 50,
    WORK_LIMIT = 40000,
    DEBUGGED_STEPS = 60
};

/* Addresses stay out of %r1 to %r7, %rd1 to %rd3 and memory, so those are the same in any run. */
static const char *const choices[128] = {
    ['r'] = "%r1 %r2 %r3 %r4 %r5 %r6 %r7",
    ['v'] = "%r1 %r2 %r3 %r4 %r5 %r6 %r7 %thread %index 0 1 -1 4 31 32 0x80000000 0x7fc00000",
    ['d'] = "%rd1 %rd2 %rd3",
    ['f'] = "%f1 %f2 %f3",
    ['p'] = "%p1 %p2 %p3",
    ['g'] = "@%p1 @!%p2 @%p3 @%p4 @%p5 @%p5 @%p5 @%p5 @%p5 @%p5",
    ['i'] = "%thread %thread %thread %index %r8 %r9 %r1 %r2 3",
    ['n'] = "0 1 2 16 31 %r1",
    ['c'] = "31 0 0x181f 0x1c03 %r2",
    ['s'] = "u32 s32",
    ['w'] = "u8 s8 u16 s16 u32 u32 u32",
    ['o'] = "0 0 16 32 4064",
    ['<'] = "eq ne lt le gt ge",
    ['?'] = "eq ne lt le gt ge equ neu ltu leu gtu geu num nan",
    ['+'] = "add sub mul.lo mul.hi div rem min max",
    ['@'] = "add min max inc dec",
    ['m'] = "up down bfly idx",
    ['S'] = "cta cluster gpu",
    ['a'] = "%data %data %rd9 %rd10",
    ['A'] = "%data %rd9",
    ['x'] = "-4 1 2 65536 8192 0x7fffffff -0x80000000",
    ['F'] = "deep twice",
    ['L'] = "end end next next next",
};

#define INDEX(scale, base) "and.b32 %r10, $i, 255; mad.wide.u32 %rd8, %r10, " #scale ", " base "; "
#define SHARED_INDEX(scale) "and.b32 %r10, $i, 255; mad.lo.u32 %r10, %r10, " #scale ", %r11; "

static const char *const tame[] = {
    "$g $+.$s $r, $v, $v;",
    "$g $+.s64 $d, $d, $d;",
    "$g mad.wide.$s $d, $v, $v, $d;",
    "add.cc.u32 $r, $v, $v; addc.u32 $r, $v, $v;",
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

    INDEX(4, "$a") "$g ld.$w $r, [%rd8+$o];",
    INDEX(4, "$a") "$g st.u32 [%rd8+$o], $r;",
    INDEX(8, "$A") "$g ld.u64 $d, [%rd8+$o];",
    INDEX(8, "$a") "$g st.u64 [%rd8+$o], $d;",
    INDEX(16, "$A") "$g ld.v4.u32 {%r1, %r2, %r3, %r4}, [%rd8];",
    INDEX(16, "$a") "$g st.v4.u32 [%rd8], {$r, $r, $r, $r};",
    INDEX(2, "$A") "$g st.u16 [%rd8], $r;",
    SHARED_INDEX(4) "$g ld.shared.$w $r, [%r10+$o];",
    SHARED_INDEX(4) "$g st.shared.u32 [%r10+$o], $r;",
    SHARED_INDEX(8) "$g ld.shared.u64 $d, [%r10];",
    SHARED_INDEX(8) "$g st.shared.u64 [%r10], $d;",
    "$g st.local.u32 [depot+$o], $r; ld.local.$w $r, [depot+$o];",
    "mov.u64 %rd8, table; and.b32 %r10, $i, 3; mad.wide.u32 %rd8, %r10, 4, %rd8;\n"
    "$g ld.const.$w $r, [%rd8];",
    SHARED_INDEX(4) "rem.u32 %r12, $i, %peers; mapa.shared::cluster.u32 %r10, %r10, %r12;\n"
                    "$g ld.shared::cluster.u32 $r, [%r10];",

    INDEX(4, "$A") "$g atom.$S.$@.u32 $r, [%rd8], $v;",
    INDEX(8, "$A") "$g atom.acq_rel.$S.cas.b64 $d, [%rd8], $d, $d;",
    INDEX(4, "$A") "$g st.release.$S.u32 [%rd8], $r;",
    INDEX(4, "$A") "$g ld.acquire.$S.u32 $r, [%rd8];",
    INDEX(4, "%common") "$g red.add.u32 [%rd8], $v;",
    "$g fence.acq_rel.$S;",

    "shfl.sync.$m.b32 $r|$p, $r, $n, $c, -1;",
    "vote.sync.ballot.b32 $r, $p, -1;",
    "match.any.sync.b32 $r, $r, -1;",
    "redux.sync.min.$s $r, $r, -1;",
    "bar.warp.sync -1;",
    "bar.sync 0;",
    "barrier.red.popc.u32 $r, 1, $p;",
    "barrier.cluster.arrive; barrier.cluster.wait;",

    SHARED_INDEX(16) INDEX(16, "%data") "$g cp.async.cg.shared.global [%r10], [%rd8], 16;",
    "$g cp.async.wait_all;",
    "@%p4 cp.async.bulk.global.shared::cta.bulk_group [%data+$o], [%r11+$o], 256;\n"
    "cp.async.bulk.commit_group; $g cp.async.bulk.wait_group 0;",
    SHARED_INDEX(16) "ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r1, %r2}, [%r10];",

    "$g call ($r), $F, ($r);",
    "mov.u64 %rd8, deep; @$p mov.u64 %rd8, twice; $g call ($r), %rd8, ($r), unary;",
    "{ .param .align 8 .b8 pair[16]; .param .b64 sum; st.param.b64 [pair], $d;\n"
    "st.param.b32 [pair+8], $r; call (sum), add_up, (pair); ld.param.b64 $d, [sum]; }",
    "@$p bra $L;",
    "and.b32 %r10, $r, 1; $g brx.idx %r10, targets;",
    "sub.s32 %rounds, %rounds, 1; setp.gt.and.s32 %p6, %rounds, 0, $p; @%p6 bra part;",
    "@%p4 exit;",
};

static const char *const wild[] = {
    "$g ld.u32 $r, [$d];",
    "mad.wide.$s %rd8, $r, 1, $a; $g ld.$w $r, [%rd8];",
    "mad.wide.$s %rd8, $r, 4, $a; $g st.u32 [%rd8], $r;",
    "$g st.u64 [%data+$x], $d;",
    "$g st.shared.u32 [$r+$x], 0;",
    "$g ld.local.u32 $r, [$r];",
    /* Stale bytes beside written ones pass for padding, and so give no finding. */
    "$g st.u16 [%rd10+$o], $r; $g ld.u64 $d, [%rd10+$o]; ld.v2.u32 {%r1, %r2}, [%rd10];",
    "$g ld.const.u32 $r, [$d];",
    "$g ld.param.u32 $r, [$d];",
    "$g atom.exch.b32 $r, [%rd10+$x], 1;",
    "$g alloca.u64 %rd11, $d; $g st.local.u32 [%rd11+$o], 1; $g stackrestore.u64 $d;",
    "$g call ($r), $d, ($r), unary;",
    "$g call endless;",
    "$g brx.idx $r, targets;",
    "$g bar.sync $r, $r;",
    "$g bar.arrive 1, 64;",
    "$g shfl.sync.$m.b32 $r, $r, $r, $r, $r;",
    "$g redux.sync.add.u32 $r, $r, $r;",
    "$g call (%rd11), malloc, ($d); $g st.u32 [%rd11+$o], 1; $g call free, (%rd11);",
    "$g call free, ($d);",
    "$g call ($r), vprintf, (%data, %data);",
    "$g cp.async.ca.shared.global [$r], [%data], 4, $r;",
    "$g cp.async.bulk.global.shared::cta.bulk_group [%data], [%r11], $r;",
    "$g cp.async.bulk.shared::cta.global.mbarrier::complete_tx::bytes [%r11],[%data],64,[%r11];",
    "$g mbarrier.init.shared.b64 [%r11], $r;",
    "$g mbarrier.arrive.shared.b64 %rd11, [%r11], $r;",
    "$g mbarrier.try_wait.parity.shared.b64 $p, [%r11], $r;",
    "$g ldmatrix.sync.aligned.m8n8.x1.shared.b16 {$r}, [$r];",
    "$g wgmma.mma_async.sync.aligned.m64n8k16.f16.f16.f16 {%r1, %r2}, $d, $d, 0, 1, 1, 0, 0;",
    "$g tex.1d.v4.u32.s32 {%r1, %r2, %r3, %r4}, [$d, {$r}];",
    "$g mapa.shared::cluster.u32 %r10, %r11, $r; $g st.shared::cluster.u32 [%r10], 1;",
    "$g barrier.cluster.wait;",
    "{ spin: ld.volatile.u32 %r10, [$A+$o]; setp.$<.u32 %p6, %r10, $v; @%p6 bra spin; }",
    "$g exit;",
    "$g bra part;",
};

static const char prologue[] =
    ".version 9.2\n.target sm_90a\n.address_size 64\n"
    ".extern .func (.param .b64 r) malloc(.param .b64 n); .extern .func free(.param .b64 p);\n"
    ".extern .func (.param .b32 r) vprintf(.param .b64 format, .param .b64 values);\n"
    ".const .u32 table[4] = {1, 0x8000, 0xfffffff0, 7};\n"
    ".func (.reg .b32 r) deep(.reg .b32 n) { .reg .pred p; .reg .b32 m; shr.u32 m, n, 5;\n"
    "mov.b32 r, n; setp.eq.u32 p, m, 0; @p ret; call (r), deep, (m); add.u32 r, r, n; }\n"
    ".func (.reg .b32 r) twice(.reg .b32 n) { add.u32 r, n, n; }\n"
    ".func (.param .b64 r) add_up(.param .align 8 .b8 pair[16]) { .reg .b64 a, b;\n"
    "ld.param.b64 a, [pair]; ld.param.s32 b, [pair+8]; add.s64 a, a, b; st.param.b64 [r], a; }\n"
    ".func endless() { .local .b8 room[16384]; st.local.u8 [room], 0; call endless; }\n"
    ".entry unused() { call endless; }\n"
    ".entry k(.param .u64 common, .param .align 8 .b8 buffers[32]) {\n"
    ".reg .pred %p<7>; .reg .b32 %r<13>, %thread, %index, %peers, %rounds; .reg .f32 %f<4>;\n"
    ".reg .b64 %rd<12>, %data, %common; unary: .callprototype (.reg .b32 _) _ (.reg .b32 _);\n"
    ".shared .align 16 .b8 tile[8192]; .local .align 16 .b8 depot[8192];\n"
    "mov.u32 %thread, %tid.x; mov.u32 %r0, %ctaid.x; mad.lo.u32 %index, %r0, 128, %thread;\n"
    "mov.u64 %rd0, buffers; mad.wide.u32 %rd0, %r0, 8, %rd0; ld.param.u64 %data, [%rd0];\n"
    "ld.param.u64 %common, [common]; mov.u32 %peers, %cluster_nctarank; mov.u32 %rounds, 6;\n"
    "cvta.shared.u64 %rd9, tile; cvta.local.u64 %rd10, depot; mov.u32 %r11, tile;\n"
    "shr.u32 %r8, %thread, 4; and.b32 %r9, %thread, 15; not.b32 %r1, %index;\n"
    "mul.lo.u32 %r2, %index, 0x9e3779b9; mov.u32 %r3, %thread; mov.u32 %r4, 7;\n"
    "shl.b32 %r5, %r2, 9; mov.u32 %r6, %r8; mov.u32 %r7, 0; cvt.u64.u32 %rd1, %r2;\n"
    "cvt.s64.s32 %rd2, %r1; mov.u64 %rd3, 8; mov.b32 %f1, %r2; mov.b32 %f2, %r1;\n"
    "mov.f32 %f3, 1.5; setp.lt.s32 %p1, %r2, 0; setp.lt.u32 %p2, %thread, 40;\n"
    "setp.eq.u32 %p3, %r9, 0; setp.eq.u32 %p4, %thread, 3; setp.eq.u32 %p5, 0, 0;\n";

static const char epilogue[] =
    "end: mad.wide.u32 %rd8, %thread, 64, %data; st.v4.u32 [%rd8+8192], {%r1, %r2, %r3, %r4};\n"
    "st.v4.b32 [%rd8+8208], {%r5, %r6, %r7, %f1}; st.v2.u64 [%rd8+8224], {%rd1, %rd2};\n"
    "selp.u32 %r1, 1, 0, %p1; @%p2 add.u32 %r1, %r1, 2; @%p3 add.u32 %r1, %r1, 4;\n"
    "st.u32 [%rd8+8240], %r1; }\n"
    ".file 1 \"k.cu\"\n";

random_kernel random_kernel_of(dice luck)
{
    random_kernel made = {0};
    size_t length;
    FILE *out = open_memstream(&made.text, &length);

    made.threads = dice_roll(&luck, 4) ? 64 : 1 + dice_roll(&luck, 128);
    made.cluster = dice_roll(&luck, 4) ? 1 : 2;
    fputs(prologue, out);
    for (int part = 1; part <= MAX_PARTS && luck.count > 0; part++) {
        fprintf(out, "{ targets: .branchtargets next, end; part: .loc 1 %d 1\n", part);
        for (int i = 0; i < STATEMENTS_OF_PART; i++) {
            const bool is_wild = dice_roll(&luck, ODDS_OF_WILD) == 1;
            const char *pattern = is_wild ? DICE_PICK(&luck, wild) : DICE_PICK(&luck, tame);

            made.is_wild |= is_wild;
            made.reads_order |= strstr(pattern, ".$S.") != NULL;
            dice_write(&luck, out, pattern, choices);
        }
        fputs("next: }\n", out);
    }
    fputs(epilogue, out);
    fclose(out);
    return made;
}

static void must(ptx_status status, const ptx_run_device *device, const random_kernel *kernel)
{
    if (status == PTX_OK)
        return;
    warnx("%s: %s\n%s", ptx_status_message(status), device ? ptx_run_device_error(device) : "",
          kernel->text);
    abort();
}

/* It steps one thread after another in each way, and looks at where that leaves them. */
static void step_around(void *context, ptx_run_debugger *debugger, const ptx_run_event *event)
{
    uint32_t *steps = context, calls = 0;
    const ptx_run_thread thread = {event->thread.block, *steps / 4 * 7 % event->block.x};
    ptx_run_call call;

    if (ptx_run_debug_thread(debugger, thread, &calls) != PTX_RUN_THREAD_ABSENT)
        ptx_run_debug_call(debugger, thread, calls - 1, &call);
    if (++*steps < DEBUGGED_STEPS)
        ptx_run_debug_step(debugger, thread, (ptx_run_step)(*steps % 3));
}

typedef enum onlooker {
    NOBODY,
    PROFILER,
    DEBUGGER
} onlooker;

static void run(const random_kernel *kernel, ptx_run_device_options options, onlooker who,
                random_run *out)
{
    ptx_run_address buffers[RANDOM_BLOCKS + 1];
    const ptx_run_launch_options launch = {.size = sizeof launch,
                                           .grid = {RANDOM_BLOCKS, 1, 1},
                                           .block = {kernel->threads, 1, 1},
                                           .cluster = {kernel->cluster, 1, 1},
                                           .packed_arguments = buffers,
                                           .packed_size = sizeof buffers};
    ptx_run_device *device;
    ptx_run_module *module;
    ptx_run_profile *profile;
    ptx_run_debugger *debugger = NULL;
    uint32_t steps = 0;

    options.size = sizeof options;
    options.jobs += options.jobs == 0;
    options.work_limit = WORK_LIMIT;
    must(ptx_run_device_new(&options, &device), NULL, kernel);
    must(ptx_run_module_load(device, kernel->text, strlen(kernel->text), NULL, &module, NULL),
         device, kernel);
    for (size_t i = 0; i <= RANDOM_BLOCKS; i++) {
        must(ptx_run_allocate(device, PTX_RUN_MEMORY_DEVICE, RANDOM_BYTES, NULL, &buffers[i]),
             device, kernel);
        must(ptx_run_fill(device, buffers[i], "%d\n\0\1\0\0", 7, RANDOM_BYTES / 7), device, kernel);
    }
    if (who == PROFILER) {
        must(ptx_run_profile_begin(device, NULL, &profile), device, kernel);
        must(ptx_run_sample_begin(profile, 0), device, kernel);
    } else if (who == DEBUGGER) {
        must(ptx_run_debugger_new(device,
                                  PTX_RUN_EVENT_TICK | PTX_RUN_EVENT_STEP | PTX_RUN_EVENT_FINDING,
                                  step_around, &steps, &debugger),
             device, kernel);
    }

    const ptx_status status = ptx_run_launch(ptx_run_kernel_find(module, "k"), &launch);

    must(status == PTX_ERROR_FAULT ? PTX_OK : status, device, kernel);
    out->has_ended = status == PTX_OK;
    out->kinds = 0;
    for (size_t i = 0; i < ptx_run_finding_count(device); i++)
        out->kinds |= ptx_run_finding_at(device, i)->kind;
    for (size_t i = 0; i <= RANDOM_BLOCKS; i++)
        must(ptx_run_read(device, out->results[i], buffers[i], RANDOM_BYTES), device, kernel);
    ptx_run_debugger_free(debugger);
    ptx_run_device_free(device);
}

void random_kernel_run(const random_kernel *kernel, random_run *out)
{
    run(kernel, (ptx_run_device_options){.unchecked = UINT32_MAX}, NOBODY, out);
}

static bool agree(const random_run *a, const random_run *b)
{
    return a->has_ended && b->has_ended && memcmp(a->results, b->results, sizeof a->results) == 0;
}

const char *random_kernel_judge(const random_kernel *kernel, random_tally *tally)
{
    static random_run fast, checked, spread, shuffled, stepped;

    random_kernel_run(kernel, &fast);
    run(kernel, (ptx_run_device_options){.portable = true}, PROFILER, &checked);
    run(kernel, (ptx_run_device_options){.jobs = 3}, NOBODY, &spread);
    run(kernel, (ptx_run_device_options){.seed = kernel->threads}, NOBODY, &shuffled);
    run(kernel, (ptx_run_device_options){0}, DEBUGGER, &stepped);
    if (!checked.has_ended || !fast.has_ended)
        return NULL;
    tally->with_checks++;
    if (!agree(&fast, &checked))
        return "the fast ways and the portable ones under all checks give other results";

    /* Clusters share only sums. But what a frame starts with depends on who had it before. */
    if (kernel->is_wild || (checked.kinds & ~(uint32_t)PTX_RUN_RACE) || kernel->reads_order)
        return NULL;
    tally->with_jobs++;
    if (!agree(&checked, &spread))
        return "several jobs give other results than one";
    if (checked.kinds)
        return NULL;
    tally->with_shuffle++;
    if (!agree(&checked, &shuffled) || !agree(&checked, &stepped) || shuffled.kinds ||
        stepped.kinds)
        return "it has no finding, and yet depends on the schedule";
    return NULL;
}
