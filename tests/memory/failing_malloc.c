/* A library to preload, which makes one allocation of a program fail.
 *
 *   FAILING_ALLOCATION  its number, from 1. Of those from one call stack only the first counts.
 *   FAILURE_MARK        a folder to make when it has failed
 */
#include <errno.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

enum {
    STACK_DEPTH = 8,
    SEEN_BITS = 16
};

static atomic_long allocations_left;
static const char *mark;

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("FAILING_ALLOCATION");
    void *frame;

    backtrace(&frame, 1); /* the first call allocates */
    mark = getenv("FAILURE_MARK");
    allocations_left = number && mark ? strtol(number, NULL, 10) : 0;
}

static bool is_new_stack(void)
{
    static atomic_bool is_seen[1 << SEEN_BITS];
    void *frames[STACK_DEPTH];
    uint64_t key = 0;

    /* The place within its page does not depend on where the code was loaded. */
    for (int depth = backtrace(frames, STACK_DEPTH); depth-- > 0;)
        key = (key + (uintptr_t)frames[depth] % 4096) * UINT64_C(0x9e3779b97f4a7c15);
    return !atomic_exchange(&is_seen[key >> (64 - SEEN_BITS)], true);
}

static bool should_fail(void)
{
    if (allocations_left <= 0 || !is_new_stack() || --allocations_left != 0)
        return false;
    mkdir(mark, S_IRWXU);
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);

void *malloc(size_t size)
{
    return should_fail() ? NULL : __libc_malloc(size);
}

void *calloc(size_t count, size_t size)
{
    return should_fail() ? NULL : __libc_calloc(count, size);
}

void *realloc(void *block, size_t size)
{
    return should_fail() ? NULL : __libc_realloc(block, size);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
