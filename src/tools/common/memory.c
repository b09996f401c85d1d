#include "tools/common/memory.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_SIZE = 2 * 1024 * 1024,
    SMALLEST_MAPPED_BLOCK = 512 * 1024,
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

void keep_freed_memory(size_t expected)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK + HUGE_PAGE_SIZE);
    mallopt(M_TRIM_THRESHOLD, 4 * LARGEST_HEAP_BLOCK);
    /* The heap keeps the advice that this block got, so small blocks lie in huge pages too. */
    if (expected >= 2 * (size_t)HUGE_PAGE_SIZE)
        free(reallocate_large(NULL, expected < LARGEST_HEAP_BLOCK ? expected : LARGEST_HEAP_BLOCK));
#else
    (void)expected;
#endif
}

void return_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, SMALLEST_MAPPED_BLOCK);
    mallopt(M_TRIM_THRESHOLD, HUGE_PAGE_SIZE);
#endif
}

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
