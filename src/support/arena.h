/* All of the library's memory, and its one way of failing.
 *
 * An arena owns what is allocated from it. Allocation never returns NULL: it unwinds to the
 * innermost arena_try() of the arena's root, which every public entry point that allocates sets
 * up. So code in between holds nothing but arena memory, and tests no allocation. */
#ifndef PTX_SUPPORT_ARENA_H
#define PTX_SUPPORT_ARENA_H

#include <ptx/core.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* For a rare path, so that the common one saves no registers for it. */
#define NOT_INLINED __attribute__((noinline))
/* For a hot loop that is made of small functions. */
#define ALL_INLINED __attribute__((flatten))
#define RARELY(condition) __builtin_expect(condition, 0)
#define PRINTF_LIKE(format_at, arguments_at)                                                       \
    __attribute__((format(printf, format_at, arguments_at)))

typedef struct arena arena;
typedef void arena_work(arena *memory, void *context);

/* Runs `work` with a new root arena. On success the work's result keeps that arena, and frees it
 * later; on failure it is freed here. A NULL allocator means realloc() and free(). */
ptx_status arena_build(const ptx_allocator *allocator, arena_work *work, void *context);

/* Runs `work` with a new root arena, and frees it. */
ptx_status arena_scratch(const ptx_allocator *allocator, arena_work *work, void *context);

/* Runs `work` on an arena that exists. On failure, children made meanwhile are freed. */
ptx_status arena_try(arena *memory, arena_work *work, void *context);

/* Ends the innermost try with `status`. */
_Noreturn void arena_fail(arena *memory, ptx_status status);

/* Fails unless `status` is PTX_OK: for calls of the public API from inside a try. */
void arena_require(arena *memory, ptx_status status);

/* An arena that is freed with its parent, or sooner, and fails to the same try. */
arena *arena_child(arena *parent);

/* Accepts NULL. */
void arena_free(arena *memory);

/* Calls `cleanup` when the arena is freed, or at once if that cannot be recorded. Latest first. */
void arena_defer(arena *memory, void (*cleanup)(void *), void *resource);

const ptx_allocator *arena_allocator(const arena *memory);

/* Zeroed and aligned for any type. */
void *arena_array(arena *memory, size_t count, size_t size);
#define ARENA_NEW(memory, type) ((type *)arena_array(memory, 1, sizeof(type)))
#define ARENA_ARRAY(memory, type, count) ((type *)arena_array(memory, count, sizeof(type)))

/* A copy with a NUL after it. */
char *arena_string(arena *memory, const char *text, size_t length);

/* Like realloc() and free(), for blocks that grow. Others cannot be resized or released. */
void *arena_resize(arena *memory, void *block, size_t count, size_t size);
void arena_release(void *block);

#endif
