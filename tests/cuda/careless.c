/* A program that takes the steps that its arguments name, ignores all errors, and exits with 0. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/api/runtime.h"

#define HEADER ".version 8.0\n.target sm_80\n.address_size 64\n"

cuda_status cudaMallocHost(void *out, size_t size);
cuda_status cuDeviceGetLuid(void);
cuda_status cuStreamBatchMemOp_v2(void);

static const char kernels[] =
    HEADER ".visible .entry step() {}\n"
           ".visible .entry wait(.param .u64 flag) { .reg .b64 a; .reg .b32 v; .reg .pred p;\n"
           ".loc 1 7 1\n ld.param.u64 a, [flag]; .loc 2 3 1, function_name name, inlined_at 1 7 1\n"
           "again: ld.volatile.u32 v, [a]; setp.eq.u32 p, v, 0; @p bra again; }\n"
           ".file 1 \"k.cu\"\n.file 2 \"atomic.h\"\n.section .debug_str { name: .b8 102, 0 }";

/* A fat binary's magic number, version and sizes, with no entries. */
static const uint32_t empty_binary[] = {0xba55ed50, 0x100001, 0, 0};

static char step_key, wait_key;

static void launch(const char *key, uint32_t threads, void *argument)
{
    __cudaLaunchKernel(key, (cuda_dim3){1, 1, 1}, (cuda_dim3){threads, 1, 1}, (void *[]){&argument},
                       0, NULL);
}

static void *release_after_input(void *flag)
{
    getchar();
    __atomic_store_n((uint32_t *)flag, 1, __ATOMIC_RELEASE);
    return NULL;
}

static uint32_t *start_waiting(void)
{
    uint32_t *flag;

    cudaMallocHost(&flag, sizeof *flag);
    *flag = 0;
    launch(&wait_key, 1, flag);
    return flag;
}

static void wait_for_input(void)
{
    pthread_t thread;

    pthread_create(&thread, NULL, release_after_input, start_waiting());
    cuCtxSynchronize();
    pthread_join(thread, NULL);
}

static void load(const void *image)
{
    cuda_module *library;

    cuLibraryLoadData(&library, image, NULL, NULL, 0, NULL, NULL, 0);
}

static void take(const char *step)
{
    if (strcmp(step, "launch") == 0)
        launch(&step_key, 1, NULL);
    else if (strcmp(step, "bad-launch") == 0)
        launch(&step_key, 2000, NULL);
    else if (strcmp(step, "last-error") == 0)
        cudaGetLastError();
    else if (strcmp(step, "private-interface") == 0)
        cuGetExportTable(NULL, NULL);
    else if (strcmp(step, "question") == 0)
        cuDeviceGetLuid();
    else if (strcmp(step, "unsupported") == 0)
        cuStreamBatchMemOp_v2();
    else if (strcmp(step, "bad-ptx") == 0)
        load(HEADER "nonsense");
    else if (strcmp(step, "no-ptx") == 0)
        load(empty_binary);
    else if (strcmp(step, "wait") == 0)
        wait_for_input();
    else if (strcmp(step, "hang") == 0)
        start_waiting();
    else if (strcmp(step, "release") == 0)
        __atomic_store_n(start_waiting(), 1, __ATOMIC_RELEASE);
    else if (strcmp(step, "exit") == 0)
        exit(0);
    else if (strcmp(step, "vanish") == 0)
        _Exit(0);
    else
        abort();
}

int main(int argc, char **argv)
{
    cudart_binary *binary = __cudaRegisterFatBinary(kernels);

    __cudaRegisterFunction(binary, &step_key, "step", "step");
    __cudaRegisterFunction(binary, &wait_key, "wait", "wait");
    cuInit(0);
    for (int i = 1; i < argc; i++)
        take(argv[i]);
    __cudaUnregisterFatBinary(binary);
    return 0;
}
