/* The types of CUDA's driver API, under names of our own. Many are the runtime's too.
 * tests/cuda/layout.c holds them against the toolkit's headers. */
#ifndef CUDA_API_DRIVER_TYPES_H
#define CUDA_API_DRIVER_TYPES_H

#include <ptx/run_findings.h>

#include "cuda/api/status.h"

typedef uint64_t cuda_address;
typedef ptx_run_dim3 cuda_dim3;

typedef struct cuda_context cuda_context;
typedef struct cuda_module cuda_module;     /* also a library */
typedef struct cuda_function cuda_function; /* also a kernel */
typedef struct cuda_linker cuda_linker;
typedef struct cuda_stream cuda_stream;
typedef struct cuda_event cuda_event;
typedef struct cuda_pool cuda_pool;
typedef struct cuda_array cuda_array;
typedef struct cuda_graph cuda_graph; /* also one that is instantiated */
typedef struct cuda_node cuda_node;

static inline cuda_address address_of(const void *pointer)
{
    return (uintptr_t)pointer;
}

static inline void *pointer_to(cuda_address address)
{
    return (void *)(uintptr_t)address; /* NOLINT(performance-no-int-to-ptr): CUDA mixes the two */
}

/* Memory */

typedef enum cuda_memory_type {
    MEMORY_UNKNOWN,
    MEMORY_HOST,
    MEMORY_DEVICE,
    MEMORY_ARRAY,
    MEMORY_UNIFIED
} cuda_memory_type;

typedef enum cuda_pointer_attribute {
    POINTER_CONTEXT = 1,
    POINTER_MEMORY_TYPE,
    POINTER_DEVICE_POINTER,
    POINTER_HOST_POINTER,
    POINTER_SYNC_MEMOPS = 6,
    POINTER_BUFFER_ID,
    POINTER_IS_MANAGED,
    POINTER_DEVICE_ORDINAL,
    POINTER_IS_LEGACY_CUDA_IPC_CAPABLE,
    POINTER_RANGE_START_ADDR,
    POINTER_RANGE_SIZE,
    POINTER_MAPPED,
    POINTER_MEMPOOL_HANDLE = 17
} cuda_pointer_attribute;

typedef struct cuda_location {
    enum {
        LOCATION_DEVICE = 1,
        LOCATION_HOST,
        LOCATION_HOST_NUMA,
        LOCATION_HOST_NUMA_CURRENT
    } type;
    int id;
} cuda_location;

typedef struct cuda_access {
    cuda_location location;
    unsigned flags;
} cuda_access;

typedef struct cuda_pool_properties {
    unsigned allocation_type, handle_types;
    cuda_location location;
    void *security;
    size_t max_size;
    unsigned char reserved[56];
} cuda_pool_properties;

typedef struct cuda_physical_properties {
    unsigned allocation_type, handle_types;
    cuda_location location;
    void *security;
    unsigned char compression, reserved[7];
} cuda_physical_properties;

typedef struct cuda_copy_side {
    size_t x, y, z, level; /* x is in bytes */
    cuda_memory_type type;
    const void *host;
    cuda_address device;
    cuda_array *array;
    void *context;
    size_t pitch, height;
} cuda_copy_side;

typedef struct cuda_copy {
    cuda_copy_side from, to;
    size_t width, height, depth; /* the width is in bytes */
} cuda_copy;

typedef struct cuda_plane_side {
    size_t x, y;
    cuda_memory_type type;
    const void *host;
    cuda_address device;
    cuda_array *array;
    size_t pitch;
} cuda_plane_side;

typedef struct cuda_plane_copy {
    cuda_plane_side from, to;
    size_t width, height;
} cuda_plane_copy;

typedef struct cuda_fill {
    cuda_address address;
    size_t pitch;
    unsigned value, element_size;
    size_t width, height; /* the width is in elements */
} cuda_fill;

/* Arrays and textures */

typedef enum cuda_format {
    FORMAT_UNSIGNED_INT8 = 1,
    FORMAT_UNSIGNED_INT16,
    FORMAT_UNSIGNED_INT32,
    FORMAT_SIGNED_INT8 = 8,
    FORMAT_SIGNED_INT16,
    FORMAT_SIGNED_INT32,
    FORMAT_HALF = 0x10,
    FORMAT_FLOAT = 0x20
} cuda_format;

enum {
    ARRAY_LAYERED = 1,
    ARRAY_CUBEMAP = 4,
    TEXTURE_READ_AS_INTEGER = 1,
    TEXTURE_NORMALIZED_COORDINATES = 2,
    TEXTURE_SRGB = 0x10,
    TEXTURE_SEAMLESS_CUBEMAP = 0x40
};

typedef struct cuda_array_shape {
    size_t width, height, depth;
    cuda_format format;
    unsigned channels, flags;
} cuda_array_shape;

typedef struct cuda_plane_shape {
    size_t width, height;
    cuda_format format;
    unsigned channels;
} cuda_plane_shape;

typedef enum cuda_resource_type {
    RESOURCE_ARRAY,
    RESOURCE_MIPMAPPED_ARRAY,
    RESOURCE_LINEAR,
    RESOURCE_PITCH2D
} cuda_resource_type;

typedef struct cuda_resource {
    cuda_resource_type type;
    union {
        cuda_array *array;
        struct {
            cuda_address address;
            cuda_format format;
            unsigned channels;
            size_t width, height, pitch; /* RESOURCE_LINEAR has only a width, in bytes */
        } memory;
        int reserved[32];
    };
    unsigned flags;
} cuda_resource;

