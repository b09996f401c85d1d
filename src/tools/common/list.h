/* A growing list of pointers. A zeroed one is empty. */
#ifndef TOOLS_LIST_H
#define TOOLS_LIST_H

#include <stdlib.h>

#include "tools/common/array.h"

typedef struct list {
    void **items;
    size_t count;
} list;

/* Returns `item`. Exits if it is NULL, so it can come straight from malloc(). */
static inline void *list_add(list *to, void *item)
{
    ARRAY_PUSH(to->items, to->count, cli_allocated(item));
    return item;
}

static inline void list_free(list *gone)
{
    free(gone->items);
}

/* For a list that owns its items. */
static inline void list_free_all(list *gone)
{
    for (size_t index = 0; index < gone->count; index++)
        free(gone->items[index]);
    list_free(gone);
}

#endif
