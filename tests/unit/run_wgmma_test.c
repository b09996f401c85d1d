/* `wgmma`, against the canonical layouts of the manual. */
#include <stdio.h>
#include <string.h>

#include "../run/matrices.h"
#include "support/arena.h"

const char test_suite_name[] = "run_wgmma";

/* The data starts with an image of shared memory, and then has the threads' registers. */
enum {
    THREADS = 128,
    IMAGE_BYTES = 32768,
    B_AT = 8192,
    A_AT = IMAGE_BYTES,
    META_AT = A_AT + 16 * THREADS,
    D_AT = META_AT + 4 * THREADS,
    D_STRIDE = 192
};

typedef enum {
    K_MAJOR,
    MN_MAJOR,
    IN_REGISTERS
} majorness;

typedef struct {
    const char *d, *a, *b;
    int n;
    majorness a_major, b_major;
    int swizzle;     /* bytes */
    int base_offset; /* lines of 128 bytes by which both factors are moved */
    int scale_d, scale_a, scale_b;
    bool is_sparse;
} wgmma_case;

static const wgmma_case cases[] = {
    {"f32", "f16", "f16", 96, K_MAJOR, K_MAJOR, 0, 0, 1, 1, 1, false},
    {"f32", "f16", "f16", 24, K_MAJOR, K_MAJOR, 32, 0, 1, -1, 1, false},
    {"f16", "f16", "f16", 192, K_MAJOR, K_MAJOR, 64, 0, 0, 1, -1, false},
    {"f32", "bf16", "bf16", 64, K_MAJOR, K_MAJOR, 128, 0, 1, -1, -1, false},
    {"f32", "bf16", "bf16", 16, K_MAJOR, MN_MAJOR, 128, 3, 1, 1, 1, false},
    {"f32", "f16", "f16", 40, MN_MAJOR, MN_MAJOR, 0, 0, 1, 1, 1, false},
    {"f32", "f16", "f16", 48, MN_MAJOR, MN_MAJOR, 32, 0, 1, 1, 1, false},
    {"f32", "f16", "f16", 96, MN_MAJOR, K_MAJOR, 64, 0, 1, 1, 1, false},
    {"f16", "f16", "f16", 192, IN_REGISTERS, MN_MAJOR, 128, 0, 1, -1, 1, false},
    {"f32", "tf32", "tf32", 8, K_MAJOR, K_MAJOR, 128, 0, 1, 1, 1, false},
    {"f32", "tf32", "tf32", 32, IN_REGISTERS, K_MAJOR, 0, 0, 1, 1, 1, false},
    {"f32", "e4m3", "e5m2", 16, K_MAJOR, K_MAJOR, 64, 0, 1, 1, 1, false},
    {"s32", "s8", "u8", 48, IN_REGISTERS, K_MAJOR, 32, 0, 0, 1, 1, false},
    {"s32", "b1", "b1", 16, K_MAJOR, K_MAJOR, 128, 0, 1, 1, 1, false},
    {"f32", "f16", "f16", 32, K_MAJOR, K_MAJOR, 64, 0, 1, 1, 1, true},
    {"f32", "bf16", "bf16", 64, IN_REGISTERS, MN_MAJOR, 128, 0, 1, 1, 1, true},
    {"f32", "tf32", "tf32", 16, K_MAJOR, K_MAJOR, 0, 0, 1, 1, 1, true},
    {"s32", "u8", "s8", 16, IN_REGISTERS, K_MAJOR, 128, 0, 1, 1, 1, true},
};

typedef struct {
    int start, leading, stride; /* in bytes */
    majorness major;
    int swizzle, bits;
} described;

/* The atoms are as dense as they can be. */
static described describe(const wgmma_case *test, int start, majorness major, int bits, int k)
{
    const int atom = 8 * (test->swizzle ? test->swizzle : 16);
    described it = {start + 128 * test->base_offset, atom, atom, major, test->swizzle, bits};

    if (!test->swizzle)
        it.stride = major == K_MAJOR ? k * bits : k * 16;
    else if (major == MN_MAJOR)
        it.leading = atom * k / 8;
    return it;
}

