/* What the tests of both stand-ins run. */
#ifndef TESTS_CUDA_KERNELS_H
#define TESTS_CUDA_KERNELS_H

#include "../unit/support/harness.h"

#define assert_status(call, status) ck_assert_int_eq(call, STATUS_##status)
#define OK(call) assert_status(call, OK)

#define KERNELS_FOR(target) ".version 8.0\n.target " target "\n.address_size 64\n" KERNEL_BODIES
#define KERNELS KERNELS_FOR("sm_80")

/* step: p[i] = p[i] * factor + bias. */
#define KERNEL_BODIES                                                                              \
    ".visible .global .u32 bias = 1;\n"                                                            \
    ".visible .global .attribute(.managed) .u32 both = 7;\n"                                       \
    ".visible .entry step(.param .u32 factor, .param .u64 p) {\n"                                  \
    "  .reg .b32 i, v, f, b; .reg .b64 a;\n"                                                       \
    "  mov.u32 i, %tid.x; ld.param.u64 a, [p]; mad.wide.u32 a, i, 4, a;\n"                         \
    "  ld.u32 v, [a]; ld.param.u32 f, [factor]; ld.global.u32 b, [bias];\n"                        \
    "  mad.lo.u32 v, v, f, b; st.u32 [a], v;\n"                                                    \
    "}\n"

#endif
