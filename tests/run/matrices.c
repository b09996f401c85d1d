#include "matrices.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const element_type types[] = {
    {"f64", 64, 11, 52, 0}, {"f32", 32, 8, 23, 0},       {"tf32", 32, 8, 10, 13},
    {"f16", 16, 5, 10, 0},  {"bf16", 16, 8, 7, 0},       {"e5m2", 8, 5, 2, 0},
    {"e4m3", 8, 4, 3, 0},   {"e3m2", 8, 3, 2, 0},        {"e2m3", 8, 2, 3, 0},
    {"e2m1", 8, 2, 1, 2},   {"packed e2m1", 4, 2, 1, 0}, {"s32", 32, 0, 0, 0},
    {"s8", 8, 0, 0, 0},     {"u8", 8, 0, 0, 0},          {"s4", 4, 0, 0, 0},
    {"u4", 4, 0, 0, 0},     {"b1", 1, 0, 0, 0}};

const element_type *type_named(const char *name)
{
    const element_type *type = types;

    while (strcmp(type->name, name) != 0)
        type++;
    return type;
}

uint32_t some_bits(void)
{
    static uint64_t state = 1;

    state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(state >> 32);
}

int some_value(const element_type *type)
{
    if (type->bits == 1)
        return (int)(some_bits() % 2);
    return type->name[0] == 'u' ? (int)(some_bits() % 4) : (int)(some_bits() % 7) - 3;
}

static uint64_t mask_of(int bits)
{
    return UINT64_MAX >> (64 - bits);
}

uint64_t encode_value(const element_type *type, double value)
{
    if (type->exponent_bits == 0 || value == 0)
        return (uint64_t)(int64_t)value & mask_of(type->bits);

    int exponent;
    const double fraction = 2 * frexp(fabs(value), &exponent) - 1;
    const uint64_t biased = (uint64_t)exponent - 1 + mask_of(type->exponent_bits - 1);
    const uint64_t upper = (uint64_t)(value < 0) << type->exponent_bits | biased;

    return (upper << type->fraction_bits | (uint64_t)ldexp(fraction, type->fraction_bits))
           << type->shift;
}

void put_element(void *bytes, int bits, size_t index, uint64_t code)
{
    for (size_t i = 0, at = index * bits; i < (size_t)bits; i++, at++) {
        uint8_t *byte = (uint8_t *)bytes + at / 8;

        *byte = (*byte & ~(1U << at % 8)) | (code >> i & 1) << at % 8;
    }
}

uint64_t get_element(const void *bytes, int bits, size_t index)
{
    uint64_t code = 0;

    for (size_t i = 0, at = index * bits; i < (size_t)bits; i++, at++)
        code |= (uint64_t)(((const uint8_t *)bytes)[at / 8] >> at % 8 & 1) << i;
    return code;
}

matrices *some_matrices(int m, int n, int k, const element_type *a, const element_type *b)
{
    static matrices it;

    it.m = m;
    it.n = n;
    it.k = k;
    for (int i = 0; i < m * k; i++)
        it.a[i / k][i % k] = some_value(a);
    for (int i = 0; i < k * n; i++)
        it.b[i / n][i % n] = some_value(b);
    for (int i = 0; i < m * n; i++)
        it.c[i / n][i % n] = (int)(some_bits() % 41) - 20;
    return &it;
}

double element_of_product(const matrices *it, int row, int column)
{
    double sum = it->c[row][column];

    for (int i = 0; i < it->k; i++)
        sum += it->a[row][i] * it->b[i][column];
    return sum;
}

const char *text_of(const char *format, ...)
{
    static char texts[32][1 << 15];
    static size_t calls;
    char *text = texts[calls++ % 32];
    va_list arguments;

    va_start(arguments, format);

    const int length = vsnprintf(text, sizeof texts[0], format, arguments);

    va_end(arguments);
    ck_assert_int_lt(length, sizeof texts[0]);
    return text;
}

const char *registers(const char *name, int count)
{
    char list[2048];
    size_t length = 0;

    for (int i = 0; i < count; i++)
        length += snprintf(list + length, sizeof list - length, ", %%%s%d", name, i);
    return text_of("{%s}", list + 2);
}

static const char *move_registers(bool loads, const char *name, int count, int bits, int offset,
                                  int stride)
{
    char moves[8192];
    size_t length = 0;

    for (int i = 0; i < count; i++, offset += bits / 8)
        length += loads ? snprintf(moves + length, sizeof moves - length,
                                   "ld.b%d %%%s%d, [%%rd0+%d];", bits, name, i, offset)
                        : snprintf(moves + length, sizeof moves - length,
                                   "st.b%d [%%rd0+%d], %%%s%d;", bits, offset, name, i);
    return text_of("mad.wide.u32 %%rd0, %%thread, %d, %%data; %s\n", stride, moves);
}

const char *load_registers(const char *name, int count, int bits, int offset, int stride)
{
    return text_of(".reg .b%d %%%s<%d>; %s", bits, name, count,
                   move_registers(true, name, count, bits, offset, stride));
}

const char *store_registers(const char *name, int count, int bits, int offset, int stride)
{
    return move_registers(false, name, count, bits, offset, stride);
}

rig *rig_for_target(const char *target, const char *outside, const char *body)
{
    return rig_of_module(NULL,
                         text_of(".version 9.1\n.target %s\n.address_size 64\n%s\n"
                                 ".entry k(.param .u64 data) {\n"
                                 ".reg .b32 %%thread, %%r<8>; .reg .b64 %%data, %%rd<8>;"
                                 ".reg .pred %%p<2>;\n"
                                 "ld.param.u64 %%data, [data]; mov.u32 %%thread, %%tid.x;\n%s\n}\n",
                                 target, outside, body));
}

void launch_cleanly(rig *it, uint32_t threads)
{
    const ptx_status status = rig_launch(it, 1, threads);

    if (ptx_run_finding_count(it->device) > 0)
        ck_abort_msg("%s", ptx_run_finding_at(it->device, 0)->message);
    assert_ok(status);
}
