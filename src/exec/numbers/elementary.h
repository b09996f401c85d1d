/* The functions behind the .approx instructions, for arguments that a float holds. Each is far
 * closer than the manual asks. They use only the basic operations, since the C library's functions
 * differ between hosts. A NaN that they give has no particular bits. */
#ifndef PTX_EXEC_NUMBERS_ELEMENTARY_H
#define PTX_EXEC_NUMBERS_ELEMENTARY_H

#include "exec/numbers/native.h"

#define LN_2 0.6931471805599453
#define TWO_PI 6.283185307179586

/* Adding this rounds a double of up to 51 bits to a whole number, which is then in the low bits. */
#define WHOLE_SHIFT 0x1.8p52

/* e^x - 1 by its Taylor series, for |x| up to ln(2) / 2. */
NUMBER_INLINE double small_expm1(double x)
{
    double tail = 1. / 120 + x * (1. / 720 + x * (1. / 5040 + x * (1. / 40320)));

    return x * (1 + x * (1. / 2 + x * (1. / 6 + x * (1. / 24 + x * tail))));
}

NUMBER_INLINE double elementary_exp2(double x)
{
    double above = x < -200 ? -200 : x, bounded = above > 200 ? 200 : above;
    double shifted = bounded + WHOLE_SHIFT;
    double power = f64_from_bits((f64_bits(shifted) + 1023) << 52);

    return power * (1 + small_expm1((bounded - (shifted - WHOLE_SHIFT)) * LN_2));
}

NUMBER_INLINE double elementary_tanh(double x)
{
    double twice = 2 * fabs(x), near = small_expm1(twice), far = elementary_exp2(twice / LN_2) - 1;
    double grown = twice < LN_2 / 2 ? near : far;

    return copysign(grown / (grown + 2), x);
}

NUMBER_INLINE double elementary_log2(double x)
{
    /* x = m * 2^exponent with m between sqrt(1/2) and sqrt(2), and ln(m) = 2 atanh(s). */
    uint64_t field = (f64_bits(x) + (f64_bits(1) - f64_bits(0.7071067811865476))) >> 52;
    double exponent = f64_from_bits(f64_bits(WHOLE_SHIFT) + field) - (WHOLE_SHIFT + 1023);
    double m = f64_from_bits(f64_bits(x) - ((field - 1023) << 52));
    double s = (m - 1) / (m + 1), q = s * s;
    double atanh = s * (1 + q * (1. / 3 + q * (1. / 5 + q * (1. / 7 + q * (1. / 9 + q / 11)))));
    double special = x == 0 ? -INFINITY : x > 0 ? x : NAN;

    return ((x > 0) & (x < INFINITY)) ? exponent + atanh * (2 / LN_2) : special;
}

/* The angle in turns, less the nearest whole number of them. Like the device, this loses accuracy
 * as the angle grows. */
NUMBER_INLINE double part_of_turn(double radians)
{
    double turns = radians * (1 / TWO_PI);
    double part = turns - ((turns + WHOLE_SHIFT) - WHOLE_SHIFT);

    return fabs(turns) < 0x1p50 ? part : turns * 0;
}

/* By the Taylor series, for up to a quarter of a turn either way. */
NUMBER_INLINE double sine_of_turns(double turns)
{
    double x = turns * TWO_PI, q = x * x;
    double tail = 1. / 362880 - q * (1. / 39916800 - q * (1. / 6227020800));

    return x * (1 - q * (1. / 6 - q * (1. / 120 - q * (1. / 5040 - q * tail))));
}

NUMBER_INLINE double elementary_sin(double x)
{
    double turns = part_of_turn(x);

    return sine_of_turns(fabs(turns) > 0.25 ? copysign(0.5, turns) - turns : turns);
}

NUMBER_INLINE double elementary_cos(double x)
{
    return sine_of_turns(0.25 - fabs(part_of_turn(x)));
}

#endif
