/* Synthetic modules in the shape of a compiler's output. The same call gives the same bytes. */
#ifndef BENCH_INPUTS_H
#define BENCH_INPUTS_H

#include <stdbool.h>
#include <stdio.h>

/* Each kernel is about 10 KB. `debug` adds lines, labels and DWARF, as `nvcc -G` does. */
void write_module(FILE *out, unsigned kernels, bool debug);

#endif