static uint64_t descriptor_of(const described *it)
{
    const uint64_t mode = it->swizzle == 128  ? 1
                          : it->swizzle == 64 ? 2
                          : it->swizzle == 32 ? 3
                                              : 0;

    return (uint64_t)it->start >> 4 | (uint64_t)it->leading >> 4 << 16 |
           (uint64_t)it->stride / 16 * (UINT64_C(1) << 32) | (uint64_t)(it->start >> 7 & 7) << 49 |
           mode << 62;
}

/* PTX ISA, "Canonical Layouts", in elements. */
static void put_described(const rig *it, const described *layout, int mn, int k, uint64_t code)
{
    const int t = 128 / layout->bits, s = layout->swizzle ? layout->swizzle / 16 : 1;
    const int lbo = layout->leading * 8 / layout->bits, sbo = layout->stride * 8 / layout->bits;
    int at;

    if (layout->major == K_MAJOR)
        at = mn % 8 * s * t + mn / 8 * sbo + k % t + k / t * (layout->swizzle ? t : lbo);
    else if (layout->swizzle)
        at = mn % t + mn / t % s * t + mn / t / s * lbo + k % 8 * s * t + k / 8 * sbo;
    else
        at = mn % t + mn / t * sbo + k % 8 * t + k / 8 * lbo;

    const int chunk = at / t;

    put_element((uint8_t *)it->words + layout->start + 16 * (chunk ^ (chunk >> 3 & (s - 1))),
                layout->bits, at % t, code);
}

static void put_stored_a(const rig *it, const described *layout, int row, int k, uint64_t code)
{
    const int per_word = 32 / layout->bits, word = k / per_word;
    const int thread = row / 16 * 32 + row % 8 * 4 + word % 4;

    if (layout->major != IN_REGISTERS)
        put_described(it, layout, row, k, code);
    else
        put_element((uint8_t *)it->words + A_AT + 16 * thread, layout->bits,
                    (word / 4 * 2 + row / 8 % 2) * per_word + k % per_word, code);
}

/* With the selector 1 where there is a choice. */
static void put_metadata(const rig *it, int bits, int row, int chunk, int indexes)
{
    const int quad = row / 16 * 32 + row % 8 * 4, lower = row / 8 % 2;

    if (bits == 8)
        put_element(it->words + META_AT / 4 + quad + chunk / 8 * 2 + lower, 4, chunk % 8, indexes);
    else
        put_element(it->words + META_AT / 4 + quad + 2 + chunk / 4, 4, lower * 4 + chunk % 4,
                    indexes);
}

/* Zeroes half of a row if it is sparse. */
static void put_row_of_a(const rig *it, const wgmma_case *test, const described *layout,
                         matrices *values, int row)
{
    static const int pairs[] = {0x4, 0xe, 0x8, 0x9, 0xc, 0xd};
    const int width = layout->bits == 32 ? 2 : 4;
    int indexes = 0, stored = 0;

    for (int k = 0; k < values->k; k++) {
        const int unit = k % width * 4 / width;

        if (test->is_sparse && k % width == 0) {
            indexes = pairs[some_bits() % (width == 2 ? 2 : 6)];
            put_metadata(it, layout->bits, row, k / width, indexes);
        }
        if (test->is_sparse && unit != (indexes & 3) && unit != indexes >> 2)
            values->a[row][k] = 0;
        else
            put_stored_a(it, layout, row, stored++,
                         encode_value(type_named(test->a), values->a[row][k]));
    }
}

#define IMAGE ".shared .align 1024 .b8 image[32768];"

/* Then %rd1 adds the image's address to a descriptor. */
#define COPY_IMAGE                                                                                 \
    "mov.u32 %r1, image; cvt.u64.u32 %rd1, %r1; shr.u64 %rd1, %rd1, 4; shl.b32 %r2, %thread, 4;"   \
    "copy: mad.wide.u32 %rd2, %r2, 1, %data; add.u32 %r3, %r1, %r2;"                               \
    "ld.v2.b64 {%rd4, %rd5}, [%rd2]; st.shared.v2.b64 [%r3], {%rd4, %rd5};"                        \
    "add.u32 %r2, %r2, 2048; setp.lt.u32 %p1, %r2, 32768; @%p1 bra copy;"                          \
    "fence.proxy.async; bar.sync 0;"
