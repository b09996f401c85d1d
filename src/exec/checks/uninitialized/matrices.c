#include "exec/checks/uninitialized/matrices.h"

#include "exec/checks/uninitialized/registers.h"

enum {
    ROWS = 8,
    LANES_IN_ROW = 4,
    MAX_ACCUMULATORS = 8
};

void gap_load_matrices(exec_warp *warp, const exec_touch *touch, const gap_cells *cells,
                       exec_lanes rows)
{
    const isa_spelling *spelling = exec_spelling(touch->op);
    const bool is_transposed = isa_has(spelling, ISA_MOD_trans);

    FOR_EACH_LANE(giver, isa_has(spelling, ISA_MOD_m8n8) ? rows : 0) {
        const exec_slot slot = touch->op->operands[0].slots[giver / ROWS];

        for (unsigned column = 0; column < ROWS; column++) {
            const unsigned down = is_transposed ? column : giver % ROWS;
            const unsigned along = is_transposed ? giver % ROWS : column;
            const unsigned lane = down * LANES_IN_ROW + along / 2;
            gap element =
                gap_load(warp, cells, giver, touch->offsets[giver] + 2 * (uint64_t)column, 2);
            const gap beside = gap_get(warp, warp->frame, slot, lane);

            element.bits = element.bits << (16 * (along % 2)) | beside.bits;
            if (beside.bits)
                element.origin = beside.origin;
            gap_set(warp, warp->frame, slot, lane, element);
        }
    }
}

void gap_load_fragment(exec_warp *warp, const exec_touch *touch, const gap_cells *cells)
{
    const unsigned first = exec_first_lane(touch->lanes);

    FOR_EACH_LANE(lane, touch->lanes) {
        if (!gap_covers(cells, lane, touch->offsets[lane], touch->bytes))
            return;
    }
    FOR_EACH_LANE(lane, warp->live)
        gap_spoil_results(warp, warp->frame, touch->op, lane,
                          gap_load(warp, cells, first, touch->offsets[first], 1).origin);
}

/* A gap in every `step`th register from `first` on, in the four lanes that hold a row or column. */
static gap gap_in_line(const exec_warp *warp, const exec_operand *fragment, uint32_t first,
                       uint32_t step, unsigned line)
{
    for (uint32_t i = first; i < fragment->count; i += step) {
        const exec_lanes lanes =
            gap_lanes(warp->frame, fragment->slots[i]) & 0xfU << (line * LANES_IN_ROW);

        if (lanes)
            return gap_get(warp, warp->frame, fragment->slots[i], exec_first_lane(lanes));
    }
    return (gap){0};
}

/* The dense shapes of 16 by 8 with four results in a lane all have one layout. */
static bool has_known_layout(const exec_op *op)
{
    return exec_spelling(op)->opcode == ISA_OP_mma && op->operand_count == 4 &&
           op->operands[0].count == 4 && op->operands[1].count >= 2 &&
           !isa_has(exec_spelling(op), ISA_MOD_m8n8k4);
}

void gap_multiply(exec_warp *warp, const exec_op *op, exec_lanes lanes)
{
    const exec_operand *d = &op->operands[0], *a = d + 1, *b = d + 2, *c = d + 3;
    const uint32_t count = (uint32_t)exec_min(d->count, MAX_ACCUMULATORS);
    gap results[MAX_ACCUMULATORS][EXEC_LANES] = {0};

    for (uint32_t i = 0; c->count == d->count && i < count; i++) {
        FOR_EACH_LANE(lane, lanes) {
            gap *result = &results[i][lane];

            *result = gap_get(warp, warp->frame, c->slots[i], lane);
            if (!result->bits && has_known_layout(op))
                *result = gap_in_line(warp, a, i / 2, 2, lane / LANES_IN_ROW);
            if (!result->bits && has_known_layout(op))
                *result = gap_in_line(warp, b, 0, 1, lane % LANES_IN_ROW * 2 + i % 2);
            result->bits = result->bits ? gap_cell_mask(d->cell) : 0;
            result->origin.may_be_padding = false;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        FOR_EACH_LANE(lane, lanes)
            gap_set(warp, warp->frame, d->slots[i], lane, results[i][lane]);
    }
}
