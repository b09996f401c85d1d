#include "tools/common/memory.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    SMALLEST_MAPPED_BLOCK = 512 * 1024,
    MOST_MAPPED_BLOCKS = 65536,           /* glibc's default */
    LARGEST_ROOM = 48 * 1024 * 1024,      /* the heap of a thread holds 64 MiB */
    LARGEST_HEAP_BLOCK = 30 * 1024 * 1024 /* glibc maps those of 32 MiB, whatever it is told */
};

void *reallocate_large(void *block, size_t size)
{
    char *resized = realloc(block, size);

    /* From the start of its first page, or the mapping would split and realloc() have to copy. */
    if (resized && size >= HUGE_PAGE_SIZE) {
        const size_t lead = (uintptr_t)resized % (size_t)sysconf(_SC_PAGESIZE);
        madvise(resized - lead, lead + size, MADV_HUGEPAGE);
    }
    return resized;
}

#ifdef __GLIBC__
void expect_input(size_t length)
{
    /* Each thread has a heap. More room for a later text would only spread it out. */
    static _Thread_local bool has_room;
    /* Never touched. It takes the latest heap up to where a huge page can start. */
    static void *_Atomic padding;
    /* The text, the tree and the side tables fit. */
    const size_t pages = (length < LARGEST_ROOM / 5 ? length * 5 : LARGEST_ROOM) / HUGE_PAGE_SIZE;

    if (pages < 3 || has_room)
        return;
    has_room = true;
    /* The heap keeps the advice that this block got, and malloc() maps a large block only when the
     * heap has no room. */
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_HEAP_BLOCK);
    mallopt(M_MMAP_MAX, 0);
    char *room = reallocate_large(NULL, (pages + 1) * HUGE_PAGE_SIZE);

    if (room)
        free(atomic_exchange(&padding,
                             realloc(room, HUGE_PAGE_SIZE - (uintptr_t)room % HUGE_PAGE_SIZE)));
    mallopt(M_MMAP_MAX, MOST_MAPPED_BLOCKS);
}

void keep_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK + HUGE_PAGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_HEAP_BLOCK);
}

void return_freed_memory(void)
{
    mallopt(M_MMAP_THRESHOLD, SMALLEST_MAPPED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, HUGE_PAGE_SIZE);
}
#else
void expect_input(size_t length)
{
    (void)length;
}

void keep_freed_memory(void)
{
}

void return_freed_memory(void)
{
}
#endif

static void *reallocate(void *context, void *block, size_t size)
{
    (void)context;
    return reallocate_large(block, size);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

const ptx_allocator tool_allocator = {reallocate, release, NULL};
