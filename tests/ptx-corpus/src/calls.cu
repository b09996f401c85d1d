// Direct, indirect and recursive calls, structs by value, and initialisers with addresses.
#include <cstdio>

struct Range {
    double low, high;
    short tag;
};

__device__ int primes[12] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
__device__ int *middle_prime = &primes[6];
__managed__ unsigned long long launches;

__device__ __noinline__ int twice(int x) { return 2 * x; }
__device__ __noinline__ int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1) + twice(n); }
__device__ int (*operations[2])(int) = {twice, factorial};

__device__ __noinline__ Range widen(Range range, double by)
{
    return {range.low - by, range.high + by, short(range.tag + 1)};
}

__global__ void apply(int *values, int which, Range range)
{
    int window[8];
    for (int i = 0; i < 8; i++)
        window[i] = values[i] + *middle_prime;
    values[threadIdx.x] = operations[which & 1](window[which & 7]);
    range = widen(range, 0.25);
    if (range.high > 100)
        printf("range %d is too wide: %f\n", range.tag, range.high);
    launches++;
}

__global__ void scale(float *values, float factor) { values[threadIdx.x] *= factor; }
