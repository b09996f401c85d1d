/* An auditing library for the dynamic loader: see rtld-audit(7). A program's own run path comes
 * before LD_LIBRARY_PATH, so this sends the loader to the stand-ins that lie beside it. Unlike
 * LD_PRELOAD, it loads them only into the processes that ask for CUDA. It also has NVRTC and
 * nvJitLink keep the PTX in the cubins that they make. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

static const struct {
    const char *asked, *given;
} stand_ins[] = {{"libcuda.so", "libcuda.so.1"},
                 {"libcuda.so.1", "libcuda.so.1"},
                 {"libcudart.so.13", "libcudart.so.13"}};

EXPORTED unsigned la_version(unsigned version)
{
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

/* The loader calls this under its lock, and fixes its signature. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
EXPORTED char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    static char path[PATH_MAX];
    const char *slash = strrchr(name, '/');
    char *unchanged;
    Dl_info self;

    (void)cookie;
    for (size_t i = 0; flag == LA_SER_ORIG && i < sizeof stand_ins / sizeof *stand_ins; i++) {
        if (strcmp(slash ? slash + 1 : name, stand_ins[i].asked) != 0 || !dladdr(path, &self))
            continue;
        snprintf(path, sizeof path, "%.*s/%s", (int)(strrchr(self.dli_fname, '/') - self.dli_fname),
                 self.dli_fname, stand_ins[i].given);
        return path;
    }
    memcpy(&unchanged, &name, sizeof name);
    return unchanged;
}

enum {
    MAX_OPTIONS = 1024
};

/* The shape of both nvrtcCompileProgram() and nvJitLinkCreate(). */
typedef int compile_fn(void *job, int count, const char *const *options);

/* A process may have several releases of each. Those past these are left as they are. */
static _Atomic uintptr_t originals[4];

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool asks_for_a_cubin(const char *option)
{
    return starts_with(option, "sm_") ||
           ((starts_with(option, "-arch") || starts_with(option, "--gpu-architecture")) &&
            strstr(option, "sm_"));
}

static bool keeps_ptx(const char *option)
{
    return strcmp(option, "-lineinfo") == 0 || strcmp(option, "--generate-line-info") == 0 ||
           strcmp(option, "-G") == 0 || strcmp(option, "-g") == 0 ||
           strcmp(option, "--device-debug") == 0;
}

/* A cubin holds its PTX only if it has line information. */
static int compile_with_lines(uintptr_t original, void *job, int count, const char *const *options)
{
    compile_fn *compile = (compile_fn *)original; /* NOLINT(performance-no-int-to-ptr) */
    const char *more[MAX_OPTIONS + 1];
    bool is_cubin = false, has_ptx = false;

    for (int i = 0; options && count <= MAX_OPTIONS && i < count; i++) {
        more[i] = options[i];
        is_cubin |= options[i] && asks_for_a_cubin(options[i]);
        has_ptx |= options[i] && keeps_ptx(options[i]);
    }
    if (!is_cubin || has_ptx)
        return compile(job, count, options);
    more[count] = "-lineinfo";
    return compile(job, count + 1, more);
}

#define WRAPPER(slot)                                                                              \
    static int wrapper_##slot(void *job, int count, const char *const *options)                    \
    {                                                                                              \
        return compile_with_lines(originals[slot], job, count, options);                           \
    }

WRAPPER(0)
WRAPPER(1)
WRAPPER(2)
WRAPPER(3)

static uintptr_t wrap(uintptr_t original)
{
    static compile_fn *const wrappers[] = {wrapper_0, wrapper_1, wrapper_2, wrapper_3};

    for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++) {
        uintptr_t held = 0;

        if (atomic_compare_exchange_strong(&originals[i], &held, original) || held == original)
            return (uintptr_t)wrappers[i];
    }
    return original;
}

/* NOLINTBEGIN(readability-non-const-parameter,readability-inconsistent-*): from <link.h>. */

EXPORTED unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie)
{
    (void)space;
    (void)cookie;
    if (strstr(map->l_name, "libnvrtc") || strstr(map->l_name, "libnvJitLink"))
        return LA_FLG_BINDTO;
    return LA_FLG_BINDFROM;
}

EXPORTED uintptr_t la_symbind64(Elf64_Sym *symbol, unsigned index, uintptr_t *user,
                                uintptr_t *definer, unsigned *flags, const char *name)
{
    (void)index;
    (void)user;
    (void)definer;
    (void)flags;
    /* nvJitLink's header puts the release into the name. */
    if (strcmp(name, "nvrtcCompileProgram") == 0 || strstr(name, "nvJitLinkCreate"))
        return wrap(symbol->st_value);
    return symbol->st_value;
}

/* NOLINTEND(readability-non-const-parameter,readability-inconsistent-*) */
