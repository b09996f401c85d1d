/* PTX ISA, "Tensors", and the copies of their tiles. A tile is a list of rows, each of which runs
 * along the tensor's first dimension. In shared memory the rows follow each other. */
#include "exec/instructions/async/tensor_copies.h"

#include <inttypes.h>

#include "exec/async/spots.h"
#include "exec/async/swizzle.h"
#include "exec/device/tensor_map.h"
#include "exec/instructions/async/bulk.h"
#include "exec/machine/report.h"
#include "exec/numbers/native.h"

enum {
    MAP_ALIGNMENT = 64,
    LISTED_ROWS = 4 /* of `.tile::gather4` and `.tile::scatter4` */
};

typedef enum walk_mode {
    TILED,
    LISTED,
    IM2COL
} walk_mode;

/* One lane's copy, while it is planned. */
typedef struct walk {
    exec_async *async;
    unsigned lane;
    ptx_run_tensor_options tensor;
    bool is_load;
    int64_t start[PTX_RUN_MAX_TENSOR_RANK];   /* the instruction's coordinates */
    int64_t offsets[PTX_RUN_MAX_TENSOR_RANK]; /* of im2col, by dimension */
    int64_t at[PTX_RUN_MAX_TENSOR_RANK];      /* of the present row, without those */
    uint32_t element_bytes, row_bytes;
    exec_finder global, shared;
} walk;

static uint64_t map_address(const exec_warp *warp, const exec_op *op, unsigned lane)
{
    const exec_operand *operand = exec_operand_for(op, ISA_PURPOSE_tensor_map);
    const uint64_t address = exec_address(warp, operand, lane);

    if (operand->source->kind != IR_VARIABLE)
        return address;
    return exec_generic(ir_symbol(op->function->code, operand->source)->declared->space, address);
}

static void read_map(walk *it, walk_mode mode, uint32_t rank)
{
    exec_warp *warp = it->async->warp;
    const exec_access access = {
        .direction = EXEC_READ, .bytes = PTX_RUN_TENSOR_MAP_BYTES, .alignment = MAP_ALIGNMENT};
    const uint8_t *bytes =
        exec_locate_one(warp, &access, it->lane, map_address(warp, warp->op, it->lane));

    it->tensor.size = sizeof it->tensor;
    if (ptx_run_tensor_map_decode(bytes, &it->tensor) != PTX_OK)
        exec_fault(warp, it->lane, PTX_RUN_TRAP, "the operand is not a valid tensor map");
    if (it->tensor.rank != rank)
        exec_fault(warp, it->lane, PTX_RUN_TRAP,
                   "the tensor map is of rank %" PRIu32 ", but the instruction of rank %" PRIu32,
                   it->tensor.rank, rank);
    if ((it->tensor.pixels > 0) != (mode == IM2COL))
        exec_fault(warp, it->lane, PTX_RUN_TRAP, "the tensor map is for the %s mode, but %s",
                   mode == IM2COL ? "tiled" : "im2col", "the instruction is not");
    if (it->tensor.interleave_bytes)
        exec_fault(warp, it->lane, PTX_RUN_UNSUPPORTED,
                   "tensors with an interleaved layout are not supported");
    it->element_bytes = exec_tensor_element_bytes(it->tensor.type);
    it->row_bytes = it->tensor.box[0] * it->element_bytes;
}

static void read_coordinates(walk *it, const exec_operand *coordinates)
{
    exec_warp *warp = it->async->warp;
    const exec_operand *offsets = exec_operand_named(warp->op, "info");

    for (uint32_t i = 0; i < coordinates->count; i++)
        it->at[i] = it->start[i] = (int32_t)exec_get(warp, coordinates, i, it->lane);
    for (uint32_t i = 0; offsets && i < offsets->count; i++)
        it->offsets[i + 1] = (uint16_t)exec_get(warp, offsets, i, it->lane);
    if (it->start[0] * it->element_bytes % EXEC_SWIZZLE_CHUNK != 0)
        exec_fault(warp, it->lane, PTX_RUN_MISALIGNED,
                   "the tile starts at element %" PRId64 " of its rows, which is not aligned to %d "
                   "bytes",
                   it->start[0], EXEC_SWIZZLE_CHUNK);
}

static uint64_t count_rows(const ptx_run_tensor_options *tensor, walk_mode mode)
{
    uint64_t rows = 1;

    if (mode != TILED)
        return mode == LISTED ? LISTED_ROWS : tensor->pixels;
    for (uint32_t i = 1; i < tensor->rank; i++)
        rows *= (tensor->box[i] + tensor->element_strides[i] - 1) / tensor->element_strides[i];
    return rows;
}

