#include "real.h"

#include <float.h>
#include <string.h>

static const real_format formats[] = {
    {".f64", 11, 52, DBL_MAX, true, true},     {".f32", 8, 23, FLT_MAX, true, true},
    {".tf32", 8, 10, 0x1.ffcp127, true, true}, {".f16", 5, 10, 65504, true, true},
    {".bf16", 8, 7, 0x1.fep127, true, true},   {".e5m2", 5, 2, 57344, true, true},
    {".e4m3", 4, 3, 448, false, true},         {".e3m2", 3, 2, 28, false, false},
    {".e2m3", 2, 3, 7.5, false, false},        {".e2m1", 2, 1, 6, false, false},
};

const real_format *real_format_of(isa_type type)
{
    static const real_format *known[ISA_TYPE_COUNT];

    for (size_t i = 0; !known[type] && i < COUNT_OF(formats); i++)
        if (strncmp(isa_type_name(type), formats[i].name, strlen(formats[i].name)) == 0)
            known[type] = &formats[i];
    return known[type];
}

static int lowest_exponent(const real_format *format)
{
    return 2 - (1 << (format->exponent_bits - 1));
}

double real_value(const real_format *format, uint64_t bits)
{
    int exponent = field(bits, format->fraction_bits, format->exponent_bits);
    double fraction = ldexp(field(bits, 0, format->fraction_bits), -format->fraction_bits);
    double value = exponent ? ldexp(1 + fraction, exponent - 1 + lowest_exponent(format))
                            : ldexp(fraction, lowest_exponent(format));

    if (value > format->largest)
        value = format->has_infinity && fraction == 0 ? INFINITY : NAN;
    return field(bits, format->exponent_bits + format->fraction_bits, 1) ? -value : value;
}

uint64_t real_bits(const real_format *format, double value)
{
    uint64_t sign = UINT64_C(1) << (format->exponent_bits + format->fraction_bits);
    uint64_t unit = UINT64_C(1) << format->fraction_bits, code = sign - unit;

    if (isnan(value))
        return sign - 1;
    if (!isinf(value)) {
        int exponent = larger(ilogb(value), lowest_exponent(format));

        code = (exponent - lowest_exponent(format)) * unit +
               (uint64_t)ldexp(fabs(value), format->fraction_bits - exponent);
    }
    return signbit(value) ? sign | code : code;
}

double real_flushed(const real_format *format, double value)
{
    return fabs(value) < ldexp(1, lowest_exponent(format)) ? copysign(0, value) : value;
}

double real_in_range(const real_format *format, mpfr_t value, int inexact, mpfr_rnd_t rounding)
{
    mpfr_exp_t lowest = mpfr_get_emin(), highest = mpfr_get_emax();

    mpfr_set_emin(lowest_exponent(format) - format->fraction_bits + 1);
    mpfr_set_emax(ilogb(format->largest) + 1);
    mpfr_subnormalize(value, mpfr_check_range(value, inexact, rounding), rounding);
    mpfr_set_emin(lowest);
    mpfr_set_emax(highest);
    return mpfr_get_d(value, MPFR_RNDN);
}

double real_rounded(const real_format *format, long double value, mpfr_rnd_t rounding)
{
    MPFR_DECL_INIT(rounded, DBL_MANT_DIG);

    mpfr_custom_init_set(rounded, MPFR_ZERO_KIND, 0, format->fraction_bits + 1,
                         mpfr_custom_get_significand(rounded));
    return real_in_range(format, rounded, mpfr_set_ld(rounded, value, rounding), rounding);
}

mpfr_rnd_t real_rounding(const trial *it)
{
    return HAS(rz) || HAS(rzi)   ? MPFR_RNDZ
           : HAS(rm) || HAS(rmi) ? MPFR_RNDD
           : HAS(rp) || HAS(rpi) ? MPFR_RNDU
                                 : MPFR_RNDN;
}

double real_clamped(const trial *it, double value)
{
    if (HAS(sat))
        return value > 0 ? fmin(value, 1) : 0;
    return HAS(relu) && value <= 0 ? 0 : value;
}
