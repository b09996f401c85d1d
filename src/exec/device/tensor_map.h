/* What the bytes of a tensor map hold. Hardware keeps its own layout secret, so this one is ours.
 */
#ifndef PTX_EXEC_DEVICE_TENSOR_MAP_H
#define PTX_EXEC_DEVICE_TENSOR_MAP_H

#include <ptx/run_tensor_map.h>

#define EXEC_TENSOR_MAP_MAGIC UINT32_C(0x70616d74)

typedef struct exec_tensor_map {
    uint64_t address;
    uint64_t dimensions[PTX_RUN_MAX_TENSOR_RANK];
    uint64_t strides[PTX_RUN_MAX_TENSOR_RANK - 1];
    uint16_t box[PTX_RUN_MAX_TENSOR_RANK];
    uint8_t element_strides[PTX_RUN_MAX_TENSOR_RANK];
    uint8_t type, rank, interleave_bytes, swizzle_bytes, fills_nan;
    uint16_t pixels;
    int16_t lower_corner[PTX_RUN_MAX_TENSOR_RANK - 2], upper_corner[PTX_RUN_MAX_TENSOR_RANK - 2];
    uint32_t magic;
} exec_tensor_map;

_Static_assert(sizeof(exec_tensor_map) <= PTX_RUN_TENSOR_MAP_BYTES, "a tensor map is too large");

unsigned exec_tensor_element_bytes(ptx_run_tensor_type type);

#endif