/* In the im2col mode a row is a pixel. Pixels run through a window of each image in turn. */
static void step(walk *it, walk_mode mode)
{
    const ptx_run_tensor_options *tensor = &it->tensor;

    for (uint32_t i = 1; i < tensor->rank; i++) {
        it->at[i] += tensor->element_strides[i];
        if (i + 1 == tensor->rank || it->at[i] < (mode == TILED ? it->start[i] + tensor->box[i]
                                                                : (int64_t)tensor->dimensions[i] +
                                                                      tensor->upper_corner[i - 1]))
            return;
        it->at[i] = mode == TILED ? it->start[i] : tensor->lower_corner[i - 1];
    }
}

/* Sets the address of the row's first element. False if the whole row is outside the tensor. */
static bool find_row(const walk *it, uint64_t *address)
{
    *address = it->tensor.address + (uint64_t)it->at[0] * it->element_bytes;
    for (uint32_t i = 1; i < it->tensor.rank; i++) {
        const uint64_t index = (uint64_t)(it->at[i] + it->offsets[i]);

        if (index >= it->tensor.dimensions[i])
            return false;
        *address += index * it->tensor.strides[i - 1];
    }
    return true;
}

/* Adds the bytes of a row from `first` up to `end`. `inside` is where the first lies in global
 * memory, or none: then a load fills them, and a store leaves them out. */
static void add_part(walk *it, uint64_t row, uint32_t first, uint32_t end, exec_spot inside)
{
    const uint32_t swizzle = it->tensor.swizzle_bytes;

    for (uint32_t at = first, bytes; at < end && (it->is_load || inside.region); at += bytes) {
        bytes = (uint32_t)exec_min(end - at,
                                   swizzle ? EXEC_SWIZZLE_CHUNK - at % EXEC_SWIZZLE_CHUNK : end);

        const exec_spot global = exec_spot_after(inside, at - first);
        const exec_spot shared = exec_find_spot(it->async->warp, &it->shared, it->lane,
                                                exec_swizzle(row + at, swizzle, 0), bytes);

        exec_add_transfer(it->async, it->is_load
                                         ? (exec_transfer){shared, global, bytes, it->lane}
                                         : (exec_transfer){global, shared, bytes, it->lane});
    }
}

/* Where the tensor's element `index` lies in a row of the tile, or else the row's nearer end. */
static uint32_t offset_in_row(const walk *it, int64_t index)
{
    return index < it->at[0] ? 0
                             : (uint32_t)exec_min((uint64_t)(index - it->at[0]) * it->element_bytes,
                                                  it->row_bytes);
}

static void add_row(walk *it, uint64_t row)
{
    uint64_t address;
    const uint32_t first = offset_in_row(it, 0);
    const uint32_t end =
        find_row(it, &address) ? offset_in_row(it, (int64_t)it->tensor.dimensions[0]) : first;

    add_part(it, row, 0, first, (exec_spot){0});
    if (first < end)
        add_part(
            it, row, first, end,
            exec_find_spot(it->async->warp, &it->global, it->lane, address + first, end - first));
    add_part(it, row, end, it->row_bytes, (exec_spot){0});
}

static void add_rows(walk *it, walk_mode mode, uint64_t tile)
{
    const uint64_t rows = count_rows(&it->tensor, mode);
    /* A swizzle spreads a shorter row over its whole span. */
    const uint64_t pitch = exec_max(it->row_bytes, it->tensor.swizzle_bytes);

    exec_find_spot(it->async->warp, &it->shared, it->lane, tile, rows * pitch);
    it->shared.alignment = 1;
    for (uint64_t row = 0; row < rows; row++) {
        if (mode == LISTED)
            it->at[1] = it->start[1 + row];
        add_row(it, tile + row * pitch);
        step(it, mode);
    }
    it->async->counted_bytes = (uint32_t)(rows * it->row_bytes);
}

static void round_to_tf32(const exec_async *async, const exec_transfer *transfer,
                          const uint8_t *from)
{
    for (uint32_t at = 0; at < transfer->bytes; at += sizeof(uint32_t)) {
        uint32_t bits;

        memcpy(&bits, from + at, sizeof bits);
        if (async->mode == PTX_RUN_TENSOR_TF32_FTZ)
            bits = (uint32_t)number_flush(&number_f32, bits);
        bits = (uint32_t)number_convert(&number_tf32, &number_f32, bits, NUMBER_NEAREST_EVEN);
        memcpy(exec_spot_bytes(transfer->to) + at, &bits, sizeof bits);
    }
}

