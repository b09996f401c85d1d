/* Floating-point formats for the references. A double holds each of their values. */
#ifndef TESTS_ARITHMETIC_REAL_H
#define TESTS_ARITHMETIC_REAL_H

#include <math.h>
#include <stdint.h>

#include <mpfr.h>

#include "reference.h"

typedef struct {
    const char *name;
    int exponent_bits, fraction_bits;
    double largest;
    bool has_infinity, has_nan;
} real_format;

/* That of a type or of its elements; NULL for integers, .ue8m0 and .s2f6. */
const real_format *real_format_of(isa_type type);

double real_value(const real_format *format, uint64_t bits);

/* The code of a value that the format holds. A NaN gives the canonical one. */
uint64_t real_bits(const real_format *format, double value);

double real_flushed(const real_format *format, double value);

/* `value` has the format's precision, and `inexact` is what MPFR said in rounding it to that. */
double real_in_range(const real_format *format, mpfr_t value, int inexact, mpfr_rnd_t rounding);
double real_rounded(const real_format *format, long double value, mpfr_rnd_t rounding);

mpfr_rnd_t real_rounding(const trial *it);

/* After .sat or .relu. */
double real_clamped(const trial *it, double value);

#endif
