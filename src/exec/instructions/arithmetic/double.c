/* The common forms in double precision, a warp at a time. */
#include "exec/instructions/arithmetic/families.h"

/* A NaN loses, and -0 is below +0. */
EXEC_INLINE f64 minimum(f64 a, f64 b)
{
    return a == b ? f64_from_bits(f64_bits(a) | f64_bits(b)) : (a < b || isnan(b)) ? a : b;
}

LANEWISE2(add_rn, f64, f64, f64, f64_result(a + b, a, b, 0))
LANEWISE2(sub_rn, f64, f64, f64, f64_result(a - b, a, b, 0))
LANEWISE2(mul_rn, f64, f64, f64, f64_result(a *b, a, b, 0))
LANEWISE3(fma_rn, f64, f64, f64, f64, f64_result(fma(a, b, c), a, b, c))
LANEWISE2(div_rn, f64, f64, f64, f64_result(a / b, a, b, 0))
LANEWISE1(rcp_rn, f64, f64, f64_result(1 / a, a, 0, 0))
LANEWISE1(sqrt_rn, f64, f64, f64_result(sqrt(a), a, 0, 0))
LANEWISE1(rsqrt_approx, f64, f64, f64_result(1 / sqrt(a), a, 0, 0))
LANEWISE1(abs_f64, f64, f64, isnan(a) ? a : fabs(a))
LANEWISE1(neg_f64, f64, f64, f64_result(-a, a, 0, 0))
LANEWISE2(copysign_f64, u64, u64, u64, (a & F64_SIGN) | (b & ~F64_SIGN))
LANEWISE2(min_f64, f64, f64, f64, f64_result(minimum(a, b), a, b, 0))
LANEWISE2(max_f64, f64, f64, f64, f64_result(-minimum(-a, -b), a, b, 0))

const arithmetic_row arithmetic_double[] = {
    {"add {.rn} .f64", BY_WARP(add_rn)},      {"sub {.rn} .f64", BY_WARP(sub_rn)},
    {"mul {.rn} .f64", BY_WARP(mul_rn)},      {"fma|mad {.rn} .f64", BY_WARP(fma_rn)},
    {"div {.rn} .f64", BY_WARP(div_rn)},      {"rcp {.rn} .f64", BY_WARP(rcp_rn)},
    {"sqrt {.rn} .f64", BY_WARP(sqrt_rn)},    {"rsqrt {.approx} .f64", BY_WARP(rsqrt_approx)},
    {"abs .f64", BY_WARP(abs_f64)},           {"neg .f64", BY_WARP(neg_f64)},
    {"copysign .f64", BY_WARP(copysign_f64)}, {"min .f64", BY_WARP(min_f64)},
    {"max .f64", BY_WARP(max_f64)},           {0},
};
