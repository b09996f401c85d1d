/* The common forms in .f16 and .bf16, a warp at a time. */
#include "exec/instructions/arithmetic/families.h"

/* Defines an operation on one half and on a pair, from its expression in the floats a and b. */
#define HALF2(name, F, expression)                                                                 \
    EXEC_INLINE u32 name##_##F##_of(u32 a_bits, u32 b_bits)                                        \
    {                                                                                              \
        f32 a = F##_to_f32(a_bits), b = F##_to_f32(b_bits);                                        \
                                                                                                   \
        return F##_from_f32(expression);                                                           \
    }                                                                                              \
    LANEWISE2(name##_##F, u16, u16, u16, name##_##F##_of(a, b))                                    \
    LANEWISE2(name##_##F##x2, u32, u32, u32,                                                       \
              name##_##F##_of(a, b) | name##_##F##_of(a >> 16, b >> 16) << 16)

#define HALF_OPERATIONS(F)                                                                         \
    HALF2(add, F, a + b)                                                                           \
    HALF2(sub, F, a - b)                                                                           \
    HALF2(mul, F, a *b)                                                                            \
    EXEC_INLINE u32 fma_##F##_of(u32 a, u32 b, u32 c)                                              \
    {                                                                                              \
        return F##_from_f32(f32_sticky_sum((f64)F##_to_f32(a) * F##_to_f32(b), F##_to_f32(c)));    \
    }                                                                                              \
    LANEWISE3(fma_##F, u16, u16, u16, u16, fma_##F##_of(a, b, c))                                  \
    LANEWISE3(fma_##F##x2, u32, u32, u32, u32,                                                     \
              fma_##F##_of(a, b, c) | fma_##F##_of(a >> 16, b >> 16, c >> 16) << 16)

HALF_OPERATIONS(f16)
HALF_OPERATIONS(bf16)

const arithmetic_row arithmetic_half[] = {
    {"add {.rn} .f16", BY_WARP(add_f16)},
    {"sub {.rn} .f16", BY_WARP(sub_f16)},
    {"mul {.rn} .f16", BY_WARP(mul_f16)},
    {"fma .rn .f16", BY_WARP(fma_f16)},
    {"add {.rn} .f16x2", BY_WARP(add_f16x2)},
    {"sub {.rn} .f16x2", BY_WARP(sub_f16x2)},
    {"mul {.rn} .f16x2", BY_WARP(mul_f16x2)},
    {"fma .rn .f16x2", BY_WARP(fma_f16x2)},
    {"add {.rn} .bf16", BY_WARP(add_bf16)},
    {"sub {.rn} .bf16", BY_WARP(sub_bf16)},
    {"mul {.rn} .bf16", BY_WARP(mul_bf16)},
    {"fma .rn .bf16", BY_WARP(fma_bf16)},
    {"add {.rn} .bf16x2", BY_WARP(add_bf16x2)},
    {"sub {.rn} .bf16x2", BY_WARP(sub_bf16x2)},
    {"mul {.rn} .bf16x2", BY_WARP(mul_bf16x2)},
    {"fma .rn .bf16x2", BY_WARP(fma_bf16x2)},
    {0},
};
