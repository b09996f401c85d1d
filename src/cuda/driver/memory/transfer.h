/* Checking and doing copies and fills of up to three dimensions. */
#ifndef CUDA_DRIVER_TRANSFER_H
#define CUDA_DRIVER_TRANSFER_H

#include "cuda/driver/core/state.h"

/* These check the shape. What lies outside an allocation is a finding when it is done. */
cuda_status copy_check(const cuda_copy *copy);
cuda_status fill_check(const cuda_fill *fill);

/* Whether a side is in the host's address space; and in memory that the device cannot reach. */
bool copy_involves_host(const cuda_copy *copy);
bool copy_is_pageable(const cuda_copy *copy);

cuda_status copy_perform(const cuda_copy *copy);
cuda_status fill_perform(const cuda_fill *fill);

#endif
