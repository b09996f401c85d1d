/* Matrix instructions of a warp, against the manual's own formula for each fragment. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "../run/matrices.h"
#include "support/arena.h"

const char test_suite_name[] = "run_mma";

/* Where each thread's registers lie in the data. */
enum {
    STRIDE = 64,
    A_AT = 0,
    B_AT = 2048,
    C_AT = 4096,
    D_AT = 6144,
    EXTRA_AT = 8192
};

typedef struct {
    int row, column;
} position;

/* Of element i, in the lane whose groupID is g and whose threadID_in_group is t. */
typedef position layout(int g, int t, int i);

#define LAYOUT(name, row, column)                                                                  \
    static position name(int g, int t, int i)                                                      \
    {                                                                                              \
        (void)i;                                                                                   \
        return (position){row, column};                                                            \
    }

/* clang-format off */
LAYOUT(a_8x4, g, t)
LAYOUT(a_8x16, g, t * 4 + i)
LAYOUT(a_8x32, g, t * 8 + i)
LAYOUT(a_8x128, g, t * 32 + i)
LAYOUT(a_16x4, i == 0 ? g : g + 8, t)
LAYOUT(a_16x8_half, i < 2 ? g : g + 8, t * 2 + (i & 1))
LAYOUT(a_16x8_wide, i % 2 == 0 ? g : g + 8, i < 2 ? t : t + 4)
LAYOUT(a_16x16_half, i < 2 || (i >= 4 && i < 6) ? g : g + 8, t * 2 + (i & 1) + (i < 4 ? 0 : 8))
LAYOUT(a_16x16_wide, i % 2 == 0 ? g : g + 8, i % 2 == 0 ? i * 2 + t : i * 2 - 2 + t)
LAYOUT(a_16x16_byte, i < 4 ? g : g + 8, t * 4 + (i & 3))
LAYOUT(a_16x32_byte, i < 4 || (i >= 8 && i < 12) ? g : g + 8, t * 4 + (i & 3) + (i < 8 ? 0 : 16))
LAYOUT(a_16x32_nibble, i < 8 ? g : g + 8, t * 8 + (i & 7))
LAYOUT(a_16x64_nibble, i < 8 || (i >= 16 && i < 24) ? g : g + 8, t * 8 + (i & 7) + (i < 16 ? 0 : 32))
LAYOUT(a_16x128, i < 32 ? g : g + 8, t * 32 + (i & 31))
LAYOUT(a_16x256, i < 32 || (i >= 64 && i < 96) ? g : g + 8, t * 32 + (i & 31) + (i < 64 ? 0 : 128))
LAYOUT(b_wide, t + i * 4, g)
LAYOUT(b_half, t * 2 + (i & 1) + i / 2 * 8, g)
LAYOUT(b_byte, t * 4 + (i & 3) + i / 4 * 16, g)
LAYOUT(b_nibble, t * 8 + (i & 7) + i / 8 * 32, g)
LAYOUT(b_bit, t * 32 + (i & 31) + i / 32 * 128, g)
LAYOUT(accumulator, i < 2 ? g : g + 8, t * 2 + (i & 1))

/* Of a sparse A: the first of the columns from which the element is chosen. */
LAYOUT(sparse_16_half, i < 2 ? g : g + 8, t * 4)
LAYOUT(sparse_32_half, i < 2 || (i >= 4 && i < 6) ? g : g + 8, t * 4 + (i < 4 ? 0 : 16))
LAYOUT(sparse_8_wide, i == 0 ? g : g + 8, t * 2)
LAYOUT(sparse_16_wide, i % 2 == 0 ? g : g + 8, t * 2 + (i < 2 ? 0 : 8))
LAYOUT(sparse_32_byte, i < 4 ? g : g + 8, t * 8 + (i & 2) * 2)
LAYOUT(sparse_64_byte, i < 4 || (i >= 8 && i < 12) ? g : g + 8, t * 8 + (i & 2) * 2 + (i < 8 ? 0 : 32))
LAYOUT(sparse_64_nibble, i < 8 ? g : g + 8, t * 16 + (i & 4) * 2)
LAYOUT(sparse_128_nibble, i < 8 || (i >= 16 && i < 24) ? g : g + 8, t * 16 + (i & 4) * 2 + (i < 16 ? 0 : 64))

