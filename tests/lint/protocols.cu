// One kernel for each protocol. With -DFAULTY each has one mistake, on the line that says so.
#include <cooperative_groups.h>
#include <cuda/ptx>

namespace ptx = cuda::ptx;

#ifdef FAULTY
#define FORGOTTEN(...)
#define EITHER(right, wrong) wrong
#else
#define FORGOTTEN(...) __VA_ARGS__
#define EITHER(right, wrong) right
#endif

__device__ void fetch(int *to, const int *from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;"
                 :: "r"((uint32_t)__cvta_generic_to_shared(to)), "l"(from) : "memory");
}

extern "C" __global__ void stage(const int *in, int *out)
{
    __shared__ int tile[128];

    fetch(&tile[threadIdx.x], &in[threadIdx.x]);
    FORGOTTEN(asm volatile("cp.async.wait_all;" ::: "memory"));
    __syncthreads();
    out[threadIdx.x] = tile[127 - threadIdx.x]; // expect: cp-async-wait
}

__device__ void send(int *out, const int *tile)
{
    ptx::cp_async_bulk(ptx::space_global, ptx::space_shared, out, tile, 512);
    ptx::cp_async_bulk_commit_group();
}

extern "C" __global__ void publish(int *out)
{
    __shared__ alignas(16) int tile[128];

    tile[threadIdx.x] = threadIdx.x;
    FORGOTTEN(ptx::fence_proxy_async());
    __syncthreads();
    if (threadIdx.x == 0) {
        send(out, tile); // expect: missing-proxy-fence
        ptx::cp_async_bulk_wait_group(ptx::n32_t<0>());
    }
}

extern "C" __global__ void stream(int *out, int turns)
{
    extern __shared__ __align__(16) int buffer[];

    for (int turn = 0; turn < turns; turn++) {
        buffer[threadIdx.x] = turn; // expect: bulk-copy-wait
        ptx::fence_proxy_async();
        __syncthreads();
        if (threadIdx.x == 0) {
            send(out + 128 * turn, buffer);
            ptx::cp_async_bulk_wait_group_read(ptx::n32_t<EITHER(0, 1)>());
        }
        __syncthreads();
    }
}

extern "C" __global__ void alternate(int *out, int turns)
{
    __shared__ alignas(16) int stages[2][128];

#pragma unroll 1
    for (int turn = 0; turn < turns; turn++) {
        stages[turn % 2][threadIdx.x] = turn; // expect: bulk-copy-wait
        ptx::fence_proxy_async();
        __syncthreads();
        if (threadIdx.x == 0) {
            send(out + 128 * turn, stages[turn % 2]);
            ptx::cp_async_bulk_wait_group_read(ptx::n32_t<EITHER(1, 2)>());
        }
        __syncthreads();
    }
}

extern "C" __global__ void meet(int *out)
{
    __shared__ uint64_t gate;

    if (threadIdx.x == 0)
        ptx::mbarrier_init(&gate, blockDim.x);
    FORGOTTEN(__syncthreads());

    const uint64_t state = ptx::mbarrier_arrive(&gate); // expect: uninit-mbarrier

    while (!ptx::mbarrier_try_wait(&gate, state)) {}
    out[threadIdx.x] = 1;
}

extern "C" __global__ void __cluster_dims__(2) swap(int *out)
{
    __shared__ int tile[128];
    auto cluster = cooperative_groups::this_cluster();

    tile[threadIdx.x] = blockIdx.x;
    cluster.sync();

    const int *theirs = cluster.map_shared_rank(tile, cluster.block_rank() ^ 1);

    out[threadIdx.x] = theirs[threadIdx.x]; // expect: cluster-lifetime
    FORGOTTEN(cluster.sync());
}

extern "C" __global__ void __cluster_dims__(2) gather(int *out)
{
    __shared__ int tile[128];
    auto cluster = cooperative_groups::this_cluster();

    tile[threadIdx.x] = blockIdx.x;
    cluster.sync();
    if (cluster.block_rank() != 0) {
        FORGOTTEN(cluster.sync());
        return;
    }
    out[threadIdx.x] = cluster.map_shared_rank(tile, 1)[threadIdx.x]; // expect: cluster-lifetime
    cluster.sync();
}

extern "C" __global__ void drain(uint32_t *out)
{
    __shared__ uint32_t columns;
    uint32_t value[1];

    ptx::tcgen05_alloc(ptx::cta_group_1, &columns, 32);
    __syncthreads();
    ptx::tcgen05_ld_32x32b(value, columns);
    FORGOTTEN(ptx::tcgen05_wait_ld());
    ptx::tcgen05_dealloc(ptx::cta_group_1, columns, 32); // expect: tcgen05-wait
    out[threadIdx.x] = value[0];
}

__device__ void shrink()
{
    asm volatile("setmaxnreg.dec.sync.aligned.u32 40;"); // expect: setmaxnreg-ignored
}

extern "C" __global__ void FORGOTTEN(__launch_bounds__(384, 1)) specialize(int *out)
{
    shrink();
    out[threadIdx.x] = 1;
}

__noinline__ __device__ void count(int *counter)
{
    atomicAdd(counter, 1); // expect: atomic-on-local
}

extern "C" __global__ void tally(int *out)
{
    int counters[2] = {};

    count(out + 1);
    count(EITHER(out, counters));
    out[2] = counters[0];
}

__noinline__ __device__ void put_int(int *out, int value) { *out = value; }
__noinline__ __device__ void put_long(int *out, long value) { *out = value >> 32; }
__noinline__ __device__ void add_int(int *out, int value) { *out += value; }
__noinline__ __device__ void add_long(int *out, long value) { *out += value >> 32; }

extern "C" __global__ void dispatch(int *out, bool adds)
{
    using action = void (*)(int *, int);
    const action act = adds ? (action)EITHER(add_int, add_long) : (action)EITHER(put_int, put_long);

    act(out, 1); // expect: call-prototype-mismatch
}
