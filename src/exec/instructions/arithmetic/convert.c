/* PTX ISA, "Data Movement and Conversion Instructions": cvt and cvt.pack */
#include "exec/instructions/arithmetic/families.h"

/* .s2f6 is a signed byte that counts sixty-fourths. */
enum {
    FIXED_FRACTION_BITS = 6
};

/* Between scalars */

static number_s128 integer_input(const arithmetic *how, uint64_t bits)
{
    isa_type type = how->types[1];

    return integer_value(bits, isa_type_bits(type), isa_type_kind_of(type) == ISA_KIND_SIGNED);
}

/* Here .ftz concerns single precision alone. */
static uint64_t flushed(const arithmetic *how, const number_format *format, uint64_t bits)
{
    return HAS(ftz) && format == &number_f32 ? number_flush(format, bits) : bits;
}

static number float_input(const arithmetic *how, uint64_t bits)
{
    return number_decode(how->input_formats[0], flushed(how, how->input_formats[0], bits));
}

static uint64_t float_result(const arithmetic *how, number x)
{
    uint64_t bits = number_encode(how->format, HAS(satfinite) ? number_limit(how->format, x) : x,
                                  how->rounding);

    return arithmetic_clamp(how, flushed(how, how->format, bits));
}

static uint64_t integer_to_integer(const arithmetic *how, arithmetic_lane *it)
{
    number_s128 a = integer_input(how, it->a);

    return (uint64_t)(HAS(sat) ? integer_clamp(a, how->width, how->is_signed) : a);
}

static uint64_t integer_to_float(const arithmetic *how, arithmetic_lane *it)
{
    return float_result(how, number_from_integer(integer_input(how, it->a)));
}

static uint64_t float_to_integer(const arithmetic *how, arithmetic_lane *it)
{
    number a = float_input(how, it->a);

    if (a.kind == NUMBER_NAN && (how->types[1] == ISA_TYPE_f64 || how->width == 64))
        return UINT64_C(1) << (how->width - 1);
    return (uint64_t)number_to_integer(a, how->rounding, how->width, how->is_signed);
}

static uint64_t float_to_whole(const arithmetic *how, arithmetic_lane *it)
{
    return float_result(how, number_round(float_input(how, it->a), how->rounding));
}

static uint64_t float_to_float(const arithmetic *how, arithmetic_lane *it)
{
    return float_result(how, float_input(how, it->a));
}

/* From a double, a NaN keeps its sign and the top of its payload. */
EXEC_INLINE u32 narrowed_nan(u64 bits)
{
    return (u32)(bits >> 32 & F32_SIGN) | 0x7fc00000 | (u32)(bits >> 29 & 0x7fffff);
}

static uint64_t double_to_single(const arithmetic *how, arithmetic_lane *it)
{
    return number_is_nan(&number_f64, it->a) ? narrowed_nan(it->a) : float_to_float(how, it);
}

/* To packed types. Element 0 is the lowest, and comes from the last of several inputs. */

static uint64_t packed_element(uint64_t bits, isa_type type, unsigned index)
{
    return bits >> index * isa_type_bits(type) / number_elements_of(type);
}

static number element_input(const arithmetic *how, const arithmetic_lane *it, unsigned index)
{
    isa_type type = how->types[1];
    uint64_t bits = type == ISA_TYPE_f32 ? it->inputs[how->elements - 1 - index]
                                         : packed_element(it->a, type, index);

    if (type != ISA_TYPE_s2f6x2)
        return number_decode(number_format_of(type), bits);

    number fixed = number_from_integer(sign_extend(bits, 8));

    fixed.exponent -= FIXED_FRACTION_BITS;
    return fixed;
}

/* The random bits of an element, at the top of a word. Of four elements, two share 16 bits; one
 * reads them backwards, so that both are rounded finely and apart from each other. */
static u32 random_bits(const arithmetic *how, uint64_t bits, unsigned index)
{
    if (how->elements == 2)
        return (u32)(bits >> 16 * index) << (how->format == &number_f16 ? 19 : 16);

    uint64_t shared = bits >> 16 * (index / 2);

    if (how->format == &number_e2m1)
        shared = (bits >> 8 * (index / 2) & 0xff) | (bits >> (8 + 8 * (index / 2)) & 0xff00);
    return (u32)(index % 2 ? reverse_bits(shared, 16) : shared) << 16;
}

static uint64_t fixed_result(const arithmetic *how, number x)
{
    if (x.kind == NUMBER_NAN)
        return INT8_MAX;
    x.exponent += FIXED_FRACTION_BITS;
    return HAS(relu) && x.is_negative ? 0 : (uint8_t)number_to_integer(x, how->rounding, 8, true);
}

static uint64_t convert_element(const arithmetic *how, const arithmetic_lane *it, unsigned index)
{
    uint64_t last = it->inputs[how->input_count - 1];
    number x = element_input(how, it, index);

    if (HAS(scaled_n2_ue8m0)) {
        number scale = number_decode(&number_ue8m0, last >> 8 * index);

        x = how->format ? number_multiply(x, scale) : number_divide(x, scale);
    }
    if (HAS(rs))
        x = number_round_randomly(how->format, x, random_bits(how, last, index));
    return how->format ? float_result(how, x) : fixed_result(how, x);
}

