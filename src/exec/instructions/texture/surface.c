/* PTX ISA, "Surface Instructions": suld, sust and sured. */
#include "exec/instructions/texture/surface.h"

#include <inttypes.h>
#include <math.h>

#include "exec/instructions/data/atomic.h"
#include "exec/instructions/texture/object.h"
#include "exec/machine/access.h"
#include "exec/machine/report.h"
#include "exec/numbers/integer.h"
#include "exec/numbers/native.h"

/* The `data` of an op. */
typedef struct surface_access {
    texture_geometry geometry;
    exec_direction direction;
    isa_modifier outside; /* .trap, .clamp or .zero */
    bool is_formatted;    /* `.p`: x counts samples, not bytes */
    unsigned element_bytes, elements;
    exec_update update;
    const exec_operand *handle, *coordinates, *value;
} surface_access;

/* Where the host holds the lane's `bytes` bytes; NULL if `.zero` drops the access. */
static uint8_t *locate(exec_warp *warp, const surface_access *it, const texture_object *surface,
                       unsigned lane, uint32_t bytes)
{
    const exec_access access = {ISA_SPACE_GLOBAL, it->direction, bytes,
                                .alignment = it->direction == EXEC_UPDATE ? bytes : 1};
    const int64_t row_bytes = (int64_t)surface->width * texture_texel_bytes(surface);
    const int64_t last[TEXTURE_AXES] = {(row_bytes / bytes - 1) * bytes,
                                        texture_extent(surface, 1) - 1,
                                        texture_extent(surface, 2) - 1};
    int64_t at[TEXTURE_AXES] = {0}, inside[TEXTURE_AXES];

    for (unsigned axis = 0; axis < it->geometry.axes; axis++)
        at[axis] = (int32_t)exec_get(warp, it->coordinates, it->geometry.is_layered + axis, lane);
    if (it->geometry.is_layered)
        at[2] = (uint32_t)exec_get(warp, it->coordinates, 0, lane);
    at[0] *= it->is_formatted ? bytes : 1;
    if (at[0] % bytes != 0)
        exec_fault(warp, lane, PTX_RUN_MISALIGNED,
                   "x is %" PRId64 ", but counts the bytes of a surface's row, so it must be a "
                   "multiple of %" PRIu32,
                   at[0], bytes);
    for (unsigned axis = 0; axis < TEXTURE_AXES; axis++)
        inside[axis] = at[axis] > last[axis] ? last[axis] : at[axis] < 0 ? 0 : at[axis];
    if (last[0] >= 0 && (it->outside == ISA_MOD_clamp || memcmp(at, inside, sizeof at) == 0))
        return exec_locate_one(
            warp, &access, lane,
            texture_row_address(surface, (uint64_t)inside[1], (uint64_t)inside[2]) +
                (uint64_t)inside[0]);
    if (it->outside == ISA_MOD_trap)
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "the access at (%" PRId64 ",%" PRId64 ",%" PRId64
                   ") is outside a surface of %" PRId64 " bytes by %" PRId64 " by %" PRId64,
                   at[0], at[1], at[2], row_bytes, last[1] + 1, last[2] + 1);
    return NULL;
}

static uint8_t *locate_value(exec_warp *warp, const surface_access *it, unsigned lane)
{
    return locate(warp, it, texture_named_by(warp, it->handle, lane), lane,
                  it->elements * it->element_bytes);
}

/* A scalar that stands for a vector fills its first element. */
static uint64_t element_of(const exec_warp *warp, const surface_access *it, size_t element,
                           unsigned lane)
{
    return element < it->value->count ? exec_get(warp, it->value, (unsigned)element, lane) : 0;
}

ROUTINE(load_bytes)
{
    const surface_access *it = op->data;

    FOR_EACH_LANE(lane, lanes) {
        const uint8_t *data = locate_value(warp, it, lane);

        for (size_t i = 0; i < exec_min(it->elements, it->value->count); i++) {
            uint64_t bits = 0;

            if (data)
                memcpy(&bits, data + i * it->element_bytes, it->element_bytes);
            exec_set(warp, it->value, (unsigned)i, lane, bits);
        }
    }
}

