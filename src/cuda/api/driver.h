/* The functions of CUDA's driver API that libcuda.so.1 implements. NVIDIA's manual says what each
 * does. driver/aliases.txt gives some of them more names. */
#ifndef CUDA_API_DRIVER_H
#define CUDA_API_DRIVER_H

#include "cuda/api/attributes.h"
#include "cuda/api/driver_types.h"

#pragma GCC visibility push(default)

/* driver/code/function.c */
cuda_status cuFuncGetAttribute(int *value, cuda_function_attribute attribute,
                               cuda_function *function);
cuda_status cuFuncSetAttribute(cuda_function *function, cuda_function_attribute attribute,
                               int value);
cuda_status cuKernelGetAttribute(int *value, cuda_function_attribute attribute,
                                 cuda_function *kernel, int device);
cuda_status cuKernelSetAttribute(cuda_function_attribute attribute, int value,
                                 cuda_function *kernel, int device);
cuda_status cuFuncLoad(cuda_function *function);
cuda_status cuFuncIsLoaded(unsigned *state, cuda_function *function);
cuda_status cuFuncSetCacheConfig(cuda_function *function, unsigned config);
cuda_status cuKernelSetCacheConfig(cuda_function *kernel, unsigned config, int device);
cuda_status cuKernelGetFunction(cuda_function **out, cuda_function *kernel);
cuda_status cuFuncGetModule(cuda_module **out, cuda_function *function);
cuda_status cuFuncGetName(const char **name, cuda_function *function);
cuda_status cuFuncGetParamInfo(cuda_function *function, size_t index, size_t *offset, size_t *size);
cuda_status cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, cuda_function *function,
                                                        int threads, size_t shared);
cuda_status cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks,
                                                                 cuda_function *function,
                                                                 int threads, size_t shared,
                                                                 unsigned flags);
cuda_status cuOccupancyMaxPotentialBlockSize(int *grid, int *block, cuda_function *function,
                                             cuda_shared_size_fn *shared_for, size_t shared,
                                             int limit);
cuda_status cuOccupancyMaxPotentialBlockSizeWithFlags(int *grid, int *block,
                                                      cuda_function *function,
                                                      cuda_shared_size_fn *shared_for,
                                                      size_t shared, int limit, unsigned flags);
cuda_status cuOccupancyAvailableDynamicSMemPerBlock(size_t *shared, cuda_function *function,
                                                    int blocks, int threads);
cuda_status cuOccupancyMaxPotentialClusterSize(int *size, cuda_function *function,
                                               const cuda_launch_config *config);
cuda_status cuOccupancyMaxActiveClusters(int *clusters, cuda_function *function,
                                         const cuda_launch_config *config);

/* driver/code/linker.c */
cuda_status cuLinkCreate_v2(unsigned count, const unsigned *names, void **values,
                            cuda_linker **out);
cuda_status cuLinkAddData_v2(cuda_linker *linker, unsigned type, const void *data, size_t size,
                             const char *name, unsigned count, const unsigned *names,
                             void **values);
cuda_status cuLinkAddFile_v2(cuda_linker *linker, unsigned type, const char *path, unsigned count,
                             const unsigned *names, void **values);
cuda_status cuLinkComplete(cuda_linker *linker, void **image, size_t *size);
cuda_status cuLinkDestroy(cuda_linker *linker);

/* driver/code/module.c */
cuda_status cuModuleLoad(cuda_module **out, const char *path);
cuda_status cuModuleLoadDataEx(cuda_module **out, const void *image, unsigned count,
                               const unsigned *names, void **values);
cuda_status cuModuleLoadData(cuda_module **out, const void *image);
cuda_status cuModuleLoadFatBinary(cuda_module **out, const void *image);
cuda_status cuLibraryLoadData(cuda_module **out, const void *image, const unsigned *names,
                              void **values, unsigned count, const unsigned *hints,
                              void **hint_values, unsigned hint_count);
cuda_status cuLibraryLoadFromFile(cuda_module **out, const char *path, const unsigned *names,
                                  void **values, unsigned count, const unsigned *hints,
                                  void **hint_values, unsigned hint_count);
