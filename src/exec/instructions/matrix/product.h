/* D = A * B + C for one warp, with inputs of up to 32 bits.
 *
 * The manual leaves the order and the rounding of a floating-point sum open. Here products are
 * exact, and are added in double precision in the order of k; the sum is then rounded to nearest.
 * Sums of integers are exact in that precision too. */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_PRODUCT_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_PRODUCT_H

#include "exec/instructions/matrix/fragment.h"

/* How the elements of A or B are packed in words. */
typedef struct matrix_input {
    isa_type type;
    unsigned bits;       /* that each takes */
    const float *values; /* by code, for 2 to 8 bits */
} matrix_input;

matrix_input matrix_input_of(arena *memory, isa_type type, unsigned bits);

/* PTX ISA, "Block Scaling": factors for the parts of each line. */
typedef struct matrix_scales {
    const exec_operand *data, *byte, *thread; /* NULL for none */
    matrix_input input;
    unsigned parts;
} matrix_scales;

/* What an op multiplies. Its shape is one warp's. */
typedef struct matrix_product {
    matrix_shape shape;
    matrix_input inputs[2]; /* by side */
    isa_type c_type, d_type;
    const exec_operand *c, *d;
    const exec_operand *metadata; /* NULL unless A is sparse */
    unsigned selector;
    matrix_scales scales[2];
    bool negates, saturates;
    bool differs; /* single bits are combined by `.xor`, not by `.and` */
} matrix_product;

/* Sets the size of one of its factors. */
void matrix_size_factor(const matrix_product *product, matrix_side side, matrix_factor *factor);

/* Writes D. Only the lanes `adding` have a C. */
void matrix_multiply(const exec_warp *warp, const matrix_product *product, const matrix_factor *a,
                     const matrix_factor *b, exec_lanes adding);

/* One of the elements that a lane has of an accumulator. Those of `.f16` are two to a register. */
double matrix_accumulated(const exec_warp *warp, const exec_operand *c, isa_type type,
                          unsigned element, unsigned lane);

/* The bits of a sum as an `.f16`, an `.f32` or an `.s32`. */
uint32_t matrix_round(double sum, isa_type type, bool saturates);

#endif
