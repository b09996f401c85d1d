/* Tensor maps, which tell `cp.async.bulk.tensor` the shape of a tensor and of its tiles. Fields and
 * values mean what those of CUDA's cuTensorMapEncodeTiled() and cuTensorMapEncodeIm2col() do. */
#ifndef PTX_RUN_TENSOR_MAP_H
#define PTX_RUN_TENSOR_MAP_H

#include <ptx/run_memory.h>

#define PTX_RUN_TENSOR_MAP_BYTES 128
#define PTX_RUN_MAX_TENSOR_RANK 5

PTX_BEGIN_DECLARATIONS

typedef enum ptx_run_tensor_type {
    PTX_RUN_TENSOR_U8 = 0,
    PTX_RUN_TENSOR_U16 = 1,
    PTX_RUN_TENSOR_U32 = 2,
    PTX_RUN_TENSOR_S32 = 3,
    PTX_RUN_TENSOR_U64 = 4,
    PTX_RUN_TENSOR_S64 = 5,
    PTX_RUN_TENSOR_F16 = 6,
    PTX_RUN_TENSOR_F32 = 7,
    PTX_RUN_TENSOR_F64 = 8,
    PTX_RUN_TENSOR_BF16 = 9,
    PTX_RUN_TENSOR_F32_FTZ = 10,
    PTX_RUN_TENSOR_TF32 = 11,
    PTX_RUN_TENSOR_TF32_FTZ = 12
} ptx_run_tensor_type;

typedef struct ptx_run_tensor_options {
    size_t size;
    ptx_run_address address;
    ptx_run_tensor_type type;
    uint32_t rank;
    uint64_t dimensions[PTX_RUN_MAX_TENSOR_RANK];  /* in elements, innermost first */
    uint64_t strides[PTX_RUN_MAX_TENSOR_RANK - 1]; /* in bytes, of all but the innermost */
    uint32_t box[PTX_RUN_MAX_TENSOR_RANK];
    uint32_t element_strides[PTX_RUN_MAX_TENSOR_RANK];
    uint32_t interleave_bytes; /* 0, 16 or 32 */
    uint32_t swizzle_bytes;    /* 0, 32, 64 or 128 */
    bool fill_nan;             /* elements outside the tensor read as NaN, not as 0 */

    /* Any `pixels` but 0 make a map for the im2col mode. Then box[0] is the channels of a pixel,
     * and the rest of `box` is ignored. */
    uint32_t pixels;
    int32_t lower_corner[PTX_RUN_MAX_TENSOR_RANK - 2]; /* along W, H and D */
    int32_t upper_corner[PTX_RUN_MAX_TENSOR_RANK - 2];
} ptx_run_tensor_options;

/* Writes the PTX_RUN_TENSOR_MAP_BYTES that a kernel takes. Fails with PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_run_tensor_map_encode(const ptx_run_tensor_options *options, void *map);

/* The reverse; `out->size` must be set. Fails with PTX_ERROR_INPUT if the bytes are no tensor map,
 * or with PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_run_tensor_map_decode(const void *map, ptx_run_tensor_options *out);

PTX_END_DECLARATIONS

#endif