typedef struct {
    int m, k;
    const char *d, *a, *b;
    layout *a_layout, *b_layout;
    const char *before, *after; /* modifiers, around the types */
    int selector;
} mma_case;

static const mma_case dense[] = {
    {8, 4, "f64", "f64", "f64", a_8x4, b_wide, "", "", 0},
    {16, 4, "f64", "f64", "f64", a_16x4, b_wide, "", "", 0},
    {16, 8, "f64", "f64", "f64", a_16x8_wide, b_wide, "", "", 0},
    {16, 16, "f64", "f64", "f64", a_16x16_wide, b_wide, ".rz", "", 0},
    {16, 4, "f32", "tf32", "tf32", a_16x4, b_wide, "", "", 0},
    {16, 8, "f32", "tf32", "tf32", a_16x8_wide, b_wide, "", "", 0},
    {16, 8, "f16", "f16", "f16", a_16x8_half, b_half, "", "", 0},
    {16, 8, "f32", "bf16", "bf16", a_16x8_half, b_half, "", "", 0},
    {16, 16, "f16", "f16", "f16", a_16x16_half, b_half, "", "", 0},
    {16, 16, "f32", "f16", "f16", a_16x16_half, b_half, "", "", 0},
    {16, 16, "f32", "bf16", "bf16", a_16x16_half, b_half, "", "", 0},
    {8, 16, "s32", "s8", "u8", a_8x16, b_byte, "", "", 0},
    {16, 16, "s32", "u8", "s8", a_16x16_byte, b_byte, "", "", 0},
    {16, 32, "s32", "s8", "s8", a_16x32_byte, b_byte, ".satfinite", "", 0},
    {16, 16, "f16", "e5m2", "e4m3", a_16x16_byte, b_byte, "", "", 0},
    {16, 32, "f32", "e4m3", "e5m2", a_16x32_byte, b_byte, "", "", 0},
    {16, 32, "f32", "e2m1", "e3m2", a_16x32_byte, b_byte, ".kind::f8f6f4", "", 0},
    {16, 32, "f16", "e2m3", "e2m1", a_16x32_byte, b_byte, ".kind::f8f6f4", "", 0},
    {8, 32, "s32", "s4", "u4", a_8x32, b_nibble, "", "", 0},
    {16, 32, "s32", "u4", "s4", a_16x32_nibble, b_nibble, "", "", 0},
    {16, 64, "s32", "s4", "s4", a_16x64_nibble, b_nibble, "", "", 0},
    {8, 128, "s32", "b1", "b1", a_8x128, b_bit, "", ".xor.popc", 0},
    {16, 128, "s32", "b1", "b1", a_16x128, b_bit, "", ".and.popc", 0},
    {16, 256, "s32", "b1", "b1", a_16x256, b_bit, "", ".xor.popc", 0},
};

static const mma_case sparse[] = {
    {16, 16, "f16", "f16", "f16", sparse_16_half, b_half, ".sp", "", 3},
    {16, 32, "f32", "bf16", "bf16", sparse_32_half, b_half, ".sp::ordered_metadata", "", 1},
    {16, 8, "f32", "tf32", "tf32", sparse_8_wide, b_wide, ".sp", "", 2},
    {16, 16, "f32", "tf32", "tf32", sparse_16_wide, b_wide, ".sp", "", 0},
    {16, 32, "s32", "s8", "u8", sparse_32_byte, b_byte, ".sp", "", 1},
    {16, 64, "s32", "u8", "s8", sparse_64_byte, b_byte, ".sp", "", 0},
    {16, 64, "f32", "e4m3", "e5m2", sparse_64_byte, b_byte, ".sp", "", 0},
    {16, 64, "s32", "s4", "u4", sparse_64_nibble, b_nibble, ".sp", "", 1},
    {16, 128, "s32", "s4", "s4", sparse_128_nibble, b_nibble, ".sp", "", 0},
};

/* The selector is the number of scale factors of a line. */
static const mma_case scaled[] = {
    {16, 32, "f32", "e2m1", "e4m3", a_16x32_byte, b_byte, ".kind::mxf8f6f4.block_scale", ".ue8m0", 1},
    {16, 64, "f32", "packed e2m1", "packed e2m1", a_16x64_nibble, b_nibble, ".kind::mxf4.block_scale", ".ue8m0", 2},
    {16, 64, "f32", "packed e2m1", "packed e2m1", a_16x64_nibble, b_nibble,
     ".kind::mxf4nvf4.block_scale.scale_vec::4X", ".ue4m3", 4},
};
/* clang-format on */

