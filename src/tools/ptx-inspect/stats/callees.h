/* The functions that others can reach by calls. */
#ifndef PTX_INSPECT_STATS_CALLEES_H
#define PTX_INSPECT_STATS_CALLEES_H

#include "tools/common/cli.h"

/* Zeroed if there is none. */
typedef struct call_site {
    ptx_node call;
    ptx_symbol callee;
} call_site;

typedef struct call_walk {
    const ptx_module *module;
    const ptx_symbols *symbols;
    ptx_calls *graph;

    /* What was found since callees_restart(). Each function is listed once. */
    ptx_node *functions;
    size_t count;
    ptx_node indirect_call; /* one whose targets are not listed, or none */
    call_site external;     /* of a callee that has no body here */
    call_site recursive;    /* of a callee that was running already */

    struct call_frame *stack;
    uint8_t *states; /* by symbol */
} call_walk;

/* Call callees_free() also if this fails. */
ptx_status callees_new(const ptx_module *module, const ptx_symbols *symbols, call_walk *walk);
void callees_free(call_walk *walk);

void callees_restart(call_walk *walk);

/* Adds a function with a body, and all that it reaches. */
void callees_follow(call_walk *walk, ptx_node function);

bool callees_have(const call_walk *walk, ptx_node function);

#endif
