/* PTX ISA, "Data Movement and Conversion Instructions": ld, ldu, st and the cache's instructions.
 */
#include "exec/instructions/data/memory.h"

#include "exec/instructions/lanewise.h"
#include "exec/machine/access.h"
#include "exec/machine/strands.h"

/* The `data` of a load or a store. */
typedef struct transfer {
    const exec_operand *address, *values;
    exec_access access;
    uint32_t element_bytes; /* for each slot of the values */
    bool is_signed;
    bool is_strong; /* other threads may touch the bytes meanwhile */
} transfer;

EXEC_INLINE uint64_t read_element(const uint8_t *at, unsigned bytes, bool is_signed)
{
    const unsigned rest = 64 - 8 * bytes;
    uint64_t value = 0;

    memcpy(&value, at, bytes);
    return is_signed ? (uint64_t)((int64_t)(value << rest) >> rest) : value;
}

/* The general way, lane by lane. */

static uint64_t read_at_once(const void *at, unsigned bytes)
{
    switch (bytes) {
    case 1:
        return __atomic_load_n((const uint8_t *)at, __ATOMIC_ACQUIRE);
    case 2:
        return __atomic_load_n((const uint16_t *)at, __ATOMIC_ACQUIRE);
    case 4:
        return __atomic_load_n((const uint32_t *)at, __ATOMIC_ACQUIRE);
    default:
        return __atomic_load_n((const uint64_t *)at, __ATOMIC_ACQUIRE);
    }
}

static void write_at_once(void *at, unsigned bytes, uint64_t value)
{
    switch (bytes) {
    case 1:
        __atomic_store_n((uint8_t *)at, (uint8_t)value, __ATOMIC_RELEASE);
        break;
    case 2:
        __atomic_store_n((uint16_t *)at, (uint16_t)value, __ATOMIC_RELEASE);
        break;
    case 4:
        __atomic_store_n((uint32_t *)at, (uint32_t)value, __ATOMIC_RELEASE);
        break;
    default:
        __atomic_store_n((uint64_t *)at, value, __ATOMIC_RELEASE);
    }
}

/* As on hardware, no other thread sees half of a strong vector: CUB's scans keep a flag and its
 * value in one. Past 8 bytes that takes a lock. */
static void move_whole(exec_warp *warp, const transfer *how, uint8_t *memory, uint64_t *words)
{
    const unsigned bytes = (unsigned)how->access.bytes, piece = (unsigned)exec_min(bytes, 8);
    const bool is_locked = how->is_strong && bytes > piece;

    if (is_locked)
        pthread_mutex_lock(&warp->launch->lock);
    for (unsigned i = 0; i * piece < bytes; i++) {
        if (how->access.direction == EXEC_READ)
            words[i] = read_at_once(memory + i * piece, piece);
        else
            write_at_once(memory + i * piece, piece, words[i]);
    }
    if (is_locked)
        pthread_mutex_unlock(&warp->launch->lock);
}

static void locate(exec_warp *warp, const transfer *how, exec_lanes lanes, uint8_t **data)
{
    uint64_t addresses[EXEC_LANES] = {0};

    FOR_EACH_LANE(lane, lanes)
    addresses[lane] = exec_address(warp, how->address, lane);
    exec_locate(warp, &how->access, lanes, addresses, data);
}

ROUTINE(load_each)
{
    const transfer *how = op->data;
    uint8_t *data[EXEC_LANES];
    uint64_t words[4] = {0}, seen = 0;

    locate(warp, how, lanes, data);
    FOR_EACH_LANE(lane, lanes)
    {
        move_whole(warp, how, data[lane], words);
        for (uint32_t i = 0; i < how->values->count; i++)
            exec_set(warp, how->values, i, lane,
                     read_element((uint8_t *)words + i * how->element_bytes, how->element_bytes,
                                  how->is_signed));
        seen = 31 * seen + (words[0] ^ (uintptr_t)data[lane]);
    }
    if (how->is_strong)
        exec_poll(warp, seen);
}

ROUTINE(store_each)
{
    const transfer *how = op->data;
    uint8_t *data[EXEC_LANES];
    uint64_t words[4] = {0};

    locate(warp, how, lanes, data);
    FOR_EACH_LANE(lane, lanes)
    {
        for (uint32_t i = 0; i < how->values->count; i++) {
            const uint32_t at = i * how->element_bytes;
            const uint64_t value = exec_get(warp, how->values, i, lane);

            memcpy((uint8_t *)words + at,
                   exec_is_sink(how->values, i) ? data[lane] + at : (const uint8_t *)&value,
                   how->element_bytes);
        }
        move_whole(warp, how, data[lane], words);
    }
}

