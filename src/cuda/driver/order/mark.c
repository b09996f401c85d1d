#include "cuda/driver/order/mark.h"

#include <stdlib.h>

cuda_status mark_renew(mark **latest, mark **out)
{
    mark *made = calloc(1, sizeof *made);

    REQUIRE_OR(made, OUT_OF_MEMORY);
    mark_let_go(*latest);
    *latest = mark_hold(made);
    *out = mark_hold(made);
    return STATUS_OK;
}

mark *mark_hold(mark *it)
{
    if (it)
        it->holders++;
    return it;
}

void mark_let_go(mark *it)
{
    if (it && --it->holders == 0)
        free(it);
}

void mark_reach(mark *it)
{
    if (mark_is_reached(it))
        return;
    it->is_reached = true;
    clock_gettime(CLOCK_MONOTONIC, &it->time);
}
