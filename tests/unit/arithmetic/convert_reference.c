#include "real.h"

static double whole(const trial *it, double x)
{
    return HAS(rni) ? nearbyint(x) : HAS(rzi) ? trunc(x) : HAS(rmi) ? floor(x) : ceil(x);
}

static double scale_value(uint64_t bits)
{
    return bits == 0xff ? NAN : ldexp(1, (int)bits - 127);
}

static uint64_t to_scale(const trial *it, double x)
{
    uint64_t code = 0;

    if (isnan(x))
        return 0xff;
    while (code < 0xff &&
           (HAS(rp) ? scale_value(code) < fabs(x) : 2 * scale_value(code) <= fabs(x)))
        code++;
    return HAS(satfinite) && code == 0xff ? 0xfe : code;
}

static uint64_t to_integer(const trial *it, isa_type to, isa_type from, double x)
{
    unsigned width = isa_type_bits(to);

    if (isnan(x))
        return from == ISA_TYPE_f64 || width == 64 ? UINT64_C(1) << (width - 1) : 0;
    return clamped((wide)fmax(fmin(whole(it, x), 0x1p70), -0x1p70), width, is_signed_type(to));
}

/* The random bits of an element, as a fraction of its last place. */
static double random_fraction(isa_type to, uint64_t bits, unsigned index)
{
    if (elements_of(to) == 2)
        return to == ISA_TYPE_f16x2 ? field(bits, 16 * index, 13) / 8192.
                                    : field(bits, 16 * index, 16) / 65536.;

    unsigned pair = index / 2;
    uint64_t shared = to == ISA_TYPE_e2m1x4
                          ? field(bits, 16 + 8 * pair, 8) << 8 | field(bits, 8 * pair, 8)
                          : field(bits, 16 * pair, 16);
    double fraction = 0;

    for (int i = 0; i < 16; i++)
        fraction += ldexp(field(shared, i, 1), index % 2 ? -1 - i : i - 16);
    return fraction;
}

/* Adds a fraction of the last place to the magnitude, and cuts off what is below that place. */
static double nudged(const real_format *format, double x, double fraction)
{
    if (!isnormal(x))
        return x;

    int place = larger(ilogb(x), 2 - (1 << (format->exponent_bits - 1))) - format->fraction_bits;

    return copysign(ldexp(floor(ldexp(fabs(x), -place) + fraction), place), x);
}

static uint64_t to_float(const trial *it, isa_type to, long double x, double fraction)
{
    const real_format *format = real_format_of(to);

    if (HAS(rni) || HAS(rzi) || HAS(rmi) || HAS(rpi))
        x = whole(it, x);
    if (HAS(rs) || HAS(rna))
        x = nudged(format, x, HAS(rs) ? fraction : 0.5);
    if (HAS(satfinite) && fabsl(x) > format->largest)
        x = copysign(format->largest, x);

    double value = real_rounded(format, x, real_rounding(it));

    if (HAS(ftz) && to == ISA_TYPE_f32)
        value = real_flushed(format, value);
    return real_bits(format, real_clamped(it, value)) << (to == ISA_TYPE_tf32 ? 13 : 0);
}

/* Where the device keeps bits of a NaN: in a double, and where it only moves bits. */
static bool keeps_nan(const trial *it, isa_type to, isa_type from, uint64_t bits, uint64_t *kept)
{
    const real_format *format = real_format_of(from);
    uint64_t sign = field(bits, isa_type_bits(from) - 1, 1);
    uint64_t payload = field(bits, 0, format->fraction_bits) << (52 - format->fraction_bits);
    bool is_move = !HAS(ftz) && (to == from ? !it->spelling->rounding : from == ISA_TYPE_bf16);

    if (HAS(sat))
        return false;
    if (is_move && (to == from || to == ISA_TYPE_f32))
        *kept = bits << (isa_type_bits(to) - isa_type_bits(from));
    else if (to == ISA_TYPE_f64)
        *kept = sign << 63 | UINT64_C(0x7ff8) << 48 | payload;
    else if (to == ISA_TYPE_f32 && from == ISA_TYPE_f64)
        *kept = sign << 31 | 0x7fc00000 | payload >> 29;
    else if (HAS(rna) && !HAS(satfinite))
        *kept = bits & 0xffffe000;
    else
        return false;
    return true;
}

static uint64_t convert_element(const trial *it, const question *given, unsigned index)
{
    isa_type to = it->spelling->types[0], from = it->spelling->types[1];
    const real_format *format = real_format_of(from);
    uint64_t last = given->in[it->input_count - 1], kept = 0;
    uint64_t bits = elements_of(from) > 1 ? element(given->in[0], from, index)
                                          : given->in[elements_of(to) - 1 - index];
    double scale = HAS(scaled_n2_ue8m0) ? scale_value(field(last, 8 * index, 8)) : 1;

    if (isa_type_is_integer(from)) {
        wide value = extended(bits, isa_type_bits(from), is_signed_type(from));

        if (!isa_type_is_integer(to))
            return to_float(it, to, value, 0);
        return HAS(sat) ? clamped(value, isa_type_bits(to), is_signed_type(to)) : value;
    }

    double x = format                    ? real_value(format, bits)
               : from == ISA_TYPE_s2f6x2 ? (int8_t)bits / 64.
                                         : scale_value(bits);

    if (HAS(ftz) && from == ISA_TYPE_f32)
        x = real_flushed(format, x);
    if (isa_type_is_integer(to))
        return to_integer(it, to, from, x);
    if (to == ISA_TYPE_ue8m0x2)
        return to_scale(it, x);
    if (to == ISA_TYPE_s2f6x2)
        return (int)fmax(fmin(nearbyint(x / scale * 64), 127), HAS(relu) ? 0 : -128);
    if (isnan(x) && elements_of(to) == 1 && keeps_nan(it, to, from, bits, &kept))
        return kept;
    return to_float(it, to, x * scale, HAS(rs) ? random_fraction(to, last, index) : 0);
}

static uint64_t pack(isa_type to, const question *given)
{
    unsigned width = isa_type_bits(to);
    uint64_t result = given->in[2];

    for (int i = 0; i < 2; i++)
        result = result << width |
                 field(clamped((int32_t)given->in[i], width, is_signed_type(to)), 0, width);
    return field(result, 0, 32);
}

answer convert_reference(const trial *it, const question *given)
{
    isa_type to = it->spelling->types[0];
    uint64_t result = 0;

    if (HAS(pack))
        return (answer){.d = extended(pack(to, given), 32, true)};
    for (unsigned i = 0; i < elements_of(to); i++)
        result |= field(convert_element(it, given, i), 0, element_bits(to)) << i * element_bits(to);
    return (answer){
        .d = extended(result, isa_type_bits(to), isa_type_kind_of(to) == ISA_KIND_SIGNED)};
}
