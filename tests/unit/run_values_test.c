/* What src/analysis claims of values and threads must hold when a random kernel runs. */
#include <stdlib.h>
#include <string.h>

#include "../run/dice.h"
#include "../run/rig.h"
#include "analysis/threads/reach.h"
#include "analysis/threads/splits.h"
#include "analysis/values/values.h"
#include "analyze.h"

const char test_suite_name[] = "run_values";

enum {
    KERNELS = 400,
    STEPS = 8,
    THREADS = 96,
    TURNS = 4
};

static const char *const choices[128] = {
    ['r'] = "a b c",
    ['v'] = "a b c last last 0 1 2 3 4 5 12 16 31 32 48 64 0xffffffe0 0x80000000",
    ['n'] = "1 2 3 4 12 -5 32",
    ['s'] = "u32 s32",
    ['+'] = "add sub mul.lo mul.hi min max shr",
    ['&'] = "and or xor shl",
    ['<'] = "eq ne lt le gt ge",
    ['t'] = "u8 s8 u16 s16",
    ['l'] = "%tid.x %laneid %ntid.x %tid.y %lanemask_lt",
};

/* Each sets `last`. The analysis can follow these in each thread. */
static const char *const exact_steps[] = {
    "$+.$s last, $r, $v;",
    "$+.$s last, last, $v;",
    "$&.b32 last, $r, $v;",
    "$&.b32 last, last, $v;",
    "mad.lo.$s last, $r, $v, $v;",
    "div.$s last, $r, $n;",
    "rem.$s last, $r, $n;",
    "bfe.$s last, $r, 2, 5;",
    "not.b32 last, $r;",
    "neg.s32 last, $r;",
    "cvt.$s.$t last, $r;",
    "setp.$<.$s p, $r, $v; selp.b32 last, $v, $v, p;",
    "mul.wide.$s d, $r, $v; shr.s64 d, d, $v; cvt.u32.u64 last, d;",
};

static const char *const other_steps[] = {
    "mov.u32 last, $l;",
    "setp.$<.$s p, $r, $v; @p $+.$s last, $r, $v;",
    "{ setp.$<.$s p, $r, $v; @p bra over; $&.b32 last, $r, $v; over: }",
    "cvt.s64.$s d, $r; mul.lo.s64 d, d, $n; add.s64 d, d, $n; mov.b64 {last, _}, d;",
    "cvt.u64.u32 d, $r; shl.b64 d, d, $v; mov.b64 {_, last}, d;",
    "bfe.$s last, $r, $r, $r;",
    "div.$s last, $r, $r;",
    "rem.$s last, $r, $r;",
    "mul24.lo.$s last, $r, $v;",
    "abs.s32 last, $r;",
    "shfl.sync.idx.b32 last, $r, 3, 31, -1;",
};

/* Word `(turn * THREADS + thread) * STEPS + step` of the data gets each step's result. */
static FILE *open_kernel(char **text, size_t *length, dice *luck)
{
    FILE *out = open_memstream(text, length);

    fprintf(out,
            TEST_HEADER ".entry k(.param .u64 data) .reqntid %d {\n"
                        ".reg .b32 a, b, c, last, turn; .reg .b64 d, at; .reg .pred p;\n"
                        "mov.u32 a, %%tid.x; mov.u32 last, a; mov.u32 turn, 0;\n"
                        "ld.param.u64 at, [data]; mad.wide.u32 at, a, %d, at;\n",
            THREADS, 4 * STEPS);
    dice_write(luck, out, "mov.u32 b, $n; mov.u32 c, $n;", choices);
    return out;
}

