/* Counting, finding and moving bits: these parts of PTX ISA, "Integer Arithmetic Instructions",
 * and prmt */
#include "exec/instructions/arithmetic/families.h"

static uint64_t find_highest(const arithmetic *how, arithmetic_lane *it)
{
    number_s128 a = integer_value(it->a, how->width, how->is_signed);
    unsigned length = bit_length((uint64_t)(a < 0 ? ~a : a));

    return length > 0 && HAS(shiftamt) ? how->width - length : length - 1;
}

static uint64_t find_nth_one(const arithmetic *how, arithmetic_lane *it)
{
    int64_t offset = sign_extend(it->c, how->width), step = offset < 0 ? -1 : 1;

    if (offset == 0)
        return it->b < 32 && it->a >> it->b & 1 ? it->b : UINT32_MAX;
    for (uint64_t position = it->b; position < 32; position += (uint64_t)step) {
        offset -= it->a >> position & 1 ? step : 0;
        if (offset == 0)
            return position;
    }
    return UINT32_MAX;
}

/* The lowest `length` bits of `a`, extended. */
static uint64_t extend_field(const arithmetic *how, number_s128 a, unsigned length)
{
    return length ? (uint64_t)integer_value((uint64_t)a, length < 64 ? length : 64, how->is_signed)
                  : 0;
}

static uint64_t extract(const arithmetic *how, arithmetic_lane *it)
{
    unsigned start = it->b & 0xff;
    number_s128 a = integer_value(it->a, how->width, how->is_signed);

    return extend_field(how, a >> (start < 64 ? start : 64), it->c & 0xff);
}

static uint64_t insert(const arithmetic *how, arithmetic_lane *it)
{
    unsigned start = it->c & 0xff;

    if (start >= how->width)
        return it->b;
    return it->b ^ ((it->b ^ it->a << start) & low_bits(it->d & 0xff) << start);
}

static uint64_t extend(const arithmetic *how, arithmetic_lane *it)
{
    return extend_field(how, it->a, arithmetic_count(how, it->b));
}

static uint64_t make_mask(const arithmetic *how, arithmetic_lane *it)
{
    return low_bits(arithmetic_count(how, it->b)) << arithmetic_count(how, it->a);
}

/* The byte that the lowest four bits of `control` choose, or its sign in every bit. */
EXEC_INLINE u32 chosen_byte(u32 a, u32 b, u32 control)
{
    u32 byte = (control & 4 ? b : a) >> (control & 3) * 8 & 0xff;

    return control & 8 ? (byte >> 7) * 0xff : byte;
}

EXEC_INLINE u32 permute(u32 a, u32 b, u32 control)
{
    return chosen_byte(a, b, control) | chosen_byte(a, b, control >> 4) << 8 |
           chosen_byte(a, b, control >> 8) << 16 | chosen_byte(a, b, control >> 12) << 24;
}

static uint64_t permute_by_mode(const arithmetic *how, arithmetic_lane *it)
{
    static const struct {
        isa_modifier mode;
        uint16_t controls[4];
    } modes[] = {
        {ISA_MOD_f4e, {0x3210, 0x4321, 0x5432, 0x6543}},
        {ISA_MOD_b4e, {0x5670, 0x6701, 0x7012, 0x0123}},
        {ISA_MOD_rc8, {0x0000, 0x1111, 0x2222, 0x3333}},
        {ISA_MOD_ecl, {0x3210, 0x3211, 0x3222, 0x3333}},
        {ISA_MOD_ecr, {0x0000, 0x1110, 0x2210, 0x3210}},
        {ISA_MOD_rc16, {0x1010, 0x3232, 0x1010, 0x3232}},
    };
    size_t i = 0;

    while (i + 1 < COUNT_OF(modes) && !how->modifiers[modes[i].mode])
        i++;
    return permute((u32)it->a, (u32)it->b, modes[i].controls[it->c & 3]);
}

EXEC_INLINE u32 extract_word(u32 a, u32 start, u32 length)
{
    return (start < 32 ? a >> start : 0) & (length < 32 ? ~(UINT32_MAX << length) : UINT32_MAX);
}

SCALAR1(popc_b32, u32, u32, __builtin_popcount(a))
SCALAR1(popc_b64, u32, u64, __builtin_popcountll(a))
SCALAR1(clz_b32, u32, u32, 32 - bit_length(a))
SCALAR1(clz_b64, u32, u64, 64 - bit_length(a))
SCALAR1(brev_b32, u32, u32, reverse_bits(a, 32))
SCALAR1(brev_b64, u64, u64, reverse_bits(a, 64))
LANEWISE3(bfe_u32, u32, u32, u32, u32, extract_word(a, b & 0xff, c & 0xff))
LANEWISE3(prmt_b32, u32, u32, u32, u32, permute(a, b, c))

const arithmetic_row arithmetic_bits[] = {
    {"popc .b32", BY_WARP(popc_b32)},
    {"popc .b64", BY_WARP(popc_b64)},
    {"clz .b32", BY_WARP(clz_b32)},
    {"clz .b64", BY_WARP(clz_b64)},
    {"bfind {.shiftamt} " INTEGERS, BY_LANE(find_highest)},
    {"fns .b32", BY_LANE(find_nth_one)},
    {"brev .b32", BY_WARP(brev_b32)},
    {"brev .b64", BY_WARP(brev_b64)},
    {"bfe .u32", BY_WARP(bfe_u32)},
    {"bfe " INTEGERS, BY_LANE(extract)},
    {"bfi .b32|.b64", BY_LANE(insert)},
    {"szext .clamp|.wrap .u32|.s32", BY_LANE(extend)},
    {"bmsk .clamp|.wrap .b32", BY_LANE(make_mask)},
    {"prmt .b32", BY_WARP(prmt_b32)},
    {"prmt .b32 .f4e|.b4e|.rc8|.ecl|.ecr|.rc16", BY_LANE(permute_by_mode)},
    {0},
};
