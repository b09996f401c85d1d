#include "exec/instructions/texture/object.h"

#include <inttypes.h>

#include "exec/device/texture.h"
#include "exec/machine/report.h"

texture_geometry texture_geometry_of(const isa_spelling *spelling)
{
    static const struct {
        isa_modifier modifier;
        texture_geometry geometry;
    } geometries[] = {{ISA_MOD_1d, {1, false, false}}, {ISA_MOD_2d, {2, false, false}},
                      {ISA_MOD_3d, {3, false, false}}, {ISA_MOD_a1d, {1, true, false}},
                      {ISA_MOD_a2d, {2, true, false}}, {ISA_MOD_cube, {2, false, true}},
                      {ISA_MOD_acube, {2, true, true}}};

    for (size_t i = 0; i < COUNT_OF(geometries); i++) {
        if (isa_has(spelling, geometries[i].modifier))
            return geometries[i].geometry;
    }
    return (texture_geometry){0};
}

const texture_object *texture_named_by(exec_warp *warp, const exec_operand *handle, unsigned lane)
{
    const uint64_t value = exec_get(warp, handle, 0, lane);
    const texture_object *texture = exec_texture_of(warp->launch->device, value);

    if (!texture)
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "0x%" PRIx64 " is not a texture or surface object, or it has been destroyed",
                   value);
    return texture;
}