static char *loop_of_any_steps(dice *luck)
{
    char *text;
    size_t length;
    FILE *out = open_kernel(&text, &length, luck);

    fputs("again:\n", out);
    for (int step = 0; step < STEPS; step++) {
        dice_write(luck, out,
                   dice_roll(luck, 3) ? DICE_PICK(luck, exact_steps) : DICE_PICK(luck, other_steps),
                   choices);
        fprintf(out, "st.u32 [at+%d], last;\n", 4 * step);
        dice_write(luck, out, dice_roll(luck, 4) ? "" : "mov.u32 $r, last;", choices);
    }
    fprintf(out,
            "add.u64 at, at, %d; add.u32 turn, turn, 1; setp.lt.u32 p, turn, %d; @p bra again; }",
            4 * STEPS * THREADS, TURNS);
    fclose(out);
    return text;
}

/* Its last instruction sets a thread's first word, under a guard. */
static char *guard_of_exact_steps(dice *luck)
{
    char *text;
    size_t length;
    FILE *out = open_kernel(&text, &length, luck);

    for (int step = 0; step < STEPS / 2; step++)
        dice_write(luck, out, DICE_PICK(luck, exact_steps), choices);
    dice_write(luck, out, "setp.$<.$s p, last, $v; @p st.u32 [at], 1; }", choices);
    fclose(out);
    return text;
}

typedef struct trial {
    const uint32_t *words;
    size_t claims; /* that said something, over all kernels */
} trial;

static size_t hold_against_runs(char *(*make)(dice *luck), flow_check *check)
{
    trial seen = {0};

    for (uint64_t seed = 0; seed < KERNELS; seed++) {
        uint8_t throws[128];
        dice luck = dice_of_seed(seed, throws, sizeof throws);
        char *text = make(&luck);
        rig *it = rig_of_module(NULL, text);

        assert_ok(rig_launch(it, 1, THREADS));
        seen.words = it->words;
        analyze(parse_text(text), check, &seen);
        rig_free(it);
        free(text);
    }
    return seen.claims;
}

static void check_low_bits(flow_function *flow, void *context)
{
    trial *seen = context;

    for (uint32_t at = 0, step = 0; step < STEPS; at++) {
        if (flow->code->instructions[at].form->spelling->opcode != ISA_OP_st)
            continue;

        const flow_value value = flow_operand_value(flow, at, &ir_operands(flow->code, at)[1]);

        for (uint32_t run = 0; run < TURNS * THREADS; run++)
            EXPECT(!(uint32_t)((value.bits ^ seen->words[run * STEPS + step]) &
                               flow_low_bits(value.known)));
        seen->claims += value.known > 0;
        step++;
    }
}

START_TEST(known_bits_hold_in_every_thread_and_turn)
{
    ck_assert_uint_gt(hold_against_runs(loop_of_any_steps, check_low_bits), KERNELS);
}
END_TEST

static void check_split(flow_function *flow, void *context)
{
    trial *seen = context;
    const uint32_t last = flow->code->instruction_count - 1;
    const flow_split of_block = flow_split_of(flow, last, IR_MAX_THREADS, NO_INDEX);
    const flow_split split = flow_split_of(flow, last, IR_WARP_SIZE, NO_INDEX);
    const flow_threads reach = flow_reach_of(flow, last);
    bool guards[THREADS], splits_block = false, splits_warp = false;

    for (size_t thread = 0; thread < THREADS; thread++) {
        guards[thread] = seen->words[thread * STEPS];
        EXPECT(thread_set_has(&reach.may, thread) == guards[thread]);
        EXPECT(thread_set_has(&reach.sure, thread) == guards[thread]);
        splits_block |= guards[thread] != guards[0];
        splits_warp |= guards[thread] != guards[thread - thread % IR_WARP_SIZE];
    }
    EXPECT(of_block.is_shown == splits_block);
    EXPECT(split.is_shown == splits_warp);
    EXPECT(!splits_warp || guards[split.one] != guards[split.other]);
    seen->claims += splits_warp;
}

START_TEST(a_guard_of_constants_and_the_thread_is_judged_exactly)
{
    ck_assert_uint_gt(hold_against_runs(guard_of_exact_steps, check_split), KERNELS / 20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, known_bits_hold_in_every_thread_and_turn);
    tcase_add_test(tests, a_guard_of_constants_and_the_thread_is_judged_exactly);
}
