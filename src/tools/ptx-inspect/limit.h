/* `--limit`: how much of a counter a function may have. */
#ifndef PTX_INSPECT_LIMIT_H
#define PTX_INSPECT_LIMIT_H

#include "tools/common/cli.h"

typedef enum limit_kind {
    LIMIT_VALUE,  /* N */
    LIMIT_GROWTH, /* +N */
    LIMIT_PERCENT /* +P% */
} limit_kind;

typedef struct limit {
    const char *text;
    const ptx_counter *counter;
    limit_kind kind;
    uint64_t amount; /* a percentage is in hundredths */
} limit;

/* Reads `COUNTER=N`, `COUNTER=+N` or `COUNTER=+P%`. Exits on a mistake. */
limit limit_parse(const char *text);

/* The greatest value that passes, for a function whose baseline has `before`. */
uint64_t limit_ceiling(const limit *rule, uint64_t before);

#endif
