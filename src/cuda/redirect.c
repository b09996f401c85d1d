/* An auditing library for the dynamic loader: see rtld-audit(7). A program's own run path comes
 * before LD_LIBRARY_PATH, so this sends the loader to the stand-ins that lie beside it. Unlike
 * LD_PRELOAD, it loads them only into the processes that ask for CUDA. */
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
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