ROUTINE(store_bytes)
{
    const surface_access *it = op->data;

    FOR_EACH_LANE(lane, lanes) {
        uint8_t *data = locate_value(warp, it, lane);

        for (size_t i = 0; data && i < it->elements; i++)
            memcpy(data + i * it->element_bytes, &(uint64_t){element_of(warp, it, i, lane)},
                   it->element_bytes);
    }
}

/* What does not fit in a channel becomes the nearest value that does. */
static uint32_t encode_channel(const texture_object *surface, uint32_t bits)
{
    const bool is_signed = surface->channel_kind == PTX_RUN_CHANNEL_SIGNED;
    const unsigned width = 8 * surface->channel_bytes;
    const float real = f32_from_bits(bits);

    if (surface->channel_kind == PTX_RUN_CHANNEL_FLOAT)
        return width == 16 ? f16_from_f32(real) : bits;
    if (!surface->normalized_values)
        return (uint32_t)integer_clamp(integer_value(bits, 32, is_signed), width, is_signed);

    const double unit = isnan(real) ? 0 : fmin(fmax((double)real, is_signed ? -1 : 0), 1);

    return (uint32_t)llrint(unit * (double)low_bits(width - is_signed));
}

ROUTINE(store_sample)
{
    const surface_access *it = op->data;

    FOR_EACH_LANE(lane, lanes) {
        const texture_object *surface = texture_named_by(warp, it->handle, lane);
        uint8_t *data = locate(warp, it, surface, lane, texture_texel_bytes(surface));

        for (size_t i = 0; data && i < surface->channels; i++)
            memcpy(data + i * surface->channel_bytes,
                   &(uint32_t){encode_channel(surface, (uint32_t)element_of(warp, it, i, lane))},
                   surface->channel_bytes);
    }
}

ROUTINE(reduce)
{
    const surface_access *it = op->data;

    FOR_EACH_LANE(lane, lanes) {
        uint8_t *data = locate_value(warp, it, lane);
        exec_update how = it->update;

        if (it->is_formatted)
            how.is_signed =
                texture_named_by(warp, it->handle, lane)->channel_kind == PTX_RUN_CHANNEL_SIGNED;
        if (data)
            exec_update_element(&how, false, data, element_of(warp, it, 0, lane), 0);
    }
}

static void prepare_access(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    surface_access *it = ARENA_NEW(with->memory, surface_access);

    *it = (surface_access){.geometry = texture_geometry_of(spelling),
                           .direction = (exec_direction)op->mode,
                           .outside = isa_has(spelling, ISA_MOD_clamp)  ? ISA_MOD_clamp
                                      : isa_has(spelling, ISA_MOD_zero) ? ISA_MOD_zero
                                                                        : ISA_MOD_trap,
                           .is_formatted = isa_has(spelling, ISA_MOD_p),
                           .element_bytes = isa_type_bits(spelling->types[0]) / 8,
                           .elements = spelling->vector_length,
                           .update = exec_update_of(spelling, spelling->types[0]),
                           .handle = exec_operand_named(op, "handle"),
                           .coordinates = exec_operand_named(op, "coords"),
                           .value = exec_operand_named(op, op->mode == EXEC_READ ? "d" : "c")};
    op->data = it;
}

exec_binding exec_bind_surface(const ir_form *form)
{
    switch (form->spelling->opcode) {
    case ISA_OP_suld:
        return (exec_binding){&load_bytes, EXEC_READ, .prepare = prepare_access};
    case ISA_OP_sust:
        return (exec_binding){isa_has(form->spelling, ISA_MOD_p) ? &store_sample : &store_bytes,
                              EXEC_WRITE, .prepare = prepare_access};
    case ISA_OP_sured:
        return (exec_binding){&reduce, EXEC_UPDATE, .prepare = prepare_access};
    default:
        return (exec_binding){0};
    }
}
