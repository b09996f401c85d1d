#include "isa/generator/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    POOL_BYTES = 256 << 20,
    BUCKETS = 1 << 16,
    MAX_TEXT = 1024
};

static char *pool;

void die(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    (void)vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

void *allocate(size_t size)
{
    static size_t used;
    size_t rounded = (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);

    if (!pool)
        pool = calloc(POOL_BYTES, 1);
    if (!pool || rounded > POOL_BYTES - used)
        die("the description does not fit in memory");
    used += rounded;
    return pool + used - rounded;
}

void *editable(const void *item)
{
    return item ? pool + ((const char *)item - pool) : NULL;
}

const char *intern(const char *text, size_t length)
{
    static list buckets[BUCKETS];
    size_t hash = 0;

    for (size_t i = 0; i < length; i++)
        hash = hash * 31 + (unsigned char)text[i];

    list *bucket = &buckets[hash % BUCKETS];

    for (size_t i = 0; i < bucket->count; i++)
        if (strlen(bucket->items[i]) == length && memcmp(bucket->items[i], text, length) == 0)
            return bucket->items[i];
    append(bucket, memcpy(allocate(length + 1), text, length));
    return bucket->items[bucket->count - 1];
}

const char *formatted(const char *format, ...)
{
    char text[MAX_TEXT];
    va_list arguments;

    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length < 0 || length >= MAX_TEXT)
        die("text is too long: %.60s...", text);
    return intern(text, (size_t)length);
}

/* A list's capacity is its count, rounded up to a power of two. */
void append(list *to, const void *item)
{
    if ((to->count & (to->count - 1)) == 0) {
        const void **items = (const void **)allocate((to->count * 2 + 1) * sizeof *items);

        for (size_t i = 0; i < to->count; i++)
            items[i] = to->items[i];
        to->items = items;
    }
    to->items[to->count++] = item;
}

bool contains(list among, const void *item)
{
    for (size_t i = 0; i < among.count; i++)
        if (among.items[i] == item)
            return true;
    return false;
}
