#include "exec/instructions/data/runs.h"

enum {
    GROUPS = EXEC_LANES / EXEC_GROUP,
    CACHE_LINE = 64,
    LOOKAHEAD = 1024
};

typedef uint64_t long_group __attribute__((vector_size(sizeof(exec_group)), may_alias, aligned(4)));

/* What a routine is compiled for. */
typedef struct shape {
    bool is_store;
    exec_cell address, value;
} shape;

EXEC_INLINE uint64_t base_of(const void *bases, size_t lane, shape it)
{
    return it.address == EXEC_WORD ? exec_load_u32(bases, lane) : exec_load_u64(bases, lane);
}

/* Whether, within each group of lanes, the addresses rise by `step`. */
EXEC_INLINE bool has_step(const void *bases, shape it, uint32_t step)
{
    const exec_group *words = bases;
    const long_group *longs = bases, rise = (long_group){0, 1, 2, 3} * step;
    exec_group others = {0};

    for (size_t i = 0; i < GROUPS; i++) {
        const uint64_t first = base_of(bases, i * EXEC_GROUP, it);

        if (it.address == EXEC_WORD)
            others |= (words[i] - (uint32_t)first) ^ ((exec_group){0, 1, 2, 3, 4, 5, 6, 7} * step);
        else
            others |= (exec_group)(((longs[2 * i] - first) ^ rise) |
                                   ((longs[2 * i + 1] - first) ^ (rise + 4 * step)));
    }
    return exec_is_zero(&others);
}

/* Finds where each group starts in the region. False unless all have room for `bytes`. */
EXEC_INLINE bool find_starts(const exec_shortcut *known, const void *bases, shape it,
                             uint64_t bytes, uint64_t starts[GROUPS])
{
    uint64_t furthest = 0, bits = 0;

    for (size_t i = 0; i < GROUPS; i++) {
        starts[i] = base_of(bases, i * EXEC_GROUP, it) - known->start;
        furthest = exec_max(furthest, starts[i]);
        bits |= starts[i];
    }
    return bits % it.value == 0 && exec_fits(furthest, bytes, known->size);
}

EXEC_INLINE void move(void *values, uint8_t *memory, size_t bytes, shape it)
{
    memcpy(it.is_store ? memory : values, it.is_store ? values : memory, bytes);
}

EXEC_INLINE void move_runs(uint8_t *values, uint8_t *memory, const uint64_t *starts, shape it)
{
    const size_t run = (size_t)EXEC_GROUP * it.value;

    /* The warps that follow mostly go on from here. */
    for (size_t at = 0; !it.is_store && it.address == EXEC_LONG && at < GROUPS * run;
         at += CACHE_LINE)
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end. */
        __builtin_prefetch((const void *)((uintptr_t)memory + starts[0] + LOOKAHEAD + at));
    for (size_t i = 0; i < GROUPS; i++) {
        for (size_t at = 0; at < run; at += sizeof(exec_group)) {
            exec_group *mine = (void *)(values + i * run + at),
                       *theirs = (void *)(memory + starts[i] + at);

            *(it.is_store ? theirs : mine) = *(it.is_store ? mine : theirs);
        }
    }
}

EXEC_INLINE void broadcast(void *values, const uint8_t *memory, const uint64_t *starts, shape it)
{
    exec_group *words = values;
    long_group *longs = values;

    for (size_t i = 0; i < GROUPS; i++) {
        const uint64_t value = exec_read_element(memory + starts[i], it.value, false);

        if (it.value == EXEC_WORD)
            words[i] = (exec_group){0} + (uint32_t)value;
        else
            longs[2 * i] = longs[2 * i + 1] = (long_group){0} + value;
    }
}

EXEC_INLINE uint8_t *bytes_of(const exec_warp *warp, const exec_shortcut *known)
{
    return known->bytes ? known->bytes : warp->block->shared + known->offset;
}

