/* The stopped block that a core dump describes. */
#ifndef PTX_ELF_CORE_CORE_H
#define PTX_ELF_CORE_CORE_H

#include <ptx/elf_core.h>

#include "elf/core/code_map.h"

enum {
    WARP_SIZE = 32,
    MAX_THREADS = 1024,
    REGISTER_COUNT = 255,
    PREDICATE_COUNT = 8,
    WINDOW_SIZE = 1 << 24,
    STACK_TOP = WINDOW_SIZE - 0x400
};

typedef struct stack_frame {
    const cubin_symbol *function;
    uint64_t address;
    uint32_t start, size; /* in local memory */
    uint8_t *bytes;
} stack_frame;

typedef struct core_thread {
    uint32_t index[3];
    ptx_core_stop stop;
    uint32_t registers[REGISTER_COUNT], predicates[PREDICATE_COUNT];
    VECTOR(stack_frame) frames; /* the kernel's first */
} core_thread;

typedef struct global_segment {
    uint64_t address;
    size_t size;
    uint8_t *bytes;
} global_segment;

struct ptx_core {
    arena *memory;
    ptx_core_launch launch;
    cubin image; /* the relocated one */
    uint8_t *relocated, *nonrelocated;
    const cubin_symbol *kernel;
    code_map code;
    map frame_pointers; /* the address of a function -> the register that points to its frame */
    core_thread *threads[MAX_THREADS]; /* in the order of the block; NULL for one that has exited */
    core_thread *latest;
    buffer shared, parameters;
    VECTOR(global_segment) segments;
    uint64_t last_address; /* in any of them: memory given in rising order needs no search */
};

#endif
