/* Operations in which each lane computes one result from its own operands:
 *
 *     LANEWISE2(mul_wide_s32, s64, s32, s32, (int64_t)a * b)
 *
 * defines the exec_routine `mul_wide_s32`. The types are those of the result and of the sources
 * `a`, `b`, `c` and `d`: pred, u8, s8, u16, s16, u32, s32, u64, s64, f32 or f64. They are the op's
 * first slots, in order. The expression also has the op's `mode`.
 *
 * LANEWISE is vectorised. It computes idle lanes too, so the expression must be harmless for any
 * bits. SCALAR is the same, but loops over the active lanes and compiles in a fraction of the time:
 * use it for what is rare, or calls a function anyway. */
#ifndef PTX_EXEC_INSTRUCTIONS_LANEWISE_H
#define PTX_EXEC_INSTRUCTIONS_LANEWISE_H

#include "exec/instructions/binding.h"

/* The iterations of the next loop are independent: slots are the same, or do not overlap. */
#ifdef __clang__
#define EXEC_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define EXEC_INDEPENDENT _Pragma("GCC ivdep")
#endif

#define FOR_ALL_LANES(lane) EXEC_INDEPENDENT for (size_t(lane) = 0; (lane) < EXEC_LANES; (lane)++)

/* A table vectorises where a shift by the lane's number would not. */
static const uint32_t exec_lane_bits[EXEC_LANES] = {
    1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,  1U << 7,
    1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13, 1U << 14, 1U << 15,
    1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20, 1U << 21, 1U << 22, 1U << 23,
    1U << 24, 1U << 25, 1U << 26, 1U << 27, 1U << 28, 1U << 29, 1U << 30, 1U << 31};

/* Copies some lanes of a slot's worth of cells. */
void exec_blend(const exec_warp *warp, void *to, const void *from, exec_cell cell,
                exec_lanes lanes);

/* Sets to[lane] to from[sources[lane]], for all lanes. The two may be one slot. */
void exec_permute(const exec_warp *warp, exec_word *to, const exec_word *from,
                  const uint32_t *sources);

/* Where to write all 32 results for a slot: the slot itself if all lanes are active. One slot is
 * open at a time. */
EXEC_INLINE void *exec_open(const exec_warp *warp, exec_slot slot, exec_lanes lanes)
{
    return lanes == EXEC_ALL_LANES ? (void *)exec_words(warp, slot) : warp->worker->spare;
}

