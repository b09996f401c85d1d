// Needs no CUDA headers, so that clang can compile it alone.
#define SHARED __attribute__((shared))

enum Edge { CLAMP, WRAP };

__attribute__((constant)) float weights[3] = {0.25f, 0.5f, 0.25f};

__attribute__((device, always_inline)) inline int neighbour(int index, int size, Edge edge)
{
    if (edge == WRAP)
        return (index + size) % size;
    return index < 0 ? 0 : index >= size ? size - 1 : index;
}

extern "C" __attribute__((global)) void smooth(float *row, int size, Edge edge)
{
    SHARED float tile[128];
    int index = __nvvm_read_ptx_sreg_tid_x();
    tile[index] = row[index];
    __syncthreads();
    float sum = 0;
    for (int tap = 0; tap < 3; tap++)
        sum += weights[tap] * tile[neighbour(index + tap - 1, size, edge)];
    row[index] = sum;
}
