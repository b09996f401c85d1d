// Adds up each row of a matrix. It has a fault, which docs/debugging.md finds.
struct Matrix {
    const float *cells;
    int rows, columns;
};

__device__ float at(const Matrix &m, int row, int column)
{
    int index = row * m.rows + column;
    return m.cells[index];
}

extern "C" __global__ void row_sums(const float *cells, int rows, int columns, float *sums)
{
    Matrix m = {cells, rows, columns};
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;

    for (int column = 0; column < columns; column++)
        sum += at(m, row, column);
    sums[row] = sum;
}
