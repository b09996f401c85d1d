/* Growing arrays in an arena. A zeroed vector is empty. Growth moves the items. */
#ifndef PTX_SUPPORT_VECTOR_H
#define PTX_SUPPORT_VECTOR_H

#include "support/arena.h"

#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count, capacity;                                                                    \
    }

/* These evaluate `vector`, a pointer, more than once. */

/* Makes room for `extra` more items. */
#define VECTOR_RESERVE(memory, vector, extra)                                                      \
    (!RARELY((vector)->capacity - (vector)->count < (size_t)(extra))                               \
         ? (void)0                                                                                 \
         : (void)((vector)->items = vector_grow(                                                   \
                      memory, (vector)->items, &(vector)->capacity, (vector)->count + (extra),     \
                      sizeof *(vector)->items /* NOLINT(bugprone-sizeof-expression) */)))

/* The item, which may be a compound literal, must not itself use or change the vector's count. */
#define VECTOR_PUSH(memory, vector, ...)                                                           \
    (VECTOR_RESERVE(memory, vector, 1), (void)((vector)->items[(vector)->count++] = (__VA_ARGS__)))

/* Gives back the unused room of a vector that has stopped growing. In a large one it may lie in a
 * huge page, which counts in full. */
#define VECTOR_TRIM(memory, vector)                                                                \
    ((vector)->items =                                                                             \
         vector_trim(memory, (vector)->items, &(vector)->capacity, (vector)->count,                \
                     sizeof *(vector)->items /* NOLINT(bugprone-sizeof-expression) */))

#define VECTOR_POP(vector) ((vector)->items[--(vector)->count])
#define VECTOR_LAST(vector) ((vector)->items[(vector)->count - 1])

void *vector_grow(arena *memory, void *items, size_t *capacity, size_t needed, size_t item_size);
void *vector_trim(arena *memory, void *items, size_t *capacity, size_t count, size_t item_size);

/* A stable sort. Unlike qsort() it takes its memory from the arena. */
void sort_items(arena *memory, void *items, size_t count, size_t item_size,
                int (*compare)(const void *, const void *));

/* -1, 0 or 1, for comparison functions. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
