#include "exec/machine/access.h"

#include <inttypes.h>

#include "exec/device/wording.h"
#include "exec/machine/report.h"

/* Among regions that are sorted by address; NULL if there are none. */
static const exec_region *nearest_of(const exec_region *regions, size_t count, uint64_t address)
{
    if (count == 0)
        return NULL;

    const exec_region *const end = regions + count;

    while (count > 1) {
        const size_t half = count / 2;

        regions += regions[half].start <= address ? half : 0;
        count -= half;
    }
    return regions + 1 < end &&
                   exec_distance(regions + 1, address) < exec_distance(regions, address)
               ? regions + 1
               : regions;
}

static exec_place shared_place(const exec_warp *warp, uint64_t address)
{
    const exec_launch *launch = warp->launch;
    const uint32_t owner = (uint32_t)address >> EXEC_SHARED_BITS;
    const bool is_remote = owner > 0 && owner <= launch->cluster_size;
    const uint64_t shift = is_remote ? (uint64_t)owner << EXEC_SHARED_BITS : 0;
    exec_block *block = is_remote ? &warp->block->cluster->blocks[owner - 1] : warp->block;
    const exec_region *region = nearest_of(launch->shared, launch->shared_count, address - shift);

    if (!region)
        return (exec_place){0};
    return (exec_place){.region = region,
                        .start = region->start + shift,
                        .bytes = block->shared + region->offset,
                        .block = block};
}

static exec_place local_place(exec_frame *frame, unsigned lane, uint64_t address)
{
    while (frame->caller && address - EXEC_LOCAL_WINDOW < frame->local_base)
        frame = frame->caller;

    const exec_function *function = frame->function;
    const uint64_t base = EXEC_LOCAL_WINDOW + frame->local_base;
    const exec_region *region = nearest_of(function->variables.items, function->variables.count,
                                           exec_max(address, base) - base);
    uint64_t distance = region ? exec_distance(region, exec_max(address, base) - base) : UINT64_MAX;
    exec_place place = {.region = region, .frame = frame};

    if (region) {
        place.start = base + region->start;
        place.bytes = frame->locals + region->offset;
        place.lane_stride = function->local_bytes;
    }
    for (const exec_alloca *added = frame->allocas ? frame->allocas[lane] : NULL;
         added && distance > 0; added = added->earlier) {
        if (exec_distance(&added->region, address) < distance) {
            distance = exec_distance(&added->region, address);
            place = (exec_place){.region = &added->region,
                                 .start = added->region.start,
                                 .bytes = added->region.bytes,
                                 .frame = frame};
        }
    }
    return place;
}

static exec_place whole_place(const exec_region *region)
{
    return (exec_place){.region = region, .start = region->start, .bytes = region->bytes};
}

/* The workers share the table of allocations and its lock, so each keeps what it has found. */
static const exec_region *nearest_global(exec_worker *worker, uint64_t address)
{
    exec_launch *launch = worker->launch;
    const exec_region **recent = worker->recent_globals;

    for (size_t i = 0; i < EXEC_RECENT_GLOBALS && recent[i]; i++) {
        if (address - recent[i]->start < recent[i]->size)
            return recent[i];
    }
    pthread_mutex_lock(&launch->lock);

    const exec_allocation *found = exec_nearest_allocation(&launch->device->allocations, address);

    pthread_mutex_unlock(&launch->lock);
    if (!found)
        return NULL;
    memmove(recent + 1, recent, (EXEC_RECENT_GLOBALS - 1) * sizeof(const exec_region *));
    return recent[0] = &found->region;
}

exec_place exec_find_place(exec_warp *warp, exec_frame *frame, unsigned lane, uint64_t address)
{
    exec_launch *launch = warp->launch;
    const isa_space space = exec_space_at(address);

    if (space == ISA_SPACE_SHARED)
        return shared_place(warp, address);
    if (space == ISA_SPACE_LOCAL)
        return local_place(frame, lane, address);
    if (space == ISA_SPACE_PARAM)
        return whole_place(&launch->parameters);

    const exec_region *region = nearest_global(warp->worker, address);

    return region && region->space == space ? whole_place(region) : (exec_place){0};
}

exec_place exec_find_and_remember(exec_warp *warp, unsigned lane, uint64_t address)
{
    const exec_place place = exec_find_place(warp, warp->frame, lane, address);

    if (place.region && !place.frame && place.start == place.region->start &&
        !place.region->is_freed)
        warp->worker->recent_regions[warp->op->number] = place.region;
    return place;
}

static const char *objection_to(const exec_access *access, const exec_region *region)
{
    if (region->is_read_only && (access->direction & EXEC_WRITE))
        return "read-only";
    return access->space == ISA_SPACE_GLOBAL ? "not global memory"
                                             : "local memory, where nothing is atomic";
}

