/* What src/analysis claims of values and threads, against running random programs. */
#include <stdio.h>
#include <stdlib.h>

#include "analysis/threads/reach.h"
#include "analysis/threads/splits.h"
#include "analysis/values/values.h"
#include "analyze.h"

const char test_suite_name[] = "values";

enum {
    ROUNDS = 400,
    STEPS = 6,
    THREADS = 96,
    TURNS = 4,
    PROLOGUE = 3, /* the instructions that set r0, r1 and r2 */
    REGISTERS = PROLOGUE + STEPS
};

/* The semantics here come from the manual, and not from src/analysis/values/fold.c. */
#define OPERATIONS(X)                                                                              \
    X(add, "add.s32", a + b)                                                                       \
    X(sub, "sub.s32", a - b)                                                                       \
    X(mul, "mul.lo.s32", (a * b))                                                                  \
    X(high, "mul.hi.s32", (int64_t)(int32_t)a *(int32_t)b >> 32)                                   \
    X(and, "and.b32", (a & b))                                                                     \
    X(or, "or.b32", a | b)                                                                         \
    X(xor, "xor.b32", a ^ b)                                                                       \
    X(shl, "shl.b32", b < 32 ? a << b : 0)                                                         \
    X(shr, "shr.u32", b < 32 ? a >> b : 0)                                                         \
    X(sar, "shr.s32", (int32_t)a >> (b < 32 ? b : 31))                                             \
    X(min, "min.s32", (int32_t)a < (int32_t)b ? a : b)                                             \
    X(max, "max.u32", a > b ? a : b)

#define X(name, spelling, result)                                                                  \
    static uint32_t run_##name(uint32_t a, uint32_t b)                                             \
    {                                                                                              \
        return (uint32_t)(result);                                                                 \
    }
OPERATIONS(X)
#undef X

static const struct {
    const char *spelling;
    uint32_t (*run)(uint32_t a, uint32_t b);
} operations[] = {
#define X(name, spelling, result) {spelling, run_##name},
    OPERATIONS(X)
#undef X
};

typedef struct step {
    uint32_t operation, left, right;
    bool is_immediate;
} step;

/* r0 is %tid.x, and r1 and r2 are constants. In a loop, r2 is a parameter and r1 takes the last
 * result. Each step writes the next register, and the last result is compared with `bound`. */
typedef struct program {
    step steps[STEPS];
    uint32_t start, bound;
    bool is_loop;
} program;

static uint32_t random_constant(uint64_t *seed)
{
    static const uint32_t constants[] = {0,  1,  2,  3,  4,  5,          12,
                                         16, 31, 32, 48, 64, 0xffffffe0, 0x80000000};

    return constants[random_below(seed, COUNT_OF(constants))];
}

static program random_program(uint64_t *seed, bool is_loop)
{
    program made = {.is_loop = is_loop};

    made.start = random_constant(seed);
    made.bound = random_constant(seed);
    for (uint32_t i = 0; i < STEPS; i++) {
        step *at = &made.steps[i];

        at->operation = random_below(seed, COUNT_OF(operations));
        at->left = random_below(seed, 2) ? PROLOGUE + i - 1 : random_below(seed, PROLOGUE + i);
        at->is_immediate = random_below(seed, 2);
        at->right = at->is_immediate ? random_constant(seed) : random_below(seed, PROLOGUE + i);
    }
    return made;
}

static ptx_module *parse_program(const program *code)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fprintf(out,
            TEST_HEADER ".entry k(.param .u32 n) .reqntid %d {\n.reg .b32 r<%d>; .reg .pred p;\n"
                        "mov.u32 r0, %%tid.x; mov.u32 r1, %u; %s;\nagain:\n",
            THREADS, REGISTERS, code->start,
            code->is_loop ? "ld.param.u32 r2, [n]" : "mov.u32 r2, 7");
    for (uint32_t i = 0; i < STEPS; i++) {
        const step *at = &code->steps[i];

        fprintf(out, "%s r%u, r%u, %s%u;\n", operations[at->operation].spelling, PROLOGUE + i,
                at->left, at->is_immediate ? "" : "r", at->right);
    }
    fprintf(out, "setp.lt.s32 p, r%d, %u;\n", REGISTERS - 1, code->bound);
    if (code->is_loop)
        fprintf(out, "mov.u32 r1, r%d; bra again;\n", REGISTERS - 1);
    fputs("@p ret;\n}\n", out);
    fclose(out);

    ptx_module *module = parse_text(text);

    free(text);
    return module;
}

static void run_steps(const program *code, uint32_t registers[REGISTERS])
{
    for (uint32_t i = 0; i < STEPS; i++) {
        const step *at = &code->steps[i];

        registers[PROLOGUE + i] = operations[at->operation].run(
            registers[at->left], at->is_immediate ? at->right : registers[at->right]);
    }
}

static void check_low_bits(flow_function *flow, void *context)
{
    const program *code = context;
    uint64_t seed = 1;

    for (uint32_t thread = 0; thread < THREADS; thread++) {
        uint32_t registers[REGISTERS] = {thread, code->start, random_below(&seed, UINT32_MAX)};

        for (int turn = 0; turn < TURNS; turn++) {
            run_steps(code, registers);
            for (uint32_t i = PROLOGUE; i < REGISTERS; i++) {
                const flow_value *value =
                    flow_value_of(flow, flow_definition_made(flow, ir_operands(flow->code, i)));

                EXPECT(value->bits == (registers[i] & flow_low_bits(value->known)));
            }
            registers[1] = registers[REGISTERS - 1];
        }
    }
}

