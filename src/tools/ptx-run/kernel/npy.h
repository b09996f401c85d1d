/* NumPy's .npy files, versions 1.0 to 3.0. A kernel sees their data as it lies in the file. */
#ifndef PTX_RUN_NPY_H
#define PTX_RUN_NPY_H

#include <stdio.h>

#include "tools/ptx-run/kernel/elements.h"

enum {
    NPY_MAX_RANK = 64
};

typedef struct npy_shape {
    size_t rank, sides[NPY_MAX_RANK];
} npy_shape;

/* The bytes of such an array; false if they cannot be counted. */
bool npy_data_size(const npy_shape *shape, size_t element_size, size_t *size);

/* Finds the data, which is the rest of the file. Gives NULL, or a phrase that says what is wrong.
 */
const char *npy_find_data(const char *bytes, size_t length, size_t *data_offset);

void npy_write_header(const element_type *type, const npy_shape *shape, FILE *out);

#endif
