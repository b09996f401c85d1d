/* Matrices of small whole numbers, whose products are exact in every type. This shares no code with
 * the executor. */
#ifndef TESTS_RUN_MATRICES_H
#define TESTS_RUN_MATRICES_H

#include "rig.h"

typedef struct element_type {
    const char *name;
    int bits;                         /* that it takes in a register or in memory */
    int exponent_bits, fraction_bits; /* 0 for an integer */
    int shift;                        /* the padding below it */
} element_type;

/* "e2m1" takes a byte, and "packed e2m1" does not. */
const element_type *type_named(const char *name);

/* A value that the type holds, from -3 to 3. The sequence is the same in each run. */
int some_value(const element_type *type);
uint32_t some_bits(void);

/* The value must be exact in the type. */
uint64_t encode_value(const element_type *type, double value);

/* Elements count from the lowest bits of `bytes`. */
void put_element(void *bytes, int bits, size_t index, uint64_t code);
uint64_t get_element(const void *bytes, int bits, size_t index);

typedef struct matrices {
    int m, n, k;
    double a[64][256], b[256][256], c[64][256];
} matrices;

/* Fills them with values of these types. The result lasts until the next call. */
matrices *some_matrices(int m, int n, int k, const element_type *a, const element_type *b);

double element_of_product(const matrices *it, int row, int column);

/* Text for a kernel. The results of the last few calls stay valid. */
const char *text_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* "{%a0, %a1}" for the name "a" and 2. */
const char *registers(const char *name, int count);

/* Declares and loads those registers, or stores them. They are in the thread's `stride` bytes among
 * those at `offset` in the data. */
const char *load_registers(const char *name, int count, int bits, int offset, int stride);
const char *store_registers(const char *name, int count, int bits, int offset, int stride);

/* A rig whose kernel has a `.target` of its own, with %data and %thread, %r<8>, %rd<8> and %p<2>.
 */
rig *rig_for_target(const char *target, const char *outside, const char *body);

/* One block; there must be no finding. */
void launch_cleanly(rig *it, uint32_t threads);

#endif