cuda_status cuModuleUnload(cuda_module *module);
cuda_status cuModuleGetLoadingMode(unsigned *mode);
cuda_status cuModuleGetFunction(cuda_function **out, cuda_module *module, const char *name);
cuda_status cuModuleGetFunctionCount(unsigned *count, cuda_module *module);
cuda_status cuModuleEnumerateFunctions(cuda_function **out, unsigned room, cuda_module *module);
cuda_status cuModuleGetGlobal_v2(cuda_address *address, size_t *size, cuda_module *module,
                                 const char *name);
cuda_status cuLibraryGetModule(cuda_module **out, cuda_module *library);

/* driver/commands/copy.c */
cuda_status cuMemcpy(cuda_address to, cuda_address from, size_t size);
cuda_status cuMemcpyAsync(cuda_address to, cuda_address from, size_t size, cuda_stream *stream);
cuda_status cuMemcpyHtoD_v2(cuda_address to, const void *from, size_t size);
cuda_status cuMemcpyHtoDAsync_v2(cuda_address to, const void *from, size_t size,
                                 cuda_stream *stream);
cuda_status cuMemcpyDtoH_v2(void *to, cuda_address from, size_t size);
cuda_status cuMemcpyDtoHAsync_v2(void *to, cuda_address from, size_t size, cuda_stream *stream);
cuda_status cuMemcpyDtoD_v2(cuda_address to, cuda_address from, size_t size);
cuda_status cuMemcpyDtoDAsync_v2(cuda_address to, cuda_address from, size_t size,
                                 cuda_stream *stream);
cuda_status cuMemcpyPeer(cuda_address to, cuda_context *target, cuda_address from,
                         cuda_context *source, size_t size);
cuda_status cuMemcpyPeerAsync(cuda_address to, cuda_context *target, cuda_address from,
                              cuda_context *source, size_t size, cuda_stream *stream);
cuda_status cuMemcpyHtoA_v2(cuda_array *to, size_t offset, const void *from, size_t size);
cuda_status cuMemcpyHtoAAsync_v2(cuda_array *to, size_t offset, const void *from, size_t size,
                                 cuda_stream *stream);
cuda_status cuMemcpyAtoH_v2(void *to, cuda_array *from, size_t offset, size_t size);
cuda_status cuMemcpyAtoHAsync_v2(void *to, cuda_array *from, size_t offset, size_t size,
                                 cuda_stream *stream);
cuda_status cuMemcpyDtoA_v2(cuda_array *to, size_t offset, cuda_address from, size_t size);
cuda_status cuMemcpyAtoD_v2(cuda_address to, cuda_array *from, size_t offset, size_t size);
cuda_status cuMemcpyAtoA_v2(cuda_array *to, size_t to_offset, cuda_array *from, size_t from_offset,
                            size_t size);
cuda_status cuMemcpy2D_v2(const cuda_plane_copy *copy);
cuda_status cuMemcpy2DAsync_v2(const cuda_plane_copy *copy, cuda_stream *stream);
cuda_status cuMemcpy3D_v2(const cuda_copy *copy);
cuda_status cuMemcpy3DAsync_v2(const cuda_copy *copy, cuda_stream *stream);
cuda_status cuMemsetD8_v2(cuda_address to, uint8_t value, size_t count);
cuda_status cuMemsetD8Async(cuda_address to, uint8_t value, size_t count, cuda_stream *stream);
cuda_status cuMemsetD2D8_v2(cuda_address to, size_t pitch, uint8_t value, size_t width,
                            size_t height);
cuda_status cuMemsetD2D8Async(cuda_address to, size_t pitch, uint8_t value, size_t width,
                              size_t height, cuda_stream *stream);
cuda_status cuMemsetD16_v2(cuda_address to, uint16_t value, size_t count);
cuda_status cuMemsetD16Async(cuda_address to, uint16_t value, size_t count, cuda_stream *stream);
cuda_status cuMemsetD2D16_v2(cuda_address to, size_t pitch, uint16_t value, size_t width,
                             size_t height);
cuda_status cuMemsetD2D16Async(cuda_address to, size_t pitch, uint16_t value, size_t width,
                               size_t height, cuda_stream *stream);
cuda_status cuMemsetD32_v2(cuda_address to, uint32_t value, size_t count);
cuda_status cuMemsetD32Async(cuda_address to, uint32_t value, size_t count, cuda_stream *stream);
cuda_status cuMemsetD2D32_v2(cuda_address to, size_t pitch, uint32_t value, size_t width,
                             size_t height);
cuda_status cuMemsetD2D32Async(cuda_address to, size_t pitch, uint32_t value, size_t width,
                               size_t height, cuda_stream *stream);