static uint8_t *of_lane(const rig *it, int offset, int lane)
{
    return (uint8_t *)it->words + offset + (size_t)lane * STRIDE;
}

static const char *spelled(const char *type)
{
    return strchr(type, ' ') ? strchr(type, ' ') + 1 : type;
}

static rig *rig_for_mma(const char *opcode, int a_bits, int b_bits, int c_bits, int d_bits,
                        const char *more_operands)
{
    const int width = strstr(opcode, "f64") ? 64 : 32;
    const int a = a_bits / width, b = b_bits / width, c = c_bits / width, d = d_bits / width;

    return rig_for_target("sm_120a", "",
                          text_of("%s%s%s%s.reg .b%d %%d<%d>; %s %s, %s, %s, %s%s; %s",
                                  load_registers("a", a, width, A_AT, STRIDE),
                                  load_registers("b", b, width, B_AT, STRIDE),
                                  load_registers("c", c, width, C_AT, STRIDE),
                                  load_registers("e", 2, 32, EXTRA_AT, STRIDE), width, d, opcode,
                                  registers("d", d), registers("a", a), registers("b", b),
                                  registers("c", c), more_operands,
                                  store_registers("d", d, width, D_AT, STRIDE)));
}

static void put_fragment(const rig *it, int offset, const element_type *type, int count,
                         layout *place, double (*values)[256])
{
    for (int lane = 0; lane < 32; lane++) {
        for (int i = 0; i < count; i++) {
            const position at = place(lane >> 2, lane % 4, i);

            put_element(of_lane(it, offset, lane), type->bits, i,
                        encode_value(type, values[at.row][at.column]));
        }
    }
}

/* With B and C in place. */
static rig *start_case(const mma_case *test, matrices *values, int a_count,
                       const char *more_operands)
{
    const element_type *a = type_named(test->a), *b = type_named(test->b), *d = type_named(test->d);
    rig *it = rig_for_mma(text_of("mma%s.sync.aligned.m%dn8k%d.row.col.%s.%s.%s.%s%s", test->before,
                                  test->m, test->k, test->d, spelled(test->a), spelled(test->b),
                                  test->d, test->after),
                          a_count * a->bits, test->k / 4 * b->bits, test->m / 4 * d->bits,
                          test->m / 4 * d->bits, more_operands);

    put_fragment(it, B_AT, b, test->k / 4, test->b_layout, values->b);
    put_fragment(it, C_AT, d, test->m / 4, accumulator, values->c);
    return it;
}

static void finish_case(rig *it, const mma_case *test, const matrices *values)
{
    const element_type *d = type_named(test->d);

    launch_cleanly(it, 32);
    for (int lane = 0; lane < 32; lane++) {
        for (int i = 0; i < test->m / 4; i++) {
            const position at = accumulator(lane >> 2, lane % 4, i);
            double sum = element_of_product(values, at.row, at.column);

            /* a ^ b is a + b - 2ab. */
            for (int k = 0; strstr(test->after, "xor") && k < test->k; k++)
                sum += values->a[at.row][k] + values->b[k][at.column] -
                       3 * values->a[at.row][k] * values->b[k][at.column];
            ck_assert_uint_eq(get_element(of_lane(it, D_AT, lane), d->bits, i),
                              encode_value(d, sum));
        }
    }
    rig_free(it);
}

static matrices *values_for(const mma_case *test)
{
    return some_matrices(test->m, 8, test->k, type_named(test->a), type_named(test->b));
}

START_TEST(mma_multiplies_each_shape_and_type)
{
    const mma_case *test = &dense[_i];
    matrices *values = values_for(test);
    rig *it = start_case(test, values, test->m * test->k / 32, "");

    put_fragment(it, A_AT, type_named(test->a), test->m * test->k / 32, test->a_layout, values->a);
    finish_case(it, test, values);
}
END_TEST