START_TEST(known_bits_hold_in_every_thread_and_turn)
{
    uint64_t seed = 1;

    for (int round = 0; round < ROUNDS; round++) {
        program code = random_program(&seed, true);

        analyze(parse_program(&code), check_low_bits, &code);
    }
}
END_TEST

static void check_split(flow_function *flow, void *context)
{
    const program *code = context;
    const uint32_t last = flow->code->instruction_count - 1;
    const flow_split of_block = flow_split_of(flow, last, IR_MAX_THREADS, NO_INDEX);
    const flow_split split = flow_split_of(flow, last, IR_WARP_SIZE, NO_INDEX);
    const flow_threads reach = flow_reach_of(flow, last);
    bool guards[THREADS], splits_block = false, splits_warp = false;

    for (uint32_t thread = 0; thread < THREADS; thread++) {
        uint32_t registers[REGISTERS] = {thread, code->start, 7};

        run_steps(code, registers);
        guards[thread] = (int32_t)registers[REGISTERS - 1] < (int32_t)code->bound;
        EXPECT(thread_set_has(&reach.may, thread) == guards[thread]);
        EXPECT(thread_set_has(&reach.sure, thread) == guards[thread]);
        splits_block |= guards[thread] != guards[0];
        splits_warp |= guards[thread] != guards[thread - thread % IR_WARP_SIZE];
    }
    EXPECT(of_block.is_shown == splits_block);
    EXPECT(split.is_shown == splits_warp);
    EXPECT(!splits_warp || guards[split.one] != guards[split.other]);
}

START_TEST(a_guard_of_constants_and_the_thread_is_judged_exactly)
{
    uint64_t seed = 2;

    for (int round = 0; round < ROUNDS; round++) {
        program code = random_program(&seed, false);

        analyze(parse_program(&code), check_split, &code);
    }
}
END_TEST

static const struct {
    const char *statements;
    uint64_t result;
} folds[] = {
    {"mul.wide.s32 d, -2, 3;", UINT64_C(0xfffffffffffffffa)},
    {"mul.wide.u32 d, -2, 3;", UINT64_C(0x2fffffffa)},
    {"mad.wide.s16 r, -2, 3, 7;", 1},
    {"mul.hi.u32 r, -1, -1;", 0xfffffffe},
    {"div.s32 r, -7, 2;", 0xfffffffd},
    {"rem.s32 r, -7, 2;", 0xffffffff},
    {"div.s64 d, 0x8000000000000000, -1;", UINT64_C(0x8000000000000000)},
    {"shr.s64 d, -8, 200;", UINT64_MAX},
    {"shl.b64 d, 1, 64;", 0},
    {"bfe.s32 r, 0xf0, 4, 4;", 0xffffffff},
    {"bfe.u32 r, -1, 28, 8;", 15},
    {"bfe.s32 r, -1, 3, 0;", 0},
    {"mov.u32 r, 0x180; cvt.s64.s8 d, r;", UINT64_C(0xffffffffffffff80)},
    {"mov.u32 r, 0x180; cvt.s8.s32 r, r;", 0xffffff80},
    {"neg.s32 r, 1; not.b32 r, r;", 0},
    {"mov.u64 d, 0x500000007; mov.b64 {r, _}, d;", 7},
    {"setp.lt.s32 _|p, -1, 0;", 0},
    {"setp.lo.u32 p, -1, 0; setp.eq.xor.u32 p, 1, 1, !p;", 0},
    {"mov.pred p, -1; selp.u32 r, 5, 6, p;", 5},
};

static const char *const unknowns[] = {
    "div.u32 r, 1, 0;",
    "add.future.u32 r, 1, 1;",
    "add.u32 r, 1;",
    "mov.u32 r, 1; future.op r;",
    "add.sat.s32 r, 0x7fffffff, 1;",
    "add.u16x2 r, 0xffff, 1;",
    "mul.hi.u64 d, -1, -1;",
    "mov.u32 r, 300; cvt.sat.u8.u32 r, r;",
    "mov.u64 d, 0x500000007; mov.b64 {_, r}, d;",
};

static void read_last_value(flow_function *flow, void *context)
{
    *(flow_value *)context = *flow_value_of(flow, flow_definitions_of(flow)->count - 1);
}

static flow_value last_value(const char *statements)
{
    char body[256];
    flow_value value;

    snprintf(body, sizeof body, ".reg .b32 r; .reg .b64 d; .reg .pred p; %s", statements);
    analyze(parse_body(body), read_last_value, &value);
    return value;
}

START_TEST(constants_fold_by_width_and_sign)
{
    const flow_value value = last_value(folds[_i].statements);

    ck_assert_msg(flow_is_constant(&value), "%s", folds[_i].statements);
    ck_assert_uint_eq(value.bits, folds[_i].result);
}
END_TEST

START_TEST(what_is_not_modelled_is_not_guessed)
{
    ck_assert_uint_eq(last_value(unknowns[_i]).known, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, known_bits_hold_in_every_thread_and_turn);
    tcase_add_test(tests, a_guard_of_constants_and_the_thread_is_judged_exactly);
    tcase_add_loop_test(tests, constants_fold_by_width_and_sign, 0, COUNT_OF(folds));
    tcase_add_loop_test(tests, what_is_not_modelled_is_not_guessed, 0, COUNT_OF(unknowns));
}
