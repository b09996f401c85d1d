/* The formats of texels. */
#ifndef CUDA_API_FORMATS_H
#define CUDA_API_FORMATS_H

#include <ptx/run_texture.h>

#include "cuda/api/driver_types.h"

/* The kinds have the numbers of <ptx/run_texture.h>. */
static const struct texel_format {
    cuda_format format;
    ptx_run_channel_kind kind;
    unsigned bytes; /* of a channel */
} texel_formats[] = {
    {FORMAT_UNSIGNED_INT8, PTX_RUN_CHANNEL_UNSIGNED, 1},
    {FORMAT_UNSIGNED_INT16, PTX_RUN_CHANNEL_UNSIGNED, 2},
    {FORMAT_UNSIGNED_INT32, PTX_RUN_CHANNEL_UNSIGNED, 4},
    {FORMAT_SIGNED_INT8, PTX_RUN_CHANNEL_SIGNED, 1},
    {FORMAT_SIGNED_INT16, PTX_RUN_CHANNEL_SIGNED, 2},
    {FORMAT_SIGNED_INT32, PTX_RUN_CHANNEL_SIGNED, 4},
    {FORMAT_HALF, PTX_RUN_CHANNEL_FLOAT, 2},
    {FORMAT_FLOAT, PTX_RUN_CHANNEL_FLOAT, 4},
};

/* It has no bytes if the format is not one of those. */
static inline struct texel_format texel_format_of(cuda_format format)
{
    for (size_t i = 0; i < COUNT_OF(texel_formats); i++) {
        if (texel_formats[i].format == format)
            return texel_formats[i];
    }
    return (struct texel_format){0};
}

#endif
