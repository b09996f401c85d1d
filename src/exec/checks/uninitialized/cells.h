/* The gaps in memory. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_CELLS_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_CELLS_H

#include "exec/checks/uninitialized/state.h"

/* What is kept beside one region. */
typedef struct gap_cells {
    const exec_region *region;
    uint8_t *written; /* NULL if all of it counts as written */
    uint64_t lane_stride;
    gap_plane *plane;  /* that `written` lies in, or NULL */
    uint32_t *missing; /* see gap_block; or NULL */
} gap_cells;

gap_cells gap_cells_of(const exec_warp *warp, const exec_place *place);

static inline bool gap_has_none(const gap_cells *cells)
{
    return !cells->written || (cells->missing && *cells->missing == 0);
}

/* Those of `lanes` that have a gap in their bytes. */
exec_lanes gap_lanes_in(const gap_cells *cells, const exec_touch *touch);

/* The bytes of `lanes` then have none. */
void gap_fill_cells(const gap_cells *cells, const exec_touch *touch, exec_lanes lanes);

void gap_fill_range(const gap_cells *cells, unsigned lane, uint64_t offset, uint64_t bytes);

/* Whether any bit is one. Not for local memory. */
bool gap_is_in_range(const gap_cells *cells, uint64_t offset, uint64_t bytes);

/* Whether every bit is one. */
bool gap_covers(const gap_cells *cells, unsigned lane, uint64_t offset, uint64_t bytes);

/* These two take up to 8 bytes. Unless a gap was stored there, the running op is its origin. */

gap gap_load(const exec_warp *warp, const gap_cells *cells, unsigned lane, uint64_t offset,
             unsigned bytes);

void gap_store(const exec_warp *warp, const gap_cells *cells, unsigned lane, uint64_t offset,
               unsigned bytes, gap value);

/* Some of a plane's bytes start again, unwritten or not. */
void gap_reset(gap_plane *plane, size_t start, size_t size, bool is_written);

#endif
