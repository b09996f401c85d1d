/* PTX ISA, "Data Movement and Conversion Instructions": ld, ldu, st and the cache's instructions.
 */
#include "exec/instructions/data/memory.h"

#include "exec/instructions/data/runs.h"
#include "exec/instructions/data/scattered.h"
#include "exec/machine/strands.h"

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
static void move_whole(exec_warp *warp, const exec_transfer_plan *how, uint8_t *memory,
                       uint64_t *words)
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

static void locate(exec_warp *warp, const exec_transfer_plan *how, exec_lanes lanes, uint8_t **data)
{
    uint64_t addresses[EXEC_LANES] = {0};

    FOR_EACH_LANE(lane, lanes)
        addresses[lane] = exec_address(warp, how->address, lane);
    exec_locate(warp, &how->access, lanes, addresses, data);
}

static void keep_vigil(exec_worker *worker, const exec_op *op, uint64_t seen)
{
    const exec_region *region = worker->recent_regions[op->number];
    const exec_vigil last = worker->vigil;

    if (region && region->space == ISA_SPACE_GLOBAL)
        worker->vigil = (exec_vigil){region, seen, seen == last.seen ? last.repeats + 1 : 0};
}

ROUTINE(load_each)
{
    const exec_transfer_plan *how = op->data;
    uint8_t *data[EXEC_LANES];
    uint64_t words[4] = {0}, seen = 0;

    locate(warp, how, lanes, data);
    FOR_EACH_LANE(lane, lanes) {
        move_whole(warp, how, data[lane], words);
        for (uint32_t i = 0; i < how->values->count; i++)
            exec_set(warp, how->values, i, lane,
                     exec_read_element((uint8_t *)words + i * how->element_bytes,
                                       how->element_bytes, how->is_signed));
        seen = 31 * seen + (words[0] ^ (uintptr_t)data[lane]);
    }
    if (!how->is_strong)
        return;
    exec_poll(warp, seen);
    keep_vigil(warp->worker, op,
               hash_mix((uintptr_t)data[EXEC_LANES - 1 - __builtin_clz(lanes)], words[0]));
}

ROUTINE(store_each)
{
    const exec_transfer_plan *how = op->data;
    uint8_t *data[EXEC_LANES];
    uint64_t words[4] = {0};

    locate(warp, how, lanes, data);
    FOR_EACH_LANE(lane, lanes) {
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

/* A kernel's parameter, at the offset `mode`. */
VECTOR_ROUTINE(load_parameter)
{
    const uint8_t *at = warp->launch->parameters.bytes + op->mode;
    const exec_cell cell = op->operands[0].cell;
    void *out = exec_open(warp, op->slots[0], lanes);

    if (cell == EXEC_LONG) {
        const uint64_t value = exec_read_element(at, 8, false);

        FOR_ALL_LANES(lane)
            exec_store_u64(out, lane, value);
    } else {
        const uint32_t value = (uint32_t)exec_read_element(at, 4, false);

        FOR_ALL_LANES(lane)
            exec_store_u32(out, lane, value);
    }
    exec_close(warp, op->slots[0], lanes, cell);
}

static const exec_routine *fastest(const exec_preparation *with, exec_op *op,
                                   const exec_transfer_plan *how)
{
    const uint64_t offset = how->address->value + how->address->offset - EXEC_PARAM_START;
    bool is_plain = !how->is_strong;

    for (uint32_t i = 0; how->access.direction == EXEC_WRITE && i < how->values->count; i++)
        is_plain &= !exec_is_sink(how->values, i);
    if (how->access.direction == EXEC_READ && how->access.space == ISA_SPACE_PARAM &&
        how->address->is_constant && how->values->count == 1 && how->element_bytes >= 4 &&
        offset % how->element_bytes == 0 &&
        exec_fits(offset, how->element_bytes, with->program->kernel->info.parameter_bytes)) {
        op->mode = (uint32_t)offset;
        op->reads_parameter = true;
        return &load_parameter;
    }
    if (!is_plain)
        return how->access.direction == EXEC_WRITE ? &store_each : &load_each;
    return exec_routine_for_runs(how) ? exec_routine_for_runs(how)
                                      : exec_routine_for_scattered(how);
}

static void prepare_transfer(const exec_preparation *with, exec_op *op)
{
    const isa_spelling *spelling = exec_spelling(op);
    const bool is_store = spelling->operation == ISA_OPERATION_store;
    exec_transfer_plan *how = ARENA_NEW(with->memory, exec_transfer_plan);

    how->address = &op->operands[!is_store];
    how->values = &op->operands[is_store];
    how->access = exec_access_of(how->address);
    how->element_bytes = (uint32_t)how->access.bytes / how->values->count;
    how->is_signed = isa_type_kind_of(spelling->types[0]) == ISA_KIND_SIGNED;
    /* Older code polls through the level-2 cache. */
    how->is_strong = spelling->ordering != ISA_ORDERING_weak || isa_has(spelling, ISA_MOD_cv) ||
                     isa_has(spelling, ISA_MOD_cg);
    how->scattered = exec_choose(exec_routine_for_scattered(how), with->has_avx2);
    how->lane_by_lane = (is_store ? store_each : load_each).portable;
    op->data = how;
    op->run = exec_choose(fastest(with, op, how), with->has_avx2);
}

ROUTINE(store_zeroes)
{
    exec_access access = exec_access_of(&op->operands[0]);

    access.alignment = 8;
    FOR_EACH_LANE(lane, lanes) {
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
