/* Puts a malloc() that can be made to fail before the C library's. One file of a program includes
 * it, and defines add_tests() only if CAN_FAIL_MALLOC. */
#ifndef TESTS_FAILING_MALLOC_H
#define TESTS_FAILING_MALLOC_H

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "sanitizers.h"
#include "support/harness.h"

/* A sanitizer has its own malloc(), and only glibc's has other names to reach it by. */
#if !defined(__GLIBC__) || defined(HAS_ADDRESS_SANITIZER) || defined(HAS_THREAD_SANITIZER)

void add_tests(TCase *tests)
{
    (void)tests;
    puts("skipped: malloc() cannot be replaced in this build");
}

#else
#define CAN_FAIL_MALLOC

/* The calls up to and including the one that fails; 0 if none will. */
static size_t calls_left;
static bool keeps_failing, is_exhausted;
static size_t live_blocks;

static bool should_fail(void)
{
    if (!is_exhausted && (calls_left == 0 || --calls_left > 0))
        return false;
    is_exhausted = keeps_failing;
    errno = ENOMEM;
    return true;
}

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

PTX_API void *malloc(size_t size)
{
    return should_fail() ? NULL : counted(__libc_malloc(size));
}

PTX_API void *calloc(size_t count, size_t size)
{
    return should_fail() ? NULL : counted(__libc_calloc(count, size));
}

PTX_API void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    return should_fail() ? NULL : __libc_realloc(block, size);
}

PTX_API void free(void *block)
{
    live_blocks -= block != NULL;
    __libc_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name) */

#endif
#endif