/* The fast way, for weak accesses in which all lanes touch one region. */

enum {
    GROUP = 8, /* lanes that one of the host's vectors holds */
    CACHE_LINE = 64,
    LOOKAHEAD = 1024,
    /* Offsets have 32 bits. They count from at most this far before the first lane's address. */
    REACH = 1 << 29
};

typedef uint32_t word_group __attribute__((vector_size(GROUP * 4), may_alias, aligned(4)));

typedef struct footprint {
    uint8_t *bytes;
    _Alignas(32) uint32_t offsets[EXEC_LANES]; /* from there; an idle lane has an active one's */
} footprint;

/* False if a lane's base is too far from that of the first, whose offset is `leading`. */
EXEC_INLINE bool find_offsets(const exec_warp *warp, const exec_operand *address, uint64_t base,
                              uint32_t leading, exec_lanes lanes, uint32_t *offsets)
{
    const void *bases = exec_words(warp, address->slots[0]);
    const uint64_t shift = leading - base;
    uint32_t beyond = 0;

    if (address->cell == EXEC_WORD) {
        FOR_ALL_LANES(lane)
        offsets[lane] = exec_load_u32(bases, lane) + (uint32_t)shift;
    } else {
        FOR_ALL_LANES(lane)
        {
            const uint64_t offset = exec_load_u64(bases, lane) + shift;

            offsets[lane] = (uint32_t)offset;
            beyond |= (uint32_t)(offset >> 32) & -exec_load_pred(&lanes, lane);
        }
    }
    if (lanes != EXEC_ALL_LANES) {
        FOR_ALL_LANES(lane)
        offsets[lane] = exec_load_pred(&lanes, lane) ? offsets[lane] : leading;
    }
    return !beyond;
}

EXEC_INLINE void tell_observers(exec_warp *warp, const transfer *how, const exec_place *place,
                                exec_lanes lanes, uint64_t origin, const uint32_t *near)
{
    uint64_t offsets[EXEC_LANES];
    const exec_touch touch = {.op = warp->op,
                              .place = *place,
                              .direction = how->access.direction,
                              .bytes = how->access.bytes,
                              .lanes = lanes,
                              .offsets = offsets};

    FOR_ALL_LANES(lane)
    offsets[lane] = origin + near[lane];
    EXEC_NOTIFY(warp->launch, on_access, warp, &touch);
}

/* False if the access needs the general way, as it does to report a fault. */
EXEC_INLINE bool find_footprint(exec_warp *warp, const transfer *how, exec_lanes lanes,
                                footprint *found)
{
    const unsigned first = exec_first_lane(lanes);
    const uint64_t base = exec_get(warp, how->address, 0, first), bytes = how->access.bytes;
    const uint64_t leading = exec_generic(how->access.space, base + how->address->offset);
    const exec_place place = exec_place_at(warp, first, leading);
    const uint64_t offset = leading - place.start, origin = offset - exec_min(offset, REACH);
    uint32_t *offsets = found->offsets, faults = 0;

    if (!exec_place_allows(&place, &how->access, leading) ||
        ((place.start | leading) & (bytes - 1)) || (place.frame && !place.lane_stride) ||
        !find_offsets(warp, how->address, base, (uint32_t)(offset - origin), lanes, offsets))
        return false;

    const uint32_t last = (uint32_t)exec_min(place.region->size - bytes - origin, 2 * REACH);
    const uint32_t sign = UINT32_C(1) << 31, forbidden = sign | ((uint32_t)bytes - 1);

    FOR_ALL_LANES(lane)
    faults |= ((last - offsets[lane]) & sign) | (offsets[lane] & forbidden);
    if (faults)
        return false;
    if (warp->launch->observes_accesses)
        tell_observers(warp, how, &place, lanes, origin, offsets);
    found->bytes = place.bytes + origin;
    if (place.lane_stride) {
        FOR_ALL_LANES(lane)
        offsets[lane] += (uint32_t)lane * (uint32_t)place.lane_stride;
    }
    return true;
}

/* Whether, within each group of lanes, the offsets rise by `step`. */
EXEC_INLINE bool has_step(const footprint *it, uint32_t step)
{
    const word_group rise = (word_group){0, 1, 2, 3, 4, 5, 6, 7} * step;
    word_group others = {0};
    uint64_t parts[GROUP / 2];

    for (size_t lane = 0; lane < EXEC_LANES; lane += GROUP)
        others |= (*(const word_group *)&it->offsets[lane] - rise) ^ it->offsets[lane];
    memcpy(parts, &others, sizeof parts);
    return !(parts[0] | parts[1] | parts[2] | parts[3]);
}

