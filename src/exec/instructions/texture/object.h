/* What the texture and surface instructions share: the object that a handle names, and the shape
 * that an instruction takes it to have. */
#ifndef PTX_EXEC_INSTRUCTIONS_TEXTURE_OBJECT_H
#define PTX_EXEC_INSTRUCTIONS_TEXTURE_OBJECT_H

#include "exec/instructions/binding.h"

enum {
    TEXTURE_AXES = 3,
    TEXTURE_CHANNELS = 4,
    CUBE_FACES = 6
};

typedef ptx_run_texture_options texture_object;

typedef struct texture_geometry {
    unsigned axes;   /* of one layer or face */
    bool is_layered; /* the first coordinate picks a layer, or a cube */
    bool is_cube;
} texture_geometry;

/* It has no axes if it is multi-sample, which no object can be. */
texture_geometry texture_geometry_of(const isa_spelling *spelling);

/* Stops the launch unless the lane's handle is live. */
const texture_object *texture_named_by(exec_warp *warp, const exec_operand *handle, unsigned lane);

/* In texels, and at least 1. Layers and faces lie along the last axis. */
static inline uint32_t texture_extent(const texture_object *texture, unsigned axis)
{
    const uint32_t extents[TEXTURE_AXES] = {texture->width, texture->height, texture->depth};

    return extents[axis] ? extents[axis] : 1;
}

static inline uint32_t texture_texel_bytes(const texture_object *texture)
{
    return texture->channels * texture->channel_bytes;
}

static inline uint64_t texture_row_address(const texture_object *texture, uint64_t y, uint64_t z)
{
    return texture->address + (z * texture_extent(texture, 1) + y) * texture->pitch;
}

#endif