/* driver/commands/launch.c */
cuda_status cuLaunchKernelEx(const cuda_launch_config *config, cuda_function *function,
                             void **arguments, void **extra);
cuda_status cuLaunchKernel(cuda_function *function, unsigned grid_x, unsigned grid_y,
                           unsigned grid_z, unsigned block_x, unsigned block_y, unsigned block_z,
                           unsigned shared, cuda_stream *stream, void **arguments, void **extra);
cuda_status cuLaunchKernelEx_ptsz(const cuda_launch_config *config, cuda_function *function,
                                  void **arguments, void **extra);
cuda_status cuLaunchKernel_ptsz(cuda_function *function, unsigned grid_x, unsigned grid_y,
                                unsigned grid_z, unsigned block_x, unsigned block_y,
                                unsigned block_z, unsigned shared, cuda_stream *stream,
                                void **arguments, void **extra);
cuda_status cuLaunchCooperativeKernel(cuda_function *function, unsigned grid_x, unsigned grid_y,
                                      unsigned grid_z, unsigned block_x, unsigned block_y,
                                      unsigned block_z, unsigned shared, cuda_stream *stream,
                                      void **arguments);
cuda_status cuLaunchHostFunc(cuda_stream *stream, cuda_host_fn *function, void *data);
cuda_status cuFuncSetBlockShape(cuda_function *function, unsigned x, unsigned y, unsigned z);
cuda_status cuFuncSetSharedSize(cuda_function *function, unsigned size);
cuda_status cuParamSetSize(cuda_function *function, unsigned size);
cuda_status cuParamSetv(cuda_function *function, unsigned offset, const void *bytes, unsigned size);
cuda_status cuParamSeti(cuda_function *function, unsigned offset, unsigned value);
cuda_status cuParamSetf(cuda_function *function, unsigned offset, float value);
cuda_status cuLaunchGridAsync(cuda_function *function, unsigned x, unsigned y, cuda_stream *stream);
cuda_status cuLaunchGrid(cuda_function *function, unsigned x, unsigned y);
cuda_status cuLaunch(cuda_function *function);

/* driver/commands/pool.c */
cuda_status cuMemPoolCreate(cuda_pool **out, const cuda_pool_properties *properties);
cuda_status cuMemPoolDestroy(cuda_pool *pool);
cuda_status cuMemGetDefaultMemPool(cuda_pool **out, const cuda_location *home, unsigned type);
cuda_status cuMemGetMemPool(cuda_pool **out, const cuda_location *home, unsigned type);
cuda_status cuMemSetMemPool(const cuda_location *home, unsigned type, cuda_pool *pool);
cuda_status cuDeviceGetDefaultMemPool(cuda_pool **out, int device);
cuda_status cuDeviceGetMemPool(cuda_pool **out, int device);
cuda_status cuDeviceSetMemPool(int device, cuda_pool *pool);
cuda_status cuMemPoolGetAttribute(cuda_pool *pool, unsigned attribute, void *value);
cuda_status cuMemPoolSetAttribute(cuda_pool *pool, unsigned attribute, const void *value);
cuda_status cuMemPoolTrimTo(cuda_pool *pool, size_t kept);
cuda_status cuMemPoolGetAccess(unsigned *flags, cuda_pool *pool, const cuda_location *location);
cuda_status cuMemPoolSetAccess(cuda_pool *pool, const cuda_access *accesses, size_t count);
cuda_status cuMemAllocFromPoolAsync(cuda_address *out, size_t size, cuda_pool *pool,
                                    cuda_stream *stream);
cuda_status cuMemAllocAsync(cuda_address *out, size_t size, cuda_stream *stream);
cuda_status cuMemFreeAsync(cuda_address address, cuda_stream *stream);

/* driver/core/context.c */
cuda_status cuDevicePrimaryCtxRetain(cuda_context **out, int device);
cuda_status cuDevicePrimaryCtxRelease_v2(int device);
cuda_status cuDevicePrimaryCtxReset_v2(int device);
cuda_status cuDevicePrimaryCtxSetFlags_v2(int device, unsigned flags);
cuda_status cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active);
cuda_status cuCtxPushCurrent_v2(cuda_context *context);
cuda_status cuCtxPopCurrent_v2(cuda_context **out);
cuda_status cuCtxSetCurrent(cuda_context *context);
cuda_status cuCtxGetCurrent(cuda_context **out);
cuda_status cuCtxCreate_v2(cuda_context **out, unsigned flags, int device);
cuda_status cuCtxCreate_v3(cuda_context **out, const void *affinities, int count, unsigned flags,
                           int device);
