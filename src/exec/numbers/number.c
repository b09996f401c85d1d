#include "exec/numbers/number.h"

/* What the device gives for 0 / 0 and the like. */
static const number invalid = {.kind = NUMBER_NAN, .is_negative = true};

static int length_of(number_u128 bits)
{
    return (int)(bits >> 64 ? 64 + bit_length((uint64_t)(bits >> 64)) : bit_length((uint64_t)bits));
}

/* Shifts right, and sets the lowest bit if any that was set is lost. */
static number_u128 shift_sticky(number_u128 bits, int count)
{
    if (count >= 128)
        return bits != 0;
    return bits >> count | (bits >> count << count != bits);
}

/* The same value, with a significand of that length, which must not be shorter. */
static number widened(number x, int length)
{
    int shift = length - length_of(x.significand);

    x.significand <<= shift;
    x.exponent -= shift;
    return x;
}

static number infinity(bool is_negative)
{
    return (number){.kind = NUMBER_INFINITE, .is_negative = is_negative};
}

static number zero(bool is_negative)
{
    return (number){.kind = NUMBER_FINITE, .is_negative = is_negative};
}

/* Rounding */

number_rounding number_rounding_of(isa_modifier modifier)
{
    if (modifier == ISA_MOD_rz || modifier == ISA_MOD_rzi)
        return NUMBER_TOWARD_ZERO;
    if (modifier == ISA_MOD_rm || modifier == ISA_MOD_rmi)
        return NUMBER_DOWN;
    if (modifier == ISA_MOD_rp || modifier == ISA_MOD_rpi)
        return NUMBER_UP;
    return modifier == ISA_MOD_rna ? NUMBER_NEAREST_AWAY : NUMBER_NEAREST_EVEN;
}

/* What is added to the 64 bits below the last place, before they are cut off. */
static uint64_t rounding_increment(number_rounding rounding, bool is_negative, bool is_odd)
{
    const uint64_t half = UINT64_C(1) << 63;

    if (rounding == NUMBER_NEAREST_EVEN)
        return half - !is_odd;
    if (rounding == NUMBER_NEAREST_AWAY)
        return half;
    return rounding == (is_negative ? NUMBER_DOWN : NUMBER_UP) ? UINT64_MAX : 0;
}

/* Cuts a finite `x` down to a multiple of 2^place, and returns the 64 bits below that place. */
static uint64_t cut(number *x, int place)
{
    int count = place - x->exponent;
    number_u128 bits = x->significand;

    if (count <= 0)
        return 0;
    x->significand = count < 128 ? bits >> count : 0;
    x->exponent = place;
    return (uint64_t)(count <= 64 ? bits << (64 - count) : shift_sticky(bits, count - 64));
}

static number round_at(number x, int place, number_rounding rounding)
{
    uint64_t rest = cut(&x, place);

    x.significand += rest + rounding_increment(rounding, x.is_negative, x.significand & 1) < rest;
    return x;
}

/* A format with no fraction has no subnormal values and no zero: code 0 is a power of two too. */
static int lowest_normal_field(const number_format *format)
{
    return format->fraction_bits > 0;
}

static int lowest_place(const number_format *format)
{
    return lowest_normal_field(format) - number_bias(format) - format->fraction_bits;
}

/* The exponent of the last bit that the format keeps of `x`. */
static int last_place(const number_format *format, number x)
{
    int place = x.exponent + length_of(x.significand) - 1 - format->fraction_bits;

    return x.significand && place > lowest_place(format) ? place : lowest_place(format);
}

number number_round(number x, number_rounding rounding)
{
    return x.kind == NUMBER_FINITE ? round_at(x, 0, rounding) : x;
}

number number_round_randomly(const number_format *format, number x, uint32_t random)
{
    if (x.kind == NUMBER_FINITE) {
        uint64_t rest = cut(&x, last_place(format, x));

        x.significand += ((rest >> 32) + random) >> 32;
    }
    return x;
}

/* Formats */

number number_decode(const number_format *format, uint64_t bits)
{
    uint64_t magnitude = bits & number_magnitude_mask(format);
    uint64_t fraction = magnitude >> format->padding_bits & low_bits(format->fraction_bits);
    int field = (int)(magnitude >> format->padding_bits >> format->fraction_bits);
    number x = {fraction, lowest_place(format), NUMBER_FINITE, bits & number_sign_mask(format)};

    if (magnitude > number_largest(format)) {
        x.kind = number_is_nan(format, bits) ? NUMBER_NAN : NUMBER_INFINITE;
        x.significand = fraction << (63 - format->fraction_bits) << 1;
    } else if (field >= lowest_normal_field(format)) {
        x.significand |= UINT64_C(1) << format->fraction_bits;
        x.exponent += field - lowest_normal_field(format);
    }
    return x;
}

number number_from_integer(number_s128 value)
{
    return (number){(number_u128)(value < 0 ? -value : value), 0, NUMBER_FINITE, value < 0};
}

/* The code of a finite magnitude, as if the format's exponent had no upper bound. */
static number_u128 unbounded_code(const number_format *format, number x, number_rounding rounding)
{
    int place = last_place(format, x);

    x = round_at(x, place, rounding);
    if (x.significand == 0)
        return 0;

    /* The leading bit, and a carry out of the fraction, add themselves to the exponent's field. */
    number_u128 code = ((number_u128)(place - lowest_place(format)) << format->fraction_bits) +
                       (x.significand << (x.exponent - place));
    return (code - !lowest_normal_field(format)) << format->padding_bits;
}

