#include "support/arena.h"

#include <setjmp.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

/* Under AddressSanitizer each object gets a block of its own, so that overruns are seen. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define SEPARATE_OBJECTS
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(SEPARATE_OBJECTS)
enum {
    LARGE_OBJECT = 0
};
#else
enum {
    LARGE_OBJECT = 1024
};
#endif

enum {
    FIRST_CHUNK = 4096,
    LAST_CHUNK = 256 * 1024
};

/* Precedes each block from the allocator, and links it into its arena's ring. */
typedef struct block_header {
    alignas(max_align_t) struct block_header *previous;
    struct block_header *next;
    arena *owner;
} block_header;

typedef struct deferred {
    struct deferred *earlier;
    void (*cleanup)(void *);
    void *resource;
} deferred;

typedef struct attempt {
    jmp_buf landing;
    volatile ptx_status status;
} attempt;

struct arena {
    block_header blocks;
    ptx_allocator allocator;
    char *unused;
    size_t unused_size, chunk_size;
    deferred *cleanups;
    arena *root, *parent, *youngest_child, *older_sibling, *younger_sibling;
    uint64_t birth; /* orders the arenas under one root */
    /* Only in a root: */
    uint64_t births;
    attempt *attempt;
};

static void *default_reallocate(void *context, void *block, size_t size)
{
    (void)context;
    return realloc(block, size);
}

static void default_release(void *context, void *block)
{
    (void)context;
    free(block);
}

static arena *create(const ptx_allocator *allocator)
{
    static const ptx_allocator standard = {default_reallocate, default_release, NULL};

    if (!allocator)
        allocator = &standard;
    arena *memory = allocator->reallocate(allocator->context, NULL, sizeof *memory);
    if (!memory)
        return NULL;
    *memory = (arena){.allocator = *allocator, .chunk_size = FIRST_CHUNK, .root = memory};
    memory->blocks.previous = memory->blocks.next = &memory->blocks;
    return memory;
}

ptx_status arena_build(const ptx_allocator *allocator, arena_work *work, void *context)
{
    if (allocator && (!allocator->reallocate || !allocator->release))
        return PTX_ERROR_ARGUMENT;
    arena *memory = create(allocator);
    if (!memory)
        return PTX_ERROR_MEMORY;
    const ptx_status status = arena_try(memory, work, context);
    if (status != PTX_OK)
        arena_free(memory);
    return status;
}

typedef struct scratch_job {
    arena_work *work;
    void *context;
    arena *memory;
} scratch_job;

static void run_scratch_job(arena *memory, void *context)
{
    scratch_job *job = context;

    job->work(memory, job->context);
    job->memory = memory;
}

ptx_status arena_scratch(const ptx_allocator *allocator, arena_work *work, void *context)
{
    scratch_job job = {work, context, NULL};
    const ptx_status status = arena_build(allocator, run_scratch_job, &job);

    arena_free(job.memory);
    return status;
}

/* Arenas nest only a few deep. */
static void free_children_born_after(arena *memory, uint64_t birth) /* NOLINT(misc-no-recursion) */
{
    arena *child = memory->youngest_child;

    while (child && child->birth > birth) {
        arena *const older = child->older_sibling;
        arena_free(child);
        child = older;
    }
}

ptx_status arena_try(arena *memory, arena_work *work, void *context)
{
    arena *const root = memory->root;
    attempt *const outer = root->attempt;
    const uint64_t births = root->births;
    attempt this_attempt;

    this_attempt.status = PTX_OK;
    root->attempt = &this_attempt;
    if (setjmp(this_attempt.landing) == 0)
        work(memory, context);
    else
        free_children_born_after(memory, births);
    root->attempt = outer;
    return this_attempt.status;
}

void arena_fail(arena *memory, ptx_status status)
{
    memory->root->attempt->status = status;
    longjmp(memory->root->attempt->landing, 1);
}

void arena_require(arena *memory, ptx_status status)
{
    if (status != PTX_OK)
        arena_fail(memory, status);
}