cuda_status cuCtxCreate_v4(cuda_context **out, const void *const *parameters, unsigned flags,
                           int device);
cuda_status cuCtxDestroy_v2(cuda_context *context);
cuda_status cuCtxAttach(cuda_context **out, unsigned flags);
cuda_status cuCtxDetach(cuda_context *context);
cuda_status cuCtxGetDevice(int *device);
cuda_status cuCtxGetDevice_v2(int *device, cuda_context *context);
cuda_status cuCtxSynchronize(void);
cuda_status cuCtxSynchronize_v2(cuda_context *context);
cuda_status cuCtxGetId(cuda_context *context, uint64_t *id);
cuda_status cuCtxGetApiVersion(cuda_context *context, unsigned *version);
cuda_status cuCtxGetLimit(size_t *value, unsigned limit);
cuda_status cuCtxSetLimit(unsigned limit, size_t value);
cuda_status cuCtxGetStreamPriorityRange(int *least, int *greatest);
cuda_status cuCtxGetFlags(unsigned *value);
cuda_status cuCtxSetFlags(unsigned value);
cuda_status cuCtxGetCacheConfig(unsigned *value);
cuda_status cuCtxSetCacheConfig(unsigned value);
cuda_status cuCtxGetSharedMemConfig(unsigned *value);
cuda_status cuCtxSetSharedMemConfig(unsigned value);
cuda_status cuCtxResetPersistingL2Cache(void);
cuda_status cuProfilerStart(void);
cuda_status cuProfilerStop(void);
cuda_status cuCtxEnablePeerAccess(cuda_context *peer, unsigned flags);
cuda_status cuCtxDisablePeerAccess(cuda_context *peer);

/* driver/core/device.c */
cuda_status cuDriverGetVersion(int *version);
cuda_status cuDeviceGetCount(int *count);
cuda_status cuDeviceGet(int *device, int ordinal);
cuda_status cuDeviceGetName(char *name, int size, int device);
cuda_status cuDeviceGetUuid_v2(void *uuid, int device);
cuda_status cuDeviceGetPCIBusId(char *id, int size, int device);
cuda_status cuDeviceGetByPCIBusId(int *device, const char *id);
cuda_status cuDeviceTotalMem_v2(size_t *bytes, int device);
cuda_status cuDeviceGetAttribute(int *value, cuda_device_attribute attribute, int device);
cuda_status cuDeviceComputeCapability(int *major, int *minor, int device);
cuda_status cuDeviceCanAccessPeer(int *can, int device, int peer);

/* driver/core/entry_points.c */
cuda_status cuGetProcAddress_v2(const char *name, void **out, int release, uint64_t flags,
                                unsigned *outcome);
cuda_status cuGetProcAddress(const char *name, void **out, int release, uint64_t flags);
cuda_status cuGetExportTable(const void **table, const void *id);
cuda_status cuGetErrorName(cuda_status status, const char **name);
cuda_status cuGetErrorString(cuda_status status, const char **text);

/* driver/core/state.c */
cuda_status cuInit(unsigned flags);

/* driver/graphs/drawing.c */
cuda_status cuGraphDebugDotPrint(cuda_graph *graph, const char *path, unsigned flags);

/* driver/graphs/executable.c */
cuda_status cuGraphInstantiateWithFlags(cuda_graph **out, cuda_graph *graph, uint64_t flags);
cuda_status cuGraphInstantiateWithParams(cuda_graph **out, cuda_graph *graph,
                                         cuda_instantiation *how);
cuda_status cuGraphInstantiate_v2(cuda_graph **out, cuda_graph *graph, cuda_node **failed_node,
                                  char *log, size_t log_size);
cuda_status cuGraphExecDestroy(cuda_graph *executable);
cuda_status cuGraphUpload(cuda_graph *executable, cuda_stream *stream);
cuda_status cuGraphLaunch(cuda_graph *executable, cuda_stream *stream);
cuda_status cuGraphExecUpdate_v2(cuda_graph *executable, cuda_graph *graph, cuda_update_info *info);
cuda_status cuGraphExecUpdate(cuda_graph *executable, cuda_graph *graph, cuda_node **node,
                              cuda_update_result *result);
