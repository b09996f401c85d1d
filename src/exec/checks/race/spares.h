/* Blocks of one size that are used again. */
#ifndef PTX_EXEC_CHECKS_RACE_SPARES_H
#define PTX_EXEC_CHECKS_RACE_SPARES_H

#include "support/arena.h"

typedef struct race_spare {
    struct race_spare *next;
} race_spare;

/* The block may hold anything. */
static inline void *race_take(arena *memory, race_spare **spares, size_t size)
{
    race_spare *block = *spares;

    if (!block)
        return arena_array(memory, 1, size);
    *spares = block->next;
    return block;
}

static inline void race_give_back(race_spare **spares, void *block)
{
    race_spare *spare = block;

    spare->next = *spares;
    *spares = spare;
}

#endif
