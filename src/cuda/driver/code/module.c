#include "cuda/driver/code/module.h"

#include <search.h>

#include "cuda/driver/code/merge.h"

enum {
    NOMINAL_REGISTERS = 32, /* only ptxas knows; this many never limit a launch */
    LAZY_LOADING = 2
};

static void release(void *self)
{
    cuda_module *module = self;

    tdestroy(module->by_kernel, object_delete);
    driver.host->unload(module->loaded);
}

static cuda_status load_text(cuda_module **out, const struct ptx_text *text, cuda_context *owner,
                             const jit_options *options)
{
    ptx_run_module *loaded;
    const ptx_status status = driver.host->load(text->text, text->length, text->path, &loaded);

    REQUIRE_OR(status != PTX_ERROR_MEMORY, OUT_OF_MEMORY);
    if (status != PTX_OK) {
        jit_complain(options, driver.host->refuse, "cannot load a module: %s",
                     ptx_run_device_error(driver.device));
        return STATUS_INVALID_PTX;
    }
    *out = object_new(OBJECT_MODULE, sizeof **out, owner, release);
    if (!*out) {
        driver.host->unload(loaded);
        return STATUS_OUT_OF_MEMORY;
    }
    (*out)->loaded = loaded;
    return STATUS_OK;
}

/* From the file if there is no image. A library outlasts contexts. */
static cuda_status load(cuda_module **out, const void *image, const char *path, bool is_library,
                        jit_options options)
{
    ENTER(is_library ? NEEDS_INIT : NEEDS_SOUND_CONTEXT);
    REQUIRE(out);
    TRY(jit_begin(&options));

    ptx_texts texts = {0};
    cuda_status status = image ? texts_add_image(&texts, image, 0, NULL, &options)
                               : texts_add_file(&texts, path, &options);

    if (status == STATUS_OK)
        status = texts_link(&texts, &options);
    if (status == STATUS_OK)
        status = load_text(out, texts.items, is_library ? NULL : current_context, &options);
    texts_free(&texts);
    return status;
}

cuda_status cuModuleLoad(cuda_module **out, const char *path)
{
    return load(out, NULL, path, false, (jit_options){0});
}

cuda_status cuModuleLoadDataEx(cuda_module **out, const void *image, unsigned count,
                               const unsigned *names, void **values)
{
    return load(out, image, NULL, false, (jit_options){count, names, values});
}

cuda_status cuModuleLoadData(cuda_module **out, const void *image)
{
    return cuModuleLoadDataEx(out, image, 0, NULL, NULL);
}

cuda_status cuModuleLoadFatBinary(cuda_module **out, const void *image)
{
    return cuModuleLoadData(out, image);
}

/* A library's own options are hints on what may be kept. */
cuda_status cuLibraryLoadData(cuda_module **out, const void *image, const unsigned *names,
                              void **values, unsigned count, const unsigned *hints,
                              void **hint_values, unsigned hint_count)
{
    REQUIRE(hint_count == 0 || (hints && hint_values));
    return load(out, image, NULL, true, (jit_options){count, names, values});
}

cuda_status cuLibraryLoadFromFile(cuda_module **out, const char *path, const unsigned *names,
                                  void **values, unsigned count, const unsigned *hints,
                                  void **hint_values, unsigned hint_count)
{
    REQUIRE(hint_count == 0 || (hints && hint_values));
    return load(out, NULL, path, true, (jit_options){count, names, values});
}

cuda_status cuModuleUnload(cuda_module *module)
{
    ENTER(NEEDS_INIT);
    finish_work(NULL);
    return object_destroy(module, OBJECT_MODULE);
}

cuda_status cuModuleGetLoadingMode(unsigned *mode)
{
    REQUIRE(mode);
    *mode = LAZY_LOADING;
    return STATUS_OK;
}