cuda_status cuGraphNodeSetEnabled(cuda_graph *executable, cuda_node *node, unsigned is_enabled);
cuda_status cuGraphNodeGetEnabled(cuda_graph *executable, cuda_node *node, unsigned *is_enabled);

/* driver/graphs/nodes.c */
cuda_status cuGraphAddNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                           size_t count, cuda_node_parameters *given);
cuda_status cuGraphAddNode_v2(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                              const cuda_edge_data *data, size_t count,
                              cuda_node_parameters *given);
cuda_status cuGraphNodeSetParams(cuda_node *node, cuda_node_parameters *given);
cuda_status cuGraphExecNodeSetParams(cuda_graph *executable, cuda_node *node,
                                     cuda_node_parameters *given);
cuda_status cuGraphAddKernelNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                 size_t count, const cuda_kernel_call *given);
cuda_status cuGraphKernelNodeSetParams(cuda_node *node, const cuda_kernel_call *given);
cuda_status cuGraphExecKernelNodeSetParams(cuda_graph *executable, cuda_node *node,
                                           const cuda_kernel_call *given);
cuda_status cuGraphAddKernelNode_v2(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                    size_t count, const cuda_kernel_call_v2 *given);
cuda_status cuGraphKernelNodeSetParams_v2(cuda_node *node, const cuda_kernel_call_v2 *given);
cuda_status cuGraphExecKernelNodeSetParams_v2(cuda_graph *executable, cuda_node *node,
                                              const cuda_kernel_call_v2 *given);
cuda_status cuGraphAddMemcpyNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                 size_t count, const cuda_copy *given);
cuda_status cuGraphMemcpyNodeSetParams(cuda_node *node, const cuda_copy *given);
cuda_status cuGraphExecMemcpyNodeSetParams(cuda_graph *executable, cuda_node *node,
                                           const cuda_copy *given);
cuda_status cuGraphAddMemsetNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                 size_t count, const cuda_fill *given);
cuda_status cuGraphMemsetNodeSetParams(cuda_node *node, const cuda_fill *given);
cuda_status cuGraphExecMemsetNodeSetParams(cuda_graph *executable, cuda_node *node,
                                           const cuda_fill *given);
cuda_status cuGraphAddHostNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                               size_t count, const cuda_host_call *given);
cuda_status cuGraphHostNodeSetParams(cuda_node *node, const cuda_host_call *given);
cuda_status cuGraphExecHostNodeSetParams(cuda_graph *executable, cuda_node *node,
                                         const cuda_host_call *given);
cuda_status cuGraphAddEventRecordNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                      size_t count, cuda_event *given);
cuda_status cuGraphEventRecordNodeSetEvent(cuda_node *node, cuda_event *given);
cuda_status cuGraphExecEventRecordNodeSetEvent(cuda_graph *executable, cuda_node *node,
                                               cuda_event *given);
cuda_status cuGraphAddEventWaitNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                    size_t count, cuda_event *given);
cuda_status cuGraphEventWaitNodeSetEvent(cuda_node *node, cuda_event *given);
cuda_status cuGraphExecEventWaitNodeSetEvent(cuda_graph *executable, cuda_node *node,
                                             cuda_event *given);
cuda_status cuGraphAddChildGraphNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                     size_t count, cuda_graph *given);
cuda_status cuGraphExecChildGraphNodeSetParams(cuda_graph *executable, cuda_node *node,
                                               cuda_graph *given);
cuda_status cuGraphAddMemFreeNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                  size_t count, cuda_address given);
cuda_status cuGraphKernelNodeGetParams(cuda_node *node, cuda_kernel_call *out);
cuda_status cuGraphKernelNodeGetParams_v2(cuda_node *node, cuda_kernel_call_v2 *out);
cuda_status cuGraphMemcpyNodeGetParams(cuda_node *node, cuda_copy *out);
cuda_status cuGraphMemsetNodeGetParams(cuda_node *node, cuda_fill *out);
cuda_status cuGraphHostNodeGetParams(cuda_node *node, cuda_host_call *out);
cuda_status cuGraphEventRecordNodeGetEvent(cuda_node *node, cuda_event **out);
cuda_status cuGraphEventWaitNodeGetEvent(cuda_node *node, cuda_event **out);
cuda_status cuGraphChildGraphNodeGetGraph(cuda_node *node, cuda_graph **out);
cuda_status cuGraphMemFreeNodeGetParams(cuda_node *node, cuda_address *out);
cuda_status cuGraphAddEmptyNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                size_t count);
cuda_status cuGraphAddMemAllocNode(cuda_node **out, cuda_graph *graph, cuda_node *const *after,
                                   size_t count, cuda_graph_allocation *request);
