/* The options of a load or a link. Only those for logs matter here. */
#ifndef CUDA_DRIVER_JIT_H
#define CUDA_DRIVER_JIT_H

#include "cuda/driver/core/state.h"

typedef struct jit_options {
    unsigned count;
    const unsigned *names;
    void **values;
} jit_options;

/* Like driver_say(), and writes the program's log too if it has one. */
void jit_complain(const jit_options *options, void (*tell)(const char *message), const char *format,
                  ...) __attribute__((format(printf, 3, 4)));

/* Empties the logs. */
cuda_status jit_begin(const jit_options *options);

#endif