typedef struct cuda_sampler {
    unsigned address_modes[3], filter, flags, max_anisotropy, mipmap_filter;
    float mipmap_bias, min_mipmap_level, max_mipmap_level, border[4];
    int reserved[12];
} cuda_sampler;

/* Launches */

typedef enum cuda_function_attribute {
    FUNCTION_MAX_THREADS_PER_BLOCK,
    FUNCTION_SHARED_SIZE_BYTES,
    FUNCTION_CONST_SIZE_BYTES,
    FUNCTION_LOCAL_SIZE_BYTES,
    FUNCTION_NUM_REGS,
    FUNCTION_PTX_VERSION,
    FUNCTION_BINARY_VERSION,
    FUNCTION_CACHE_MODE_CA,
    FUNCTION_MAX_DYNAMIC_SHARED_SIZE_BYTES,
    FUNCTION_PREFERRED_SHARED_MEMORY_CARVEOUT,
    FUNCTION_CLUSTER_SIZE_MUST_BE_SET,
    FUNCTION_REQUIRED_CLUSTER_WIDTH,
    FUNCTION_REQUIRED_CLUSTER_HEIGHT,
    FUNCTION_REQUIRED_CLUSTER_DEPTH,
    FUNCTION_NON_PORTABLE_CLUSTER_SIZE_ALLOWED,
    FUNCTION_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
    FUNCTION_MAX
} cuda_function_attribute;

typedef union cuda_launch_value {
    char bytes[64];
    int number;
    cuda_dim3 cluster;
    cuda_event *event;
} cuda_launch_value;

typedef enum cuda_launch_attribute_id {
    LAUNCH_COOPERATIVE = 2,
    LAUNCH_CLUSTER_DIMENSION = 4,
    LAUNCH_PROGRAMMATIC_EVENT = 7,
    LAUNCH_PRIORITY,
    LAUNCH_LAUNCH_COMPLETION_EVENT = 12,
    LAUNCH_DEVICE_UPDATABLE_KERNEL_NODE,
    LAUNCH_ATTRIBUTES = 18
} cuda_launch_attribute_id;

typedef struct cuda_launch_attribute {
    cuda_launch_attribute_id id;
    cuda_launch_value value;
} cuda_launch_attribute;

typedef struct cuda_launch_config {
    cuda_dim3 grid, block;
    unsigned shared;
    cuda_stream *stream;
    const cuda_launch_attribute *attributes;
    unsigned attribute_count;
} cuda_launch_config;

/* The keys of a call's `extra`. */
enum {
    EXTRA_BUFFER_POINTER = 1,
    EXTRA_BUFFER_SIZE
};

/* The runtime's, and the driver's first. */
typedef struct cuda_kernel_call {
    void *function;
    cuda_dim3 grid, block;
    unsigned shared;
    void **arguments, **extra;
} cuda_kernel_call;

typedef struct cuda_kernel_call_v2 {
    cuda_kernel_call call;
    cuda_function *kernel; /* if the call has no function */
    cuda_context *context;
} cuda_kernel_call_v2;

typedef size_t cuda_shared_size_fn(int threads);

/* Streams and graphs */

typedef void cuda_host_fn(void *data);
typedef void cuda_stream_fn(cuda_stream *stream, cuda_status status, void *data);

typedef struct cuda_host_call {
    cuda_host_fn *function;
    void *data;
} cuda_host_call;

typedef struct cuda_graph_allocation {
    cuda_pool_properties pool;
    const cuda_access *accesses;
    size_t access_count, size;
    cuda_address address;
} cuda_graph_allocation;

typedef struct cuda_conditional {
    cuda_address handle; /* kernels write its value there */
    enum {
        CONDITIONAL_IF,
        CONDITIONAL_WHILE,
        CONDITIONAL_SWITCH
    } type;
    unsigned count;
    cuda_graph **bodies;
} cuda_conditional;

typedef enum cuda_node_type {
    NODE_KERNEL,
    NODE_MEMCPY,
    NODE_MEMSET,
    NODE_HOST,
    NODE_GRAPH,
    NODE_EMPTY,
    NODE_WAIT_EVENT,
    NODE_EVENT_RECORD,
    NODE_MEM_ALLOC = 10,
    NODE_MEM_FREE,
    NODE_BATCH_MEM_OP,
    NODE_CONDITIONAL
} cuda_node_type;

typedef struct cuda_node_parameters {
    cuda_node_type type;
    int reserved[3];
    union {
        long long room[30];
        cuda_kernel_call_v2 kernel;
        struct {
            int reserved[4];
            cuda_copy copy;
        } memcpy;
        cuda_fill fill;
        cuda_host_call host;
        cuda_graph *graph;
        cuda_event *event;
        cuda_graph_allocation allocation;
        cuda_address freed;
        cuda_conditional conditional;
    };
} cuda_node_parameters;

typedef uint64_t cuda_edge_data; /* 0 is a full dependency */

typedef enum cuda_update_result {
    UPDATE_SUCCESS,
    UPDATE_ERROR,
    UPDATE_ERROR_TOPOLOGY_CHANGED,
    UPDATE_ERROR_NODE_TYPE_CHANGED
} cuda_update_result;

typedef struct cuda_update_info {
    cuda_update_result result;
    cuda_node *node, *from;
} cuda_update_info;

typedef struct cuda_instantiation {
    uint64_t flags;
    cuda_stream *stream;
    cuda_node *failed_node;
    unsigned result;
} cuda_instantiation;

#endif