EXEC_INLINE void gather(uint8_t *out, const uint8_t *start, const footprint *from, unsigned bytes,
                        bool is_signed)
{
    if (bytes >= 4 && has_step(from, bytes)) {
        /* The warps that follow mostly go on from here. */
        for (size_t at = 0; at < EXEC_LANES * bytes; at += CACHE_LINE)
            __builtin_prefetch((
                const void *)((uintptr_t)start + from->offsets[0] + LOOKAHEAD +
                              at)); /* NOLINT(performance-no-int-to-ptr): it may lie past the end */
        for (size_t lane = 0; lane < EXEC_LANES; lane += GROUP)
            for (size_t at = 0; at < GROUP * bytes; at += sizeof(word_group))
                *(word_group *)(void *)(out + lane * bytes + at) =
                    *(const word_group *)(const void *)(start + from->offsets[lane] + at);
    } else if (bytes == 8) {
        for (size_t lane = 0; lane < EXEC_LANES; lane++)
            exec_store_u64(out, lane, read_element(start + from->offsets[lane], bytes, false));
    } else {
        const bool is_uniform = has_step(from, 0);

        for (size_t lane = 0; lane < EXEC_LANES; lane += GROUP) {
#define AT(i) (uint32_t) read_element(start + from->offsets[lane + (i)], bytes, is_signed)
            word_group *group = (void *)(out + lane * EXEC_WORD);

            if (is_uniform)
                *group = (word_group){0} + AT(0);
            else
                *group = (word_group){AT(0), AT(1), AT(2), AT(3), AT(4), AT(5), AT(6), AT(7)};
#undef AT
        }
    }
}

EXEC_INLINE void load(exec_warp *warp, const exec_op *op, exec_lanes lanes, unsigned bytes,
                      bool is_signed)
{
    const transfer *how = op->data;
    footprint from;

    if (!find_footprint(warp, how, lanes, &from)) {
        load_each.portable(warp, op, lanes);
        return;
    }
    for (uint32_t i = 0; i < how->values->count; i++) {
        const exec_slot slot = how->values->slots[i];
        exec_results spare;

        gather(exec_open(warp, slot, lanes, &spare), from.bytes + i * bytes, &from, bytes,
               is_signed);
        exec_close(warp, slot, lanes, &spare, bytes == 8 ? EXEC_LONG : EXEC_WORD);
    }
}

EXEC_INLINE void store(exec_warp *warp, const exec_op *op, exec_lanes lanes, unsigned bytes)
{
    const transfer *how = op->data;
    footprint to;

    if (warp->worker->is_probing || !find_footprint(warp, how, lanes, &to)) {
        store_each.portable(warp, op, lanes);
        return;
    }
    for (uint32_t i = 0; i < how->values->count; i++) {
        const uint8_t *values = warp->registers + how->values->slots[i];
        uint8_t *start = to.bytes + i * bytes;

        if (bytes >= 4 && lanes == EXEC_ALL_LANES && has_step(&to, bytes)) {
            for (size_t lane = 0; lane < EXEC_LANES; lane += GROUP)
                memcpy(start + to.offsets[lane], values + lane * bytes, GROUP * bytes);
        } else {
            FOR_EACH_LANE(lane, lanes)
            memcpy(start + to.offsets[lane], values + lane * exec_max(bytes, EXEC_WORD), bytes);
        }
    }
}

#define LOAD(name, bytes, is_signed)                                                               \
    VECTOR_ROUTINE(name)                                                                           \
    {                                                                                              \
        load(warp, op, lanes, bytes, is_signed);                                                   \
    }
#define STORE(name, bytes)                                                                         \
    VECTOR_ROUTINE(name)                                                                           \
    {                                                                                              \
        store(warp, op, lanes, bytes);                                                             \
    }

LOAD(load_u8, 1, false)
LOAD(load_s8, 1, true)
LOAD(load_u16, 2, false)
LOAD(load_s16, 2, true)
LOAD(load_32, 4, false)
LOAD(load_64, 8, false)
STORE(store_8, 1)
STORE(store_16, 2)
STORE(store_32, 4)
STORE(store_64, 8)

