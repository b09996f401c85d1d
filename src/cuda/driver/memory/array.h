/* An array is device memory whose rows, and then layers, lie end to end. */
#ifndef CUDA_DRIVER_ARRAY_H
#define CUDA_DRIVER_ARRAY_H

#include "cuda/driver/core/state.h"

struct cuda_array {
    object base;
    cuda_array_shape shape;
    cuda_address address;
    size_t row_bytes, rows, layers; /* each is at least 1 */
};

#endif
