/* PTX ISA, "Logic and Shift Instructions" */
#include "exec/instructions/arithmetic/families.h"

/* Each bit from `ones` where `choice` has a one, else from `zeros`. */
EXEC_INLINE u32 choose(u32 choice, u32 ones, u32 zeros)
{
    return (choice & ones) | (~choice & zeros);
}

/* The function of `b` and `c` that the lowest four bits of `table` give. */
EXEC_INLINE u32 look_up_two(u32 b, u32 c, u32 table)
{
    return choose(b, choose(c, -(table >> 3 & 1), -(table >> 2 & 1)),
                  choose(c, -(table >> 1 & 1), -(table & 1)));
}

EXEC_INLINE u32 look_up(u32 a, u32 b, u32 c, u32 table)
{
    return choose(a, look_up_two(b, c, table >> 4), look_up_two(b, c, table));
}

static uint64_t look_up_and_test(const arithmetic *how, arithmetic_lane *it)
{
    u32 result = look_up((u32)it->a, (u32)it->b, (u32)it->c, (u32)it->d);

    it->second = arithmetic_combine(how->combiner, result != 0, (u32)it->e) & 1;
    return result;
}

static uint64_t is_zero(const arithmetic *how, arithmetic_lane *it)
{
    (void)how;
    return it->a == 0;
}

static uint64_t funnel_shift(const arithmetic *how, arithmetic_lane *it)
{
    unsigned count = arithmetic_count(how, it->c);

    return (it->b << 32 | it->a) >> (HAS(l) ? 32 - count : count);
}

/* A count past the width shifts every bit out, where C would leave the result undefined. */
#define BITWISE(N)                                                                                 \
    LANEWISE2(and_b##N, u##N, u##N, u##N, a &b)                                                    \
    LANEWISE2(or_b##N, u##N, u##N, u##N, a | b)                                                    \
    LANEWISE2(xor_b##N, u##N, u##N, u##N, a ^ b)                                                   \
    LANEWISE1(not_b##N, u##N, u##N, ~a)                                                            \
    LANEWISE2(shl_b##N, u##N, u##N, u32, b < (N) ? a << b : 0)                                     \
    LANEWISE2(shr_u##N, u##N, u##N, u32, b < (N) ? a >> b : 0)                                     \
    LANEWISE2(shr_s##N, u##N, s##N, u32, a >> (b < (N) ? b : (N)-1))

/* All lanes of a predicate are in one word. */
#define MASKWISE(name, expression)                                                                 \
    ROUTINE(name)                                                                                  \
    {                                                                                              \
        exec_lanes a = exec_predicate(warp, op->slots[1]);                                         \
        exec_lanes b EXEC_UNUSED = exec_predicate(warp, op->slots[op->operand_count - 1]);         \
                                                                                                   \
        exec_set_predicate(warp, op->slots[0], lanes, expression);                                 \
    }

BITWISE(16)
BITWISE(32)
BITWISE(64)
LANEWISE3(shf_l_wrap, u32, u32, u32, u32, b << (c & 31) | a >> 1 >> (~c & 31))
LANEWISE3(shf_r_wrap, u32, u32, u32, u32, a >> (c & 31) | b << 1 << (~c & 31))
LANEWISE4(lop3_b32, u32, u32, u32, u32, u32, look_up(a, b, c, d))
MASKWISE(and_pred, a &b)
MASKWISE(or_pred, a | b)
MASKWISE(xor_pred, a ^ b)
MASKWISE(not_pred, ~a)

const arithmetic_row arithmetic_logic[] = {
    {"and .pred", BY_WARP(and_pred)},
    {"and .b16", BY_WARP(and_b16)},
    {"and .b32", BY_WARP(and_b32)},
    {"and .b64", BY_WARP(and_b64)},
    {"or .pred", BY_WARP(or_pred)},
    {"or .b16", BY_WARP(or_b16)},
    {"or .b32", BY_WARP(or_b32)},
    {"or .b64", BY_WARP(or_b64)},
    {"xor .pred", BY_WARP(xor_pred)},
    {"xor .b16", BY_WARP(xor_b16)},
    {"xor .b32", BY_WARP(xor_b32)},
    {"xor .b64", BY_WARP(xor_b64)},
    {"not .pred", BY_WARP(not_pred)},
    {"not .b16", BY_WARP(not_b16)},
    {"not .b32", BY_WARP(not_b32)},
    {"not .b64", BY_WARP(not_b64)},
    {"cnot " BITS, BY_LANE(is_zero)},
    {"lop3 .b32", BY_WARP(lop3_b32)},
    {"lop3 .and|.or .b32", BY_LANE(look_up_and_test)},
    {"shf.l .wrap .b32", BY_WARP(shf_l_wrap)},
    {"shf.r .wrap .b32", BY_WARP(shf_r_wrap)},
    {"shf.l|shf.r .clamp .b32", BY_LANE(funnel_shift)},
    {"shl .b16", BY_WARP(shl_b16)},
    {"shl .b32", BY_WARP(shl_b32)},
    {"shl .b64", BY_WARP(shl_b64)},
    {"shr .b16|.u16", BY_WARP(shr_u16)},
    {"shr .b32|.u32", BY_WARP(shr_u32)},
    {"shr .b64|.u64", BY_WARP(shr_u64)},
    {"shr .s16", BY_WARP(shr_s16)},
    {"shr .s32", BY_WARP(shr_s32)},
    {"shr .s64", BY_WARP(shr_s64)},
    {0},
};
