// Warp shuffles, shared memory, atomics and two levels of inlining.
__device__ __forceinline__ float warp_sum(float value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

__device__ __forceinline__ float block_sum(float value)
{
    __shared__ float partial[32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0)
        partial[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(threadIdx.x < blockDim.x / 32 ? partial[threadIdx.x] : 0);
}

__global__ void __launch_bounds__(256, 2) dot(const float4 *__restrict__ a,
                                              const float4 *__restrict__ b, float *result, int n)
{
    float sum = 0;
#pragma unroll 1
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += a[i].x * b[i].x + a[i].y * b[i].y + a[i].z * b[i].z + a[i].w * b[i].w;
    sum = block_sum(sum);
    if (threadIdx.x == 0)
        atomicAdd(result, sum);
}

__global__ void histogram(const unsigned char *bytes, unsigned *bins, int n)
{
    extern __shared__ unsigned counts[];
    counts[threadIdx.x] = 0;
    __syncthreads();
#pragma unroll 1
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        atomicAdd(&counts[bytes[i]], 1);
    __syncthreads();
    atomicMax(&bins[threadIdx.x], counts[threadIdx.x]);
}
