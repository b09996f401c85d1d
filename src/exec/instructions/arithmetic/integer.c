/* PTX ISA, "Integer Arithmetic Instructions" and "Extended-Precision Integer Arithmetic
 * Instructions" */
#include "exec/instructions/arithmetic/families.h"

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* Any width, one lane at a time */

static number_s128 value(const arithmetic *how, uint64_t bits)
{
    return integer_value(bits, how->width, how->is_signed);
}

/* The device subtracts by adding the complement and a carry, so after a subtraction its flag means
 * that nothing was borrowed. Only a chain that mixes additions and subtractions can tell. */
static uint64_t sum(const arithmetic *how, arithmetic_lane *it, uint64_t a, uint64_t b, bool carry)
{
    number_s128 total = value(how, a) + value(how, b) + carry;
    uint64_t mask = low_bits(how->width);

    it->carry = ((number_u128)(a & mask) + (b & mask) + carry) >> how->width;
    return (uint64_t)(HAS(sat) ? integer_clamp(total, how->width, how->is_signed) : total);
}

static uint64_t add(const arithmetic *how, arithmetic_lane *it)
{
    return sum(how, it, it->a, it->b, it->carry);
}

static uint64_t subtract(const arithmetic *how, arithmetic_lane *it)
{
    return sum(how, it, it->a, ~it->b, how->opcode == ISA_OP_sub || it->carry);
}

static uint64_t subtract_clamped(const arithmetic *how, arithmetic_lane *it)
{
    return (uint64_t)integer_clamp(value(how, it->a) - value(how, it->b), how->width,
                                   how->is_signed);
}

static uint64_t multiply(const arithmetic *how, arithmetic_lane *it)
{
    number_u128 product = (number_u128)value(how, it->a) * (number_u128)value(how, it->b);

    if (HAS(wide))
        return (uint64_t)product + it->c;
    return sum(how, it, (uint64_t)(HAS(hi) ? product >> how->width : product), it->c, it->carry);
}

static uint64_t multiply_24(const arithmetic *how, arithmetic_lane *it)
{
    number_s128 product =
        integer_value(it->a, 24, how->is_signed) * integer_value(it->b, 24, how->is_signed);

    return sum(how, it, (uint64_t)(HAS(hi) ? product >> 16 : product), it->c, false);
}

static uint64_t add_difference(const arithmetic *how, arithmetic_lane *it)
{
    return it->c + (value(how, it->a) < value(how, it->b) ? it->b - it->a : it->a - it->b);
}

/* The manual leaves division by zero open; the device gives all ones, as a remainder too. */
static uint64_t divide(const arithmetic *how, arithmetic_lane *it)
{
    number_s128 a = value(how, it->a), b = value(how, it->b);

    return b == 0 ? UINT64_MAX : (uint64_t)(how->opcode == ISA_OP_div ? a / b : a % b);
}

static uint64_t negate(const arithmetic *how, arithmetic_lane *it)
{
    return how->opcode == ISA_OP_neg || value(how, it->a) < 0 ? -it->a : it->a;
}

static uint64_t extreme(const arithmetic *how, arithmetic_lane *it)
{
    number_s128 a = value(how, it->a), b = value(how, it->b);
    number_s128 result = how->opcode == ISA_OP_min ? MIN(a, b) : MAX(a, b);

    return HAS(relu) && result < 0 ? 0 : (uint64_t)result;
}

static uint64_t dot_product(const arithmetic *how, arithmetic_lane *it)
{
    unsigned width = how->opcode == ISA_OP_dp4a ? 8 : 16;
    uint64_t bytes = HAS(hi) ? it->b >> 16 : it->b, total = it->c;

    for (unsigned start = 0; start < 32; start += width, bytes >>= 8)
        total += (uint64_t)(integer_value(it->a >> start, width, how->is_signed) *
                            integer_value(bytes, 8, how->types[1] == ISA_TYPE_s32));
    return total;
}

/* The common forms, a warp at a time */

