/* The shape of a kernel's thread blocks, from `.reqntid` or `.maxntid`. */
#ifndef PTX_IR_LAUNCH_H
#define PTX_IR_LAUNCH_H

#include "resolve/symbols.h"

enum {
    IR_WARP_SIZE = 32,
    IR_MAX_THREADS = 1024
};

typedef struct ir_launch {
    uint32_t size[3];
    uint32_t threads; /* their product; 0 without either directive, or if it cannot be met */
    bool is_exact;    /* `.reqntid` */
    ptx_node directive;
} ir_launch;

ir_launch ir_launch_of(const ptx_module *module, const symbol_entry *function);

#endif