cuda_status cuGraphConditionalHandleCreate(cuda_address *out, cuda_graph *graph,
                                           cuda_context *context, unsigned value, unsigned flags);
cuda_status cuGraphKernelNodeSetAttribute(cuda_node *node, unsigned id,
                                          const cuda_launch_value *value);
cuda_status cuDeviceGraphMemTrim(int device);
cuda_status cuDeviceGetGraphMemAttribute(int device, unsigned attribute, uint64_t *value);

/* driver/graphs/shape.c */
cuda_status cuGraphDestroy(cuda_graph *graph);
cuda_status cuGraphClone(cuda_graph **out, cuda_graph *graph);
cuda_status cuGraphNodeFindInClone(cuda_node **out, cuda_node *original, cuda_graph *clone);
cuda_status cuGraphDestroyNode(cuda_node *node);
cuda_status cuGraphNodeGetType(cuda_node *node, cuda_node_type *type);
cuda_status cuGraphGetNodes(cuda_graph *graph, cuda_node **nodes, size_t *count);
cuda_status cuGraphGetRootNodes(cuda_graph *graph, cuda_node **nodes, size_t *count);
cuda_status cuGraphNodeGetDependencies_v2(cuda_node *node, cuda_node **nodes, cuda_edge_data *data,
                                          size_t *count);
cuda_status cuGraphNodeGetDependentNodes_v2(cuda_node *node, cuda_node **nodes,
                                            cuda_edge_data *data, size_t *count);
cuda_status cuGraphGetEdges_v2(cuda_graph *graph, cuda_node **from, cuda_node **to,
                               cuda_edge_data *data, size_t *count);
cuda_status cuGraphAddDependencies_v2(cuda_graph *graph, cuda_node *const *from,
                                      cuda_node *const *to, const cuda_edge_data *data,
                                      size_t count);
cuda_status cuGraphRemoveDependencies_v2(cuda_graph *graph, cuda_node *const *from,
                                         cuda_node *const *to, const cuda_edge_data *data,
                                         size_t count);
cuda_status cuGraphAddDependencies(cuda_graph *graph, cuda_node *const *from, cuda_node *const *to,
                                   size_t count);
cuda_status cuGraphRemoveDependencies(cuda_graph *graph, cuda_node *const *from,
                                      cuda_node *const *to, size_t count);
cuda_status cuGraphGetEdges(cuda_graph *graph, cuda_node **from, cuda_node **to, size_t *count);
cuda_status cuGraphNodeGetDependencies(cuda_node *node, cuda_node **nodes, size_t *count);
cuda_status cuGraphNodeGetDependentNodes(cuda_node *node, cuda_node **nodes, size_t *count);

/* driver/memory/advice.c */
cuda_status cuMemAdvise_v2(cuda_address address, size_t size, unsigned advice,
                           cuda_location location);
cuda_status cuMemAdvise(cuda_address address, size_t size, unsigned advice, int device);
cuda_status cuMemPrefetchAsync_v2(cuda_address address, size_t size, cuda_location location,
                                  unsigned flags, cuda_stream *stream);
cuda_status cuMemPrefetchAsync(cuda_address address, size_t size, int device, cuda_stream *stream);
cuda_status cuStreamAttachMemAsync(cuda_stream *stream, cuda_address address, size_t size,
                                   unsigned flags);
cuda_status cuMemRangeGetAttribute(int *out, size_t out_size, unsigned attribute,
                                   cuda_address address, size_t size);
cuda_status cuMemRangeGetAttributes(int **outs, const size_t *out_sizes, const unsigned *attributes,
                                    size_t count, cuda_address address, size_t size);

/* driver/memory/allocation.c */
cuda_status cuMemAlloc_v2(cuda_address *out, size_t size);
cuda_status cuMemAllocPitch_v2(cuda_address *out, size_t *pitch, size_t width, size_t height,
                               unsigned element_size);
