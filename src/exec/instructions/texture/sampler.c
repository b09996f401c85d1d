#include "exec/instructions/texture/sampler.h"

#include <math.h>

#include "exec/machine/access.h"
#include "exec/numbers/integer.h"
#include "exec/numbers/native.h"

enum {
    WEIGHT_STEPS = 256 /* a filter's weights have 8 bits of fraction */
};

#define FAR_OUTSIDE 0x1p40 /* texels */

/* A lookup in the texels of one layer, face or volume. */
typedef struct footprint {
    uint32_t slice; /* the layer or face */
    struct footprint_axis {
        ptx_run_address_mode mode;
        int64_t first; /* perhaps outside the texture */
        double weight; /* of the texel after it */
    } axes[TEXTURE_AXES];
} footprint;

bool texture_reads_floats(const texture_object *texture)
{
    return texture->channel_kind == PTX_RUN_CHANNEL_FLOAT || texture->normalized_values;
}

/* Returns the face that a direction points at, and turns the direction into normalised coordinates
 * on it. See the guide's table "Cubemap Fetch". */
static unsigned project_on_cube(double at[TEXTURE_AXES])
{
    const double x = at[0], y = at[1], z = at[2];
    const unsigned major = fabs(z) >= fabs(x) && fabs(z) >= fabs(y) ? 2 : fabs(y) >= fabs(x);
    const unsigned face = 2 * major + (at[major] < 0);
    const double length = fabs(at[major]);
    const double s[CUBE_FACES] = {-z, z, x, x, x, -x}, t[CUBE_FACES] = {-y, -y, z, -z, -y, -y};

    at[0] = (s[face] / length + 1) / 2;
    at[1] = (t[face] / length + 1) / 2;
    return face;
}

static bool repeats(ptx_run_address_mode mode)
{
    return mode == PTX_RUN_WRAP || mode == PTX_RUN_MIRROR;
}

