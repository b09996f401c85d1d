/* Integers of up to 64 bits. */
#ifndef PTX_ANALYSIS_BITS_H
#define PTX_ANALYSIS_BITS_H

#include <stdbool.h>
#include <stdint.h>

enum {
    FLOW_ALL_BITS = 64,
    FLOW_NARROWEST_ADDRESS = 32 /* bits */
};

static inline unsigned flow_fewer(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

/* A mask of the low `count` bits, or of all. */
static inline uint64_t flow_low_bits(unsigned count)
{
    return count < FLOW_ALL_BITS ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* 64 for 0. */
static inline unsigned flow_trailing_zeros(uint64_t bits)
{
    return bits ? (unsigned)__builtin_ctzll(bits) : FLOW_ALL_BITS;
}

/* The number that the low `width` bits stand for. */
static inline uint64_t flow_extend(uint64_t bits, unsigned width, bool is_signed)
{
    const uint64_t mask = flow_low_bits(width);
    const uint64_t sign = is_signed ? mask & ~(mask >> 1) : 0;

    return ((bits & mask) ^ sign) - sign;
}

/* Rounds a signed number down. */
static inline uint64_t flow_shift_signed(uint64_t bits, unsigned count)
{
    count = flow_fewer(count, FLOW_ALL_BITS - 1);
    return flow_extend(bits >> count, FLOW_ALL_BITS - count, true);
}

#endif
