/* Floating-point arithmetic in software, for every format and rounding. It uses only integers, so
 * it is the same on every host. Decode the operands, compute, and encode the result, which is the
 * only step that rounds. native.h has faster ways for the common cases. */
#ifndef PTX_EXEC_NUMBERS_NUMBER_H
#define PTX_EXEC_NUMBERS_NUMBER_H

#include "exec/numbers/format.h"
#include "exec/numbers/integer.h"
#include "isa/table.h"

typedef enum {
    NUMBER_NEAREST_EVEN, /* .rn, .rni */
    NUMBER_TOWARD_ZERO,  /* .rz, .rzi */
    NUMBER_DOWN,         /* .rm, .rmi */
    NUMBER_UP,           /* .rp, .rpi */
    NUMBER_NEAREST_AWAY  /* .rna */
} number_rounding;

/* To nearest even for a modifier that names none of those. */
number_rounding number_rounding_of(isa_modifier modifier);

typedef enum {
    NUMBER_FINITE,
    NUMBER_INFINITE,
    NUMBER_NAN
} number_kind;

/* A finite one is significand * 2^exponent. Where a result has more bits than fit, the lowest is
 * set in place of those lost, which is all that rounding needs to know of them. A NaN has its
 * payload at the top of the significand's lower 64 bits. */
typedef struct {
    number_u128 significand;
    int exponent;
    number_kind kind;
    bool is_negative;
} number;

/* Ignores the bits above the format's. */
number number_decode(const number_format *format, uint64_t bits);
number number_from_integer(number_s128 value);

/* As on the device, a NaN keeps its sign and payload only in .f64, and is otherwise the canonical
 * one. A format with no infinity gives its NaN instead, or with neither its largest value. */
uint64_t number_encode(const number_format *format, number x, number_rounding rounding);

/* .satfinite: a magnitude past the largest finite one, even an infinite one, becomes that. */
number number_limit(const number_format *format, number x);

/* .rs: adds `random` / 2^32 of the format's last place to the magnitude. Encode the result toward
 * zero, or to nearest for an overflow to give infinity: it has no more bits than the format. */
number number_round_randomly(const number_format *format, number x, uint32_t random);

/* To a whole number. */
number number_round(number x, number_rounding rounding);

/* Rounds, and clamps to the range of the integer. A NaN gives 0. */
number_s128 number_to_integer(number x, number_rounding rounding, unsigned width, bool is_signed);

/* The operands of a sum have up to 106 significant bits, as an exact product does, and those of
 * the others up to 64. The rounding of a sum only decides the sign of an exact zero. Of several
 * NaNs, the first is the result. */
number number_add(number a, number b, number_rounding rounding);
number number_multiply(number a, number b);
number number_divide(number a, number b);
number number_square_root(number a);

/* Leaves a NaN as it is. */
static inline number number_negate(number a)
{
    a.is_negative ^= a.kind != NUMBER_NAN;
    return a;
}

static inline bool number_is_zero(number a)
{
    return a.kind == NUMBER_FINITE && a.significand == 0;
}

/* The nearest value of another format. */
static inline uint64_t number_convert(const number_format *to, const number_format *from,
                                      uint64_t bits, number_rounding rounding)
{
    return number_encode(to, number_decode(from, bits), rounding);
}

#endif
