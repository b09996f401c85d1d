#include "exec/checks/uninitialized/cells.h"

#include "exec/instructions/binding.h"

#define FIRST_OF_GROUPS UINT32_C(0x01010101)

gap_cells gap_cells_of(const exec_warp *warp, const exec_place *place)
{
    const exec_region *region = place->region;
    gap_cells cells = {
        .region = region, .written = region->written, .lane_stride = place->lane_stride};

    if (place->block) {
        gap_block *block = place->block->observed[EXEC_UNINITIALIZED_CHECK];

        cells.plane = &block->plane;
        cells.missing = &block->missing[region - warp->launch->shared];
    } else if (place->lane_stride) {
        cells.plane = &gap_frame_of(place->frame)->plane;
    }
    if (cells.plane)
        cells.written = cells.plane->written + region->offset;
    return cells;
}

static uint8_t *written_at(const gap_cells *cells, unsigned lane, uint64_t offset)
{
    return cells->written + lane * cells->lane_stride + offset;
}

EXEC_INLINE uint64_t gaps_at(const uint8_t *written, uint64_t bytes)
{
    uint64_t bits = UINT64_MAX;

    memcpy(&bits, written, bytes);
    return ~bits;
}

EXEC_INLINE bool has_gap(const uint8_t *written, uint64_t bytes)
{
    uint64_t gaps = 0;

    for (; bytes > 8; bytes -= 8, written += 8)
        gaps |= gaps_at(written, 8);
    return (gaps | gaps_at(written, bytes)) != 0;
}

EXEC_INLINE exec_lanes lanes_in(const gap_cells *cells, const exec_touch *touch, uint64_t bytes)
{
    exec_lanes found = 0;

    FOR_EACH_LANE(lane, touch->lanes) {
        if (has_gap(written_at(cells, lane, touch->offsets[lane]), bytes))
            found |= exec_lane_bit(lane);
    }
    return found;
}

static bool has_gap_in_runs(const gap_cells *cells, const exec_touch *touch)
{
    bool found = false;

    for (size_t lane = 0; lane < EXEC_LANES; lane += EXEC_GROUP)
        found |= has_gap(cells->written + touch->offsets[lane], EXEC_GROUP * touch->bytes);
    return found;
}

exec_lanes gap_lanes_in(const gap_cells *cells, const exec_touch *touch)
{
    if (touch->has_runs && !has_gap_in_runs(cells, touch))
        return 0;
    switch (touch->bytes) {
    case 1:
        return lanes_in(cells, touch, 1);
    case 2:
        return lanes_in(cells, touch, 2);
    case 4:
        return lanes_in(cells, touch, 4);
    case 8:
        return lanes_in(cells, touch, 8);
    case 16:
        return lanes_in(cells, touch, 16);
    default:
        return lanes_in(cells, touch, touch->bytes);
    }
}

EXEC_INLINE uint32_t bytes_with_gaps(const uint8_t *written, uint64_t bytes)
{
    uint32_t count = 0;

    for (uint64_t i = 0; i < bytes; i++)
        count += written[i] != UINT8_MAX;
    return count;
}

EXEC_INLINE void fill(const gap_cells *cells, uint8_t *written, uint64_t bytes)
{
    if (cells->missing)
        *cells->missing -= bytes_with_gaps(written, bytes);
    memset(written, UINT8_MAX, bytes);
}

EXEC_INLINE void fill_lanes(const gap_cells *cells, const uint64_t *offsets, exec_lanes lanes,
                            uint64_t bytes)
{
    const gap_cells own = *cells; /* which no store can change */

    FOR_EACH_LANE(lane, lanes)
        fill(&own, written_at(&own, lane, offsets[lane]), bytes);
}

void gap_fill_cells(const gap_cells *cells, const exec_touch *touch, exec_lanes lanes)
{
    if (touch->has_runs && lanes == EXEC_ALL_LANES && touch->bytes == EXEC_WORD) {
        fill_lanes(cells, touch->offsets, FIRST_OF_GROUPS, (uint64_t)EXEC_GROUP * EXEC_WORD);
        return;
    }
    switch (touch->bytes) {
    case 4:
        fill_lanes(cells, touch->offsets, lanes, 4);
        break;
    case 8:
        fill_lanes(cells, touch->offsets, lanes, 8);
        break;
    case 16:
        fill_lanes(cells, touch->offsets, lanes, 16);
        break;
    default:
        fill_lanes(cells, touch->offsets, lanes, touch->bytes);
    }
}

