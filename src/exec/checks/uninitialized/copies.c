#include "exec/checks/uninitialized/copies.h"

#include "exec/checks/uninitialized/cells.h"
#include "exec/checks/uninitialized/report.h"

enum {
    PIECE = 8,
    LARGEST_PADDING = 15 /* bytes in a row */
};

static gap_cells cells_at(const exec_warp *warp, exec_spot spot)
{
    if (!spot.region)
        return (gap_cells){0};
    return gap_cells_of(warp, &(exec_place){.region = spot.region, .block = spot.block});
}

static gap load_piece(const exec_async *async, const gap_cells *cells, uint64_t offset,
                      const exec_transfer *transfer, uint32_t at)
{
    gap piece = gap_load(async->warp, cells, transfer->lane, offset + at,
                         (unsigned)exec_min(PIECE, transfer->bytes - at));

    /* The warp has moved on since it started the copy. */
    if (piece.origin.region == cells->region && piece.origin.op == async->warp->op)
        piece.origin.op = async->op;
    return piece;
}

static void copy_gaps(const exec_async *async, const exec_transfer *transfer, const gap_cells *to,
                      const gap_cells *from)
{
    const bool is_global = !transfer->to.block;
    uint32_t in_a_row = 0;

    for (uint32_t at = 0; at < transfer->bytes; at += PIECE) {
        const unsigned bytes = (unsigned)exec_min(PIECE, transfer->bytes - at);
        gap piece = load_piece(async, from, transfer->from.offset, transfer, at);

        if (async->reduces && !piece.bits)
            piece = load_piece(async, to, transfer->to.offset, transfer, at);
        in_a_row = piece.bits == gap_mask(bytes) ? in_a_row + bytes : 0;
        if (is_global && piece.bits && (async->reduces || in_a_row > LARGEST_PADDING)) {
            gap_report(async->warp, async->op, transfer->lane, GAP_REACHES_GLOBAL, &piece.origin);
            if (to->written)
                gap_fill_range(to, 0, transfer->to.offset, transfer->bytes);
            return;
        }
        gap_store(async->warp, to, 0, transfer->to.offset + at, bytes, piece);
    }
}

void gap_copy(exec_warp *warp, const exec_async_event *event)
{
    const exec_async *async = event->async;

    for (size_t i = 0; event->kind == EXEC_ASYNC_PERFORM && i < async->transfers.count; i++) {
        const exec_transfer *transfer = &async->transfers.items[i];

        if (!transfer->to.region || !(event->lanes & exec_lane_bit(transfer->lane)))
            continue;

        const gap_cells to = cells_at(warp, transfer->to), from = cells_at(warp, transfer->from);

        if (gap_is_in_range(&from, transfer->from.offset, transfer->bytes) ||
            (async->reduces && gap_is_in_range(&to, transfer->to.offset, transfer->bytes)))
            copy_gaps(async, transfer, &to, &from);
        else if (!gap_has_none(&to))
            gap_fill_range(&to, 0, transfer->to.offset, transfer->bytes);
    }
}