/* A kernel's parameter, at the offset `mode`. */
VECTOR_ROUTINE(load_parameter)
{
    const uint8_t *at = warp->launch->parameters.bytes + op->mode;
    const exec_cell cell = op->operands[0].cell;
    exec_results spare;
    void *out = exec_open(warp, op->slots[0], lanes, &spare);

    if (cell == EXEC_LONG) {
        const uint64_t value = read_element(at, 8, false);

        FOR_ALL_LANES(lane)
        exec_store_u64(out, lane, value);
    } else {
        const uint32_t value = (uint32_t)read_element(at, 4, false);

        FOR_ALL_LANES(lane)
        exec_store_u32(out, lane, value);
    }
    exec_close(warp, op->slots[0], lanes, &spare, cell);
}

static const exec_routine *fastest(const exec_preparation *with, exec_op *op, const transfer *how)
{
    static const exec_routine *const loads[2][4] = {{&load_u8, &load_u16, &load_32, &load_64},
                                                    {&load_s8, &load_s16, &load_32, &load_64}};
    static const exec_routine *const stores[4] = {&store_8, &store_16, &store_32, &store_64};
    const unsigned width = (unsigned)__builtin_ctz(how->element_bytes);
    const uint64_t offset = how->address->value + how->address->offset - EXEC_PARAM_START;
    bool is_plain = !how->is_strong;

    for (uint32_t i = 0; how->access.direction == EXEC_WRITE && i < how->values->count; i++)
        is_plain &= !exec_is_sink(how->values, i);
    if (how->access.direction == EXEC_WRITE)
        return is_plain ? stores[width] : &store_each;
    if (how->access.space == ISA_SPACE_PARAM && how->address->is_constant &&
        how->values->count == 1 && how->element_bytes >= 4 && offset % how->element_bytes == 0 &&
        exec_fits(offset, how->element_bytes, with->program->kernel->info.parameter_bytes)) {
        op->mode = (uint32_t)offset;
        op->reads_parameter = true;
        return &load_parameter;
    }
    return is_plain ? loads[how->is_signed][width] : &load_each;
}

static void prepare_transfer(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    const bool is_store = spelling->operation == ISA_OPERATION_store;
    transfer *how = ARENA_NEW(with->memory, transfer);

    how->address = &op->operands[!is_store];
    how->values = &op->operands[is_store];
    how->access = exec_access_of(how->address);
    how->element_bytes = (uint32_t)how->access.bytes / how->values->count;
    how->is_signed = isa_type_kind_of(spelling->types[0]) == ISA_KIND_SIGNED;
    /* Older code polls through the level-2 cache. */
    how->is_strong = spelling->ordering != ISA_ORDERING_weak || isa_has(spelling, ISA_MOD_cv) ||
                     isa_has(spelling, ISA_MOD_cg);
    op->data = how;
    op->run = exec_choose(fastest(with, op, how), with->has_avx2);
}

ROUTINE(store_zeroes)
{
    exec_access access = exec_access_of(&op->operands[0]);

    access.alignment = 8;
    FOR_EACH_LANE(lane, lanes)
    {
        access.bytes = exec_get(warp, &op->operands[1], 0, lane);
        memset(exec_locate_one(warp, &access, lane, exec_address(warp, &op->operands[0], lane)), 0,
               access.bytes);
    }
}

/* The bytes may then hold anything, so also what they held. */
ROUTINE(discard)
{
    uint8_t *data[EXEC_LANES];

    exec_locate_operand(warp, &op->operands[0], lanes, data);
}

/* There is no cache, and a hint for one never faults. */
ROUTINE(hint)
{
}

ROUTINE(create_policy)
{
    FOR_EACH_LANE(lane, lanes)
    exec_set(warp, &op->operands[0], 0, lane, 0);
}

exec_binding exec_bind_memory(const ir_form *form)
{
    const isa_spelling *spelling = form->spelling;

    switch (spelling->opcode) {
    case ISA_OP_ld:
    case ISA_OP_ldu:
    case ISA_OP_st:
        if (spelling->operation == ISA_OPERATION_load || spelling->operation == ISA_OPERATION_store)
            return (exec_binding){.routine = &load_each, .prepare = prepare_transfer};
        return (exec_binding){.routine = isa_has(spelling, ISA_MOD_bulk) ? &store_zeroes : NULL};
    case ISA_OP_prefetch:
    case ISA_OP_prefetchu:
    case ISA_OP_applypriority:
        return (exec_binding){.routine = &hint};
    case ISA_OP_discard:
        return (exec_binding){.routine = &discard};
    case ISA_OP_createpolicy:
        return (exec_binding){.routine = &create_policy};
    default:
        return (exec_binding){0};
    }
}
