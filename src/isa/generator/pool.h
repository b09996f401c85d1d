/* Memory that lasts until exit, lists, and strings that compare by address. */
#ifndef PTX_ISA_GENERATOR_POOL_H
#define PTX_ISA_GENERATOR_POOL_H

#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct {
    const void **items;
    size_t count;
} list;

_Noreturn PRINTF_LIKE(1) void die(const char *format, ...);
void *allocate(size_t size);
void *editable(const void *item); /* an item of a list, which allocate() made */
const char *intern(const char *text, size_t length);
PRINTF_LIKE(1) const char *formatted(const char *format, ...);
void append(list *to, const void *item);
bool contains(list among, const void *item);

#endif