static _Noreturn void refuse(exec_warp *warp, const exec_access *access, unsigned lane,
                             uint64_t address, const exec_place *place)
{
    static const char *const verbs[] = {
        [EXEC_READ] = "read", [EXEC_WRITE] = "write", [EXEC_UPDATE] = "update"};
    const exec_region *region = place->region;
    const bool is_allowed = exec_place_allows(place, access, address);
    buffer text = {.memory = warp->worker->memory};
    exec_region seen = {0};

    if (region) {
        memcpy(&seen, region, sizeof seen);
        seen.start = place->start;
    }
    buffer_format(&text, "%s of %" PRIu64 " byte%s ", verbs[access->direction], access->bytes,
                  exec_plural(access->bytes));
    exec_word_position(&text, address, access->bytes, region ? &seen : NULL);
    if (is_allowed)
        buffer_format(&text, " is not aligned to %" PRIu64 " bytes", access->alignment);
    else if (region && !seen.is_freed && exec_fits(address - seen.start, access->bytes, seen.size))
        buffer_format(&text, ", which is %s", objection_to(access, region));
    exec_fault(warp, lane, is_allowed ? PTX_RUN_MISALIGNED : PTX_RUN_OUT_OF_BOUNDS, "%s",
               buffer_text(&text));
}

uint64_t exec_hash_bytes(const uint8_t *bytes, uint64_t size)
{
    uint64_t hash = 0;

    for (uint64_t at = 0; at < size; at++)
        hash = hash_mix(hash + 1, __atomic_load_n(&bytes[at], __ATOMIC_RELAXED));
    return hash;
}

NOT_INLINED static void watch(exec_worker *worker, const exec_touch *touch, uint8_t *const *data)
{
    const exec_place *place = &touch->place;
    const exec_region *region = place->region;

    FOR_EACH_LANE(lane, touch->lanes)
        VECTOR_PUSH(worker->memory, &worker->watches,
                    (exec_watch){.bytes = data[lane],
                                 .size = touch->bytes,
                                 .hash = exec_hash_bytes(data[lane], touch->bytes),
                                 .owner = place->lane_stride ? place->frame->function : NULL,
                                 .offset = region->offset + (uint32_t)touch->offsets[lane],
                                 .is_read = touch->direction & EXEC_READ,
                                 .is_written = touch->direction & EXEC_WRITE,
                                 .global = region->space == ISA_SPACE_GLOBAL ? region : NULL});
}

/* Whether another lane's address leads to the same place. Memory from `alloca` is one lane's. */
static bool is_common(const exec_place *place)
{
    return !place->frame || place->lane_stride > 0;
}

void exec_locate(exec_warp *warp, const exec_access *access, exec_lanes lanes,
                 const uint64_t addresses[EXEC_LANES], uint8_t *data[EXEC_LANES])
{
    uint64_t offsets[EXEC_LANES];

    while (lanes) {
        const unsigned first = exec_first_lane(lanes);
        const uint64_t leading = exec_generic(access->space, addresses[first]);
        exec_touch touch = {.op = warp->op,
                            .place = exec_place_at(warp, first, leading),
                            .direction = access->direction,
                            .bytes = access->bytes,
                            .offsets = offsets};
        const exec_place *place = &touch.place;

        if (!exec_place_allows(place, access, leading))
            refuse(warp, access, first, leading, place);
        FOR_EACH_LANE(lane, is_common(place) ? lanes : exec_lane_bit(first)) {
            const uint64_t address = exec_generic(access->space, addresses[lane]);

            offsets[lane] = address - place->start;
            if (lane != first && !exec_fits(offsets[lane], access->bytes, place->region->size))
                continue;
            if (address & (access->alignment - 1))
                refuse(warp, access, lane, address, place);
            data[lane] = place->bytes + lane * place->lane_stride + offsets[lane];
            touch.lanes |= exec_lane_bit(lane);
        }
        if (warp->worker->is_probing)
            watch(warp->worker, &touch, data);
        if (!access->is_unobserved)
            EXEC_NOTIFY(warp->launch, on_access, warp, &touch);
        lanes &= ~touch.lanes;
    }
}

uint8_t *exec_locate_one(exec_warp *warp, const exec_access *access, unsigned lane,
                         uint64_t address)
{
    uint64_t addresses[EXEC_LANES];
    uint8_t *data[EXEC_LANES];

    addresses[lane] = address;
    data[lane] = NULL;
    exec_locate(warp, access, exec_lane_bit(lane), addresses, data);
    return data[lane];
}

exec_access exec_access_of(const exec_operand *operand)
{
    const isa_operand *description = operand->description;
    exec_access access = {.space = description->space,
                          .direction = EXEC_READ,
                          .bytes = description->access.bytes,
                          .alignment = exec_max(description->access.alignment, 1)};

    if (description->role == ISA_ROLE_STORE)
        access.direction = EXEC_WRITE;
    else if (description->role == ISA_ROLE_UPDATE)
        access.direction = EXEC_UPDATE;
    return access;
}

void exec_locate_operand(exec_warp *warp, const exec_operand *operand, exec_lanes lanes,
                         uint8_t *data[EXEC_LANES])
{
    const exec_access access = exec_access_of(operand);
    uint64_t addresses[EXEC_LANES] = {0};

    FOR_EACH_LANE(lane, lanes)
        addresses[lane] = exec_address(warp, operand, lane);
    exec_locate(warp, &access, lanes, addresses, data);
}
