/* Modules that grow along one axis each, for the benchmark and for the tests of scale. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include <stdio.h>

/* In `first` and `second`, which repeat, `#` stands for the round and `^` for the next one. In the
 * others `#` is the number of rounds. */
typedef struct shape {
    const char *name;
    const char *head, *first, *middle, *second, *tail;
    unsigned most; /* rounds that the limits allow; 0 for any number */
} shape;

/* Ends with a NULL name. */
extern const shape shapes[];

void write_shape(FILE *out, const shape *form, unsigned rounds);

#endif