/* Sets the 4 bits of metadata of a row's chunk. */
static void put_metadata(const rig *it, const mma_case *test, int row, int chunk, int chunks,
                         int indexes)
{
    const int quad = row % 8 * 4;

    if (type_named(test->a)->bits <= 8)
        put_element(of_lane(it, EXTRA_AT, quad + 2 * test->selector + chunk / 8 * 2 + row / 8), 4,
                    chunk % 8, indexes);
    else
        put_element(of_lane(it, EXTRA_AT, quad + test->selector * chunks / 4 + chunk / 4), 4,
                    row / 8 * 4 + chunk % 4, indexes);
}

START_TEST(a_sparse_mma_puts_each_element_where_its_metadata_says)
{
    static const int pairs[] = {0x4, 0xe, 0x8, 0x9, 0xc, 0xd};
    const mma_case *test = &sparse[_i];
    const element_type *a = type_named(test->a);
    const int width = a->bits == 32 ? 2 : a->bits == 4 ? 8 : 4, kept = width / 2;
    matrices *values = values_for(test);
    rig *it = start_case(test, values, test->k / 4, text_of(", %%e0, %d", test->selector));

    memset(values->a, 0, sizeof values->a);
    for (int lane = 0; lane < 32; lane++) {
        for (int first = 0; first < test->k / 4; first += kept) {
            const position at = test->a_layout(lane >> 2, lane % 4, first);
            const int indexes = pairs[some_bits() % (a->bits == 32 ? 2 : 6)];
            const int low = indexes & 3, high = indexes >> 2;
            const int columns[][4] = {
                {low / 2}, {low, high}, {2 * low, 2 * low + 1, 2 * high, 2 * high + 1}};

            put_metadata(it, test, at.row, at.column / width, test->k / width, indexes);
            for (int i = 0; i < kept; i++) {
                const int value = some_value(a);

                values->a[at.row][at.column + columns[kept / 2][i]] = value;
                put_element(of_lane(it, A_AT, lane), a->bits, first + i, encode_value(a, value));
            }
        }
    }
    finish_case(it, test, values);
}
END_TEST

/* Writes the code of 1/2, 1, 2 or 4, and returns that. */
static double put_scale(uint8_t *byte, const mma_case *test)
{
    const int exponent = (int)(some_bits() % 4) - 1;

    *byte = strcmp(test->after, ".ue8m0") == 0 ? 127 + exponent : (7 + exponent) << 3;
    return ldexp(1, exponent);
}

START_TEST(block_scaling_takes_the_selected_bytes_of_the_selected_lanes)
{
    const mma_case *test = &scaled[_i];
    const int parts = test->selector, first = 4 - parts, length = test->k / parts;
    matrices *values = values_for(test);
    rig *it = start_case(test, values, test->k / 2,
                         text_of(", %%e0, {%d, 1}, %%e1, {%d, 2}", first, first));

    put_fragment(it, A_AT, type_named(test->a), test->k / 2, test->a_layout, values->a);
    for (int i = 0; i < 16 * parts; i++) {
        const int row = i / parts, part = i % parts;
        const double scale =
            put_scale(of_lane(it, EXTRA_AT, row % 8 * 4 + 2 + row / 8) + first + part, test);

        for (int k = 0; k < length; k++)
            values->a[row][part * length + k] *= scale;
    }
    for (int i = 0; i < 8 * parts; i++) {
        const int column = i / parts, part = i % parts;
        const double scale =
            put_scale(of_lane(it, EXTRA_AT + 4, column * 4 + 2) + first + part, test);

        for (int k = 0; k < length; k++)
            values->b[part * length + k][column] *= scale;
    }
    finish_case(it, test, values);
}
END_TEST

static position volta_accumulator(const element_type *type, int lane, int i)
{
    const int upper = lane < 16 ? 0 : 4;

    if (type->bits == 16)
        return (position){lane % 4 + upper, i};
    return (position){(lane & 1) + (i & 2) + upper, (i & 4) + (lane & 2) + (i & 1)};
}