arena *arena_child(arena *parent)
{
    arena *child = create(&parent->allocator);

    if (!child)
        arena_fail(parent, PTX_ERROR_MEMORY);
    child->root = parent->root;
    child->parent = parent;
    child->birth = ++parent->root->births;
    child->older_sibling = parent->youngest_child;
    if (child->older_sibling)
        child->older_sibling->younger_sibling = child;
    parent->youngest_child = child;
    return child;
}

static void leave_parent(arena *memory)
{
    if (memory->older_sibling)
        memory->older_sibling->younger_sibling = memory->younger_sibling;
    if (memory->younger_sibling)
        memory->younger_sibling->older_sibling = memory->older_sibling;
    else if (memory->parent)
        memory->parent->youngest_child = memory->older_sibling;
}

void arena_free(arena *memory) /* NOLINT(misc-no-recursion) */
{
    if (!memory)
        return;
    free_children_born_after(memory, 0);
    leave_parent(memory);
    for (const deferred *entry = memory->cleanups; entry; entry = entry->earlier)
        entry->cleanup(entry->resource);

    const ptx_allocator allocator = memory->allocator;
    for (block_header *block = memory->blocks.next, *next; block != &memory->blocks; block = next) {
        next = block->next;
        allocator.release(allocator.context, block);
    }
    allocator.release(allocator.context, memory);
}

const ptx_allocator *arena_allocator(const arena *memory)
{
    return &memory->allocator;
}

static void *try_resize(arena *memory, void *block, size_t count, size_t size)
{
    if (size != 0 && count > (SIZE_MAX - sizeof(block_header)) / size)
        return NULL;
    block_header *header = block ? (block_header *)block - 1 : NULL;
    header = memory->allocator.reallocate(memory->allocator.context, header,
                                          sizeof *header + count * size);
    if (!header)
        return NULL;
    if (!block)
        *header = (block_header){&memory->blocks, memory->blocks.next, memory};
    header->previous->next = header->next->previous = header;
    return header + 1;
}

void *arena_resize(arena *memory, void *block, size_t count, size_t size)
{
    void *resized = try_resize(memory, block, count, size);

    if (!resized)
        arena_fail(memory, PTX_ERROR_MEMORY);
    return resized;
}

void arena_release(void *block)
{
    if (!block)
        return;
    block_header *header = (block_header *)block - 1;
    const ptx_allocator *allocator = &header->owner->allocator;
    header->previous->next = header->next;
    header->next->previous = header->previous;
    allocator->release(allocator->context, header);
}

void arena_defer(arena *memory, void (*cleanup)(void *), void *resource)
{
    deferred *entry = try_resize(memory, NULL, 1, sizeof *entry);

    if (!entry) {
        cleanup(resource);
        arena_fail(memory, PTX_ERROR_MEMORY);
    }
    *entry = (deferred){memory->cleanups, cleanup, resource};
    memory->cleanups = entry;
}

/* Chunks are used from the top down, so that rounding the size left aligns the object. */
static void *take(arena *memory, size_t size, size_t alignment)
{
    if (size + 1 > LARGE_OBJECT)
        return arena_resize(memory, NULL, size, 1);
    if (size >= memory->unused_size) {
        memory->unused = arena_resize(memory, NULL, memory->chunk_size, 1);
        memory->unused_size = memory->chunk_size;
        if (memory->chunk_size < LAST_CHUNK)
            memory->chunk_size *= 2;
    }
    memory->unused_size = (memory->unused_size - size) & ~(alignment - 1);
    return memory->unused + memory->unused_size;
}

void *arena_array(arena *memory, size_t count, size_t size)
{
    if (size != 0 && count > (SIZE_MAX / 2) / size)
        arena_fail(memory, PTX_ERROR_MEMORY);
    return memset(take(memory, count * size, alignof(max_align_t)), 0, count * size);
}

char *arena_string(arena *memory, const char *text, size_t length)
{
    char *copy = take(memory, length + 1, 1);

    if (length > 0)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}
