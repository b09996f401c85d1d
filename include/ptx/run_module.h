/* A module on a device: its kernels and its variables. */
#ifndef PTX_RUN_MODULE_H
#define PTX_RUN_MODULE_H

#include <ptx/diagnostics.h>
#include <ptx/run_memory.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_run_kernel ptx_run_kernel;

typedef struct ptx_run_module_options {
    size_t size;
    const char *path; /* what findings call the PTX; the default is "<ptx>" */
} ptx_run_module_options;

/* Parses a copy of `text`, checks it, and gives its variables their memory. `options` may be NULL.
 * Fails like ptx_parse(), or with PTX_ERROR_INPUT if the module is not valid for the device; then
 * ptx_run_device_error() has the first error. Unless `errors` is NULL it gets them all, or NULL if
 * there is no list; release that with ptx_diagnostics_free(). */
PTX_API ptx_status ptx_run_module_load(ptx_run_device *device, const char *text, size_t length,
                                       const ptx_run_module_options *options, ptx_run_module **out,
                                       ptx_diagnostics **errors);

/* Frees the module, its kernels and its variables, which otherwise last as long as the device. */
PTX_API void ptx_run_module_unload(ptx_run_module *module);

/* The module as it was parsed, for the rest of libptx to read. */
PTX_API const ptx_module *ptx_run_module_tree(const ptx_run_module *module);

/* What findings call it. */
PTX_API const char *ptx_run_module_path(const ptx_run_module *module);

/* A `.global` or `.const` variable of the module's scope, or PTX_ERROR_NOT_FOUND. One that is
 * `.managed` has the kind PTX_RUN_MEMORY_MANAGED. */
PTX_API ptx_status ptx_run_module_variable(const ptx_run_module *module, const char *name,
                                           ptx_run_allocation *out);

/* The kernels, in the order of the text. NULL past the end, or if none has that name. */
PTX_API size_t ptx_run_kernel_count(const ptx_run_module *module);
PTX_API ptx_run_kernel *ptx_run_kernel_at(const ptx_run_module *module, size_t index);
PTX_API ptx_run_kernel *ptx_run_kernel_find(const ptx_run_module *module, const char *name);

typedef struct ptx_run_parameter {
    const char *name;
    const char *type; /* of one scalar in it, such as ".u64" */
    uint32_t offset, size, alignment;
} ptx_run_parameter;

/* Sizes are in bytes, and count the functions that the kernel can call. This may grow at the end.
 */
typedef struct ptx_run_kernel_info {
    const char *name;
    ptx_run_module *module;
    const ptx_run_parameter *parameters;
    uint32_t parameter_count, parameter_bytes;
    uint64_t shared_bytes;         /* static */
    uint64_t local_bytes;          /* for each thread, with each function counted once */
    uint64_t const_bytes;          /* of the module */
    uint32_t max_threads;          /* in a block */
    ptx_run_dim3 required_block;   /* from `.reqntid`; or zeroes */
    ptx_run_dim3 required_cluster; /* from `.reqnctapercluster`; or zeroes */
    uint32_t max_cluster_blocks;   /* from `.maxclusterrank`; or 0 */
    bool needs_cluster;            /* `.explicitcluster` */
    uint32_t target;               /* the number in the module's `.target`, such as 90 */
} ptx_run_kernel_info;

/* The kernel owns the result. */
PTX_API const ptx_run_kernel_info *ptx_run_kernel_describe(const ptx_run_kernel *kernel);

PTX_END_DECLARATIONS

#endif
