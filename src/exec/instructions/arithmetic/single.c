/* The common forms in single precision, a warp at a time, and all of the approximate ones. */
#include "exec/instructions/arithmetic/families.h"
#include "exec/numbers/elementary.h"

/* What .ftz does, if the instruction has it. One loop serves both ways in the slower operations. */
EXEC_INLINE f32 flushed(u32 mode, f32 x)
{
    u32 kept_if_tiny = mode & MODE_FTZ ? F32_SIGN : UINT32_MAX;

    return f32_from_bits(f32_bits(x) & (f32_bits(x) & F32_INFINITY ? UINT32_MAX : kept_if_tiny));
}

#define IN(x) flushed(mode, x)
#define OUT(x) f32_canonical(flushed(mode, (f32)(x)))

/* The manual computes a * (1 / b), where the reciprocal of a huge divisor is flushed. */
EXEC_INLINE f32 divide_quickly(f32 a, f32 b)
{
    return a / (fabsf(b) > 0x1p126F ? b * INFINITY : b);
}

LANEWISE2(add_rn, f32, f32, f32, f32_canonical(a + b))
LANEWISE2(sub_rn, f32, f32, f32, f32_canonical(a - b))
LANEWISE2(mul_rn, f32, f32, f32, f32_canonical(a *b))
LANEWISE3(fma_rn, f32, f32, f32, f32, f32_canonical(fmaf(a, b, c)))
LANEWISE2(add_ftz, f32, f32, f32, OUT(IN(a) + IN(b)))
LANEWISE2(sub_ftz, f32, f32, f32, OUT(IN(a) - IN(b)))
LANEWISE2(mul_ftz, f32, f32, f32, OUT(IN(a) * IN(b)))
LANEWISE3(fma_ftz, f32, f32, f32, f32, OUT(fmaf(IN(a), IN(b), IN(c))))
LANEWISE2(add_directed, f32, f32, f32, OUT(f32_directed_sum(IN(a), IN(b), mode &MODE_ROUNDING)))
LANEWISE3(fma_directed, f32, f32, f32, f32,
          OUT(f32_directed_sum((f64)IN(a) * IN(b), IN(c), mode &MODE_ROUNDING)))
LANEWISE2(div_rn, f32, f32, f32, OUT(IN(a) / IN(b)))
LANEWISE2(div_approx, f32, f32, f32, OUT(divide_quickly(IN(a), IN(b))))
LANEWISE1(rcp_rn, f32, f32, OUT(1 / IN(a)))
LANEWISE1(sqrt_rn, f32, f32, OUT(sqrtf(IN(a))))
LANEWISE1(abs_f32, f32, f32, OUT(fabsf(a)))
LANEWISE1(neg_f32, f32, f32, OUT(-a))
LANEWISE2(copysign_f32, u32, u32, u32, (a & F32_SIGN) | (b & ~F32_SIGN))
LANEWISE2(min_f32, f32, f32, f32, OUT(f32_minimum(a, b)))
LANEWISE2(max_f32, f32, f32, f32, OUT(f32_maximum(a, b)))
LANEWISE1(rsqrt_approx, f32, f32, OUT(1 / sqrt(IN(a))))
LANEWISE1(sin_approx, f32, f32, OUT(elementary_sin(IN(a))))
LANEWISE1(cos_approx, f32, f32, OUT(elementary_cos(IN(a))))
LANEWISE1(lg2_approx, f32, f32, OUT(elementary_log2(IN(a))))
LANEWISE1(ex2_approx, f32, f32, OUT(elementary_exp2(IN(a))))
LANEWISE1(tanh_approx, f32, f32, OUT(elementary_tanh(a)))

const arithmetic_row arithmetic_single[] = {
    {"add {.rn} .f32", BY_WARP(add_rn)},
    {"sub {.rn} .f32", BY_WARP(sub_rn)},
    {"mul {.rn} .f32", BY_WARP(mul_rn)},
    {"fma|mad .rn .f32", BY_WARP(fma_rn)},
    {"add {.rn} .ftz .f32", BY_WARP(add_ftz)},
    {"sub {.rn} .ftz .f32", BY_WARP(sub_ftz)},
    {"mul {.rn} .ftz .f32", BY_WARP(mul_ftz)},
    {"fma|mad .rn .ftz .f32", BY_WARP(fma_ftz)},
    {"add .rz|.rm|.rp {.ftz} .f32", BY_WARP(add_directed)},
    {"fma|mad .rz|.rm|.rp {.ftz} .f32", BY_WARP(fma_directed)},
    {"div .approx {.ftz} .f32", BY_WARP(div_approx)},
    {"div|div.full {.rn} {.ftz} .f32", BY_WARP(div_rn)},
    {"rcp {.rn|.approx} {.ftz} .f32", BY_WARP(rcp_rn)},
    {"sqrt {.rn|.approx} {.ftz} .f32", BY_WARP(sqrt_rn)},
    {"abs {.ftz} .f32", BY_WARP(abs_f32)},
    {"neg {.ftz} .f32", BY_WARP(neg_f32)},
    {"copysign .f32", BY_WARP(copysign_f32)},
    {"min {.ftz} .f32", BY_WARP(min_f32), .operand_count = 3},
    {"max {.ftz} .f32", BY_WARP(max_f32), .operand_count = 3},
    {"rsqrt {.approx} {.ftz} .f32", BY_WARP(rsqrt_approx)},
    {"sin {.approx} {.ftz} .f32", BY_WARP(sin_approx)},
    {"cos {.approx} {.ftz} .f32", BY_WARP(cos_approx)},
    {"lg2 {.approx} {.ftz} .f32", BY_WARP(lg2_approx)},
    {"ex2 {.approx} {.ftz} .f32", BY_WARP(ex2_approx)},
    {"tanh .approx .f32", BY_WARP(tanh_approx)},
    {0},
};