cuda_status cuMemAllocManaged(cuda_address *out, size_t size, unsigned flags);
cuda_status cuMemHostAlloc(void **out, size_t size, unsigned flags);
cuda_status cuMemAllocHost_v2(void **out, size_t size);
cuda_status cuMemFree_v2(cuda_address address);
cuda_status cuMemFreeHost(void *pointer);
cuda_status cuMemHostRegister_v2(void *pointer, size_t size, unsigned flags);
cuda_status cuMemHostUnregister(void *pointer);
cuda_status cuMemHostGetFlags(unsigned *flags, void *pointer);
cuda_status cuMemHostGetDevicePointer_v2(cuda_address *out, void *pointer, unsigned flags);
cuda_status cuMemGetInfo_v2(size_t *available, size_t *total);

/* driver/memory/array.c */
cuda_status cuArray3DCreate_v2(cuda_array **out, const cuda_array_shape *shape);
cuda_status cuArrayCreate_v2(cuda_array **out, const cuda_plane_shape *shape);
cuda_status cuArray3DGetDescriptor_v2(cuda_array_shape *shape, cuda_array *array);
cuda_status cuArrayGetDescriptor_v2(cuda_plane_shape *shape, cuda_array *array);
cuda_status cuArrayDestroy(cuda_array *array);

/* driver/memory/pointer.c */
cuda_status cuMemGetAddressRange_v2(cuda_address *start, size_t *size, cuda_address address);
cuda_status cuPointerGetAttribute(void *out, cuda_pointer_attribute attribute,
                                  cuda_address address);
cuda_status cuPointerGetAttributes(unsigned count, const cuda_pointer_attribute *attributes,
                                   void **outs, cuda_address address);
cuda_status cuPointerSetAttribute(const void *value, cuda_pointer_attribute attribute,
                                  cuda_address address);

/* driver/memory/tensor_map.c */
cuda_status cuTensorMapEncodeTiled(void *map, unsigned type, uint32_t rank, void *address,
                                   const uint64_t *dimensions, const uint64_t *strides,
                                   const uint32_t *box, const uint32_t *element_strides,
                                   unsigned interleave, unsigned swizzle, unsigned promotion,
                                   unsigned fill_nan);
cuda_status cuTensorMapEncodeIm2col(void *map, unsigned type, uint32_t rank, void *address,
                                    const uint64_t *dimensions, const uint64_t *strides,
                                    const int *lower_corner, const int *upper_corner,
                                    uint32_t channels, uint32_t pixels,
                                    const uint32_t *element_strides, unsigned interleave,
                                    unsigned swizzle, unsigned promotion, unsigned fill_nan);
cuda_status cuTensorMapReplaceAddress(void *map, void *address);

/* driver/memory/texture.c */
cuda_status cuTexObjectCreate(uint64_t *out, const cuda_resource *resource,
                              const cuda_sampler *sampler, const void *view);
cuda_status cuSurfObjectCreate(uint64_t *out, const cuda_resource *resource);
cuda_status cuTexObjectDestroy(uint64_t handle);
cuda_status cuTexObjectGetResourceDesc(cuda_resource *out, uint64_t handle);
cuda_status cuTexObjectGetTextureDesc(cuda_sampler *out, uint64_t handle);

/* driver/memory/virtual.c */
cuda_status cuMemAddressReserve(cuda_address *out, size_t size, size_t alignment, cuda_address wish,
                                uint64_t flags);
cuda_status cuMemAddressFree(cuda_address address, size_t size);
cuda_status cuMemGetAllocationGranularity(size_t *out, const cuda_physical_properties *properties,
                                          unsigned wants_recommended);
cuda_status cuMemCreate(void **out, size_t size, const cuda_physical_properties *properties,
                        uint64_t flags);
cuda_status cuMemRelease(void *handle);
cuda_status cuMemExportToShareableHandle(int *out, void *handle, unsigned type, uint64_t flags);
cuda_status cuMemImportFromShareableHandle(void **out, void *file, unsigned type);
cuda_status cuMemGetAllocationPropertiesFromHandle(cuda_physical_properties *out, void *handle);
cuda_status cuMemMap(cuda_address address, size_t size, size_t offset, void *handle,
                     uint64_t flags);
cuda_status cuMemSetAccess(cuda_address address, size_t size, const cuda_access *accesses,
                           size_t count);
cuda_status cuMemUnmap(cuda_address address, size_t size);

