#include <string.h>

#include "cuda/driver/core/state.h"

enum {
    MAP_ALIGNMENT = 64,
    LAST_INTERLEAVE = 2,
    LAST_SWIZZLE = 3,
    LAST_PROMOTION = 3
};

cuda_status cuTensorMapEncodeTiled(void *map, unsigned type, uint32_t rank, void *address,
                                   const uint64_t *dimensions, const uint64_t *strides,
                                   const uint32_t *box, const uint32_t *element_strides,
                                   unsigned interleave, unsigned swizzle, unsigned promotion,
                                   unsigned fill_nan)
{
    ENTER(NEEDS_INIT);
    REQUIRE(map && address_of(map) % MAP_ALIGNMENT == 0 && dimensions && box && element_strides);
    REQUIRE(rank >= 1 && rank <= PTX_RUN_MAX_TENSOR_RANK && (strides || rank == 1));
    REQUIRE(interleave <= LAST_INTERLEAVE && promotion <= LAST_PROMOTION && fill_nan <= 1);
    if (type > PTX_RUN_TENSOR_TF32_FTZ || swizzle > LAST_SWIZZLE)
        return ptx_cuda_unsupported("a tensor map with a packed type or a swizzle of sm_100");

    ptx_run_tensor_options options = {.size = sizeof options,
                                      .address = address_of(address),
                                      .type = (ptx_run_tensor_type)type,
                                      .rank = rank,
                                      .interleave_bytes = 16 * interleave,
                                      .swizzle_bytes = swizzle ? 16u << swizzle : 0,
                                      .fill_nan = fill_nan};

    memcpy(options.dimensions, dimensions, rank * sizeof *dimensions);
    memcpy(options.box, box, rank * sizeof *box);
    memcpy(options.element_strides, element_strides, rank * sizeof *element_strides);
    for (uint32_t i = 0; i + 1 < rank; i++)
        options.strides[i] = strides[i];
    return status_from(ptx_run_tensor_map_encode(&options, map));
}

cuda_status cuTensorMapReplaceAddress(void *map, void *address)
{
    ptx_run_tensor_options options = {.size = sizeof options};

    REQUIRE(map);
    TRY(status_from(ptx_run_tensor_map_decode(map, &options)));
    options.address = address_of(address);
    return status_from(ptx_run_tensor_map_encode(&options, map));
}