static uint64_t to_packed(const arithmetic *how, arithmetic_lane *it)
{
    uint64_t result = 0;

    for (unsigned i = 0; i < how->elements; i++)
        result |= convert_element(how, it, i) << i * how->width;
    return result;
}

static uint64_t pack(const arithmetic *how, arithmetic_lane *it)
{
    uint64_t result = it->c;

    for (size_t i = 0; i < 2; i++) {
        number_s128 part =
            integer_clamp(sign_extend(it->inputs[i], 32), how->width, how->is_signed);

        result = result << how->width | ((uint64_t)part & low_bits(how->width));
    }
    return result;
}

/* The common forms, a warp at a time */

EXEC_INLINE s32 truncate_to_word(f32 x)
{
    f32 above = x < -0x1p31F ? -0x1p31F : x;
    s32 within = (s32)(above < 0x1p31F ? above : 0);

    return x >= 0x1p31F ? INT32_MAX : within;
}

/* The device adds half of the last place to a finite value, and cuts off the rest. */
EXEC_INLINE u32 tf32_away(u32 bits)
{
    return (bits + ((bits & ~F32_SIGN) < F32_INFINITY ? 0x1000 : 0)) & 0xffffe000;
}

LANEWISE1(copy_8, u8, u8, a)
LANEWISE1(extend_8, s8, u32, a)
LANEWISE1(copy_16, u16, u16, a)
LANEWISE1(copy_32, u32, u32, a)
LANEWISE1(copy_64, u64, u64, a)
LANEWISE1(extend_16, s16, u32, a)
LANEWISE1(u32_from_64, u32, u64, a)
LANEWISE1(u64_from_u32, u64, u32, a)
LANEWISE1(s64_from_s32, u64, s32, (s64)a)
LANEWISE1(f32_from_s32, f32, s32, a)
LANEWISE1(f32_from_u32, f32, u32, a)
LANEWISE1(f64_from_s32, f64, s32, a)
SCALAR1(f32_from_s64, f32, s64, a)
SCALAR1(f32_from_u64, f32, u64, a)
SCALAR1(f64_from_u32, f64, u32, a)
SCALAR1(f64_from_s64, f64, s64, a)
SCALAR1(u32_truncated, u32, f32, a >= 0x1p32F ? UINT32_MAX : a > 0 ? (u32)a : 0)
SCALAR1(f64_nearest, f64, f64, f64_result(rint(a), a, 0, 0))
LANEWISE1(s32_truncated, u32, f32, truncate_to_word(a))
LANEWISE1(s32_nearest, u32, f32, truncate_to_word(rintf(a)))
LANEWISE1(f32_nearest, f32, f32, f32_canonical(rintf(a)))
LANEWISE1(f32_truncated, f32, f32, f32_canonical(truncf(a)))
LANEWISE1(f32_floor, f32, f32, f32_canonical(floorf(a)))
LANEWISE1(f32_saturated, f32, f32, f32_saturate(a))
LANEWISE1(f64_from_f32, f64, f32, a)
LANEWISE1(f32_from_f64, u32, f64, isnan(a) ? narrowed_nan(f64_bits(a)) : f32_bits((f32)a))
LANEWISE1(f32_from_f16, f32, u16, f32_canonical(f16_to_f32(a)))
LANEWISE1(f32_from_bf16, u32, u16, (u32)a << 16)
LANEWISE1(f16_nearest, u16, f32, f16_from_f32(a))
LANEWISE1(bf16_nearest, u16, f32, bf16_from_f32(a))
LANEWISE2(f16x2_nearest, u32, f32, f32, f16_from_f32(a) << 16 | f16_from_f32(b))
LANEWISE2(bf16x2_nearest, u32, f32, f32, bf16_from_f32(a) << 16 | bf16_from_f32(b))
LANEWISE1(tf32_nearest, u32, u32, tf32_away(a))

#define INTEGER ".u8|.s8|" INTEGERS
#define REAL ".f16|.bf16|.f32|.f64"
#define SMALL_PAIR ".e4m3x2|.e5m2x2|.e2m3x2|.e3m2x2|.e2m1x2"
#define HALF_PAIR ".f16x2|.bf16x2"
#define ROUND ".rn|.rz|.rm|.rp"
#define WHOLE ".rni|.rzi|.rmi|.rpi"
#define SCALED "{.scaled::n2::ue8m0}"

