#ifndef CUDA_API_ATTRIBUTES_H
#define CUDA_API_ATTRIBUTES_H

typedef enum cuda_device_attribute {
#define ATTRIBUTE(number, name, value) DEVICE_##name = (number),
#include "cuda/api/attributes.def"
#undef ATTRIBUTE
    DEVICE_ATTRIBUTES = 160 /* with room for those of later 13.x releases */
} cuda_device_attribute;

#endif