START_TEST(m8n8k4_makes_four_products_in_any_layout)
{
    const bool a_by_row = _i & 1, b_by_row = _i & 2;
    const element_type *half = type_named("f16"), *c = type_named(_i / 4 == 2 ? "f32" : "f16"),
                       *d = type_named(_i / 4 > 0 ? "f32" : "f16");
    /* The products lie along the diagonal of this one. */
    const matrices *values = some_matrices(32, 32, 4, half, half);
    rig *it =
        rig_for_mma(text_of("mma.sync.aligned.m8n8k4.%s.%s.%s.f16.f16.%s", a_by_row ? "row" : "col",
                            b_by_row ? "row" : "col", d->name, c->name),
                    64, 64, 8 * c->bits, 8 * d->bits, "");

    for (int n = 0; n < 32 * 8; n++) {
        const int lane = n / 8, i = n % 8, corner = lane % 16 / 4 * 8;
        const int first = corner + (lane < 16 ? 0 : 4);
        const position at = volta_accumulator(c, lane, i);

        put_element(of_lane(it, C_AT, lane), c->bits, i,
                    encode_value(c, values->c[corner + at.row][corner + at.column]));
        if (i >= 4)
            continue;
        put_element(of_lane(it, A_AT, lane), 16, i,
                    encode_value(half, a_by_row ? values->a[first + lane % 4][i]
                                                : values->a[first + i][lane % 4]));
        put_element(of_lane(it, B_AT, lane), 16, i,
                    encode_value(half, b_by_row ? values->b[lane % 4][first + i]
                                                : values->b[i][first + lane % 4]));
    }
    launch_cleanly(it, 32);
    for (int n = 0; n < 32 * 8; n++) {
        const int lane = n / 8, corner = lane % 16 / 4 * 8;
        const position at = volta_accumulator(d, lane, n % 8);

        ck_assert_uint_eq(
            get_element(of_lane(it, D_AT, lane), d->bits, n % 8),
            encode_value(d, element_of_product(values, corner + at.row, corner + at.column)));
    }
    rig_free(it);
}
END_TEST

/* Every register of A holds `a`, and so on. */
static const struct {
    const char *opcode;
    int bits[3]; /* that a lane has */
    uint64_t a, b, c, d;
} edges[] = {
    /* clang-format off */
    {"m8n8k16.row.col.s32.u8.u8.s32", {32, 32, 64}, 0xffffffff, 0xffffffff, 0x7fffffff, 0x7fffffffU + 16 * 255 * 255},
    {"m8n8k16.row.col.satfinite.s32.u8.u8.s32", {32, 32, 64}, 0xffffffff, 0xffffffff, 0x7fffff00, 0x7fffffff},
    {"m8n8k16.row.col.satfinite.s32.s8.u8.s32", {32, 32, 64}, 0x80808080, 0xffffffff, 0x80000100, 0x80000000},
    {"m8n8k32.row.col.s32.s4.u4.s32", {32, 32, 64}, 0x88888888, 0xffffffff, 0, (uint32_t)(-8 * 15 * 32)},
    /* The last 13 bits of a .tf32 do not count. */
    {"m16n8k4.row.col.f32.tf32.tf32.f32", {64, 32, 128}, 0x3f801fff, 0x3f801fff, 0, 0x40800000},
    {"m16n8k8.row.col.f32.f16.f16.f32", {64, 32, 128}, 0x7c007c00, 0, 0, 0x7fffffff},
    {"m16n8k8.row.col.f32.f16.f16.f32", {64, 32, 128}, 0x00010001, 0x3c003c00, 0, 0x35000000},
    {"m16n8k8.row.col.f16.f16.f16.f16", {64, 32, 64}, 0x7bff7bff, 0x3c003c00, 0, 0x7c007c00},
    {"m16n8k16.row.col.f32.e4m3.e4m3.f32", {64, 32, 128}, 0x7e7e7e7e, 0x38383838, 0, 0x45e00000},
    /* Each of the four steps rounds. */
    {"m8n8k4.row.col.rp.f64.f64.f64.f64", {64, 64, 128}, 1, 1, 0x3ff0000000000000, 0x3ff0000000000004},
    {"m8n8k4.row.col.f64.f64.f64.f64", {64, 64, 128}, 1, 1, 0x3ff0000000000000, 0x3ff0000000000000},
    /* clang-format on */
};

START_TEST(mma_wraps_saturates_and_rounds_at_the_edges)
{
    const int *bits = edges[_i].bits, width = strstr(edges[_i].opcode, "f64") ? 64 : 32;
    rig *it = rig_for_mma(text_of("mma.sync.aligned.%s", edges[_i].opcode), bits[0], bits[1],
                          bits[2], bits[2], "");

    for (int i = 0; i < 32 * STRIDE * 8 / width; i++) {
        put_element(of_lane(it, A_AT, 0), width, i, edges[_i].a);
        put_element(of_lane(it, B_AT, 0), width, i, edges[_i].b);
        put_element(of_lane(it, C_AT, 0), width, i, edges[_i].c);
    }
    launch_cleanly(it, 32);
    ck_assert_uint_eq(get_element(of_lane(it, D_AT, 13), width, 1), edges[_i].d);
    rig_free(it);
}
END_TEST

