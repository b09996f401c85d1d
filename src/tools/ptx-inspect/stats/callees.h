/* The functions that others can reach by calls. */
#ifndef PTX_INSPECT_STATS_CALLEES_H
#define PTX_INSPECT_STATS_CALLEES_H

#include "tools/common/cli.h"

typedef struct call_walk {
    const ptx_module *module;
    const ptx_symbols *symbols;

    /* What was found since callees_restart(). Each function is listed once. */
    ptx_node *functions;
    size_t count;
    ptx_node indirect_call;  /* one whose targets are not listed, or none */
    ptx_node external_call;  /* the name of a callee that has no body here, or none */
    ptx_node recursive_call; /* the name of a callee that was running already, or none */

    struct call_frame *stack;
    uint8_t *states; /* by the node of a function */
} call_walk;

call_walk callees_new(const ptx_module *module, const ptx_symbols *symbols);
void callees_free(call_walk *walk);

void callees_restart(call_walk *walk);

/* Adds a function with a body, and all that it reaches. */
void callees_follow(call_walk *walk, ptx_node function);

bool callees_have(const call_walk *walk, ptx_node function);

#endif
