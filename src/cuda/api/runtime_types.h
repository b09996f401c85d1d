/* The types in which CUDA's runtime API differs from the driver's. tests/cuda/layout.c holds them
 * against the toolkit's headers. */
#ifndef CUDA_API_RUNTIME_TYPES_H
#define CUDA_API_RUNTIME_TYPES_H

#include "cuda/api/driver.h"

typedef struct cudart_properties {
    char name[256], uuid[16], luid[8];
    unsigned luid_mask;
    size_t memory;
#define PROPERTY(type, name, attribute) type name;
#define PROPERTIES(name, ...) int name[COUNT_OF(((int[]){__VA_ARGS__}))];
#define ZEROES(name, count) int name[count];
#include "cuda/api/properties.def"
#undef PROPERTY
#undef PROPERTIES
#undef ZEROES
} cudart_properties;

/* The fields follow cuda_function_attribute, but for `max_threads` and the order of the last two.
 */
typedef struct cudart_function_attributes {
    size_t shared, constant, local;
    int max_threads;
    int from_registers[FUNCTION_NON_PORTABLE_CLUSTER_SIZE_ALLOWED - FUNCTION_NUM_REGS];
    int cluster_policy, allows_large_clusters;
    int reserved[16];
} cudart_function_attributes;

typedef struct cudart_pointer_attributes {
    enum {
        TYPE_UNREGISTERED,
        TYPE_HOST,
        TYPE_DEVICE,
        TYPE_MANAGED
    } type;
    int device;
    void *device_pointer, *host_pointer;
    long reserved[8];
} cudart_pointer_attributes;

typedef enum cudart_direction {
    HOST_TO_HOST,
    HOST_TO_DEVICE,
    DEVICE_TO_HOST,
    DEVICE_TO_DEVICE,
    BY_ADDRESS
} cudart_direction;

/* An extent, or a position in one. */
typedef struct cudart_extent {
    size_t x, y, z;
} cudart_extent;

typedef struct cudart_pitched {
    void *pointer;
    size_t pitch, width, height;
} cudart_pitched;

typedef struct cudart_copy_side {
    cuda_array *array;
    cudart_extent position;
    cudart_pitched memory;
} cudart_copy_side;

/* Where an array takes part, x counts its elements; else it counts bytes. */
typedef struct cudart_copy {
    cudart_copy_side from, to;
    cudart_extent extent;
    cudart_direction direction;
} cudart_copy;

typedef struct cudart_channels {
    int bits[4];
    enum {
        CHANNEL_SIGNED,
        CHANNEL_UNSIGNED,
        CHANNEL_FLOAT,
        CHANNEL_NONE
    } kind;
} cudart_channels;

typedef struct cudart_resource {
    cuda_resource_type type;
    union {
        cuda_array *array;
        struct {
            cuda_address address;
            cudart_channels channels;
            size_t width, height, pitch; /* as in a cuda_resource */
        } memory;
        int reserved[32];
    };
    unsigned flags;
} cudart_resource;

typedef struct cudart_sampler {
    unsigned address_modes[3], filter, normalizes_values, is_srgb;
    float border[4];
    unsigned normalizes_coordinates, max_anisotropy, mipmap_filter;
    float mipmap_bias, min_mipmap_level, max_mipmap_level;
    unsigned is_plain_trilinear, is_seamless;
} cudart_sampler;

typedef struct cudart_launch_config {
    cuda_dim3 grid, block;
    size_t shared;
    cuda_stream *stream;
    const cuda_launch_attribute *attributes;
    unsigned attribute_count;
} cudart_launch_config;

typedef union cudart_node_parameters {
    cuda_node_parameters common;
    struct {
        int reserved[8];
        cudart_copy copy;
    } memcpy;
} cudart_node_parameters;

/* A fat binary that nvcc's code has registered. */
typedef struct cudart_binary cudart_binary;

#endif