static const struct {
    int m, n, k;
    const char *input, *c, *d;
} wmmas[] = {
    {16, 16, 16, "f16", "f16", "f32"}, {8, 32, 16, "f16", "f32", "f16"},
    {32, 8, 16, "f16", "f16", "f16"},  {16, 16, 16, "bf16", "f32", "f32"},
    {8, 32, 16, "bf16", "f32", "f32"}, {32, 8, 16, "bf16", "f32", "f32"},
    {16, 16, 16, "s8", "s32", "s32"},  {8, 32, 16, "u8", "s32", "s32"},
    {32, 8, 16, "s8", "s32", "s32"},   {16, 16, 8, "tf32", "f32", "f32"},
    {8, 8, 4, "f64", "f64", "f64"},    {8, 8, 32, "s4", "s32", "s32"},
    {8, 8, 128, "b1", "s32", "s32"},
};

/* One of the four matrices of a `wmma`, in memory. */
typedef struct {
    const element_type *type;
    int rows, columns, offset;
    bool is_by_row, is_padded;
} stored;

static int leading_dimension(const stored *it)
{
    return (it->is_by_row ? it->columns : it->rows) + (it->is_padded ? 128 / it->type->bits : 0);
}

static size_t index_in(const stored *it, int row, int column)
{
    return it->is_by_row ? row * leading_dimension(it) + column
                         : column * leading_dimension(it) + row;
}

static const char *order_of(const stored *it)
{
    return it->is_by_row ? "row" : "col";
}

static const char *fragment_of(const stored *it, const char *name)
{
    const int bits = it->rows * it->columns * it->type->bits / 32;

    if (name[0] < 'c' && strcmp(it->type->name, "f16") == 0)
        return registers(name, 8);
    return registers(name, bits / (it->type->bits == 64 ? 64 : 32));
}

static const char *wmma_access(const stored *it, const char *name, const char *shape)
{
    const char *address = text_of("[%%data+%d]", it->offset), *fragment = fragment_of(it, name);
    const bool stores = name[0] == 'd';

    return text_of("wmma.%s.%s.sync.aligned.%s.%s.%s %s, %s%s;", stores ? "store" : "load", name,
                   order_of(it), shape, it->type->name, stores ? address : fragment,
                   stores ? fragment : address,
                   it->is_padded ? text_of(", %d", leading_dimension(it)) : "");
}

static void put_matrix(const rig *it, const stored *matrix, double (*values)[256])
{
    for (int row = 0; row < matrix->rows; row++) {
        for (int column = 0; column < matrix->columns; column++)
            put_element(of_lane(it, matrix->offset, 0), matrix->type->bits,
                        index_in(matrix, row, column),
                        encode_value(matrix->type, values[row][column]));
    }
}

START_TEST(wmma_loads_multiplies_and_stores_by_row_and_by_column)
{
    const int m = wmmas[_i / 4].m, n = wmmas[_i / 4].n, k = wmmas[_i / 4].k;
    const element_type *input = type_named(wmmas[_i / 4].input);
    const bool first = _i & 1, second = _i & 2, is_fixed = input->bits < 8;
    const stored a = {input, m, k, 0, first || is_fixed, second},
                 b = {input, k, n, 4096, second && !is_fixed, first},
                 c = {type_named(wmmas[_i / 4].c), m, n, 8192, first, !second},
                 d = {type_named(wmmas[_i / 4].d), m, n, 12288, second, first};
    matrices *values = some_matrices(m, n, k, input, input);
    char shape[16];

    snprintf(shape, sizeof shape, "m%dn%dk%d", m, n, k);

    const char *inputs =
        strcmp(input->name, "f16") == 0 ? "" : text_of(".%s.%s", input->name, input->name);
    rig *it = rig_for_target(
        "sm_80", "",
        text_of(".reg .b%d %%a<8>, %%b<8>, %%c<8>, %%d<8>; %s%s%s"
                "wmma.mma%s.sync.aligned.%s.%s.%s.%s%s.%s %s, %s, %s, %s; %s",
                input->bits == 64 ? 64 : 32, wmma_access(&a, "a", shape),
                wmma_access(&b, "b", shape), wmma_access(&c, "c", shape),
                input->bits == 1 ? ".and.popc" : "", order_of(&a), order_of(&b), shape,
                d.type->name, inputs, c.type->name, fragment_of(&d, "d"), fragment_of(&a, "a"),
                fragment_of(&b, "b"), fragment_of(&c, "c"), wmma_access(&d, "d", shape)));

    put_matrix(it, &a, values->a);
    put_matrix(it, &b, values->b);
    put_matrix(it, &c, values->c);
    launch_cleanly(it, 32);
    for (int i = 0; i < m * n; i++)
        ck_assert_uint_eq(
            get_element(of_lane(it, d.offset, 0), d.type->bits, index_in(&d, i / n, i % n)),
            encode_value(d.type, element_of_product(values, i / n, i % n)));
    rig_free(it);
}
END_TEST

