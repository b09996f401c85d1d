/* PTX ISA: tensormap.replace and tensormap.cp_fenceproxy. */
#include "exec/instructions/async/tensor_maps.h"

#include "exec/device/tensor_map.h"
#include "exec/machine/access.h"
#include "exec/machine/meeting.h"
#include "exec/machine/report.h"

/* The instruction numbers the types differently from the driver's API. */
static const ptx_run_tensor_type element_types[] = {
    PTX_RUN_TENSOR_U8,      PTX_RUN_TENSOR_U16, PTX_RUN_TENSOR_U32,  PTX_RUN_TENSOR_S32,
    PTX_RUN_TENSOR_U64,     PTX_RUN_TENSOR_S64, PTX_RUN_TENSOR_F16,  PTX_RUN_TENSOR_F32,
    PTX_RUN_TENSOR_F32_FTZ, PTX_RUN_TENSOR_F64, PTX_RUN_TENSOR_BF16, PTX_RUN_TENSOR_TF32,
    PTX_RUN_TENSOR_TF32_FTZ};

static const isa_modifier fields[] = {ISA_MOD_global_address, ISA_MOD_rank,
                                      ISA_MOD_box_dim,        ISA_MOD_global_dim,
                                      ISA_MOD_global_stride,  ISA_MOD_element_stride,
                                      ISA_MOD_elemtype,       ISA_MOD_interleave_layout,
                                      ISA_MOD_swizzle_mode,   ISA_MOD_swizzle_atomicity,
                                      ISA_MOD_fill_mode};

/* False for a value that the executor lacks. One that is too large for its field stays too large,
 * so that a copy finds the map invalid. */
static bool set_field(exec_tensor_map *packed, isa_modifier field, uint64_t axis, uint64_t value)
{
    const uint8_t small = (uint8_t)exec_min(value, UINT8_MAX - 1);

    switch (field) {
    case ISA_MOD_global_address:
        packed->address = value;
        return true;
    case ISA_MOD_rank:
        packed->rank = small + 1;
        return true;
    case ISA_MOD_box_dim:
        packed->box[axis] = (uint16_t)exec_min(value, UINT16_MAX);
        return true;
    case ISA_MOD_global_dim:
        packed->dimensions[axis] = value;
        return true;
    case ISA_MOD_global_stride:
        if (axis < COUNT_OF(packed->strides))
            packed->strides[axis] = value;
        return true;
    case ISA_MOD_element_stride:
        packed->element_strides[axis] = small;
        return true;
    case ISA_MOD_elemtype:
        packed->type = (uint8_t)element_types[value % COUNT_OF(element_types)];
        return value < COUNT_OF(element_types);
    case ISA_MOD_interleave_layout:
        packed->interleave_bytes = (uint8_t)(16 * small);
        return true;
    case ISA_MOD_swizzle_mode:
        packed->swizzle_bytes = (uint8_t)(value ? 16 << (value & 3) : 0);
        return value <= 3;
    case ISA_MOD_fill_mode:
        packed->fills_nan = small;
        return true;
    default:
        return value == 0;
    }
}

/* `mode` is the field. A kernel may build a map from zeroes. */
ROUTINE(replace)
{
    const exec_operand *value = &op->operands[op->operand_count - 1];
    const uint64_t axis = op->operand_count > 2 ? op->operands[1].value : 0;
    uint8_t *data[EXEC_LANES];

    exec_locate_operand(warp, &op->operands[0], lanes, data);
    FOR_EACH_LANE(lane, lanes) {
        exec_tensor_map packed;

        memcpy(&packed, data[lane], sizeof packed);
        packed.magic = EXEC_TENSOR_MAP_MAGIC;
        if (!set_field(&packed, op->mode, axis, exec_get(warp, value, 0, lane)))
            exec_fault(warp, lane, PTX_RUN_UNSUPPORTED,
                       "cannot run '%s': that value is not supported", exec_spelling(op)->text);
        memcpy(data[lane], &packed, sizeof packed);
    }
}

/* The warp makes one copy. */
ROUTINE(copy_and_fence)
{
    uint8_t *to[EXEC_LANES], *from[EXEC_LANES];

    lanes = exec_converge(warp, lanes);
    if (!lanes)
        return;

    const unsigned lane = exec_first_lane(lanes);
    const exec_sync meeting = {.kind = EXEC_SYNC_MEET, .op = op, .lanes = lanes};

    exec_notify_sync(warp, meeting);
    exec_locate_operand(warp, &op->operands[1], exec_lane_bit(lane), from);
    exec_locate_operand(warp, &op->operands[0], exec_lane_bit(lane), to);
    memcpy(to[lane], from[lane], PTX_RUN_TENSOR_MAP_BYTES);
    exec_notify_sync(warp, meeting);
    exec_notify_sync(warp, (exec_sync){.kind = EXEC_SYNC_FENCE, .op = op, .lanes = lanes});
}

exec_binding exec_bind_tensor_map(const ir_form *form)
{
    if (form->spelling->opcode != ISA_OP_tensormap)
        return (exec_binding){0};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        if (isa_has(form->spelling, fields[i]))
            return (exec_binding){.routine = &replace, .mode = fields[i]};
    }
    return (exec_binding){.routine = &copy_and_fence};
}
