#include <float.h>
#include <stdlib.h>

#include "real.h"

#define QUIET (UINT64_C(1) << 51)

static int apply(isa_opcode opcode, mpfr_t d, mpfr_t x[3], mpfr_rnd_t rounding)
{
    static int (*const unary[ISA_OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
        [ISA_OP_sqrt] = mpfr_sqrt, [ISA_OP_rsqrt] = mpfr_rec_sqrt, [ISA_OP_sin] = mpfr_sin,
        [ISA_OP_cos] = mpfr_cos,   [ISA_OP_lg2] = mpfr_log2,       [ISA_OP_ex2] = mpfr_exp2,
        [ISA_OP_tanh] = mpfr_tanh, [ISA_OP_neg] = mpfr_neg,        [ISA_OP_abs] = mpfr_abs};
    static int (*const binary[ISA_OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
        [ISA_OP_add] = mpfr_add, [ISA_OP_sub] = mpfr_sub, [ISA_OP_mul] = mpfr_mul,
        [ISA_OP_div] = mpfr_div, [ISA_OP_min] = mpfr_min, [ISA_OP_max] = mpfr_max};

    /* MPFR's reciprocal root of -0 is positive. */
    if (opcode == ISA_OP_rcp || (opcode == ISA_OP_rsqrt && mpfr_zero_p(x[0])))
        return mpfr_ui_div(d, 1, x[0], rounding);
    if (opcode == ISA_OP_fma || opcode == ISA_OP_mad)
        return mpfr_fma(d, x[0], x[1], x[2], rounding);
    return unary[opcode] ? unary[opcode](d, x[0], rounding)
                         : binary[opcode](d, x[0], x[1], rounding);
}

static double rounded_result(const trial *it, const real_format *format, const double in[3])
{
    MPFR_DECL_INIT(a, DBL_MANT_DIG);
    MPFR_DECL_INIT(b, DBL_MANT_DIG);
    MPFR_DECL_INIT(c, DBL_MANT_DIG);
    MPFR_DECL_INIT(d, DBL_MANT_DIG);
    mpfr_t x[3] = {{*a}, {*b}, {*c}};

    for (int i = 0; i < 3; i++)
        mpfr_set_d(x[i], in[i], MPFR_RNDN);
    mpfr_custom_init_set(d, MPFR_ZERO_KIND, 0, format->fraction_bits + 1,
                         mpfr_custom_get_significand(d));
    return real_in_range(format, d, apply(it->spelling->opcode, d, x, real_rounding(it)),
                         real_rounding(it));
}

static double extreme(const trial *it, const real_format *format, const double in[3])
{
    double result = HAS(abs) ? fabs(in[0]) : in[0];

    for (size_t i = 1; i < it->input_count; i++) {
        const double pair[3] = {result, HAS(abs) ? fabs(in[i]) : in[i], 0};

        result = HAS(NaN) && isunordered(pair[0], pair[1]) ? NAN : rounded_result(it, format, pair);
    }
    return HAS(xorsign) && !signbit(in[0]) != !signbit(in[1]) ? -result : result;
}

static bool has_property(const trial *it, const real_format *format, double x)
{
    if (HAS(normal) || HAS(subnormal))
        return isfinite(x) && (real_flushed(format, x) == x) == HAS(normal);
    if (HAS(finite) || HAS(infinite))
        return HAS(finite) ? isfinite(x) : isinf(x);
    return !isnan(x) == HAS(number);
}

static uint64_t double_nan(const trial *it, const question *given, const double in[3])
{
    bool is_unchanged = it->spelling->opcode == ISA_OP_abs;

    for (size_t i = 0; i < it->input_count; i++)
        if (isnan(in[i]))
            return is_unchanged ? given->in[i] : given->in[i] | QUIET;
    return UINT64_C(0xfff8) << 48;
}

/* rcp.approx.ftz.f64 and rsqrt.approx.ftz.f64 work on the upper word alone. */
static answer upper_word_result(const trial *it, const question *given)
{
    static const real_format upper = {"", 11, 20, 0x1.fffffp1023, true, true};
    const double in[3] = {real_flushed(&upper, real_value(&upper, given->in[0] >> 32))};
    double result = real_flushed(&upper, rounded_result(it, &upper, in));

    return (answer){real_bits(&upper, result) << 32, .slack = (uint64_t)isnormal(result) << 32};
}

/* The manual bounds the absolute error of these, so near their zeros many codes will do. */
static uint64_t slack_of_wave(double angle, double result)
{
    if (!isfinite(angle) || angle == 0)
        return 0;
    if (fabs(angle) > 100 * M_PI || fabs(result) < 0x1p-21)
        return UINT32_MAX;
    return (uint64_t)ldexp(1, 23 - 21 - ilogb(result));
}

static uint64_t slack_of(const trial *it, const double in[3], double result)
{
    isa_opcode opcode = it->spelling->opcode;

    if (opcode == ISA_OP_sin || opcode == ISA_OP_cos)
        return slack_of_wave(in[0], result);
    /* The results for zeros, infinities and NaNs are exact. */
    return (HAS(approx) || HAS(full)) && isfinite(in[0]) && in[0] != 0 && isfinite(result) &&
           result != 0;
}

static double element_result(const trial *it, const real_format *format, double in[3])
{
    isa_opcode opcode = it->spelling->opcode;

    if (opcode == ISA_OP_div && HAS(approx) && fabs(in[1]) > 0x1p126)
        return in[0] * copysign(0, in[1]);
    if (opcode == ISA_OP_min || opcode == ISA_OP_max)
        return extreme(it, format, in);
    return rounded_result(it, format, in);
}

answer float_reference(const trial *it, const question *given)
{
    isa_type type = it->spelling->types[0];
    const real_format *format = real_format_of(type);
    uint64_t sign = UINT64_C(1) << (element_bits(type) - 1);
    answer result = {0};

    if (it->spelling->opcode == ISA_OP_copysign)
        return (answer){.d = (given->in[0] & sign) | (given->in[1] & ~sign)};
    if (it->spelling->opcode == ISA_OP_testp)
        return (answer){.d = has_property(it, format, real_value(format, given->in[0]))};
    if (type == ISA_TYPE_f64 && HAS(approx) && HAS(ftz))
        return upper_word_result(it, given);

    for (unsigned i = 0; i < elements_of(type); i++) {
        double in[3] = {0};
        bool is_outside = false;

        for (size_t k = 0; k < it->input_count; k++) {
            uint64_t bits = element(given->in[k], it->input_types[k], i);

            in[k] = real_value(real_format_of(it->input_types[k]), bits);
            in[k] = HAS(ftz) ? real_flushed(format, in[k]) : in[k];
            is_outside |= HAS(oob) && k < 2 && (bits & ~sign) == 0x7ff7;
        }

        double value = is_outside ? 0 : element_result(it, format, in);

        if (type == ISA_TYPE_f64 && isnan(value))
            return (answer){.d = double_nan(it, given, in)};
        result.slack |= slack_of(it, in, value);
        value = real_clamped(it, HAS(ftz) ? real_flushed(format, value) : value);
        result.d |= real_bits(format, value) << i * element_bits(type);
    }
    return result;
}

/* Comparison and selection */

static bool compares(const trial *it, isa_type type, uint64_t a, uint64_t b)
{
    const real_format *format = real_format_of(type);

    if (!format) {
        wide x = extended(a, isa_type_bits(type), is_signed_type(type));
        wide y = extended(b, isa_type_bits(type), is_signed_type(type));

        return order_holds(it, (x > y) - (x < y));
    }

    double x = real_value(format, a), y = real_value(format, b);

    if (isunordered(x, y))
        return HAS(equ) || HAS(neu) || HAS(ltu) || HAS(leu) || HAS(gtu) || HAS(geu) || HAS(nan);
    if (HAS(ftz))
        x = real_flushed(format, x), y = real_flushed(format, y);
    return order_holds(it, (x > y) - (x < y));
}

static bool combined(const trial *it, bool truth, bool c)
{
    return HAS(and) ? truth && c : HAS(or) ? truth || c : HAS(xor) ? truth != c : truth;
}

static bool selects_first(const trial *it, uint64_t c)
{
    const real_format *format = real_format_of(it->input_types[2]);

    if (!format)
        return it->input_types[2] == ISA_TYPE_pred ? c : (int32_t)c >= 0;
    return (HAS(ftz) ? real_flushed(format, real_value(format, c)) : real_value(format, c)) >= 0;
}

answer compare_reference(const trial *it, const question *given)
{
    isa_type type = it->input_types[0], to = it->spelling->types[0];
    const uint64_t *in = given->in;

    if (it->spelling->opcode == ISA_OP_selp || it->spelling->opcode == ISA_OP_slct)
        return (answer){.d = selects_first(it, in[2]) ? in[0] : in[1]};

    bool is_pair = elements_of(type) == 2;
    bool truth = compares(it, type, element(in[0], type, 0), element(in[1], type, 0));
    bool other = is_pair ? compares(it, type, in[0] >> 16, in[1] >> 16) : !truth;
    uint64_t one = real_format_of(to) ? real_bits(real_format_of(to), 1)
                   : is_pair          ? 0xffff
                                      : UINT32_MAX;

    truth = combined(it, truth, in[2]);
    other = combined(it, other, in[2]);
    if (it->spelling->opcode == ISA_OP_setp)
        return (answer){.d = truth, .second = other};
    return (answer){.d = truth * one | (is_pair && other) * one << 16};
}