const arithmetic_row arithmetic_convert[] = {
    {"cvt .u32|.s32 .u32|.s32", BY_WARP(copy_32)},
    {"cvt .u64|.s64 .u64|.s64", BY_WARP(copy_64)},
    {"cvt .u16 .u32|.s32", BY_WARP(copy_16)},
    {"cvt .s16 .u32|.s32", BY_WARP(extend_16)},
    {"cvt .u32|.s32 .u64|.s64", BY_WARP(u32_from_64)},
    {"cvt .u32|.s32 .u16", BY_WARP(copy_16)},
    {"cvt .u32|.s32 .s16", BY_WARP(extend_16)},
    {"cvt .u64|.s64 .u32", BY_WARP(u64_from_u32)},
    {"cvt .u64|.s64 .s32", BY_WARP(s64_from_s32)},
    {"cvt .u16|.s16|.u32|.s32 .u8", BY_WARP(copy_8)},
    {"cvt .s16|.s32 .s8", BY_WARP(extend_8)},
    {"cvt {.sat} " INTEGER " " INTEGER, BY_LANE(integer_to_integer)},

    {"cvt .rn {.ftz} .f32 .s32", BY_WARP(f32_from_s32)},
    {"cvt .rn {.ftz} .f32 .u32", BY_WARP(f32_from_u32)},
    {"cvt " ROUND " .f64 .s32", BY_WARP(f64_from_s32)},
    {"cvt .rn {.ftz} .f32 .s64", BY_WARP(f32_from_s64)},
    {"cvt .rn {.ftz} .f32 .u64", BY_WARP(f32_from_u64)},
    {"cvt " ROUND " .f64 .u32", BY_WARP(f64_from_u32)},
    {"cvt .rn .f64 .s64", BY_WARP(f64_from_s64)},
    {"cvt " ROUND " {.ftz} {.sat} " REAL " " INTEGER, BY_LANE(integer_to_float)},

    {"cvt .rzi {.ftz} {.sat} .s32 .f32", BY_WARP(s32_truncated)},
    {"cvt .rzi {.ftz} {.sat} .u32 .f32", BY_WARP(u32_truncated)},
    {"cvt .rni {.ftz} {.sat} .s32 .f32", BY_WARP(s32_nearest)},
    {"cvt " WHOLE " {.ftz} {.sat} " INTEGER " " REAL, BY_LANE(float_to_integer)},

    {"cvt .rni {.ftz} .f32 .f32", BY_WARP(f32_nearest)},
    {"cvt .rzi {.ftz} .f32 .f32", BY_WARP(f32_truncated)},
    {"cvt .rni .f64 .f64", BY_WARP(f64_nearest)},
    {"cvt .rmi .f32 .f32", BY_WARP(f32_floor)},
    {"cvt " WHOLE " {.ftz} {.sat} " REAL " " REAL, BY_LANE(float_to_whole)},

    {"cvt .f16 .f16", BY_WARP(copy_16)},
    {"cvt .bf16 .bf16", BY_WARP(copy_16)},
    {"cvt .f32 .f32", BY_WARP(copy_32)},
    {"cvt .f64 .f64", BY_WARP(copy_64)},
    {"cvt .sat .f32 .f32", BY_WARP(f32_saturated)},
    {"cvt .f64 .f32", BY_WARP(f64_from_f32)},
    {"cvt .rn .f32 .f64", BY_WARP(f32_from_f64)},
    {"cvt {.ftz} .f32 .f16", BY_WARP(f32_from_f16)},
    {"cvt {" ROUND "} .f32 .bf16", BY_WARP(f32_from_bf16)},
    {"cvt .rn .f16 .f32", BY_WARP(f16_nearest)},
    {"cvt .rn .bf16 .f32", BY_WARP(bf16_nearest)},
    {"cvt .rna .tf32 .f32", BY_WARP(tf32_nearest)},
    {"cvt " ROUND " {.ftz} .f32 .f64", BY_LANE(double_to_single)},
    {"cvt {" ROUND "} {.ftz} {.sat} {.relu} {.satfinite} " REAL " " REAL, BY_LANE(float_to_float)},
    {"cvt .rn|.rz|.rna {.satfinite} {.relu} .tf32 .f32", BY_LANE(float_to_float)},

    {"cvt .rn .f16x2 .f32", BY_WARP(f16x2_nearest)},
    {"cvt .rn .bf16x2 .f32", BY_WARP(bf16x2_nearest)},
    {"cvt .rn|.rz|.rs {.relu} {.satfinite} " HALF_PAIR " .f32", BY_LANE(to_packed)},
    {"cvt .rn .satfinite {.relu} " SMALL_PAIR " .f32|" HALF_PAIR, BY_LANE(to_packed)},
    {"cvt .rn .satfinite {.relu} " SCALED " .s2f6x2 .f32|.bf16x2", BY_LANE(to_packed)},
    {"cvt .rn {.relu} {.satfinite} " SCALED " " HALF_PAIR " .ue8m0x2|.s2f6x2|" SMALL_PAIR,
     BY_LANE(to_packed)},
    {"cvt .rs {.relu} .satfinite .e4m3x4|.e5m2x4|.e2m3x4|.e3m2x4|.e2m1x4 .f32", BY_LANE(to_packed)},
    {"cvt .rz|.rp {.satfinite} .ue8m0x2 .f32|.bf16x2", BY_LANE(to_packed)},

    {"cvt.pack .sat .u2|.s2|.u4|.s4|.u8|.s8|.u16|.s16 .s32 {.b32}", BY_LANE(pack)},
    {0},
};
