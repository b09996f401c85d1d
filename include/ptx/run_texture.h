/* Texture and surface objects: views of global memory, which kernels name by a 64-bit handle. */
#ifndef PTX_RUN_TEXTURE_H
#define PTX_RUN_TEXTURE_H

#include <ptx/run_memory.h>

PTX_BEGIN_DECLARATIONS

typedef enum ptx_run_channel_kind {
    PTX_RUN_CHANNEL_UNSIGNED = 0,
    PTX_RUN_CHANNEL_SIGNED = 1,
    PTX_RUN_CHANNEL_FLOAT = 2
} ptx_run_channel_kind;

/* What a coordinate outside the texture reads. */
typedef enum ptx_run_address_mode {
    PTX_RUN_WRAP = 0,
    PTX_RUN_CLAMP = 1,
    PTX_RUN_MIRROR = 2,
    PTX_RUN_BORDER = 3
} ptx_run_address_mode;

typedef struct ptx_run_texture_options {
    size_t size;

    /* The texels, row after row and then layer after layer. */
    ptx_run_address address;
    uint32_t width, height, depth; /* 0 for a dimension that it lacks; `depth` also counts layers */
    uint32_t channels;             /* 1, 2 or 4 */
    uint32_t channel_bytes;        /* 1, 2 or 4 */
    ptx_run_channel_kind channel_kind;
    uint64_t pitch; /* bytes from one row to the next; 0 if there is no gap */

    /* How `tex` samples them. Of these, surfaces heed only `normalized_values`. */
    ptx_run_address_mode address_modes[3];
    float border[4]; /* a texture of integers takes the bits */
    bool normalized_coordinates;
    bool normalized_values; /* 8- or 16-bit integers read as floats from 0, or -1, to 1 */
    bool linear_filter;     /* for floats; integers are never blended */

    /* What `depth` counts. Only queries need these: other instructions name their geometry. */
    bool layered, cubemap;
} ptx_run_texture_options;

/* Makes a handle, never 0, that serves as a texture and as a surface. The memory is looked up on
 * each access. Fails with PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_run_texture_new(ptx_run_device *device,
                                       const ptx_run_texture_options *options, uint64_t *handle);

/* Fails with PTX_ERROR_NOT_FOUND. */
PTX_API ptx_status ptx_run_texture_free(ptx_run_device *device, uint64_t handle);

PTX_END_DECLARATIONS

#endif
