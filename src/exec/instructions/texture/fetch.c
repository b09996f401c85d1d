/* PTX ISA, "Texture Instructions": tex and tld4. An object has one level of detail, which any `lod`
 * or gradient therefore picks. */
#include "exec/instructions/texture/fetch.h"

#include "exec/instructions/texture/sampler.h"
#include "exec/numbers/native.h"

/* The `data` of an op. */
typedef struct fetching {
    texture_geometry geometry;
    isa_type result_type;
    bool is_integer, gathers;
    unsigned channel; /* that it gathers */
    const exec_operand *result, *is_resident, *handle, *coordinates;
    const exec_operand *sampler, *offsets; /* or NULL */
} fetching;

static texture_lookup lookup_of(exec_warp *warp, const fetching *it, unsigned lane)
{
    const texture_geometry geometry = it->geometry;
    texture_lookup lookup = {.warp = warp,
                             .lane = lane,
                             .texture = texture_named_by(warp, it->handle, lane),
                             .geometry = geometry,
                             .is_integer = it->is_integer};

    lookup.sampler = it->sampler ? texture_named_by(warp, it->sampler, lane) : lookup.texture;
    if (geometry.is_layered)
        lookup.layer = (uint32_t)exec_get(warp, it->coordinates, 0, lane);
    for (unsigned axis = 0; axis < geometry.axes + geometry.is_cube; axis++) {
        const uint32_t bits =
            (uint32_t)exec_get(warp, it->coordinates, geometry.is_layered + axis, lane);

        lookup.coordinates[axis] =
            it->is_integer ? (double)(int32_t)bits : (double)f32_from_bits(bits);
        if (it->offsets)
            lookup.offsets[axis] = (int32_t)exec_get(warp, it->offsets, axis, lane);
    }
    return lookup;
}

/* A result of 32 bits takes a channel as it is, whatever type the instruction names. */
static uint32_t result_element(const fetching *it, const texture_lookup *lookup, const texel *value,
                               unsigned element)
{
    const unsigned halves = it->result_type == ISA_TYPE_f16x2 ? 2 : it->result_type == ISA_TYPE_f16;
    uint32_t packed = 0;

    for (unsigned half = 0; half < halves; half++) {
        const uint32_t channel = value->channels[element * halves + half];

        packed |= (texture_reads_floats(lookup->texture) ? f16_from_f32(f32_from_bits(channel))
                                                         : channel & UINT16_MAX)
                  << 16 * half;
    }
    return halves ? packed : value->channels[element];
}

ROUTINE(fetch_texels)
{
    const fetching *it = op->data;

    FOR_EACH_LANE(lane, lanes) {
        const texture_lookup lookup = lookup_of(warp, it, lane);
        const texel value =
            it->gathers ? texture_gather(&lookup, it->channel) : texture_sample(&lookup);

        for (unsigned element = 0; element < it->result->count; element++)
            exec_set(warp, it->result, element, lane, result_element(it, &lookup, &value, element));
        exec_set(warp, it->is_resident, 0, lane, true);
    }
}

static void prepare_fetch(const exec_preparation *with, exec_op *op)
{
    static const isa_modifier channels[TEXTURE_CHANNELS] = {ISA_MOD_r, ISA_MOD_g, ISA_MOD_b,
                                                            ISA_MOD_a};
    const isa_spelling *spelling = exec_spelling(op);
    fetching *it = ARENA_NEW(with->memory, fetching);

    *it = (fetching){.geometry = texture_geometry_of(spelling),
                     .result_type = spelling->types[0],
                     .is_integer = spelling->types[1] == ISA_TYPE_s32,
                     .gathers = spelling->opcode == ISA_OP_tld4,
                     .result = exec_operand_named(op, "d"),
                     .is_resident = exec_operand_named(op, "p"),
                     .handle = exec_operand_named(op, "handle"),
                     .coordinates = exec_operand_named(op, "coords"),
                     .sampler = exec_operand_named(op, "sampler"),
                     .offsets = exec_operand_named(op, "offset")};
    for (unsigned i = 0; i < TEXTURE_CHANNELS; i++) {
        if (isa_has(spelling, channels[i]))
            it->channel = i;
    }
    op->data = it;
}

/* Only a graphics API can say how a texture compares depths. */
static bool compares_depth(const isa_signature *signature)
{
    return strcmp(signature->operands[signature->operand_count - 1].name, "depth") == 0;
}

exec_binding exec_bind_texture_fetch(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    if ((spelling->opcode != ISA_OP_tex && spelling->opcode != ISA_OP_tld4) ||
        texture_geometry_of(spelling).axes == 0 || compares_depth(form->signature))
        return (exec_binding){0};
    return (exec_binding){.routine = &fetch_texels, .prepare = prepare_fetch};
}