static struct footprint_axis place_on_axis(const texture_lookup *lookup, unsigned axis, double at,
                                           bool is_filtered)
{
    const bool is_cube = lookup->geometry.is_cube;
    const bool is_normalized =
        is_cube || (lookup->texture->normalized_coordinates && !lookup->is_integer);
    ptx_run_address_mode mode = lookup->sampler->address_modes[axis];

    /* Only normalised coordinates can repeat, and a filter stays on its face of a cube. */
    if (is_cube || (repeats(mode) && !is_normalized))
        mode = PTX_RUN_CLAMP;
    if (repeats(mode))
        at = fmod(at, 2);
    if (is_normalized)
        at *= texture_extent(lookup->texture, axis);
    at = isnan(at) ? 0 : fmin(fmax(at, -FAR_OUTSIDE), FAR_OUTSIDE);
    if (is_filtered)
        at = floor((at - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
    return (struct footprint_axis){mode, (int64_t)floor(at) + lookup->offsets[axis],
                                   is_filtered ? at - floor(at) : 0};
}

static footprint footprint_of(const texture_lookup *lookup, bool is_filtered)
{
    const uint32_t slices = texture_extent(lookup->texture, 2);
    double at[TEXTURE_AXES];
    footprint found = {.slice = lookup->layer};

    memcpy(at, lookup->coordinates, sizeof at);
    if (lookup->geometry.is_cube)
        found.slice = (uint32_t)exec_min(lookup->layer, (slices - 1) / CUBE_FACES) * CUBE_FACES +
                      project_on_cube(at);
    found.slice = (uint32_t)exec_min(found.slice, slices - 1);
    for (unsigned axis = 0; axis < lookup->geometry.axes; axis++)
        found.axes[axis] = place_on_axis(lookup, axis, at[axis], is_filtered);
    return found;
}

/* The texel that an index stands for; -1 for the border. */
static int64_t resolve(ptx_run_address_mode mode, int64_t index, int64_t extent)
{
    const int64_t folded = (index % (2 * extent) + 2 * extent) % (2 * extent);

    switch (mode) {
    case PTX_RUN_WRAP:
        return folded % extent;
    case PTX_RUN_MIRROR:
        return folded < extent ? folded : 2 * extent - 1 - folded;
    case PTX_RUN_CLAMP:
        return index < 0 ? 0 : index < extent ? index : extent - 1;
    default:
        return index >= 0 && index < extent ? index : -1;
    }
}

static uint32_t decode_channel(const texture_object *texture, const uint8_t *bytes)
{
    const bool is_signed = texture->channel_kind == PTX_RUN_CHANNEL_SIGNED;
    const unsigned width = 8 * texture->channel_bytes;
    uint32_t bits = 0;

    memcpy(&bits, bytes, texture->channel_bytes);
    if (texture->channel_kind == PTX_RUN_CHANNEL_FLOAT)
        return width == 16 ? f32_bits(f16_to_f32((uint16_t)bits)) : bits;

    const int64_t value = is_signed ? sign_extend(bits, width) : bits;

    if (!texture->normalized_values)
        return (uint32_t)value;
    return f32_bits(fmaxf((float)value / (float)low_bits(width - is_signed), -1));
}

/* Bit i of `corner` picks the second texel along axis i. */
static texel fetch(const texture_lookup *lookup, const footprint *around, unsigned corner)
{
    const texture_object *texture = lookup->texture;
    const exec_access access = {ISA_SPACE_GLOBAL, EXEC_READ, texture_texel_bytes(texture),
                                .alignment = 1};
    texel found = {{0, 0, 0, texture_reads_floats(texture) ? f32_bits(1) : 1}};
    int64_t at[TEXTURE_AXES] = {0, 0, around->slice};

    for (unsigned axis = 0; axis < lookup->geometry.axes; axis++)
        at[axis] = resolve(around->axes[axis].mode, around->axes[axis].first + (corner >> axis & 1),
                           texture_extent(texture, axis));
    if (at[0] < 0 || at[1] < 0 || at[2] < 0) {
        memcpy(found.channels, lookup->sampler->border, texture->channels * sizeof(float));
        return found;
    }

    const uint64_t row = texture_row_address(texture, (uint64_t)at[1], (uint64_t)at[2]);
    const uint8_t *bytes =
        exec_locate_one(lookup->warp, &access, lookup->lane, row + (uint64_t)at[0] * access.bytes);

    for (size_t i = 0; i < texture->channels; i++)
        found.channels[i] = decode_channel(texture, bytes + i * texture->channel_bytes);
    return found;
}

static double weight_of(const footprint *around, unsigned corner)
{
    double weight = 1;

    for (unsigned axis = 0; axis < TEXTURE_AXES; axis++)
        weight *= corner >> axis & 1 ? around->axes[axis].weight : 1 - around->axes[axis].weight;
    return weight;
}

texel texture_sample(const texture_lookup *lookup)
{
    const footprint around =
        footprint_of(lookup, lookup->sampler->linear_filter && !lookup->is_integer &&
                                 texture_reads_floats(lookup->texture));
    double sums[TEXTURE_CHANNELS] = {0};
    texel blend;

    if (weight_of(&around, 0) == 1)
        return fetch(lookup, &around, 0);
    for (unsigned corner = 0; corner < 1U << lookup->geometry.axes; corner++) {
        const double weight = weight_of(&around, corner);

        /* A texel without weight must not count, though it be infinite or unwritten. */
        if (weight == 0)
            continue;

        const texel part = fetch(lookup, &around, corner);

        for (size_t i = 0; i < TEXTURE_CHANNELS; i++)
            sums[i] += weight * (double)f32_from_bits(part.channels[i]);
    }
    for (size_t i = 0; i < TEXTURE_CHANNELS; i++)
        blend.channels[i] = f32_bits(f32_canonical((float)sums[i]));
    return blend;
}

texel texture_gather(const texture_lookup *lookup, unsigned channel)
{
    /* Counter-clockwise from the lower left, with y growing downwards. */
    static const unsigned corners[TEXTURE_CHANNELS] = {2, 3, 1, 0};
    const footprint around = footprint_of(lookup, true);
    texel gathered;

    for (size_t i = 0; i < TEXTURE_CHANNELS; i++)
        gathered.channels[i] = fetch(lookup, &around, corners[i]).channels[channel];
    return gathered;
}
