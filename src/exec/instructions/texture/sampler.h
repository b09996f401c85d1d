/* From coordinates to a value, as in the CUDA C++ Programming Guide, "Texture Fetching". */
#ifndef PTX_EXEC_INSTRUCTIONS_TEXTURE_SAMPLER_H
#define PTX_EXEC_INSTRUCTIONS_TEXTURE_SAMPLER_H

#include "exec/instructions/texture/object.h"

/* The bits of four floats, or of four integers if the texture is read as such. */
typedef struct texel {
    uint32_t channels[TEXTURE_CHANNELS];
} texel;

/* What one lane asks of a texture. */
typedef struct texture_lookup {
    exec_warp *warp;
    unsigned lane;
    const texture_object *texture;
    const texture_object *sampler; /* gives the address modes, the border and the filter */
    texture_geometry geometry;
    uint32_t layer;
    bool is_integer;                  /* the coordinates are indexes of texels */
    double coordinates[TEXTURE_AXES]; /* for a cube, a direction */
    int32_t offsets[TEXTURE_AXES];    /* in texels */
} texture_lookup;

bool texture_reads_floats(const texture_object *texture);

texel texture_sample(const texture_lookup *lookup);

/* One channel of the four texels that a linear filter would blend, in the order of `tld4`. */
texel texture_gather(const texture_lookup *lookup, unsigned channel);

#endif