void gap_fill_range(const gap_cells *cells, unsigned lane, uint64_t offset, uint64_t bytes)
{
    fill(cells, written_at(cells, lane, offset), bytes);
}

bool gap_is_in_range(const gap_cells *cells, uint64_t offset, uint64_t bytes)
{
    return !gap_has_none(cells) && has_gap(cells->written + offset, bytes);
}

bool gap_covers(const gap_cells *cells, unsigned lane, uint64_t offset, uint64_t bytes)
{
    const uint8_t *written = written_at(cells, lane, offset);

    while (bytes > 0 && written[bytes - 1] == 0)
        bytes--;
    return bytes == 0;
}

static uint8_t *origin_number(const gap_plane *plane, const uint8_t *written)
{
    return &plane->origin_numbers[(written - plane->written) / 4];
}

gap gap_load(const exec_warp *warp, const gap_cells *cells, unsigned lane, uint64_t offset,
             unsigned bytes)
{
    if (!cells->written)
        return (gap){0};

    const uint8_t *written = written_at(cells, lane, offset);
    const uint64_t bits = gaps_at(written, bytes);
    const unsigned skipped = bits ? (unsigned)__builtin_ctzll(bits) / 8 : 0;
    const gap_plane *plane = cells->plane;
    const uint8_t number =
        plane && plane->origin_numbers ? *origin_number(plane, written + skipped) : 0;
    /* The region of an `alloca` may be gone by the time of a report. */
    const bool is_lasting = plane || cells->region->space != ISA_SPACE_LOCAL;

    if (number)
        return (gap){bits, plane->origins.items[number - 1]};
    return (gap){bits,
                 {.op = warp->op,
                  .region = is_lasting ? cells->region : NULL,
                  .detail = offset + skipped,
                  .thread = (uint16_t)exec_thread(warp, lane),
                  .kind = GAP_IN_MEMORY}};
}

/* One read stands for all that its op makes from the region. 0 if the plane has too many. */
static uint8_t number_origin(arena *memory, gap_plane *plane, const gap_origin *origin)
{
    size_t i = 0;

    for (; i < plane->origins.count; i++) {
        gap_origin *known = &plane->origins.items[i];

        if (known->op == origin->op && known->region == origin->region &&
            known->kind == origin->kind && known->may_be_padding == origin->may_be_padding) {
            *known = *origin;
            return (uint8_t)(i + 1);
        }
    }
    if (i == UINT8_MAX)
        return 0;
    VECTOR_PUSH(memory, &plane->origins, *origin);
    return (uint8_t)(i + 1);
}

void gap_store(const exec_warp *warp, const gap_cells *cells, unsigned lane, uint64_t offset,
               unsigned bytes, gap value)
{
    if (!cells->written)
        return;

    arena *memory = warp->worker->memory;
    uint8_t *written = written_at(cells, lane, offset);
    gap_plane *plane = cells->plane;

    fill(cells, written, bytes);
    memcpy(written, &(uint64_t){~value.bits}, bytes);
    if (cells->missing)
        *cells->missing += bytes_with_gaps(written, bytes);
    if (!plane || !(value.bits & gap_mask(bytes)))
        return;
    if (!plane->origin_numbers)
        plane->origin_numbers = ARENA_ARRAY(memory, uint8_t, plane->size / 4 + 1);

    const uint8_t number = number_origin(memory, plane, &value.origin);

    for (unsigned i = 0; i < bytes; i++) {
        if (written[i] != UINT8_MAX)
            *origin_number(plane, written + i) = number;
    }
}

void gap_reset(gap_plane *plane, size_t start, size_t size, bool is_written)
{
    memset(plane->written + start, is_written ? UINT8_MAX : 0, size);
    if (plane->origin_numbers)
        memset(plane->origin_numbers + start / 4, 0, (size + 3) / 4);
}
