#include "exec/device/tensor_map.h"

#include <string.h>

#include "support/options.h"

enum {
    MAX_BOX = 256,
    MAX_PIXELS = 1024,
    MAX_ELEMENT_STRIDE = 8,
    GRAIN = 16 /* bytes, of which addresses, strides and rows are multiples */
};

unsigned exec_tensor_element_bytes(ptx_run_tensor_type type)
{
    switch (type) {
    case PTX_RUN_TENSOR_U8:
        return 1;
    case PTX_RUN_TENSOR_U16:
    case PTX_RUN_TENSOR_F16:
    case PTX_RUN_TENSOR_BF16:
        return 2;
    case PTX_RUN_TENSOR_U64:
    case PTX_RUN_TENSOR_S64:
    case PTX_RUN_TENSOR_F64:
        return 8;
    default:
        return 4;
    }
}

static bool has_valid_dimension(const ptx_run_tensor_options *tensor, uint32_t i, unsigned grain)
{
    return tensor->dimensions[i] - 1 <= UINT32_MAX &&
           (tensor->box[i] - 1 < MAX_BOX || (i > 0 && tensor->pixels > 0)) &&
           tensor->element_strides[i] - 1 < MAX_ELEMENT_STRIDE &&
           (i == 0 || (tensor->strides[i - 1] % grain == 0 && tensor->strides[i - 1] >> 40 == 0));
}

/* CUDA Driver API, "cuTensorMapEncodeIm2col". The corners of all dimensions share 16 bits. */
static bool has_valid_window(const ptx_run_tensor_options *tensor)
{
    if (tensor->rank < 3 || tensor->pixels > MAX_PIXELS)
        return false;

    const int32_t limit = 1 << (16 / (tensor->rank - 2) - 1);

    for (uint32_t i = 0; i < tensor->rank - 2; i++) {
        const int32_t lower = tensor->lower_corner[i], upper = tensor->upper_corner[i];

        if (lower < -limit || lower >= limit || upper < -limit || upper >= limit ||
            (int64_t)tensor->dimensions[i + 1] + upper <= lower)
            return false;
    }
    return true;
}

/* CUDA Driver API, "cuTensorMapEncodeTiled". */
static bool is_valid(const ptx_run_tensor_options *tensor)
{
    const uint32_t interleave = tensor->interleave_bytes, swizzle = tensor->swizzle_bytes;
    const unsigned grain = interleave == 32 ? 32 : GRAIN;
    const uint32_t row = tensor->box[0] * exec_tensor_element_bytes(tensor->type);

    if ((unsigned)tensor->type > PTX_RUN_TENSOR_TF32_FTZ ||
        tensor->rank - 1 >= PTX_RUN_MAX_TENSOR_RANK || tensor->address % grain != 0 ||
        (swizzle != 0 && swizzle != 32 && swizzle != 64 && swizzle != 128) ||
        (tensor->fill_nan && tensor->type < PTX_RUN_TENSOR_F16))
        return false;
    for (uint32_t i = 0; i < tensor->rank; i++) {
        if (!has_valid_dimension(tensor, i, grain))
            return false;
    }
    if (tensor->pixels > 0 && !has_valid_window(tensor))
        return false;
    if (interleave == 0)
        return row % GRAIN == 0 && (swizzle == 0 || row <= swizzle);
    return tensor->rank >= 3 && (interleave == 16 || (interleave == 32 && swizzle == 32));
}

ptx_status ptx_run_tensor_map_encode(const ptx_run_tensor_options *options, void *map)
{
    ptx_run_tensor_options tensor;

    if (!options_read(&tensor, sizeof tensor, options) || !is_valid(&tensor))
        return PTX_ERROR_ARGUMENT;

    exec_tensor_map packed = {.address = tensor.address,
                              .type = (uint8_t)tensor.type,
                              .rank = (uint8_t)tensor.rank,
                              .interleave_bytes = (uint8_t)tensor.interleave_bytes,
                              .swizzle_bytes = (uint8_t)tensor.swizzle_bytes,
                              .fills_nan = tensor.fill_nan,
                              .pixels = (uint16_t)tensor.pixels,
                              .magic = EXEC_TENSOR_MAP_MAGIC};

    for (uint32_t i = 0; i < tensor.rank; i++) {
        packed.dimensions[i] = tensor.dimensions[i];
        packed.box[i] = (uint16_t)tensor.box[i];
        packed.element_strides[i] = (uint8_t)tensor.element_strides[i];
        if (i > 0)
            packed.strides[i - 1] = tensor.strides[i - 1];
    }
    for (uint32_t i = 0; tensor.pixels > 0 && i < tensor.rank - 2; i++) {
        packed.lower_corner[i] = (int16_t)tensor.lower_corner[i];
        packed.upper_corner[i] = (int16_t)tensor.upper_corner[i];
    }
    memset(map, 0, PTX_RUN_TENSOR_MAP_BYTES);
    memcpy(map, &packed, sizeof packed);
    return PTX_OK;
}

ptx_status ptx_run_tensor_map_decode(const void *map, ptx_run_tensor_options *out)
{
    exec_tensor_map packed;

    if (out->size < sizeof *out)
        return PTX_ERROR_ARGUMENT;
    memcpy(&packed, map, sizeof packed);

    ptx_run_tensor_options tensor = {.size = out->size,
                                     .address = packed.address,
                                     .type = packed.type,
                                     .rank = packed.rank,
                                     .interleave_bytes = packed.interleave_bytes,
                                     .swizzle_bytes = packed.swizzle_bytes,
                                     .fill_nan = packed.fills_nan != 0,
                                     .pixels = packed.pixels};

    memcpy(tensor.dimensions, packed.dimensions, sizeof tensor.dimensions);
    memcpy(tensor.strides, packed.strides, sizeof tensor.strides);
    for (size_t i = 0; i < PTX_RUN_MAX_TENSOR_RANK; i++) {
        tensor.box[i] = packed.box[i];
        tensor.element_strides[i] = packed.element_strides[i];
    }
    for (size_t i = 0; i < PTX_RUN_MAX_TENSOR_RANK - 2; i++) {
        tensor.lower_corner[i] = packed.lower_corner[i];
        tensor.upper_corner[i] = packed.upper_corner[i];
    }
    if (packed.magic != EXEC_TENSOR_MAP_MAGIC || !is_valid(&tensor))
        return PTX_ERROR_INPUT;
    *out = tensor;
    return PTX_OK;
}
