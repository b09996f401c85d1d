// Every kind of variable and of call. tests/cli/gdb_test.sh names its lines by their numbers.
struct Pair { double real; long whole; };
struct Wide { int parts[6]; };

__device__ int total = 7;
__constant__ float weights[4] = {1, 2, 3, 4};
__shared__ int common[64];
extern __shared__ int extra[];

__device__ __forceinline__ int square(int v)
{
    int product = v * v;
    return product;
}

__device__ __noinline__ float weigh(const int *from, int k)
{
    float weight = weights[k & 3];
    return weight * square(*from);
}

__device__ __noinline__ int neighbour(int mine)
{
    common[threadIdx.x] = mine;
    __syncthreads();
    return common[(threadIdx.x + 1) % blockDim.x];
}

__device__ Pair pair(int n) { Pair p = {n + 0.5, -n}; return p; }
__device__ Wide wide(Wide w) { w.parts[5] += 1; return w; }
__device__ int depth(int n) { return n == 0 ? 0 : 1 + depth(n - 1); }
__device__ float (*chosen)(const int *, int) = weigh;

extern "C" __global__ void tour(float *out, int rounds)
{
    __shared__ float tile[64];
    int id = threadIdx.x;
    int digits[3] = {id, 10, 20};
    tile[id] = id * 0.5f;
    extra[id] = -id;
    __syncthreads();
    float sum = tile[blockDim.x - 1];
    for (int round = 0; round < rounds; round++) {
        sum += weigh(digits, round);
        digits[1] += round + 1;
    }
    int next = neighbour(id * 10);
    Pair p = pair(id);
    Wide w = wide({{1, 2, 3, 4, 5, id}});
    unsigned lanes;
    asm volatile("activemask.b32 %0;" : "=r"(lanes));
    if (id == 40)
        total = depth(3);
    out[blockIdx.x * blockDim.x + id] = lanes == ~0u ? sum + next + p.whole + w.parts[5] : -1;
}

extern "C" __global__ void other(int *out)
{
    __shared__ char before[100];
    before[threadIdx.x] = 1;
    extra[threadIdx.x] = 99 + before[threadIdx.x];
    out[threadIdx.x] = extra[threadIdx.x];
}
