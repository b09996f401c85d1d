/* The runtime's many ways to describe a copy, each turned into the driver's one. */
#ifndef CUDA_RUNTIME_COPY_H
#define CUDA_RUNTIME_COPY_H

#include "cuda/runtime/call.h"

typedef struct planned_copy {
    cuda_status status; /* unless this is STATUS_OK, there is no copy */
    cuda_copy copy;
} planned_copy;

planned_copy plan_line(void *to, const void *from, size_t size, cudart_direction direction);
planned_copy plan_box(const cudart_copy *given);
planned_copy plan_to_symbol(const void *key, const void *from, size_t size, size_t offset,
                            cudart_direction direction);
planned_copy plan_from_symbol(void *to, const void *key, size_t size, size_t offset,
                              cudart_direction direction);

/* The reverse of plan_box(). */
cuda_status describe_copy(const cuda_copy *copy, cudart_copy *out);

#endif
