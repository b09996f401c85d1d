#include "exec/numbers/format.h"

const number_format number_f64 = {11, 52, 0, false, NUMBER_SPECIALS_IEEE};
const number_format number_f32 = {8, 23, 0, false, NUMBER_SPECIALS_IEEE};
const number_format number_tf32 = {8, 10, 13, false, NUMBER_SPECIALS_IEEE};
const number_format number_f16 = {5, 10, 0, false, NUMBER_SPECIALS_IEEE};
const number_format number_bf16 = {8, 7, 0, false, NUMBER_SPECIALS_IEEE};
const number_format number_e5m2 = {5, 2, 0, false, NUMBER_SPECIALS_IEEE};
const number_format number_e4m3 = {4, 3, 0, false, NUMBER_SPECIALS_NAN};
const number_format number_e3m2 = {3, 2, 0, false, NUMBER_SPECIALS_NONE};
const number_format number_e2m3 = {2, 3, 0, false, NUMBER_SPECIALS_NONE};
const number_format number_e2m1 = {2, 1, 0, false, NUMBER_SPECIALS_NONE};
const number_format number_ue8m0 = {8, 0, 0, true, NUMBER_SPECIALS_NAN};
const number_format number_ue4m3 = {4, 3, 0, true, NUMBER_SPECIALS_NAN};

static const struct {
    const number_format *format;
    uint8_t packed; /* the count of elements, if more than one */
} types[ISA_TYPE_COUNT] = {
    [ISA_TYPE_f64] = {&number_f64, 0},
    [ISA_TYPE_f32] = {&number_f32, 0},
    [ISA_TYPE_f32x2] = {&number_f32, 2},
    [ISA_TYPE_tf32] = {&number_tf32, 0},
    [ISA_TYPE_f16] = {&number_f16, 0},
    [ISA_TYPE_f16x2] = {&number_f16, 2},
    [ISA_TYPE_bf16] = {&number_bf16, 0},
    [ISA_TYPE_bf16x2] = {&number_bf16, 2},
    [ISA_TYPE_e5m2] = {&number_e5m2, 0},
    [ISA_TYPE_e5m2x2] = {&number_e5m2, 2},
    [ISA_TYPE_e5m2x4] = {&number_e5m2, 4},
    [ISA_TYPE_e4m3] = {&number_e4m3, 0},
    [ISA_TYPE_e4m3x2] = {&number_e4m3, 2},
    [ISA_TYPE_e4m3x4] = {&number_e4m3, 4},
    [ISA_TYPE_e3m2] = {&number_e3m2, 0},
    [ISA_TYPE_e3m2x2] = {&number_e3m2, 2},
    [ISA_TYPE_e3m2x4] = {&number_e3m2, 4},
    [ISA_TYPE_e2m3] = {&number_e2m3, 0},
    [ISA_TYPE_e2m3x2] = {&number_e2m3, 2},
    [ISA_TYPE_e2m3x4] = {&number_e2m3, 4},
    [ISA_TYPE_e2m1] = {&number_e2m1, 0},
    [ISA_TYPE_e2m1x2] = {&number_e2m1, 2},
    [ISA_TYPE_e2m1x4] = {&number_e2m1, 4},
    [ISA_TYPE_ue8m0] = {&number_ue8m0, 0},
    [ISA_TYPE_ue8m0x2] = {&number_ue8m0, 2},
    [ISA_TYPE_ue4m3] = {&number_ue4m3, 0},
    [ISA_TYPE_s2f6x2] = {NULL, 2},
    [ISA_TYPE_u16x2] = {NULL, 2},
    [ISA_TYPE_s16x2] = {NULL, 2},
    [ISA_TYPE_u8x4] = {NULL, 4},
    [ISA_TYPE_s8x4] = {NULL, 4},
};

const number_format *number_format_of(isa_type type)
{
    return types[type].format;
}

unsigned number_elements_of(isa_type type)
{
    return types[type].packed ? types[type].packed : 1;
}
