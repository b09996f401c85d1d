/* The calls that need no more than a line. */
#include "cuda/runtime/call.h"

#include "cuda/runtime/forwarded.def"

/* clang-format off */
CALL(cudaStreamCreate, (cuda_stream **out), cuStreamCreate(out, 0))
CALL(cudaEventCreate, (cuda_event **out), cuEventCreate(out, 0))
CALL(cudaFreeArray, (cuda_array *array), array ? cuArrayDestroy(array) : STATUS_OK)
CALL(cudaGetDriverEntryPoint, (const char *name, void **out, uint64_t flags, unsigned *outcome),
     cuGetProcAddress_v2(name, out, CUDA_RUNTIME_RELEASE, flags, outcome))

/* clang-format on */

/* No device is a peer of the only one. */
CALL(cudaDeviceEnablePeerAccess, (void), STATUS_INVALID_DEVICE)
CALL(cudaDeviceDisablePeerAccess, (void), STATUS_INVALID_DEVICE)
CALL(cudaDeviceGetP2PAttribute, (void), STATUS_INVALID_DEVICE)

#define UNSUPPORTED(name)                                                                          \
    CUDA_API cuda_status name(void);                                                               \
    cuda_status name(void)                                                                         \
    {                                                                                              \
        return runtime_end(ptx_cuda_unsupported(#name));                                           \
    }
#include "cuda/runtime/unsupported.def"
