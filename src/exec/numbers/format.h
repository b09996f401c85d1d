/* How floating-point values are laid out in bits: PTX ISA, "Fundamental Types" and "Alternate
 * Floating-Point Data Formats". */
#ifndef PTX_EXEC_NUMBERS_FORMAT_H
#define PTX_EXEC_NUMBERS_FORMAT_H

#include <stdint.h>

#include "isa/type.h"

/* What the codes above the largest finite one mean. */
typedef enum {
    NUMBER_SPECIALS_IEEE, /* the highest exponent holds infinity and the NaNs */
    NUMBER_SPECIALS_NAN,  /* only the highest code is a NaN */
    NUMBER_SPECIALS_NONE
} number_specials;

typedef struct {
    uint8_t exponent_bits, fraction_bits;
    uint8_t padding_bits; /* below the fraction: ignored when read, and written as zeros */
    bool is_unsigned;
    number_specials specials;
} number_format;

extern const number_format number_f64, number_f32, number_tf32, number_f16, number_bf16,
    number_e5m2, number_e4m3, number_e3m2, number_e2m3, number_e2m1, number_ue8m0, number_ue4m3;

/* The 16 bits with which a tensor copy fills elements that are out of bounds. */
enum {
    NUMBER_OUT_OF_BOUNDS_NAN = 0x7ff7
};

/* The format of a type, or of each element of a packed one; NULL if it is not floating-point. */
const number_format *number_format_of(isa_type type);

/* How many values a type holds: 2 for .f16x2, 4 for .u8x4, and 1 if it is not packed. */
unsigned number_elements_of(isa_type type);

/* All bits but the sign and the padding. */
static inline uint64_t number_magnitude_mask(const number_format *format)
{
    return ((UINT64_C(1) << (format->exponent_bits + format->fraction_bits)) - 1)
           << format->padding_bits;
}

/* 0 if the format has no sign. */
static inline uint64_t number_sign_mask(const number_format *format)
{
    return (uint64_t)!format->is_unsigned
           << (format->exponent_bits + format->fraction_bits + format->padding_bits);
}

/* The code of the largest finite value. */
static inline uint64_t number_largest(const number_format *format)
{
    uint64_t specials = format->specials == NUMBER_SPECIALS_IEEE
                            ? UINT64_C(1) << format->fraction_bits
                            : format->specials == NUMBER_SPECIALS_NAN;

    return number_magnitude_mask(format) - (specials << format->padding_bits);
}

static inline int number_bias(const number_format *format)
{
    return (1 << (format->exponent_bits - 1)) - 1;
}

static inline uint64_t number_one(const number_format *format)
{
    return (uint64_t)number_bias(format) << (format->fraction_bits + format->padding_bits);
}

static inline bool number_is_nan(const number_format *format, uint64_t bits)
{
    uint64_t infinities = format->specials == NUMBER_SPECIALS_IEEE;

    return (bits & number_magnitude_mask(format)) >
           number_largest(format) + (infinities << format->padding_bits);
}

/* .ftz: a subnormal value becomes a zero of its sign. */
static inline uint64_t number_flush(const number_format *format, uint64_t bits)
{
    uint64_t magnitude = bits & number_magnitude_mask(format);

    return magnitude >> (format->fraction_bits + format->padding_bits) ? bits : bits ^ magnitude;
}

/* .sat: limits a value to [0, 1]. A NaN becomes 0. */
static inline uint64_t number_saturate(const number_format *format, uint64_t bits)
{
    if (number_is_nan(format, bits) || bits & number_sign_mask(format))
        return 0;
    return bits < number_one(format) ? bits : number_one(format);
}

/* .relu: a negative value becomes 0, and a NaN the canonical one. */
static inline uint64_t number_relu(const number_format *format, uint64_t bits)
{
    if (number_is_nan(format, bits))
        return number_magnitude_mask(format);
    return bits & number_sign_mask(format) ? 0 : bits;
}

#endif
