/* How a warp's registers hold a matrix: PTX ISA, "Matrix Fragments for mma".
 *
 * One rule covers all shapes and types. A line is a row of A or a column of B, as a list of words.
 * A register holds 4 words of each of 8 lines: lane 4i + j has word j of line i. An accumulator is
 * made of tiles of 8 by 8 elements, down its columns first; lane 4i + j has elements 2j and 2j + 1
 * of each tile's row i. The manual leaves the fragments of `wmma` open, and they follow this too.
 */
#ifndef PTX_EXEC_INSTRUCTIONS_MATRIX_FRAGMENT_H
#define PTX_EXEC_INSTRUCTIONS_MATRIX_FRAGMENT_H

#include "exec/machine/state.h"

enum {
    MATRIX_TILE = 8, /* lines */
    MATRIX_QUAD = 4, /* lanes that share a line */
    MATRIX_MAX_LINES = 256,
    MATRIX_MAX_LINE_WORDS = 16
};

typedef struct matrix_shape {
    unsigned m, n, k;
} matrix_shape;

/* From its modifier, such as `.m16n8k8`; `k` is 0 if that has none. */
matrix_shape matrix_shape_of(const isa_spelling *spelling);

typedef enum matrix_side {
    MATRIX_A,
    MATRIX_B
} matrix_side;

/* A or B with its elements still packed, line after line. */
typedef struct matrix_factor {
    unsigned lines, line_words;
    uint32_t words[MATRIX_MAX_LINES * MATRIX_MAX_LINE_WORDS];
} matrix_factor;

/* Fills a factor whose size is set. Registers beyond that size are ignored. */
void matrix_gather(const exec_warp *warp, const exec_operand *fragment, matrix_side side,
                   matrix_factor *factor);

/* The reverse. Further registers repeat the first ones. */
void matrix_scatter(const exec_warp *warp, const exec_operand *fragment, matrix_side side,
                    const matrix_factor *factor);

/* Like exec_converge(), but stops the launch if the warp lacks a lane. */
bool matrix_converge(exec_warp *warp, exec_lanes lanes);

/* The lanes have touched memory for each other, which is over when any goes on. */
void matrix_part(exec_warp *warp);

#endif
