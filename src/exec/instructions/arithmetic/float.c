/* PTX ISA, "Floating Point Instructions", with those of half and mixed precision: every form, one
 * element at a time. single.c, double.c and half.c have the common ones a warp at a time. */
#include "exec/instructions/arithmetic/families.h"
#include "exec/numbers/elementary.h"

/* The input at that position, which in mixed precision has a format of its own. */
static number input(const arithmetic *how, size_t position, uint64_t bits)
{
    const number_format *format = how->input_formats[position];

    return number_decode(format, HAS(ftz) ? number_flush(format, bits) : bits);
}

static uint64_t result(const arithmetic *how, number x)
{
    uint64_t bits = number_encode(how->format, x, how->rounding);

    return arithmetic_clamp(how, HAS(ftz) ? number_flush(how->format, bits) : bits);
}

static uint64_t add(const arithmetic *how, arithmetic_lane *it)
{
    number a = input(how, 0, it->a), b = input(how, 1, it->b);

    return result(how,
                  number_add(a, how->opcode == ISA_OP_sub ? number_negate(b) : b, how->rounding));
}

static uint64_t multiply(const arithmetic *how, arithmetic_lane *it)
{
    return result(how, number_multiply(input(how, 0, it->a), input(how, 1, it->b)));
}

static bool is_out_of_bounds(const arithmetic *how, uint64_t bits)
{
    return (bits & number_magnitude_mask(how->format)) == NUMBER_OUT_OF_BOUNDS_NAN;
}

static uint64_t multiply_add(const arithmetic *how, arithmetic_lane *it)
{
    number a = input(how, 0, it->a), b = input(how, 1, it->b), c = input(how, 2, it->c);

    if (HAS(oob) && (is_out_of_bounds(how, it->a) || is_out_of_bounds(how, it->b)))
        return 0;

    /* A NaN that was given comes before one that the product makes. */
    if (c.kind == NUMBER_NAN && a.kind != NUMBER_NAN && b.kind != NUMBER_NAN)
        return result(how, c);
    return result(how, number_add(number_multiply(a, b), c, how->rounding));
}

static uint64_t divide(const arithmetic *how, arithmetic_lane *it)
{
    return result(how, number_divide(input(how, 0, it->a), input(how, 1, it->b)));
}

static uint64_t reciprocal(const arithmetic *how, arithmetic_lane *it)
{
    return result(how, number_divide(number_from_integer(1), input(how, 0, it->a)));
}

static uint64_t square_root(const arithmetic *how, arithmetic_lane *it)
{
    return result(how, number_square_root(input(how, 0, it->a)));
}

static uint64_t change_sign(const arithmetic *how, arithmetic_lane *it)
{
    number a = input(how, 0, it->a);

    return result(how, how->opcode == ISA_OP_neg || a.is_negative ? number_negate(a) : a);
}

/* An integer that sorts as the value does, with -0 below +0. */
static uint64_t rank(const number_format *format, uint64_t bits)
{
    return bits & number_sign_mask(format) ? ~bits & number_magnitude_mask(format)
                                           : bits | number_sign_mask(format);
}

static uint64_t extreme_of_two(const arithmetic *how, uint64_t a, uint64_t b)
{
    const number_format *format = how->format;

    if (number_is_nan(format, a) || number_is_nan(format, b))
        return number_is_nan(format, a) == HAS(NaN) ? a : b;
    return (rank(format, a) < rank(format, b)) == (how->opcode == ISA_OP_min) ? a : b;
}

static uint64_t extreme(const arithmetic *how, arithmetic_lane *it)
{
    uint64_t kept = HAS(abs) ? number_magnitude_mask(how->format) : UINT64_MAX;
    uint64_t best = extreme_of_two(how, it->a & kept, it->b & kept);

    if (how->input_count == 3)
        best = extreme_of_two(how, best, it->c & kept);
    if (HAS(xorsign))
        best |= (it->a ^ it->b) & number_sign_mask(how->format);
    return result(how, input(how, 0, best));
}

static uint64_t test_property(const arithmetic *how, arithmetic_lane *it)
{
    number_kind kind = input(how, 0, it->a).kind;
    bool is_subnormal = number_flush(how->format, it->a) != it->a;

    if (HAS(normal) || HAS(subnormal))
        return kind == NUMBER_FINITE && is_subnormal == HAS(subnormal);
    if (HAS(finite) || HAS(infinite))
        return kind == (HAS(finite) ? NUMBER_FINITE : NUMBER_INFINITE);
    return (kind == NUMBER_NAN) == HAS(notanumber);
}

static uint64_t approximate(const arithmetic *how, arithmetic_lane *it)
{
    double a = f64_from_bits(number_encode(&number_f64, input(how, 0, it->a), how->rounding));
    double d = how->opcode == ISA_OP_tanh ? elementary_tanh(a) : elementary_exp2(a);

    return result(how, number_decode(&number_f64, f64_bits(d)));
}

/* rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 work on the upper word alone. */
static uint64_t approximate_upper_word(const arithmetic *how, arithmetic_lane *it)
{
    static const number_format upper = {11, 20, 32, false, NUMBER_SPECIALS_IEEE};
    double a = f64_from_bits(number_flush(&upper, it->a >> 32 << 32));
    double d = 1 / (how->opcode == ISA_OP_rsqrt ? sqrt(a) : a);

    return number_flush(&upper, number_convert(&upper, &number_f64, f64_bits(d), how->rounding));
}

#define FLOATS ".f32|.f32x2|.f64|" HALVES
#define ROUNDING "{.rn|.rz|.rm|.rp}"

const arithmetic_row arithmetic_float[] = {
    {"add|sub " ROUNDING " {.ftz} {.sat} " FLOATS, BY_ELEMENT(add)},
    {"add|sub " ROUNDING " {.sat} .f32 .f16|.bf16", BY_LANE(add)},
    {"mul " ROUNDING " {.ftz} {.sat} " FLOATS, BY_ELEMENT(multiply)},
    {"fma|mad " ROUNDING " {.ftz} {.sat} {.relu} {.oob} " FLOATS, BY_ELEMENT(multiply_add)},
    {"fma " ROUNDING " {.sat} .f32 .f16|.bf16", BY_LANE(multiply_add)},
    {"div " ROUNDING " {.ftz} .f32|.f64", BY_LANE(divide)},
    {"rcp " ROUNDING " {.ftz} .f32|.f64", BY_LANE(reciprocal)},
    {"sqrt " ROUNDING " {.ftz} .f32|.f64", BY_LANE(square_root)},
    {"abs|neg {.ftz} " HALVES, BY_ELEMENT(change_sign)},
    {"min|max {.ftz} {.NaN} {.xorsign} {.abs} .f32|" HALVES, BY_ELEMENT(extreme)},
    {"testp .finite|.infinite|.number|.notanumber|.normal|.subnormal .f32|.f64",
     BY_LANE(test_property)},
    {"tanh|ex2 .approx {.ftz} " HALVES, BY_ELEMENT(approximate)},
    {"rcp|rsqrt .approx .ftz .f64", BY_LANE(approximate_upper_word)},
    {0},
};
