#include "exec/checks/uninitialized/accesses.h"

#include "exec/checks/uninitialized/arithmetic.h"
#include "exec/checks/uninitialized/cells.h"
#include "exec/checks/uninitialized/matrices.h"
#include "exec/checks/uninitialized/registers.h"
#include "exec/checks/uninitialized/report.h"

static bool is_global(const exec_touch *touch)
{
    return touch->place.region->space == ISA_SPACE_GLOBAL;
}

/* The result of a load or an atomic. */
static void load_lane(exec_warp *warp, const exec_touch *touch, const gap_cells *cells,
                      unsigned lane)
{
    const exec_operand *values = &touch->op->operands[0];
    const unsigned size = (unsigned)touch->bytes / values->count;
    const bool is_signed = isa_type_kind_of(exec_spelling(touch->op)->types[0]) == ISA_KIND_SIGNED;
    const bool is_partly_written = !gap_covers(cells, lane, touch->offsets[lane], touch->bytes);

    for (uint32_t i = 0; i < values->count; i++) {
        gap value = gap_load(warp, cells, lane, touch->offsets[lane] + (uint64_t)i * size, size);

        if (is_signed && value.bits >> (8 * size - 1))
            value.bits |= gap_cell_mask(values->cell) & ~gap_mask(size);
        value.origin.may_be_padding |= is_partly_written && value.origin.op == touch->op;
        gap_set(warp, warp->frame, values->slots[i], lane, value);
    }
}

static void store_lane(exec_warp *warp, const exec_touch *touch, const gap_cells *cells,
                       unsigned lane)
{
    const exec_operand *values = &touch->op->operands[1];
    const unsigned size = (unsigned)touch->bytes / values->count;

    for (uint32_t i = 0; i < values->count; i++) {
        if (exec_is_sink(values, i))
            continue;

        gap value = gap_get(warp, warp->frame, values->slots[i], lane);

        value.bits &= gap_mask(size);
        if (value.bits && is_global(touch) && !value.origin.may_be_padding) {
            gap_report(warp, touch->op, lane, GAP_REACHES_GLOBAL, &value.origin);
            value.bits = 0;
        }
        gap_store(warp, cells, lane, touch->offsets[lane] + (uint64_t)i * size, size, value);
    }
}

static exec_lanes lanes_giving_gaps(const exec_warp *warp, const exec_touch *touch)
{
    exec_lanes lanes = 0;

    FOR_EACH_EXEC_OPERAND(operand, touch->op)
        lanes |= warp->is_watched && operand->is_read ? gap_lanes_of(warp->frame, operand) : 0;
    return lanes & touch->lanes;
}

static gap first_gap(const exec_warp *warp, const exec_touch *touch, const gap_cells *cells,
                     unsigned lane)
{
    gap found = {0};

    for (uint64_t at = 0; !found.bits && at < touch->bytes; at += 8)
        found = gap_load(warp, cells, lane, touch->offsets[lane] + at,
                         (unsigned)exec_min(8, touch->bytes - at));
    return found;
}

/* All that an atomic writes depends on its operands and, unless it exchanges, on what was there. */
static void update_lane(exec_warp *warp, const exec_touch *touch, const gap_cells *cells,
                        unsigned lane)
{
    const gap old = first_gap(warp, touch, cells, lane);
    gap written = gap_in_sources(warp, touch->op, lane);

    if (!written.bits && !isa_has(exec_spelling(touch->op), ISA_MOD_exch))
        written = old;
    if (old.bits && touch->op->operands[0].is_written)
        load_lane(warp, touch, cells, lane);
    if (written.bits && is_global(touch)) {
        gap_report(warp, touch->op, lane, GAP_REACHES_GLOBAL, &written.origin);
        gap_fill_results(warp, warp->frame, touch->op, exec_lane_bit(lane));
        written.bits = 0;
    }
    written.bits = written.bits ? UINT64_MAX : 0;
    written.origin.may_be_padding = false;
    /* Other workers may be looking at the same bytes, so it writes only what changes. */
    for (uint64_t at = 0; (old.bits || written.bits) && at < touch->bytes; at += 8)
        gap_store(warp, cells, lane, touch->offsets[lane] + at,
                  (unsigned)exec_min(8, touch->bytes - at), written);
}

static void read_cells(exec_warp *warp, const exec_touch *touch, const gap_cells *cells)
{
    const isa_spelling *spelling = exec_spelling(touch->op);
    const exec_lanes lanes = gap_has_none(cells) ? 0 : gap_lanes_in(cells, touch);

    if (!lanes)
        return;
    if (spelling->opcode == ISA_OP_ldmatrix)
        gap_load_matrices(warp, touch, cells, lanes);
    else if (spelling->opcode == ISA_OP_wmma)
        gap_load_fragment(warp, touch, cells);
    FOR_EACH_LANE(lane, spelling->operation == ISA_OPERATION_load ? lanes : 0)
        load_lane(warp, touch, cells, lane);
}

static void write_cells(exec_warp *warp, const exec_touch *touch, const gap_cells *cells)
{
    const bool is_store = exec_spelling(touch->op)->operation == ISA_OPERATION_store;
    const exec_lanes giving = lanes_giving_gaps(warp, touch);
    const bool is_strong = exec_spelling(touch->op)->ordering > ISA_ORDERING_weak;

    if (!gap_has_none(cells))
        gap_fill_cells(cells, touch,
                       (is_strong ? gap_lanes_in(cells, touch) : touch->lanes) &
                           ~(is_store ? giving : 0));
    FOR_EACH_LANE(lane, giving) {
        if (is_store) {
            store_lane(warp, touch, cells, lane);
        } else if (is_global(touch)) {
            const gap given = gap_in_sources(warp, touch->op, lane);

            gap_report(warp, touch->op, lane, GAP_REACHES_GLOBAL, &given.origin);
        }
    }
}

void gap_touch(exec_warp *warp, const exec_touch *touch)
{
    const gap_cells cells = gap_cells_of(warp, &touch->place);

    if (!warp->is_watched && gap_has_none(&cells))
        return;
    if (touch->direction == EXEC_READ) {
        read_cells(warp, touch, &cells);
    } else if (touch->direction == EXEC_WRITE) {
        write_cells(warp, touch, &cells);
    } else if (exec_spelling(touch->op)->operation == ISA_OPERATION_atomic) {
        const exec_lanes lanes = lanes_giving_gaps(warp, touch) |
                                 (gap_has_none(&cells) ? 0 : gap_lanes_in(&cells, touch));

        FOR_EACH_LANE(lane, lanes)
            update_lane(warp, touch, &cells, lane);
    }
}
