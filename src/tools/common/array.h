/* Arrays that only grow. They start as NULL, and are to free(). */
#ifndef TOOLS_ARRAY_H
#define TOOLS_ARRAY_H

#include <stdlib.h>

#include "tools/common/cli.h"

/* The capacity is not stored: it is the count, rounded up to a power of two. */
static inline void *array_with_room(void *items, size_t count, size_t size)
{
    if ((count & (count - 1)) != 0)
        return items;
    return cli_allocated(reallocarray(items, count ? 2 * count : 1, size));
}

#define ARRAY_PUSH(items, count, ...)                                                              \
    ((items) = array_with_room(items, count, sizeof(__typeof__(*(items)))),                        \
     (void)((items)[(count)++] = (__VA_ARGS__)))

#endif