uint64_t number_encode(const number_format *format, number x, number_rounding rounding)
{
    uint64_t sign = x.is_negative ? number_sign_mask(format) : 0;
    uint64_t largest = number_largest(format);

    if (x.kind == NUMBER_NAN && format == &number_f64)
        return sign | UINT64_C(0x7ff8) << 48 | (uint64_t)x.significand >> 12;
    if (x.kind == NUMBER_NAN)
        return number_magnitude_mask(format);

    x.is_negative = sign != 0;
    if (x.kind == NUMBER_FINITE) {
        number_u128 code = unbounded_code(format, x, rounding);

        if (code <= largest)
            return sign | (uint64_t)code;
        if (rounding_increment(rounding, x.is_negative, false) == 0)
            return sign | largest;
    }
    if (format->specials == NUMBER_SPECIALS_NONE)
        return sign | largest;
    return sign | (largest + (UINT64_C(1) << format->padding_bits));
}

number number_limit(const number_format *format, number x)
{
    uint64_t largest = number_largest(format);

    if (x.kind == NUMBER_NAN ||
        (x.kind == NUMBER_FINITE && unbounded_code(format, x, NUMBER_TOWARD_ZERO) < largest))
        return x;
    return number_decode(format, largest | (x.is_negative ? number_sign_mask(format) : 0));
}

number_s128 number_to_integer(number x, number_rounding rounding, unsigned width, bool is_signed)
{
    number_s128 magnitude = (number_s128)1 << 64; /* past every range */

    x = number_round(x, rounding);
    if (x.kind == NUMBER_NAN || number_is_zero(x))
        return 0;
    if (x.kind == NUMBER_FINITE && length_of(x.significand) + x.exponent <= 64)
        magnitude = (number_s128)(x.significand << x.exponent);
    return integer_clamp(x.is_negative ? -magnitude : magnitude, width, is_signed);
}

/* Arithmetic */

/* Leaves room for a carry, and below the longest operand for the bits that rounding looks at. */
enum {
    WORKING_LENGTH = 126
};

static number add_nonzero(number a, number b, number_rounding rounding)
{
    a = widened(a, WORKING_LENGTH);
    b = widened(b, WORKING_LENGTH);

    bool a_is_larger =
        a.exponent != b.exponent ? a.exponent > b.exponent : a.significand > b.significand;
    number sum = a_is_larger ? a : b, smaller = a_is_larger ? b : a;
    number_u128 aligned = shift_sticky(smaller.significand, sum.exponent - smaller.exponent);

    sum.significand += a.is_negative == b.is_negative ? aligned : -aligned;
    return sum.significand ? sum : zero(rounding == NUMBER_DOWN);
}

number number_add(number a, number b, number_rounding rounding)
{
    bool signs_differ = a.is_negative != b.is_negative;

    if (a.kind == NUMBER_NAN || b.kind == NUMBER_NAN)
        return a.kind == NUMBER_NAN ? a : b;
    if (a.kind == NUMBER_INFINITE)
        return b.kind == NUMBER_INFINITE && signs_differ ? invalid : a;
    if (number_is_zero(b))
        return number_is_zero(a) && signs_differ ? zero(rounding == NUMBER_DOWN) : a;
    if (b.kind == NUMBER_INFINITE || number_is_zero(a))
        return b;
    return add_nonzero(a, b, rounding);
}

number number_multiply(number a, number b)
{
    bool is_negative = a.is_negative != b.is_negative;

    if (a.kind == NUMBER_NAN || b.kind == NUMBER_NAN)
        return a.kind == NUMBER_NAN ? a : b;
    if (a.kind == NUMBER_INFINITE || b.kind == NUMBER_INFINITE)
        return number_is_zero(a) || number_is_zero(b) ? invalid : infinity(is_negative);
    return (number){a.significand * b.significand, a.exponent + b.exponent, NUMBER_FINITE,
                    is_negative};
}

number number_divide(number a, number b)
{
    bool is_negative = a.is_negative != b.is_negative;

    if (a.kind == NUMBER_NAN || b.kind == NUMBER_NAN)
        return a.kind == NUMBER_NAN ? a : b;
    if (a.kind == NUMBER_INFINITE)
        return b.kind == NUMBER_INFINITE ? invalid : infinity(is_negative);
    if (b.kind == NUMBER_INFINITE)
        return zero(is_negative);
    if (b.significand == 0)
        return a.significand == 0 ? invalid : infinity(is_negative);

    a = widened(a, WORKING_LENGTH);
    return (number){a.significand / b.significand | (a.significand % b.significand != 0),
                    a.exponent - b.exponent, NUMBER_FINITE, is_negative};
}

number number_square_root(number a)
{
    uint64_t root = 0;

    if (a.kind == NUMBER_NAN || number_is_zero(a))
        return a;
    if (a.is_negative)
        return invalid;
    if (a.kind == NUMBER_INFINITE)
        return a;

    a = widened(a, WORKING_LENGTH);
    if (a.exponent % 2 != 0)
        a = widened(a, WORKING_LENGTH + 1);
    for (uint64_t bit = UINT64_C(1) << 63; bit != 0; bit >>= 1)
        if ((number_u128)(root | bit) * (root | bit) <= a.significand)
            root |= bit;
    return (number){root | ((number_u128)root * root != a.significand), a.exponent / 2,
                    NUMBER_FINITE, false};
}
