/* Integers of any width up to 64 bits. */
#ifndef PTX_EXEC_NUMBERS_INTEGER_H
#define PTX_EXEC_NUMBERS_INTEGER_H

#include <stdbool.h>
#include <stdint.h>

__extension__ typedef unsigned __int128 number_u128;
__extension__ typedef __int128 number_s128;

/* A mask of the lowest bits; all 64 if `count` is more. */
static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* In these, `width` is from 1 to 64. */
static inline int64_t sign_extend(uint64_t bits, unsigned width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

/* The value of the lowest bits. */
static inline number_s128 integer_value(uint64_t bits, unsigned width, bool is_signed)
{
    return is_signed ? (number_s128)sign_extend(bits, width) : bits & low_bits(width);
}

/* The nearest value that an integer of that width holds. */
static inline number_s128 integer_clamp(number_s128 value, unsigned width, bool is_signed)
{
    number_s128 highest = low_bits(width - is_signed);
    number_s128 lowest = is_signed ? -highest - 1 : 0;

    return value < lowest ? lowest : value > highest ? highest : value;
}

/* The count of bits up to the highest that is set. */
static inline unsigned bit_length(uint64_t bits)
{
    return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
}

static inline uint64_t reverse_bits(uint64_t bits, unsigned width)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f);
    return __builtin_bswap64(bits) >> (64 - width);
}

#endif
