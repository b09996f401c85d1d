/* Linking the modules of a program, for -rdc and for cuLink*(). */
#ifndef CUDA_DRIVER_MERGE_H
#define CUDA_DRIVER_MERGE_H

#include "cuda/driver/code/image.h"

/* Leaves one module in the list. */
cuda_status texts_link(ptx_texts *texts, const jit_options *options);

#endif
