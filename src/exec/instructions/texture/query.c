/* PTX ISA, "Texture Instructions" and "Surface Instructions": txq, suq and istypep. */
#include "exec/instructions/texture/query.h"

#include "exec/device/texture.h"
#include "exec/instructions/texture/object.h"

/* PTX ISA, "Channel Data Type and Channel Order Fields": the values are OpenCL's. */
enum {
    ORDER_R = 0x10B0,
    ORDER_RG = 0x10B2,
    ORDER_RGBA = 0x10B5,
    TYPE_SNORM_INT8 = 0x10D0, /* each type is followed by its wider kin */
    TYPE_UNORM_INT8 = 0x10D2,
    TYPE_SIGNED_INT8 = 0x10D7,
    TYPE_UNSIGNED_INT8 = 0x10DA,
    TYPE_HALF_FLOAT = 0x10DD
};

static uint32_t data_type_of(const texture_object *texture)
{
    const bool is_signed = texture->channel_kind == PTX_RUN_CHANNEL_SIGNED;
    const uint32_t doublings = texture->channel_bytes / 2;

    if (texture->channel_kind == PTX_RUN_CHANNEL_FLOAT)
        return TYPE_HALF_FLOAT + doublings - 1;
    if (texture->normalized_values)
        return (is_signed ? TYPE_SNORM_INT8 : TYPE_UNORM_INT8) + doublings;
    return (is_signed ? TYPE_SIGNED_INT8 : TYPE_UNSIGNED_INT8) + doublings;
}

static uint32_t attribute_of(const texture_object *texture, isa_modifier query)
{
    static const uint32_t address_modes[] = {
        [PTX_RUN_WRAP] = 0, [PTX_RUN_MIRROR] = 1, [PTX_RUN_CLAMP] = 3, [PTX_RUN_BORDER] = 4};

    switch (query) {
    case ISA_MOD_width:
        return texture->width;
    case ISA_MOD_height:
        return texture_extent(texture, 1);
    case ISA_MOD_depth:
        return texture->layered || texture->cubemap ? 1 : texture_extent(texture, 2);
    case ISA_MOD_array_size:
        return texture->layered ? texture->depth / (texture->cubemap ? CUBE_FACES : 1) : 0;
    case ISA_MOD_channel_data_type:
        return data_type_of(texture);
    case ISA_MOD_channel_order:
        return texture->channels == 1 ? ORDER_R : texture->channels == 2 ? ORDER_RG : ORDER_RGBA;
    case ISA_MOD_normalized_coords:
        return texture->normalized_coordinates;
    case ISA_MOD_filter_mode:
        return texture->linear_filter;
    case ISA_MOD_addr_mode_0:
        return address_modes[texture->address_modes[0]];
    case ISA_MOD_addr_mode_1:
        return address_modes[texture->address_modes[1]];
    case ISA_MOD_addr_mode_2:
        return address_modes[texture->address_modes[2]];
    case ISA_MOD_memory_layout:
        return 1;
    default: /* no object has mipmaps or samples, or overrides another's coordinates */
        return 0;
    }
}

ROUTINE(query_attribute)
{
    FOR_EACH_LANE(lane, lanes)
        exec_set(
            warp, &op->operands[0], 0, lane,
            attribute_of(texture_named_by(warp, &op->operands[1], lane), (isa_modifier)op->mode));
}

/* An object is both a texture and a surface. `mode` is whether either is asked for. */
ROUTINE(query_type)
{
    FOR_EACH_LANE(lane, lanes)
        exec_set(warp, &op->operands[0], 0, lane,
                 op->mode && exec_texture_of(warp->launch->device,
                                             exec_get(warp, &op->operands[1], 0, lane)));
}

exec_binding exec_bind_texture_query(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    if (spelling->opcode == ISA_OP_txq || spelling->opcode == ISA_OP_suq)
        return (exec_binding){.routine = &query_attribute, .mode = form->signature->filling->in[0]};
    if (spelling->opcode == ISA_OP_istypep)
        return (exec_binding){.routine = &query_type,
                              .mode = !isa_has(spelling, ISA_MOD_samplerref)};
    return (exec_binding){0};
}