#define WRAPPING(T)                                                                                \
    LANEWISE2(add_##T, T, T, T, a + b)                                                             \
    LANEWISE2(sub_##T, T, T, T, a - b)                                                             \
    LANEWISE2(mul_##T, T, T, T, 1U * a * b)                                                        \
    LANEWISE3(mad_##T, T, T, T, T, 1U * a * b + c)

#define ORDERED(T)                                                                                 \
    LANEWISE2(min_##T, T, T, T, MIN(a, b))                                                         \
    LANEWISE2(max_##T, T, T, T, MAX(a, b))

WRAPPING(u16)
WRAPPING(u32)
WRAPPING(u64)
ORDERED(u32)
ORDERED(s32)
ORDERED(u64)
ORDERED(s64)
LANEWISE1(neg_s32, u32, u32, -a)
LANEWISE1(neg_s64, u64, u64, -a)
LANEWISE1(abs_s32, u32, s32, a < 0 ? -(u32)a : (u32)a)
LANEWISE2(mul_hi_u32, u32, u32, u32, (u64)a *b >> 32)
LANEWISE2(mul_hi_s32, u32, s32, s32, (s64)a *b >> 32)
SCALAR2(mul_hi_u64, u64, u64, u64, (number_u128)a *b >> 64)
LANEWISE2(mul_wide_u16, u32, u16, u16, (u32)a *b)
LANEWISE2(mul_wide_u32, u64, u32, u32, (u64)a *b)
LANEWISE2(mul_wide_s32, u64, s32, s32, (s64)a *b)
LANEWISE3(mad_wide_u32, u64, u32, u32, u64, (u64)a *b + c)
LANEWISE3(mad_wide_s32, u64, s32, s32, u64, (u64)((s64)a *b) + c)
SCALAR2(div_u32, u32, u32, u32, b ? a / b : UINT32_MAX)
SCALAR2(rem_u32, u32, u32, u32, b ? a % b : UINT32_MAX)
SCALAR2(div_s32, u32, s32, s32, b ? (s64)a / b : -1)
SCALAR2(rem_s32, u32, s32, s32, b ? (s64)a % b : -1)
SCALAR2(div_u64, u64, u64, u64, b ? a / b : UINT64_MAX)
SCALAR2(rem_u64, u64, u64, u64, b ? a % b : UINT64_MAX)

#define PACKED "|.u16x2|.s16x2|.u8x4|.s8x4"

const arithmetic_row arithmetic_integer[] = {
    {"add .u16|.s16", BY_WARP(add_u16)},
    {"add .u32|.s32", BY_WARP(add_u32)},
    {"add .u64|.s64", BY_WARP(add_u64)},
    {"add|addc {.cc} {.sat} " INTEGERS PACKED, BY_ELEMENT(add)},
    {"sub .u16|.s16", BY_WARP(sub_u16)},
    {"sub .u32|.s32", BY_WARP(sub_u32)},
    {"sub .u64|.s64", BY_WARP(sub_u64)},
    {"sub .sat " INTEGERS PACKED, BY_ELEMENT(subtract_clamped)},
    {"sub|subc {.cc} {.sat} " INTEGERS PACKED, BY_ELEMENT(subtract)},
    {"mul.lo .u16|.s16", BY_WARP(mul_u16)},
    {"mul.lo .u32|.s32", BY_WARP(mul_u32)},
    {"mul.lo .u64|.s64", BY_WARP(mul_u64)},
    {"mul.hi .u32", BY_WARP(mul_hi_u32)},
    {"mul.hi .s32", BY_WARP(mul_hi_s32)},
    {"mul.hi .u64", BY_WARP(mul_hi_u64)},
    {"mul.wide .u16", BY_WARP(mul_wide_u16)},
    {"mul.wide .u32", BY_WARP(mul_wide_u32)},
    {"mul.wide .s32", BY_WARP(mul_wide_s32)},
    {"mul.hi|mul.wide " INTEGERS, BY_LANE(multiply)},
    {"mad.lo .u16|.s16", BY_WARP(mad_u16)},
    {"mad.lo .u32|.s32", BY_WARP(mad_u32)},
    {"mad.lo .u64|.s64", BY_WARP(mad_u64)},
    {"mad.wide .u32", BY_WARP(mad_wide_u32)},
    {"mad.wide .s32", BY_WARP(mad_wide_s32)},
    {"mad.lo|mad.hi|mad.wide|madc.lo|madc.hi {.cc} {.sat} " INTEGERS, BY_LANE(multiply)},
    {"mul24.lo|mul24.hi|mad24.lo|mad24.hi {.sat} .u32|.s32", BY_LANE(multiply_24)},
    {"sad " INTEGERS, BY_LANE(add_difference)},
    {"div .u32", BY_WARP(div_u32)},
    {"div .s32", BY_WARP(div_s32)},
    {"rem .u32", BY_WARP(rem_u32)},
    {"rem .s32", BY_WARP(rem_s32)},
    {"div .u64", BY_WARP(div_u64)},
    {"rem .u64", BY_WARP(rem_u64)},
    {"div|rem " INTEGERS, BY_LANE(divide)},
    {"neg .s32", BY_WARP(neg_s32)},
    {"neg .s64", BY_WARP(neg_s64)},
    {"abs .s32", BY_WARP(abs_s32)},
    {"neg|abs " INTEGERS PACKED, BY_ELEMENT(negate)},
    {"min .u32", BY_WARP(min_u32)},
    {"min .s32", BY_WARP(min_s32)},
    {"min .u64", BY_WARP(min_u64)},
    {"min .s64", BY_WARP(min_s64)},
    {"max .u32", BY_WARP(max_u32)},
    {"max .s32", BY_WARP(max_s32)},
    {"max .u64", BY_WARP(max_u64)},
    {"max .s64", BY_WARP(max_s64)},
    {"min|max {.relu} " INTEGERS PACKED, BY_ELEMENT(extreme)},
    {"dp4a|dp2a.lo|dp2a.hi .u32|.s32 .u32|.s32", BY_LANE(dot_product)},
    {0},
};
