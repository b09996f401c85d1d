#include "exec/async/mbarrier.h"

#include <inttypes.h>

#include "exec/device/wording.h"
#include "exec/machine/access.h"
#include "exec/machine/strands.h"
#include "exec/numbers/integer.h"

/* Where the fields lie. Neither zeroes nor ones are a valid mbarrier. */
enum {
    PENDING_AT = 20,
    BYTES_AT = 40,
    BYTES_BITS = 21,
    MARK_AT = 61,
    VALID_MARK = 1,
    PARITY_AT = 63
};

exec_mbarrier exec_read_mbarrier(exec_spot spot)
{
    uint64_t bits;

    memcpy(&bits, exec_spot_bytes(spot), sizeof bits);
    return (exec_mbarrier){.is_valid = (bits >> MARK_AT & 3) == VALID_MARK,
                           .parity = bits >> PARITY_AT,
                           .expected = bits & EXEC_MBARRIER_MAX,
                           .pending = bits >> PENDING_AT & EXEC_MBARRIER_MAX,
                           .bytes = (int32_t)sign_extend(bits >> BYTES_AT, BYTES_BITS)};
}

void exec_write_mbarrier(exec_spot spot, exec_mbarrier state)
{
    const uint64_t bits = (state.expected & EXEC_MBARRIER_MAX) |
                          (uint64_t)(state.pending & EXEC_MBARRIER_MAX) << PENDING_AT |
                          ((uint32_t)state.bytes & low_bits(BYTES_BITS)) << BYTES_AT |
                          (uint64_t)(state.is_valid ? VALID_MARK : 0) << MARK_AT |
                          (uint64_t)state.parity << PARITY_AT;

    memcpy(exec_spot_bytes(spot), &bits, sizeof bits);
}

void exec_update_mbarrier(exec_warp *warp, const exec_op *op, exec_spot spot, exec_mbarrier state)
{
    if (!state.is_valid)
        return;
    if (exec_is_phase_over(state)) {
        state.parity = !state.parity;
        state.pending = state.expected;
        exec_notify_mbarrier(warp, (exec_mbarrier_event){EXEC_MBARRIER_COMPLETE, op, 0, spot});
    }
    exec_write_mbarrier(spot, state);
}

exec_spot exec_touch_mbarrier(exec_warp *warp, exec_lanes lanes, uint64_t address,
                              exec_direction direction)
{
    const exec_access access = {.space = ISA_SPACE_SHARED,
                                .direction = direction,
                                .bytes = EXEC_MBARRIER_BYTES,
                                .alignment = EXEC_MBARRIER_BYTES};
    const uint64_t generic = exec_generic(ISA_SPACE_SHARED, address);
    uint64_t addresses[EXEC_LANES];
    uint8_t *data[EXEC_LANES];

    for (unsigned lane = 0; lane < EXEC_LANES; lane++)
        addresses[lane] = address;
    exec_locate(warp, &access, lanes, addresses, data);

    const exec_place place = exec_place_at(warp, exec_first_lane(lanes), generic);

    return (exec_spot){place.region, place.block, generic - place.start};
}

static void explain_counts(buffer *text, exec_mbarrier state)
{
    const uint32_t bytes = (uint32_t)(state.bytes < 0 ? -state.bytes : state.bytes);

    buffer_format(text, ", whose phase of parity %d has %" PRIu32 " of %" PRIu32 " arrival%s",
                  state.parity, state.pending, state.expected, exec_plural(state.expected));
    if (state.bytes > 0)
        buffer_format(text, " and %" PRIu32 " byte%s", bytes, exec_plural(bytes));
    buffer_string(text, " still due");
    if (state.bytes < 0)
        buffer_format(text, ", and has got %" PRIu32 " byte%s more than it expects", bytes,
                      exec_plural(bytes));
}

/* The key has the number of the shared region, and the offset in that. */
static void explain(buffer *text, const exec_warp *warp, const exec_strand *strand)
{
    const exec_spot spot = {&warp->launch->shared[strand->key >> 32], warp->block,
                            (uint32_t)strand->key};
    const exec_mbarrier state = exec_read_mbarrier(spot);

    buffer_format(text, "the mbarrier at offset %" PRIu64 " of ", spot.offset);
    exec_word_region(text, spot.region);
    if (state.is_valid)
        explain_counts(text, state);
    else
        buffer_string(text, ", which is not initialized");
}

void exec_poll_mbarrier(exec_warp *warp, exec_lanes lanes, exec_spot spot)
{
    static const exec_wait for_phase = {.explain = explain};

    exec_poll_for(warp, lanes, &for_phase,
                  map_pair((uint32_t)(spot.region - warp->launch->shared), (uint32_t)spot.offset));
}