#define COMMIT "wgmma.commit_group.sync.aligned;"
#define AWAIT COMMIT "wgmma.wait_group.sync.aligned 0;"

static const char *instruction_of(const wgmma_case *test, int k, int d_count)
{
    const element_type *a = type_named(test->a);
    const bool is_half = a->bits == 16, has_fragment = test->a_major == IN_REGISTERS;

    return text_of("wgmma.mma_async%s.sync.aligned.m64n%dk%d.%s.%s.%s%s %s, %s, %%rd3%s, %d%s%s%s;",
                   test->is_sparse ? ".sp" : "", test->n, k, test->d, test->a, test->b,
                   a->bits == 1 ? ".and.popc" : "", registers("d", d_count),
                   has_fragment ? registers("a", 4) : "%rd2",
                   test->is_sparse ? text_of(", %%e0, %d", a->bits > 8) : "", test->scale_d,
                   a->exponent_bits ? text_of(", %d, %d", test->scale_a, test->scale_b) : "",
                   is_half && !has_fragment ? text_of(", %d", test->a_major == MN_MAJOR) : "",
                   is_half ? text_of(", %d", test->b_major == MN_MAJOR) : "");
}

/* Where element i of the accumulator is, with i counted along the rows. */
static size_t accumulator_index(int bits, int n, int i)
{
    const int row = i / n, column = i % n;
    const int thread = row / 16 * 32 + row % 8 * 4 + column % 8 / 2;

    return (D_AT + thread * (size_t)D_STRIDE) * 8 / bits + column / 8 * 4 + row / 8 % 2 * 2 +
           column % 2;
}

START_TEST(wgmma_multiplies_each_type_in_each_layout)
{
    const wgmma_case *test = &cases[_i];
    const element_type *a = type_named(test->a), *b = type_named(test->b), *d = type_named(test->d);
    const int k = (test->is_sparse ? 512 : 256) / a->bits, d_count = test->n * d->bits / 64;
    const described a_layout = describe(test, 0, test->a_major, a->bits, 256 / a->bits);
    const described b_layout = describe(test, B_AT + 1024, test->b_major, b->bits, k);
    matrices *values = some_matrices(64, test->n, k, a, b);
    rig *it = rig_for_target(
        "sm_90a", IMAGE,
        text_of("%s%s%s%s add.u64 %%rd2, %%rd1, %#llx; add.u64 %%rd3, %%rd1, %#llx;"
                "wgmma.fence.sync.aligned; %s" AWAIT "%s",
                COPY_IMAGE, load_registers("a", 4, 32, A_AT, 16),
                load_registers("e", 1, 32, META_AT, 4),
                load_registers("d", d_count, 32, D_AT, D_STRIDE),
                (unsigned long long)descriptor_of(&a_layout),
                (unsigned long long)descriptor_of(&b_layout), instruction_of(test, k, d_count),
                store_registers("d", d_count, 32, D_AT, D_STRIDE)));

    for (int row = 0; row < 64; row++)
        put_row_of_a(it, test, &a_layout, values, row);
    for (int i = 0; i < k * test->n; i++)
        put_described(it, &b_layout, i / k, i % k, encode_value(b, values->b[i % k][i / k]));
    for (int i = 0; i < 64 * test->n; i++)
        put_element(it->words, d->bits, accumulator_index(d->bits, test->n, i),
                    encode_value(d, values->c[i / test->n][i % test->n]));
    launch_cleanly(it, THREADS);
    for (int i = 0; i < 64 * test->n; i++) {
        const double c = values->c[i / test->n][i % test->n];
        const double product = element_of_product(values, i / test->n, i % test->n) - c;

        if (get_element(it->words, d->bits, accumulator_index(d->bits, test->n, i)) !=
            encode_value(d, test->scale_a * test->scale_b * product + test->scale_d * c))
            ck_abort_msg("row %d, column %d is wrong", i / test->n, i % test->n);
    }
    rig_free(it);
}
END_TEST