static void set_attributes(cuda_function *function)
{
    const ptx_run_kernel_info *info = function->info;
    const ptx_run_limits *limits = driver.limits;
    int *values = function->attributes;

    values[FUNCTION_MAX_THREADS_PER_BLOCK] = (int)info->max_threads;
    values[FUNCTION_SHARED_SIZE_BYTES] = (int)info->shared_bytes;
    values[FUNCTION_CONST_SIZE_BYTES] = (int)info->const_bytes;
    values[FUNCTION_LOCAL_SIZE_BYTES] = (int)info->local_bytes;
    values[FUNCTION_NUM_REGS] = NOMINAL_REGISTERS;
    values[FUNCTION_PTX_VERSION] = (int)info->target;
    values[FUNCTION_BINARY_VERSION] = (int)(10 * limits->major + limits->minor);
    if (info->shared_bytes < limits->shared_per_block)
        values[FUNCTION_MAX_DYNAMIC_SHARED_SIZE_BYTES] =
            (int)(limits->shared_per_block - info->shared_bytes);
    values[FUNCTION_PREFERRED_SHARED_MEMORY_CARVEOUT] = -1;
    values[FUNCTION_CLUSTER_SIZE_MUST_BE_SET] = info->needs_cluster;
    values[FUNCTION_REQUIRED_CLUSTER_WIDTH] = (int)info->required_cluster.x;
    values[FUNCTION_REQUIRED_CLUSTER_HEIGHT] = (int)info->required_cluster.y;
    values[FUNCTION_REQUIRED_CLUSTER_DEPTH] = (int)info->required_cluster.z;
}

static int compare_kernels(const void *a, const void *b)
{
    const cuda_address left = address_of(((const cuda_function *)a)->kernel);
    const cuda_address right = address_of(((const cuda_function *)b)->kernel);

    return (left > right) - (left < right);
}

static cuda_status function_for(cuda_module *module, ptx_run_kernel *kernel, cuda_function **out)
{
    const ptx_run_kernel_info *info = ptx_run_kernel_describe(kernel);
    cuda_function **found =
        tfind(&(cuda_function){.kernel = kernel}, &module->by_kernel, compare_kernels);

    if (found) {
        *out = *found;
        return STATUS_OK;
    }

    cuda_function *made =
        object_new(OBJECT_FUNCTION, sizeof *made + info->parameter_bytes, NULL, NULL);

    REQUIRE_OR(made, OUT_OF_MEMORY);
    made->module = module;
    made->kernel = kernel;
    made->info = info;
    set_attributes(made);
    if (!tsearch(made, &module->by_kernel, compare_kernels)) {
        object_delete(made);
        return STATUS_OUT_OF_MEMORY;
    }
    *out = made;
    return STATUS_OK;
}

cuda_status cuModuleGetFunction(cuda_function **out, cuda_module *module, const char *name)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out && name);
    REQUIRE_HANDLE(module, MODULE);

    ptx_run_kernel *kernel = ptx_run_kernel_find(module->loaded, name);

    return kernel ? function_for(module, kernel, out) : STATUS_NOT_FOUND;
}

cuda_status cuModuleGetFunctionCount(unsigned *count, cuda_module *module)
{
    ENTER(NEEDS_INIT);
    REQUIRE(count);
    REQUIRE_HANDLE(module, MODULE);
    *count = (unsigned)ptx_run_kernel_count(module->loaded);
    return STATUS_OK;
}

cuda_status cuModuleEnumerateFunctions(cuda_function **out, unsigned room, cuda_module *module)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out);
    REQUIRE_HANDLE(module, MODULE);
    for (size_t i = 0; i < room && i < ptx_run_kernel_count(module->loaded); i++)
        TRY(function_for(module, ptx_run_kernel_at(module->loaded, i), &out[i]));
    return STATUS_OK;
}

cuda_status cuModuleGetGlobal_v2(cuda_address *address, size_t *size, cuda_module *module,
                                 const char *name)
{
    ENTER(NEEDS_INIT);

    ptx_run_allocation variable;

    REQUIRE(name && (address || size));
    REQUIRE_HANDLE(module, MODULE);
    REQUIRE_OR(ptx_run_module_variable(module->loaded, name, &variable) == PTX_OK, NOT_FOUND);
    GIVE(address, variable.address);
    GIVE(size, variable.size);
    return STATUS_OK;
}

cuda_status cuLibraryGetModule(cuda_module **out, cuda_module *library)
{
    ENTER(NEEDS_INIT);
    REQUIRE(out);
    REQUIRE_HANDLE(library, MODULE);
    *out = library;
    return STATUS_OK;
}
