// Tensor cores, asynchronous copies, half precision, textures and surfaces.
#include <cuda_fp16.h>
#include <cuda_pipeline_primitives.h>
#include <mma.h>

using namespace nvcuda::wmma;

extern "C" __global__ void multiply_tile(const half *a, const half *b, float *c)
{
    __shared__ __align__(32) half staged[256];
    __pipeline_memcpy_async(&staged[threadIdx.x * 8], &a[threadIdx.x * 8], 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();

    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> product;
    fill_fragment(product, 0);
    load_matrix_sync(left, staged, 16);
    load_matrix_sync(right, b, 16);
    mma_sync(product, left, right, product);
    store_matrix_sync(c, product, 16, mem_row_major);
}

extern "C" __global__ void shade(cudaTextureObject_t image, cudaSurfaceObject_t screen, half2 gain)
{
    float4 texel = tex2D<float4>(image, threadIdx.x + 0.5f, blockIdx.x + 0.5f);
    half2 pair = __hfma2(__floats2half2_rn(texel.x, texel.y), gain, gain);
    surf2Dwrite(__low2float(pair) + __expf(texel.z), screen, threadIdx.x * 4, blockIdx.x);
}