/* All of A and B is one atom of ones, so that each sum is 32. */
#define ONES                                                                                       \
    "mov.u32 %r1, image; mad.lo.u32 %r2, %thread, 4, %r1; st.shared.u32 [%r2], 0x01010101;"        \
    "cvt.u64.u32 %rd1, %r1; shr.u64 %rd1, %rd1, 4; fence.proxy.async; bar.sync 0;"
#define MULTIPLY                                                                                   \
    "wgmma.fence.sync.aligned;"                                                                    \
    "wgmma.mma_async.sync.aligned.m64n8k32.s32.u8.u8 {%r4, %r5, %r6, %r7}, %rd1, %rd1, 0;"

START_TEST(one_threads_wait_frees_the_inputs_of_its_whole_warpgroup)
{
    rig *it = rig_run(IMAGE,
                      ONES "setmaxnreg.inc.sync.aligned.u32 232;" MULTIPLY AWAIT
                           "setp.eq.u32 %p1, %thread, 0; @%p1 st.shared.u32 [image], 0;"
                           "st.global.u32 [%mine], %r4;",
                      1, THREADS);

    assert_words(it, THREADS, 32);
    rig_free(it);
}
END_TEST

START_TEST(an_accumulator_may_move_while_it_is_in_flight)
{
    rig *it = rig_run(IMAGE,
                      ONES MULTIPLY
                      ".local .b32 spill; mov.b32 %r8, %r4; st.local.b32 [spill], %r5;" AWAIT
                      "st.global.u32 [%mine], %r8;",
                      1, THREADS);

    assert_words(it, THREADS, 32);
    rig_free(it);
}
END_TEST

static const struct {
    const char *body;
    uint32_t threads;
    ptx_run_kind kind;
    const char *text;
} faults[] = {
    {ONES MULTIPLY COMMIT "st.global.u32 [%mine], %r4;", THREADS, PTX_RUN_RACE,
     "uses an accumulator"},
    {ONES MULTIPLY COMMIT "wgmma.wait_group.sync.aligned 1; add.u32 %r7, %thread, 1;", THREADS,
     PTX_RUN_RACE, "'add.u32' uses an accumulator"},
    {ONES MULTIPLY "wgmma.wait_group.sync.aligned 0; add.u32 %r8, %r5, 1;", THREADS, PTX_RUN_RACE,
     "uses an accumulator"},
    {ONES MULTIPLY AWAIT, 96, PTX_RUN_SYNC, "warp 3 does not exist"},
    {ONES "setp.ge.u32 %p1, %thread, 96; @%p1 exit;" MULTIPLY AWAIT, THREADS, PTX_RUN_SYNC,
     "warp 3 has exited"},
    {ONES "setp.ge.u32 %p1, %thread, 96; @%p1 bra skip;" MULTIPLY AWAIT "skip: bar.sync 0;",
     THREADS, PTX_RUN_DEADLOCK, "96 threads wait for the other warps of its warpgroup"},
    {ONES "add.u64 %rd1, %rd1, 2044;" MULTIPLY AWAIT, THREADS, PTX_RUN_OUT_OF_BOUNDS, "'image'"},
};

START_TEST(a_fault_names_its_cause)
{
    rig *it = rig_new(NULL, IMAGE, faults[_i].body);

    rig_launch(it, 1, faults[_i].threads);
    rig_assert_finding(it, faults[_i].kind, faults[_i].text);
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, wgmma_multiplies_each_type_in_each_layout, 0, COUNT_OF(cases));
    tcase_add_test(tests, one_threads_wait_frees_the_inputs_of_its_whole_warpgroup);
    tcase_add_test(tests, an_accumulator_may_move_while_it_is_in_flight);
    tcase_add_loop_test(tests, a_fault_names_its_cause, 0, COUNT_OF(faults));
}