/* The rows of all matrices count on from 0. */
/* clang-format off */
LAYOUT(halves, i / 2 * 8 + g, t * 2 + i % 2)
LAYOUT(halves_transposed, i / 2 * 8 + t * 2 + i % 2, g)
LAYOUT(bytes, i / 4 * 8 + g, t * 4 + i % 4)
LAYOUT(bytes_16x16, i / 8 * 16 + t * 4 + i % 4, g + (i & 4) * 2)
LAYOUT(bytes_16x8, i / 4 * 8 + t * 2 + i % 2, g + (i & 2) * 4)
/* clang-format on */

static const struct {
    const char *opcode;
    int count, bits_in_register, bits_in_memory;
    layout *place;
} tiles[] = {
    {"ldmatrix.sync.aligned.m8n8.x1.shared.b16", 1, 16, 16, halves},
    {"ldmatrix.sync.aligned.m8n8.x4.shared.b16", 4, 16, 16, halves},
    {"ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16", 2, 16, 16, halves_transposed},
    {"ldmatrix.sync.aligned.m16n16.x2.trans.shared.b8", 4, 8, 8, bytes_16x16},
    {"ldmatrix.sync.aligned.m16n16.x1.trans.shared.b8x16.b4x16_p64", 2, 8, 4, bytes_16x16},
    {"ldmatrix.sync.aligned.m8n16.x2.shared.b8x16.b6x16_p32", 2, 8, 6, bytes},
    {"stmatrix.sync.aligned.m8n8.x2.shared.b16", 2, 16, 16, halves},
    {"stmatrix.sync.aligned.m8n8.x4.trans.shared.b16", 4, 16, 16, halves_transposed},
    {"stmatrix.sync.aligned.m16n8.x4.trans.shared.b8", 4, 8, 8, bytes_16x8},
};

/* Each lane has a row, in reverse order, which it copies from and back to the data. */
START_TEST(ldmatrix_and_stmatrix_pair_rows_with_fragments)
{
    const int count = tiles[_i].count, bits = tiles[_i].bits_in_register;
    const char *fragment = registers("a", count);
    rig *it = rig_for_target(
        "sm_100a", ".shared .align 16 .b8 tile[512];",
        text_of("%s%s mov.u32 %%r1, tile+496; mad.lo.s32 %%r1, %%thread, -16, %%r1;"
                "st.shared.v4.b32 [%%r1], {%%b0, %%b1, %%b2, %%b3}; bar.sync 0; %s %s; bar.sync 0;"
                "ld.shared.v4.b32 {%%b0, %%b1, %%b2, %%b3}, [%%r1]; %s%s",
                load_registers("a", 4, 32, A_AT, STRIDE), load_registers("b", 4, 32, B_AT, STRIDE),
                tiles[_i].opcode,
                tiles[_i].opcode[0] == 'l' ? text_of("%s, [%%r1]", fragment)
                                           : text_of("[%%r1], %s", fragment),
                store_registers("a", 4, 32, A_AT, STRIDE),
                store_registers("b", 4, 32, B_AT, STRIDE)));

    for (int i = 0; i < C_AT / 4; i++)
        it->words[i] = some_bits();
    launch_cleanly(it, 32);
    for (int lane = 0; lane < 32; lane++) {
        for (int i = 0; i < count * 32 / bits; i++) {
            const position at = tiles[_i].place(lane >> 2, lane % 4, i);

            ck_assert_uint_eq(
                get_element(of_lane(it, A_AT, lane), bits, i),
                get_element(of_lane(it, B_AT, at.row), tiles[_i].bits_in_memory, at.column));
        }
    }
    rig_free(it);
}
END_TEST