/* driver/order/capture.c */
cuda_status cuStreamBeginCaptureToGraph(cuda_stream *stream, cuda_graph *graph,
                                        cuda_node *const *dependencies, const cuda_edge_data *data,
                                        size_t count, unsigned mode);
cuda_status cuStreamBeginCapture_v2(cuda_stream *stream, unsigned mode);
cuda_status cuStreamBeginCapture_v2_ptsz(cuda_stream *stream, unsigned mode);
cuda_status cuStreamEndCapture(cuda_stream *stream, cuda_graph **out);
cuda_status cuStreamGetCaptureInfo_v3(cuda_stream *stream, unsigned *state, uint64_t *id,
                                      cuda_graph **graph, cuda_node ***tips,
                                      const cuda_edge_data **data, size_t *count);
cuda_status cuStreamGetCaptureInfo_v2(cuda_stream *stream, unsigned *state, uint64_t *id,
                                      cuda_graph **graph, cuda_node ***tips, size_t *count);
cuda_status cuStreamGetCaptureInfo(cuda_stream *stream, unsigned *state, uint64_t *id);
cuda_status cuStreamIsCapturing(cuda_stream *stream, unsigned *state);
cuda_status cuStreamUpdateCaptureDependencies(cuda_stream *stream, cuda_node *const *nodes,
                                              size_t count, unsigned flags);
cuda_status cuStreamUpdateCaptureDependencies_v2(cuda_stream *stream, cuda_node *const *nodes,
                                                 const cuda_edge_data *data, size_t count,
                                                 unsigned flags);
cuda_status cuThreadExchangeStreamCaptureMode(unsigned *mode);
cuda_status cuEventCreate(cuda_event **out, unsigned flags);
cuda_status cuEventDestroy_v2(cuda_event *event);
cuda_status cuEventRecordWithFlags(cuda_event *event, cuda_stream *stream, unsigned flags);
cuda_status cuEventRecord(cuda_event *event, cuda_stream *stream);
cuda_status cuStreamWaitEvent(cuda_stream *stream, cuda_event *event, unsigned flags);
cuda_status cuEventQuery(cuda_event *event);
cuda_status cuEventSynchronize(cuda_event *event);
cuda_status cuEventElapsedTime_v2(float *milliseconds, cuda_event *start, cuda_event *end);

/* driver/order/graph.c */
cuda_status cuGraphCreate(cuda_graph **out, unsigned flags);

/* driver/order/stream.c */
cuda_status cuStreamCreateWithPriority(cuda_stream **out, unsigned flags, int priority);
cuda_status cuStreamCreate(cuda_stream **out, unsigned flags);
cuda_status cuStreamDestroy_v2(cuda_stream *stream);
cuda_status cuStreamQuery(cuda_stream *stream);
cuda_status cuStreamSynchronize(cuda_stream *stream);
cuda_status cuStreamWaitValue32_v2(cuda_stream *stream, cuda_address address, uint32_t value,
                                   unsigned flags);
cuda_status cuStreamWaitValue64_v2(cuda_stream *stream, cuda_address address, uint64_t value,
                                   unsigned flags);
cuda_status cuStreamWriteValue32_v2(cuda_stream *stream, cuda_address address, uint32_t value,
                                    unsigned flags);
cuda_status cuStreamWriteValue64_v2(cuda_stream *stream, cuda_address address, uint64_t value,
                                    unsigned flags);
cuda_status cuStreamAddCallback(cuda_stream *stream, cuda_stream_fn *function, void *data,
                                unsigned flags);
cuda_status cuStreamGetFlags(cuda_stream *stream, unsigned *out);
cuda_status cuStreamGetPriority(cuda_stream *stream, int *out);
cuda_status cuStreamGetId(cuda_stream *stream, uint64_t *out);
cuda_status cuStreamGetDevice(cuda_stream *stream, int *out);
cuda_status cuStreamGetCtx(cuda_stream *stream, cuda_context **out);
cuda_status cuStreamGetCtx_v2(cuda_stream *stream, cuda_context **out, void **green_context);
cuda_status cuStreamGetAttribute(cuda_stream *stream, unsigned id, cuda_launch_value *value);
cuda_status cuStreamSetAttribute(cuda_stream *stream, unsigned id, const cuda_launch_value *value);
cuda_status cuStreamCopyAttributes(cuda_stream *stream, cuda_stream *from);

#pragma GCC visibility pop

#endif
