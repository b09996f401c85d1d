// A loop with two exits, vectors and a constant table.
constant uchar4 palette[4] = {(uchar4)(0, 0, 0, 255), (uchar4)(200, 40, 0, 255),
                              (uchar4)(250, 200, 0, 255), (uchar4)(255, 255, 255, 255)};

kernel void mandelbrot(global uchar4 *pixels, float2 corner, float step, int limit)
{
    int x = __nvvm_read_ptx_sreg_tid_x(), y = __nvvm_read_ptx_sreg_ctaid_x();
    float2 c = corner + step * (float2)(x, y), z = c;
    int count = 0;
    while (count < limit && z.x * z.x + z.y * z.y < 4) {
        z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
        count++;
    }
    pixels[y * __nvvm_read_ptx_sreg_ntid_x() + x] = palette[count & 3];
}
