/* The executor's benchmark. This one text is compiled to PTX, by OpenCL, and as scalar C. Each kernel
 * computes out[i] for one i. */

#if defined(__NVPTX__)
#define INDEX (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#elif defined(__OPENCL_VERSION__)
#define INDEX get_global_id(0)
#endif

#ifndef KERNEL
#pragma OPENCL FP_CONTRACT OFF
#define KERNEL(name, ...)                                                                          \
    __kernel void name(__global const float *in, __global float *out)                              \
    {                                                                                              \
        const int i = INDEX;                                                                       \
        __VA_ARGS__                                                                                \
    }
#endif

KERNEL(stream, out[i] = 2.5f * in[i] + 1;)

KERNEL(blur, float sum = 0;
       for (int k = 0; k < 9; k++) sum += in[i + k / 3 * 1024 + k % 3];
       out[i] = sum;)

KERNEL(product, float sum = 0;
       for (int k = 0; k < 256; k++) sum += in[(i & ~255) + k] * in[k * 256 + (i & 255)];
       out[i] = sum;)

KERNEL(escape, const float a = (float)(i & 511) / 256 - 1.5f, b = (float)(i >> 9) / 256 - 1;
       float x = 0, y = 0;
       int n = 0;
       for (; n < 200 && x * x + y * y < 4; n++) {
           const float next = x * x - y * y + a;
           y = 2 * x * y + b;
           x = next;
       }
       out[i] = (float)n;)

KERNEL(scramble, unsigned h = (unsigned)i;
       for (unsigned k = 0; k < 200; k++) h = (h ^ h >> 15) * 0x2c1b3c6du + k;
       out[i] = (float)(h >> 8);)
