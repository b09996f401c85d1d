/* How gaps pass through matrix instructions. Where the layout of a fragment is not followed, they
 * are lost: a row past the edge of a matrix often has some, and is thrown away. */
#ifndef PTX_EXEC_CHECKS_UNINITIALIZED_MATRICES_H
#define PTX_EXEC_CHECKS_UNINITIALIZED_MATRICES_H

#include "exec/checks/uninitialized/cells.h"

/* For `ldmatrix`. Each of `rows` has given the address of a row that has a gap. */
void gap_load_matrices(exec_warp *warp, const exec_touch *touch, const gap_cells *cells,
                       exec_lanes rows);

/* For `wmma.load`, whose layout is unspecified: only a matrix that is all gaps gives any. */
void gap_load_fragment(exec_warp *warp, const exec_touch *touch, const gap_cells *cells);

/* Before an `mma` or a `wmma.mma` runs. */
void gap_multiply(exec_warp *warp, const exec_op *op, exec_lanes lanes);

#endif