EXEC_INLINE void tell_observers(exec_warp *warp, const void *bases, exec_lanes lanes, bool has_runs,
                                shape it)
{
    const exec_shortcut *known = &warp->worker->shortcuts[warp->op->number];
    const uint64_t start = known->start;
    uint64_t offsets[EXEC_LANES];

    if (!warp->launch->observes_accesses)
        return;
    FOR_ALL_LANES(lane)
        offsets[lane] = base_of(bases, lane, it) - start;

    const exec_touch touch = {.op = warp->op,
                              .place = {known->region, known->region->start, bytes_of(warp, known),
                                        .block = known->bytes ? NULL : warp->block},
                              .direction = it.is_store ? EXEC_WRITE : EXEC_READ,
                              .bytes = it.value,
                              .lanes = lanes,
                              .offsets = offsets,
                              .has_runs = has_runs};

    EXEC_NOTIFY(warp->launch, on_access, warp, &touch);
}

/* The op's slots are the address and the value, in the order of its operands. */
EXEC_INLINE bool try_shortcut(exec_warp *warp, const exec_op *op, exec_lanes lanes, shape it)
{
    const exec_shortcut *known = &warp->worker->shortcuts[op->number];
    const void *bases = exec_words(warp, op->slots[!it.is_store]);
    uint8_t *values = warp->registers + op->slots[it.is_store];
    uint8_t *memory = bytes_of(warp, known);
    uint64_t starts[GROUPS];

    if (known->size == 0)
        return false;
    if (lanes != EXEC_ALL_LANES) {
        const size_t lane = exec_first_lane(lanes);
        const uint64_t start = base_of(bases, lane, it) - known->start;

        if ((lanes & (lanes - 1)) || start % it.value || !exec_fits(start, it.value, known->size))
            return false;
        tell_observers(warp, bases, lanes, false, it);
        move(values + lane * it.value, memory + start, it.value, it);
    } else if (has_step(bases, it, it.value) &&
               find_starts(known, bases, it, (uint64_t)EXEC_GROUP * it.value, starts)) {
        tell_observers(warp, bases, lanes, true, it);
        move_runs(values, memory, starts, it);
    } else if (!it.is_store && has_step(bases, it, 0) &&
               find_starts(known, bases, it, it.value, starts)) {
        tell_observers(warp, bases, lanes, false, it);
        broadcast(values, memory, starts, it);
    } else {
        return false;
    }
    return true;
}

#define TRANSFER(name, ...)                                                                        \
    VECTOR_ROUTINE(name)                                                                           \
    {                                                                                              \
        if (!try_shortcut(warp, op, lanes, (shape){__VA_ARGS__}))                                  \
            ((const exec_transfer_plan *)op->data)->scattered(warp, op, lanes);                    \
    }

TRANSFER(load_word_near, false, EXEC_WORD, EXEC_WORD)
TRANSFER(load_long_near, false, EXEC_WORD, EXEC_LONG)
TRANSFER(load_word_far, false, EXEC_LONG, EXEC_WORD)
TRANSFER(load_long_far, false, EXEC_LONG, EXEC_LONG)
TRANSFER(store_word_near, true, EXEC_WORD, EXEC_WORD)
TRANSFER(store_long_near, true, EXEC_WORD, EXEC_LONG)
TRANSFER(store_word_far, true, EXEC_LONG, EXEC_WORD)
TRANSFER(store_long_far, true, EXEC_LONG, EXEC_LONG)

const exec_routine *exec_routine_for_runs(const exec_transfer_plan *how)
{
    static const exec_routine *const routines[2][2][2] = {
        {{&load_word_near, &load_long_near}, {&load_word_far, &load_long_far}},
        {{&store_word_near, &store_long_near}, {&store_word_far, &store_long_far}}};

    if (how->values->count > 1 || how->element_bytes < EXEC_WORD)
        return NULL;
    return routines[how->access.direction == EXEC_WRITE][how->address->cell == EXEC_LONG]
                   [how->element_bytes == EXEC_LONG];
}
