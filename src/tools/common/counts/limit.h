/* `--limit` and `--limits`: how much of a counter a function may have. */
#ifndef TOOLS_COUNTS_LIMIT_H
#define TOOLS_COUNTS_LIMIT_H

#include "tools/common/counts/request.h"

typedef enum limit_kind {
    LIMIT_VALUE,   /* N */
    LIMIT_GROWTH,  /* +N */
    LIMIT_PERCENT, /* +P% */
    LIMIT_ANY      /* any: lifts the others */
} limit_kind;

typedef struct limit {
    const char *name;    /* for messages: `--limit=loads=0`, or `'loads=0' at limits.txt:3` */
    const char *pattern; /* NULL if it is for every function */
    size_t counter;
    limit_kind kind;
    uint64_t amount; /* a percentage is in hundredths */
} limit;

/* Adds those of the command line and its files to `limits`; `memory` owns them. Exits on a mistake.
 */
void limits_read(const gate_request *asked, list *limits, list *memory);

static inline bool limits_growth(const limit *rule)
{
    return rule->kind == LIMIT_GROWTH || rule->kind == LIMIT_PERCENT;
}

/* The greatest value that passes, for a function whose baseline has `before`. */
uint64_t limit_ceiling(const limit *rule, uint64_t before);

#endif
