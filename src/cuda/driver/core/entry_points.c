/* Finding entry points by name, naming statuses, and the calls that are not implemented. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "cuda/driver/core/state.h"

enum {
    MAX_NAME = 128,
    PER_THREAD_DEFAULT_STREAM = 2,
    SYMBOL_NOT_FOUND = 1
};

/* The release from which a name means a later function, newest first. Any other name means its
 * `_v2`, if there is one. */
static const struct revision {
    const char *name;
    int since;
    const char *suffix;
} revisions[] = {
    {"cuCtxCreate", 12050, "_v4"},
    {"cuCtxCreate", 11040, "_v3"},
    {"cuCtxCreate", 0, "_v2"},
    {"cuCtxGetDevice", 13000, "_v2"},
    {"cuCtxSynchronize", 13000, "_v2"},
    {"cuGetProcAddress", 12000, "_v2"},
    {"cuGraphAddDependencies", 12030, "_v2"},
    {"cuGraphAddKernelNode", 12000, "_v2"},
    {"cuGraphAddNode", 12030, "_v2"},
    {"cuGraphExecKernelNodeSetParams", 12000, "_v2"},
    {"cuGraphExecUpdate", 12000, "_v2"},
    {"cuGraphGetEdges", 12030, "_v2"},
    {"cuGraphKernelNodeGetParams", 12000, "_v2"},
    {"cuGraphKernelNodeSetParams", 12000, "_v2"},
    {"cuGraphNodeGetDependencies", 12030, "_v2"},
    {"cuGraphNodeGetDependentNodes", 12030, "_v2"},
    {"cuGraphRemoveDependencies", 12030, "_v2"},
    {"cuMemAdvise", 12020, "_v2"},
    {"cuMemPrefetchAsync", 12020, "_v2"},
    {"cuStreamGetCaptureInfo", 12030, "_v3"},
    {"cuStreamGetCaptureInfo", 11030, "_v2"},
    {"cuStreamGetCtx", 12050, "_v2"},
    {"cuStreamUpdateCaptureDependencies", 12030, "_v2"},
};

static const char *suffix_of(const char *name, int release)
{
    const char *suffix = "_v2";

    for (size_t i = 0; i < COUNT_OF(revisions); i++) {
        if (strcmp(revisions[i].name, name) != 0)
            continue;
        if (release >= revisions[i].since)
            return revisions[i].suffix;
        suffix = "";
    }
    return suffix;
}

static void *exported(const char *name, const char *suffix, const char *stream_suffix)
{
    void *self = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD), *found = NULL;
    char full[MAX_NAME];

    if (self && snprintf(full, sizeof full, "%s%s%s", name, suffix, stream_suffix) < MAX_NAME)
        found = dlsym(self, full);
    if (self)
        dlclose(self);
    return found;
}

cuda_status cuGetProcAddress_v2(const char *name, void **out, int release, uint64_t flags,
                                unsigned *outcome)
{
    const char *stream_suffix = flags == PER_THREAD_DEFAULT_STREAM ? "_ptsz" : "";

    REQUIRE(name && out && release <= CUDA_DRIVER_RELEASE && flags <= PER_THREAD_DEFAULT_STREAM);
    *out = NULL;
    if (strncmp(name, "cu", 2) == 0 &&
        !(*out = exported(name, suffix_of(name, release), stream_suffix)))
        *out = exported(name, "", stream_suffix);
    GIVE(outcome, *out ? 0 : SYMBOL_NOT_FOUND);
    return STATUS_OK;
}

cuda_status cuGetProcAddress(const char *name, void **out, int release, uint64_t flags)
{
    TRY(cuGetProcAddress_v2(name, out, release, flags, NULL));
    return *out ? STATUS_OK : STATUS_NOT_FOUND;
}

/* This is the way in to NVIDIA's private interfaces, which we do not imitate. NVIDIA's compilers
 * ask too, and carry on without. */
cuda_status cuGetExportTable(const void **table, const void *id)
{
    ENTER(NEEDS_NOTHING);

    Dl_info caller = {.dli_fname = "the program"};

    (void)id;
    GIVE(table, NULL);
    dladdr(__builtin_return_address(0), &caller);
    if (!strstr(caller.dli_fname, "libnvrtc") && !strstr(caller.dli_fname, "libnvJitLink") &&
        !strstr(caller.dli_fname, "libnvvm"))
        driver_say(driver.host->refuse,
                   "%s asks for a private interface of NVIDIA's driver (cuGetExportTable), as "
                   "NVIDIA's own runtime does; link it with 'nvcc -cudart shared'",
                   caller.dli_fname);
    return STATUS_NOT_SUPPORTED;
}

static const struct wording {
    cuda_status status;
    const char *name, *text;
} wordings[] = {
    {STATUS_OK, "CUDA_SUCCESS", "no error"},
#define DRIVER(number, name, text) {number, "CUDA_ERROR_" #name, text},
#define BOTH(number, name, runtime_name, text) DRIVER(number, name, text)
#define RUNTIME(number, name, runtime_name, text)
#include "cuda/api/statuses.def"
};

static cuda_status word(cuda_status status, bool wants_name, const char **out)
{
    REQUIRE(out);
    *out = NULL;
    for (size_t i = 0; i < COUNT_OF(wordings); i++) {
        if (wordings[i].status == status)
            *out = wants_name ? wordings[i].name : wordings[i].text;
    }
    return *out ? STATUS_OK : STATUS_INVALID_VALUE;
}

cuda_status cuGetErrorName(cuda_status status, const char **name)
{
    return word(status, true, name);
}

cuda_status cuGetErrorString(cuda_status status, const char **text)
{
    return word(status, false, text);
}

#define UNSUPPORTED(name)                                                                          \
    CUDA_API cuda_status name(void);                                                               \
    cuda_status name(void)                                                                         \
    {                                                                                              \
        return ptx_cuda_unsupported(#name);                                                        \
    }
#include "cuda/driver/core/unsupported.def"
