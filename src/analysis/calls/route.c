#include "analysis/calls/route.h"

#include <string.h>

flow_route route_start(arena *memory)
{
    flow_route route = {.memory = memory, .region = ROUTE_START};

    while (route.regions.count <= ROUTE_START)
        VECTOR_PUSH(memory, &route.regions, (route_region){0});
    route.regions.items[ROUTE_START].is_on_path = true;
    return route;
}

uint32_t route_add_labels(flow_route *route, uint32_t count)
{
    VECTOR_RESERVE(route->memory, &route->labels, count);
    memset(route->labels.items + route->labels.count, 0, count * sizeof *route->labels.items);
    route->labels.count += count;
    return (uint32_t)route->labels.count - count;
}

/* The nearest region that dominates both that one and the latest. */
static uint32_t common_dominator(flow_route *route, uint32_t region)
{
    for (; !route_has_passed(route, region); route->work++)
        region = route->regions.items[region].dominator;
    return region;
}

void route_jump(flow_route *route, uint32_t label)
{
    uint32_t *dominator = &route->labels.items[label].dominator;

    *dominator = *dominator ? common_dominator(route, *dominator) : route->region;
}

static void mark_up_to(flow_route *route, uint32_t region, uint32_t end, bool is_on_path)
{
    for (; region != end; region = route->regions.items[region].dominator)
        route->regions.items[region].is_on_path = is_on_path;
}

void route_enter(flow_route *route, uint32_t dominator)
{
    const uint32_t common = common_dominator(route, dominator);

    mark_up_to(route, route->region, common, false);
    mark_up_to(route, dominator, common, true);
    route->region = (uint32_t)route->regions.count;
    VECTOR_PUSH(route->memory, &route->regions, (route_region){dominator, true});
}

bool route_arrive(flow_route *route, uint32_t label, uint32_t time)
{
    route_label *at = &route->labels.items[label];

    at->time = time;
    if (at->dominator)
        route_enter(route, at->dominator);
    return at->dominator != ROUTE_NOWHERE;
}
