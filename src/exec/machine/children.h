/* The launches that kernels make. Each waits for its parent to end, and then runs with all its own
 * descendants before the next: an order that every stream of a device allows. */
#ifndef PTX_EXEC_MACHINE_CHILDREN_H
#define PTX_EXEC_MACHINE_CHILDREN_H

#include <ptx/run_launch.h>

enum {
    EXEC_MAX_WAITING_BYTES = 256 << 20
};

typedef struct exec_child {
    struct exec_child *next;
    ptx_run_kernel *kernel;
    ptx_run_launch_options options;
    uint8_t arguments[];
} exec_child;

typedef struct exec_child_list {
    exec_child *first, *last;
} exec_child_list;

/* Start with a zeroed one. */
typedef struct exec_children {
    exec_child_list plain, tails; /* of the running grid; the tails go after the others */
    exec_child *waiting;          /* of earlier grids, in order */
    uint64_t bytes;               /* of them all */
} exec_children;

/* Copies the options and their packed arguments. Fails with PTX_ERROR_MEMORY, or with
 * PTX_ERROR_LIMIT if too many wait. */
ptx_status exec_add_child(exec_children *children, ptx_run_kernel *kernel,
                          const ptx_run_launch_options *options, bool is_tail);

/* Between grids: the next to run, which the caller must free(); or NULL. */
exec_child *exec_take_child(exec_children *children);

#endif
