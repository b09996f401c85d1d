/* Where a walk stands in a control-flow graph that it finds as it goes: which of the places that it
 * has passed lie on every path to here, and which loops it is in. It takes each block after all
 * that lead to it other than round a loop, and leaves out the edges that no thread takes. */
#ifndef PTX_ANALYSIS_CALLS_ROUTE_H
#define PTX_ANALYSIS_CALLS_ROUTE_H

#include "support/graph.h"

enum {
    ROUTE_NOWHERE, /* the two regions that are never on the path */
    ROUTE_ANYWHERE,
    ROUTE_START
};

/* A stretch of code that has one way in. */
typedef struct route_region {
    uint32_t dominator;
    bool is_on_path;
} route_region;

typedef struct route_label {
    uint32_t dominator; /* of the jumps to it so far; ROUTE_NOWHERE if there are none */
    uint32_t time;      /* when the walk got there */
} route_label;

typedef struct route_loop {
    uint32_t time;   /* when the walk entered it */
    uint32_t region; /* of its head */
    uint32_t end;    /* a place in its function's order, where it is over */
} route_loop;

typedef struct flow_route {
    arena *memory;
    VECTOR(route_region) regions;
    VECTOR(route_label) labels;
    VECTOR(route_loop) loops; /* the outermost first */
    uint32_t region;          /* the latest */
    size_t work;              /* steps up the tree of dominators */
} flow_route;

flow_route route_start(arena *memory);

/* Returns the first. */
uint32_t route_add_labels(flow_route *route, uint32_t count);

/* Notes an edge from the latest region. */
void route_jump(flow_route *route, uint32_t label);

/* Starts a region, which `dominator` immediately dominates. */
void route_enter(flow_route *route, uint32_t dominator);

/* Starts a region at the label. False if nothing has jumped there. */
bool route_arrive(flow_route *route, uint32_t label, uint32_t time);

/* Whether it has taken more work than a walk of that many steps may. */
static inline bool route_is_lost(const flow_route *route, size_t steps)
{
    return route->work > 65536 + 64 * steps;
}

static inline bool route_has_passed(const flow_route *route, uint32_t region)
{
    return route->regions.items[region].is_on_path;
}

/* Whether the walk is in a loop that it entered at that time or later. */
static inline bool route_loops_since(const flow_route *route, uint32_t time)
{
    return route->loops.count > 0 && VECTOR_LAST(&route->loops).time >= time;
}

#endif
