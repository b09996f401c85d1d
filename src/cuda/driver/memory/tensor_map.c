#include <string.h>

#include "cuda/driver/core/state.h"

enum {
    MAP_ALIGNMENT = 64,
    LAST_INTERLEAVE = 2,
    LAST_SWIZZLE = 3,
    LAST_PROMOTION = 3
};

/* The arguments that both modes have. */
typedef struct tensor_arguments {
    unsigned type;
    uint32_t rank;
    void *address;
    const uint64_t *dimensions, *strides;
    const uint32_t *element_strides;
    unsigned interleave, swizzle, promotion, fill_nan;
} tensor_arguments;

/* `options` has the shape of a tile. */
static cuda_status encode(void *map, tensor_arguments given, ptx_run_tensor_options options)
{
    REQUIRE(map && address_of(map) % MAP_ALIGNMENT == 0);
    REQUIRE(given.dimensions && given.element_strides && (given.strides || given.rank == 1));
    REQUIRE(given.interleave <= LAST_INTERLEAVE && given.promotion <= LAST_PROMOTION &&
            given.fill_nan <= 1);
    if (given.type > PTX_RUN_TENSOR_TF32_FTZ || given.swizzle > LAST_SWIZZLE)
        return ptx_cuda_unsupported("a tensor map with a packed type or a swizzle of sm_100");

    options.size = sizeof options;
    options.address = address_of(given.address);
    options.type = (ptx_run_tensor_type)given.type;
    options.rank = given.rank;
    options.interleave_bytes = 16 * given.interleave;
    options.swizzle_bytes = given.swizzle ? 16U << given.swizzle : 0;
    options.fill_nan = given.fill_nan;
    for (uint32_t i = 0; i < given.rank; i++) {
        options.dimensions[i] = given.dimensions[i];
        options.element_strides[i] = given.element_strides[i];
        if (i > 0)
            options.strides[i - 1] = given.strides[i - 1];
    }
    return status_from(ptx_run_tensor_map_encode(&options, map));
}

cuda_status cuTensorMapEncodeTiled(void *map, unsigned type, uint32_t rank, void *address,
                                   const uint64_t *dimensions, const uint64_t *strides,
                                   const uint32_t *box, const uint32_t *element_strides,
                                   unsigned interleave, unsigned swizzle, unsigned promotion,
                                   unsigned fill_nan)
{
    ENTER(NEEDS_INIT);
    REQUIRE(rank >= 1 && rank <= PTX_RUN_MAX_TENSOR_RANK && box);

    ptx_run_tensor_options tile = {0};

    memcpy(tile.box, box, rank * sizeof *box);
    return encode(map,
                  (tensor_arguments){type, rank, address, dimensions, strides, element_strides,
                                     interleave, swizzle, promotion, fill_nan},
                  tile);
}

cuda_status cuTensorMapEncodeIm2col(void *map, unsigned type, uint32_t rank, void *address,
                                    const uint64_t *dimensions, const uint64_t *strides,
                                    const int *lower_corner, const int *upper_corner,
                                    uint32_t channels, uint32_t pixels,
                                    const uint32_t *element_strides, unsigned interleave,
                                    unsigned swizzle, unsigned promotion, unsigned fill_nan)
{
    ENTER(NEEDS_INIT);
    REQUIRE(rank >= 3 && rank <= PTX_RUN_MAX_TENSOR_RANK && lower_corner && upper_corner &&
            pixels > 0);

    ptx_run_tensor_options tile = {.box = {channels}, .pixels = pixels};

    memcpy(tile.lower_corner, lower_corner, (rank - 2) * sizeof *lower_corner);
    memcpy(tile.upper_corner, upper_corner, (rank - 2) * sizeof *upper_corner);
    return encode(map,
                  (tensor_arguments){type, rank, address, dimensions, strides, element_strides,
                                     interleave, swizzle, promotion, fill_nan},
                  tile);
}

cuda_status cuTensorMapReplaceAddress(void *map, void *address)
{
    ptx_run_tensor_options options = {.size = sizeof options};

    REQUIRE(map);
    TRY(status_from(ptx_run_tensor_map_decode(map, &options)));
    options.address = address_of(address);
    return status_from(ptx_run_tensor_map_encode(&options, map));
}
