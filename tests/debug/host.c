/* Loads each PTX text that it is given, launches `idle` or `other` from it, and unloads it. */
#include "cuda/api/driver.h"

int main(int argc, char **argv)
{
    cuda_context *context;
    cuda_address buffer;

    if (cuInit(0) || cuCtxCreate_v2(&context, 0, 0) || cuMemAlloc_v2(&buffer, 256))
        return 2;
    for (int i = 1; i < argc; i++) {
        cuda_module *module;
        cuda_function *kernel;

        if (cuModuleLoadData(&module, argv[i]) ||
            (cuModuleGetFunction(&kernel, module, "idle") &&
             cuModuleGetFunction(&kernel, module, "other")) ||
            cuLaunchKernel(kernel, 1, 1, 1, (unsigned)i, 1, 1, 256, NULL, (void *[]){&buffer},
                           NULL) ||
            cuModuleUnload(module))
            return 2;
    }
    return 0;
}