START_TEST(movmatrix_transposes_in_place)
{
    rig *it = rig_run("",
                      "mad.lo.u32 %r1, %thread, 0x20002, 0x10000;"
                      "movmatrix.sync.aligned.m8n8.trans.b16 %r1, %r1; st.global.u32 [%mine], %r1;",
                      1, 32);

    for (int i = 0; i < 64; i++)
        ck_assert_uint_eq(get_element(it->words, 16, i), i % 8 * 8 + i / 8);
    rig_free(it);
}
END_TEST

#define LDMATRIX "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%r1}, "
#define LOAD_C "wmma.load.c.sync.aligned.row.m16n16k16.f16 {%r1, %r2, %r3, %r4}, "

static const struct {
    const char *body;
    ptx_run_kind kind;
    const char *text;
} faults[] = {
    {LDMATRIX "[tile+8];", PTX_RUN_MISALIGNED, "16 bytes"},
    {LDMATRIX "[tile+512];", PTX_RUN_OUT_OF_BOUNDS, "'tile'"},
    {"stmatrix.sync.aligned.m8n8.x1.shared.b16 [tile+2], {%thread};", PTX_RUN_MISALIGNED,
     "16 bytes"},
    {"ldmatrix.sync.aligned.m8n8.x1.b16 {%r1}, [%data];", PTX_RUN_OUT_OF_BOUNDS, "shared memory"},
    {"setp.eq.u32 %p1, %thread, 31; @%p1 exit;" LDMATRIX "[tile];", PTX_RUN_SYNC, "0x80000000"},
    {LOAD_C "[%data+8];", PTX_RUN_MISALIGNED, "16 bytes"},
    {LOAD_C "[%data], 20;", PTX_RUN_MISALIGNED, "stride of 20 elements"},
    {LOAD_C "[%data], 4096;", PTX_RUN_OUT_OF_BOUNDS, "'data'"},
    {LOAD_C "[%mine];", PTX_RUN_SYNC, "the same address"},
};

START_TEST(a_fault_names_its_cause)
{
    rig *it = rig_new(NULL, ".shared .align 16 .b8 tile[512];", faults[_i].body);

    rig_launch(it, 1, 32);
    rig_assert_finding(it, faults[_i].kind, faults[_i].text);
    rig_free(it);
}
END_TEST

START_TEST(tcgen05_is_refused_by_name)
{
    rig *it = rig_for_target("sm_100a", "", "tcgen05.fence::before_thread_sync;");

    rig_launch(it, 1, 32);
    rig_assert_finding(it, PTX_RUN_UNSUPPORTED, "'tcgen05.fence::before_thread_sync'");
    rig_free(it);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, mma_multiplies_each_shape_and_type, 0, COUNT_OF(dense));
    tcase_add_loop_test(tests, a_sparse_mma_puts_each_element_where_its_metadata_says, 0,
                        COUNT_OF(sparse));
    tcase_add_loop_test(tests, block_scaling_takes_the_selected_bytes_of_the_selected_lanes, 0,
                        COUNT_OF(scaled));
    tcase_add_loop_test(tests, m8n8k4_makes_four_products_in_any_layout, 0, 12);
    tcase_add_loop_test(tests, mma_wraps_saturates_and_rounds_at_the_edges, 0, COUNT_OF(edges));
    tcase_add_loop_test(tests, wmma_loads_multiplies_and_stores_by_row_and_by_column, 0,
                        4 * COUNT_OF(wmmas));
    tcase_add_loop_test(tests, ldmatrix_and_stmatrix_pair_rows_with_fragments, 0, COUNT_OF(tiles));
    tcase_add_test(tests, movmatrix_transposes_in_place);
    tcase_add_loop_test(tests, a_fault_names_its_cause, 0, COUNT_OF(faults));
    tcase_add_test(tests, tcgen05_is_refused_by_name);
}
