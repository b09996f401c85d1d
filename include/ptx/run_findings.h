/* What went wrong in a kernel, or in a copy. A device keeps its findings: see <ptx/run_device.h>.
 */
#ifndef PTX_RUN_FINDINGS_H
#define PTX_RUN_FINDINGS_H

#include <ptx/core.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_run_module ptx_run_module;

/* The size of a grid, cluster or block, or a position in one. */
typedef struct ptx_run_dim3 {
    uint32_t x, y, z;
} ptx_run_dim3;

/* These are flags, so that a set of checks is their sum. */
typedef enum ptx_run_kind {
    PTX_RUN_OUT_OF_BOUNDS = 1, /* also freed memory, and a full stack */
    PTX_RUN_MISALIGNED = 2,
    PTX_RUN_UNINITIALIZED = 4,
    PTX_RUN_RACE = 8,
    PTX_RUN_SYNC = 16,
    PTX_RUN_DEADLOCK = 32,
    PTX_RUN_TRAP = 64,         /* `trap`, a failed assertion, or an operand that is illegal */
    PTX_RUN_UNSUPPORTED = 128, /* an instruction or a function that the executor lacks */
    PTX_RUN_WORK_LIMIT = 256
} ptx_run_kind;

/* One level of a call stack. The library makes these, so they may grow at the end. */
typedef struct ptx_run_frame {
    const struct ptx_run_frame *caller; /* NULL for the kernel */
    const char *function;               /* as the PTX spells it, so perhaps mangled */
    bool is_inlined;                    /* into its caller, whose instruction is the same */
    ptx_node instruction;               /* in ptx_run_module_tree() */
    ptx_position position;              /* in the PTX */
    const char *source_file;            /* from `.loc`, or NULL */
    ptx_position source_position;
} ptx_run_frame;

/* A finding, or a note on one. These too may grow at the end. */
typedef struct ptx_run_finding {
    ptx_run_kind kind;
    const char *message; /* for people; it can hold any byte that a kernel supplies */
    bool is_fatal;       /* it stopped the launch */
    bool is_assertion;

    /* `stack` is NULL where no instruction is to blame, as in a copy from the host. Then the other
     * fields here mean nothing. */
    const ptx_run_frame *stack;   /* the innermost frame */
    const ptx_run_module *module; /* NULL once it is unloaded */
    const char *path;             /* the module's */
    const char *kernel;
    ptx_run_dim3 block, thread;

    const struct ptx_run_finding *next_note; /* the first note or, from a note, the next; or NULL */
} ptx_run_finding;

/* A static string such as "out-of-bounds"; NULL unless `kind` is exactly one kind. */
PTX_API const char *ptx_run_kind_name(ptx_run_kind kind);

PTX_END_DECLARATIONS

#endif