/* ISA_TYPE_NONE if the instruction cannot reduce such elements. */
static isa_type reduced_type(const isa_spelling *spelling, ptx_run_tensor_type type)
{
    const bool adds = isa_has(spelling, ISA_MOD_add);
    const bool compares = isa_has(spelling, ISA_MOD_min) || isa_has(spelling, ISA_MOD_max);
    const bool counts = isa_has(spelling, ISA_MOD_inc) || isa_has(spelling, ISA_MOD_dec);

    switch (type) {
    case PTX_RUN_TENSOR_U8:
    case PTX_RUN_TENSOR_U16:
        return ISA_TYPE_NONE;
    case PTX_RUN_TENSOR_U32:
        return ISA_TYPE_u32;
    case PTX_RUN_TENSOR_S32:
        return counts ? ISA_TYPE_NONE : ISA_TYPE_s32;
    case PTX_RUN_TENSOR_U64:
        return counts ? ISA_TYPE_NONE : ISA_TYPE_u64;
    case PTX_RUN_TENSOR_S64:
        return counts ? ISA_TYPE_NONE : ISA_TYPE_s64;
    case PTX_RUN_TENSOR_F16:
        return adds || compares ? ISA_TYPE_f16 : ISA_TYPE_NONE;
    case PTX_RUN_TENSOR_BF16:
        return adds || compares ? ISA_TYPE_bf16 : ISA_TYPE_NONE;
    case PTX_RUN_TENSOR_F64:
        return adds ? ISA_TYPE_f64 : ISA_TYPE_NONE;
    default:
        return adds ? ISA_TYPE_f32 : ISA_TYPE_NONE;
    }
}

static void choose_landing(const walk *it)
{
    exec_async *async = it->async;
    const ptx_run_tensor_type type = it->tensor.type;

    async->fill = it->tensor.fill_nan ? NUMBER_OUT_OF_BOUNDS_NAN : 0;
    if (it->global.direction == EXEC_UPDATE) {
        const isa_type reduced = reduced_type(exec_spelling(async->op), type);

        if (reduced == ISA_TYPE_NONE)
            exec_fault(async->warp, it->lane, PTX_RUN_TRAP,
                       "the reduction is not defined for the tensor's type of element");
        exec_reduce_as(async, reduced);
    } else if (it->is_load && (type == PTX_RUN_TENSOR_TF32 || type == PTX_RUN_TENSOR_TF32_FTZ)) {
        async->land = round_to_tf32;
        async->mode = type;
    }
}

static void plan_tile(exec_async *async, unsigned lane, uint64_t to)
{
    const exec_op *op = async->op;
    const isa_spelling *spelling = exec_spelling(op);
    const exec_operand *coordinates = exec_operand_named(op, "coords");
    const bool is_load = spelling->issues == ISA_COMPLETION_mbarrier;
    const exec_operand *tile = exec_operand_named(op, is_load ? "dst" : "src");
    const exec_direction change = isa_has(spelling, ISA_MOD_reduce) ? EXEC_UPDATE : EXEC_WRITE;
    walk it = {.async = async,
               .lane = lane,
               .is_load = is_load,
               .global = {ISA_SPACE_GLOBAL, is_load ? EXEC_READ : change, 1, {0}},
               .shared = exec_finder_for(tile)};

    read_map(&it, op->mode, op->mode == LISTED ? 2 : coordinates->count);
    read_coordinates(&it, coordinates);
    choose_landing(&it);
    add_rows(&it, op->mode, is_load ? to : exec_address(async->warp, tile, lane));
}

ROUTINE(copy_tile)
{
    exec_issue_bulk(warp, lanes, plan_tile);
}

exec_binding exec_bind_tensor_copy(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;
    walk_mode mode = TILED;

    if (spelling->opcode != ISA_OP_cp || !isa_has(spelling, ISA_MOD_tensor) || !spelling->issues ||
        !exec_is_plain_bulk(spelling))
        return (exec_binding){0};
    if (isa_has(spelling, ISA_MOD_tile_gather4) || isa_has(spelling, ISA_MOD_tile_scatter4))
        mode = LISTED;
    if (isa_has(spelling, ISA_MOD_im2col) || isa_has(spelling, ISA_MOD_im2col_no_offs))
        mode = IM2COL;
    return (exec_binding){.routine = &copy_tile, .mode = mode};
}