/* After that, gives the active lanes their results. */
EXEC_INLINE void exec_close(const exec_warp *warp, exec_slot slot, exec_lanes lanes, exec_cell cell)
{
    if (lanes != EXEC_ALL_LANES)
        exec_blend(warp, exec_words(warp, slot), warp->worker->spare, cell, lanes);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and statements. */

/* For each type T: exec_T, exec_load_T() and exec_store_T(). A predicate's store returns its bit.
 */
#define EXEC_LANE_TYPE(name, type, cell_type)                                                      \
    typedef type exec_##name;                                                                      \
    typedef cell_type __attribute__((may_alias)) exec_cell_##name;                                 \
    enum {                                                                                         \
        EXEC_CELL_##name = sizeof(cell_type)                                                       \
    };                                                                                             \
    EXEC_INLINE exec_##name exec_load_##name(const void *slot, size_t lane)                        \
    {                                                                                              \
        return (exec_##name)((const exec_cell_##name *)slot)[lane];                                \
    }                                                                                              \
    EXEC_INLINE exec_lanes exec_store_##name(void *slot, size_t lane, exec_##name value)           \
    {                                                                                              \
        ((exec_cell_##name *)slot)[lane] = (cell_type)value;                                       \
        return 0;                                                                                  \
    }

EXEC_LANE_TYPE(u8, uint8_t, uint32_t)
EXEC_LANE_TYPE(s8, int8_t, int32_t) /* NOLINT(bugprone-signed-char-misuse) */
EXEC_LANE_TYPE(u16, uint16_t, uint32_t)
EXEC_LANE_TYPE(s16, int16_t, int32_t)
EXEC_LANE_TYPE(u32, uint32_t, uint32_t)
EXEC_LANE_TYPE(s32, int32_t, int32_t)
EXEC_LANE_TYPE(u64, uint64_t, uint64_t)
EXEC_LANE_TYPE(s64, int64_t, int64_t)
EXEC_LANE_TYPE(f32, float, float)
EXEC_LANE_TYPE(f64, double, double)

/* 0 or 1. It is not a bool, which gcc vectorises badly. */
typedef uint32_t exec_pred;

enum {
    EXEC_CELL_pred = EXEC_PREDICATE
};

EXEC_INLINE exec_pred exec_load_pred(const void *slot, size_t lane)
{
    return (*(const exec_word *)slot & exec_lane_bits[lane]) != 0;
}

EXEC_INLINE exec_lanes exec_store_pred(void *slot EXEC_UNUSED, size_t lane, exec_pred value)
{
    return -(uint32_t)(value != 0) & exec_lane_bits[lane];
}

/* The place of a source. A predicate is copied, so that the loop need not read it again. */
#define EXEC_SOURCE(name, type, index)                                                             \
    const exec_word name##_bits = exec_predicate(warp, op->slots[index]);                          \
    const void *const name##_slot = (exec_cell)EXEC_CELL_##type == EXEC_PREDICATE                  \
                                        ? &name##_bits                                             \
                                        : exec_words(warp, op->slots[index]);
#define EXEC_VALUE(name, type)                                                                     \
    const exec_##type name EXEC_UNUSED = exec_load_##type(name##_slot, lane);

#define EXEC_LOOP(EACH, is_blended, result, sources, values, ...)                                  \
    {                                                                                              \
        const uint32_t mode EXEC_UNUSED = op->mode;                                                \
        const exec_lanes written = (is_blended) ? lanes : EXEC_ALL_LANES;                          \
        void *const out = exec_open(warp, op->slots[0], written);                                  \
        exec_lanes truths = 0;                                                                     \
        sources EACH                                                                               \
        {                                                                                          \
            values truths |= exec_store_##result(out, lane, (exec_##result)(__VA_ARGS__));         \
        }                                                                                          \
        if ((exec_cell)EXEC_CELL_##result == EXEC_PREDICATE)                                       \
            exec_set_predicate(warp, op->slots[0], lanes, truths);                                 \
        else                                                                                       \
            exec_close(warp, op->slots[0], written, (exec_cell)EXEC_CELL_##result);                \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#define EXEC_LANEWISE(name, ...)                                                                   \
    VECTOR_ROUTINE(name) EXEC_LOOP(FOR_ALL_LANES(lane), true, __VA_ARGS__)
#define EXEC_SCALAR(name, ...)                                                                     \
    ROUTINE(name) EXEC_LOOP(FOR_EACH_LANE(lane, lanes), false, __VA_ARGS__)

#define EXEC_SOURCES1(A) EXEC_SOURCE(a, A, 1)
#define EXEC_SOURCES2(A, B) EXEC_SOURCES1(A) EXEC_SOURCE(b, B, 2)
#define EXEC_SOURCES3(A, B, C) EXEC_SOURCES2(A, B) EXEC_SOURCE(c, C, 3)
#define EXEC_SOURCES4(A, B, C, D) EXEC_SOURCES3(A, B, C) EXEC_SOURCE(d, D, 4)
#define EXEC_VALUES1(A) EXEC_VALUE(a, A)
#define EXEC_VALUES2(A, B) EXEC_VALUES1(A) EXEC_VALUE(b, B)
#define EXEC_VALUES3(A, B, C) EXEC_VALUES2(A, B) EXEC_VALUE(c, C)
#define EXEC_VALUES4(A, B, C, D) EXEC_VALUES3(A, B, C) EXEC_VALUE(d, D)

#define LANEWISE1(name, R, A, ...)                                                                 \
    EXEC_LANEWISE(name, R, EXEC_SOURCES1(A), EXEC_VALUES1(A), __VA_ARGS__)
#define LANEWISE2(name, R, A, B, ...)                                                              \
    EXEC_LANEWISE(name, R, EXEC_SOURCES2(A, B), EXEC_VALUES2(A, B), __VA_ARGS__)
#define LANEWISE3(name, R, A, B, C, ...)                                                           \
    EXEC_LANEWISE(name, R, EXEC_SOURCES3(A, B, C), EXEC_VALUES3(A, B, C), __VA_ARGS__)
#define LANEWISE4(name, R, A, B, C, D, ...)                                                        \
    EXEC_LANEWISE(name, R, EXEC_SOURCES4(A, B, C, D), EXEC_VALUES4(A, B, C, D), __VA_ARGS__)

#define SCALAR1(name, R, A, ...)                                                                   \
    EXEC_SCALAR(name, R, EXEC_SOURCES1(A), EXEC_VALUES1(A), __VA_ARGS__)
#define SCALAR2(name, R, A, B, ...)                                                                \
    EXEC_SCALAR(name, R, EXEC_SOURCES2(A, B), EXEC_VALUES2(A, B), __VA_ARGS__)
#define SCALAR3(name, R, A, B, C, ...)                                                             \
    EXEC_SCALAR(name, R, EXEC_SOURCES3(A, B, C), EXEC_VALUES3(A, B, C), __VA_ARGS__)
#define SCALAR4(name, R, A, B, C, D, ...)                                                          \
    EXEC_SCALAR(name, R, EXEC_SOURCES4(A, B, C, D), EXEC_VALUES4(A, B, C, D), __VA_ARGS__)

#endif
