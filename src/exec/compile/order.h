/* The order in which lanes that have parted take turns. */
#ifndef PTX_EXEC_COMPILE_ORDER_H
#define PTX_EXEC_COMPILE_ORDER_H

#include "exec/machine/code.h"

/* Sets each op's `rank`, so that a place where paths join comes after all of them, and what follows
 * a loop after the whole loop. The order of the text will not do: compilers move rare paths to the
 * end. */
void exec_rank_ops(arena *scratch, const exec_function *function);

#endif
