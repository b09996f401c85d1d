/* The common cases of number.h on the host's own floats, without branches, so that loops over lanes
 * vectorise. They give the same bits as number.h in the default floating-point environment, which
 * the executor sets for as long as it runs a block. */
#ifndef PTX_EXEC_NUMBERS_NATIVE_H
#define PTX_EXEC_NUMBERS_NATIVE_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "exec/numbers/number.h"

_Static_assert(FLT_EVAL_METHOD == 0, "the host must round each operation to its own type");

/* A loop vectorises only if all that it calls is inlined. */
#define NUMBER_INLINE static inline __attribute__((always_inline))

#define F32_SIGN UINT32_C(0x80000000)
#define F32_INFINITY UINT32_C(0x7f800000)
#define F32_NAN UINT32_C(0x7fffffff)
#define F64_SIGN (UINT64_C(1) << 63)
#define F64_QUIET (UINT64_C(1) << 51)
#define F64_NAN (UINT64_C(0xfff8) << 48)
#define HALF_NAN 0x7fff

NUMBER_INLINE float f32_from_bits(uint32_t bits)
{
    float value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

NUMBER_INLINE uint32_t f32_bits(float value)
{
    uint32_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

NUMBER_INLINE double f64_from_bits(uint64_t bits)
{
    double value;

    memcpy(&value, &bits, sizeof value);
    return value;
}

NUMBER_INLINE uint64_t f64_bits(double value)
{
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Single precision */

/* The device has one NaN for all results. */
NUMBER_INLINE float f32_canonical(float x)
{
    return isnan(x) ? f32_from_bits(F32_NAN) : x;
}

NUMBER_INLINE float f32_flush(float x)
{
    return f32_from_bits(f32_bits(x) & (f32_bits(x) & F32_INFINITY ? UINT32_MAX : F32_SIGN));
}

NUMBER_INLINE float f32_saturate(float x)
{
    float positive = x > 0 ? x : 0;

    return positive < 1 ? positive : 1;
}

/* A NaN loses, and -0 is below +0. */
NUMBER_INLINE float f32_minimum(float a, float b)
{
    return a == b ? f32_from_bits(f32_bits(a) | f32_bits(b)) : (a < b || isnan(b)) ? a : b;
}

NUMBER_INLINE float f32_maximum(float a, float b)
{
    return -f32_minimum(-a, -b);
}

/* An exact result, as the float nearest to it and the side on which it lies. */
typedef struct {
    uint32_t nearest;
    int32_t side; /* 1 if it is further from zero, -1 if it is nearer, else 0 */
} f32_bracket;

/* a + b. A product of two floats is exact in a double, so this serves fused operations too. */
NUMBER_INLINE f32_bracket f32_bracket_sum(double a, double b)
{
    double sum = a + b, b_part = sum - a;
    double lost = (a - (sum - b_part)) + (b - b_part); /* Knuth's TwoSum */
    float nearest = (float)sum;
    double excess = ((sum - nearest) + lost) * copysign(1, sum);

    /* Scaled so that no excess is too small for a float, whose comparisons vectorise better. */
    float side = (float)(excess * 0x1p300);
    return (f32_bracket){f32_bits(nearest), (side > 0) - (side < 0)};
}

/* a + b, rounded once, toward zero, down or up. */
NUMBER_INLINE float f32_directed_sum(double a, double b, number_rounding rounding)
{
    /* Rounding down mirrors rounding up, even in the sign of an exact zero. */
    double mirror = rounding == NUMBER_DOWN ? -1 : 1;
    f32_bracket sum = f32_bracket_sum(a * mirror, b * mirror);
    uint32_t grows = (rounding != NUMBER_TOWARD_ZERO) & (sum.nearest < F32_SIGN);
    uint32_t truncated = sum.nearest - (sum.side < 0);

    return f32_from_bits(truncated + (grows & (sum.side != 0))) * (float)mirror;
}

/* a + b with its last bit set if it is inexact, which a narrower format can round again. */
NUMBER_INLINE float f32_sticky_sum(double a, double b)
{
    f32_bracket sum = f32_bracket_sum(a, b);

    return f32_from_bits((sum.nearest - (sum.side < 0)) | (sum.side != 0));
}

/* Double precision */

/* The device passes on the first operand that is a NaN, made quiet. Hosts differ in that. */
NUMBER_INLINE double f64_result(double result, double a, double b, double c)
{
    double nan = isnan(c) ? c : f64_from_bits(F64_NAN);

    nan = isnan(b) ? b : nan;
    nan = isnan(a) ? a : nan;
    return isnan(result) ? f64_from_bits(f64_bits(nan) | F64_QUIET) : result;
}

/* Half precision. The bits are the lower 16 of a word; those above are ignored, and given as 0.
 * A float has so many more bits that a sum or a product may be rounded to it first. */

NUMBER_INLINE float f16_to_f32(uint32_t bits)
{
    uint32_t magnitude = bits & 0x7fff;
    uint32_t normal = (magnitude << 13) + (magnitude >= 0x7c00 ? 224U << 23 : 112U << 23);
    uint32_t subnormal = f32_bits((float)(int32_t)magnitude * 0x1p-24F);

    return f32_from_bits((magnitude < 0x400 ? subnormal : normal) | (bits & 0x8000) << 16);
}

/* To nearest, ties to even. */
NUMBER_INLINE uint32_t f16_from_f32(float x)
{
    uint32_t magnitude = f32_bits(x) & ~F32_SIGN;
    uint32_t normal = (magnitude - (112U << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;

    /* The last place of 0.5 is that of a subnormal half, so the host's addition rounds to it. */
    uint32_t subnormal = f32_bits(fabsf(x) + 0.5F) - f32_bits(0.5F);
    uint32_t code = fabsf(x) < 0x1p-14F ? subnormal : normal < 0x7c00 ? normal : 0x7c00;

    return isnan(x) ? HALF_NAN : code | (f32_bits(x) >> 16 & 0x8000);
}

NUMBER_INLINE float bf16_to_f32(uint32_t bits)
{
    return f32_from_bits(bits << 16);
}

/* To nearest, ties to even. */
NUMBER_INLINE uint32_t bf16_from_f32(float x)
{
    return isnan(x) ? HALF_NAN : (f32_bits(x) + 0x7fff + (f32_bits(x) >> 16 & 1)) >> 16;
}

#endif
