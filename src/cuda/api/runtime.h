/* The functions of CUDA's runtime API that libcudart.so.13 implements, but for those that
 * runtime/call.h defines and declares at once. NVIDIA's manual says what each does. */
#ifndef CUDA_API_RUNTIME_H
#define CUDA_API_RUNTIME_H

#include "cuda/api/runtime_types.h"

#pragma GCC visibility push(default)

/* runtime/call.c */
cuda_status cudaPeekAtLastError(void);
cuda_status cudaGetLastError(void);
const char *cudaGetErrorName(cuda_status status);
const char *cudaGetErrorString(cuda_status status);
cuda_status cudaDriverGetVersion(int *version);
cuda_status cudaRuntimeGetVersion(int *version);

/* runtime/device.c */
cuda_status cudaSetDevice(int device);

/* runtime/launch.c */
/* NOLINTBEGIN(bugprone-reserved-identifier): nvcc's code calls them so. */
unsigned __cudaPushCallConfiguration(cuda_dim3 grid, cuda_dim3 block, size_t shared,
                                     cuda_stream *stream);
cuda_status __cudaPopCallConfiguration(cuda_dim3 *grid, cuda_dim3 *block, size_t *shared,
                                       cuda_stream **stream);
cuda_status __cudaLaunchKernel(const void *key, cuda_dim3 grid, cuda_dim3 block, void **arguments,
                               size_t shared, cuda_stream *stream);
cuda_status __cudaLaunchKernel_ptsz(const void *key, cuda_dim3 grid, cuda_dim3 block,
                                    void **arguments, size_t shared, cuda_stream *stream);
/* NOLINTEND(bugprone-reserved-identifier) */

/* runtime/registry.c */
/* NOLINTBEGIN(bugprone-reserved-identifier): nvcc's code calls them so. */
cudart_binary *__cudaRegisterFatBinary(const void *image);
void __cudaRegisterFatBinaryEnd(cudart_binary *binary);
void __cudaUnregisterFatBinary(cudart_binary *binary);
void __cudaRegisterFunction(cudart_binary *binary, void *stub, const void *unused,
                            const char *name);
void __cudaRegisterVar(cudart_binary *binary, void *shadow, const void *unused, const char *name);
void __cudaRegisterManagedVar(cudart_binary *binary, void **pointer, const void *unused,
                              const char *name);
char __cudaInitModule(cudart_binary *binary);
cuda_status __cudaGetKernel(const void **handle, const void *stub);
/* NOLINTEND(bugprone-reserved-identifier) */

/* runtime/texture.c */
cudart_channels cudaCreateChannelDesc(int x, int y, int z, int w, unsigned kind);

#pragma GCC visibility pop

#endif
