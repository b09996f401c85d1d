/* A word of memory that a stream writes, or waits for. */
#ifndef CUDA_DRIVER_SIGNAL_H
#define CUDA_DRIVER_SIGNAL_H

#include "cuda/driver/code/invocation.h"

/* The first four are the flags of cuStreamWaitValue32(). */
typedef enum signal_kind {
    SIGNAL_AT_LEAST,
    SIGNAL_EQUAL,
    SIGNAL_AND,
    SIGNAL_NOR,
    SIGNAL_WRITE
} signal_kind;

typedef struct stream_signal {
    signal_kind kind;
    cuda_address address;
    uint64_t value;
    unsigned size;
} stream_signal;

cuda_status signal_check(const stream_signal *signal);

/* STATUS_NOT_READY while it waits. */
cuda_status signal_perform(const stream_signal *signal, attempt *now);

#endif
