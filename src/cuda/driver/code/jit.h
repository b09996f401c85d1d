/* The options of a load or a link. Only those for logs matter here. */
#ifndef CUDA_DRIVER_JIT_H
#define CUDA_DRIVER_JIT_H

#include "cuda/driver/core/state.h"

typedef struct jit_options {
    unsigned count;
    const unsigned *names;
    void **values;
} jit_options;

/* Tells the user, and the program's log if it has one. */
void jit_complain(const jit_options *options, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Empties the logs. */
cuda_status jit_begin(const jit_options *options);

#endif
