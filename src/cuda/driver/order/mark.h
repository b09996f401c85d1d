/* A point in a stream that others can wait for: one recording of an event, or the end of one launch
 * of a graph. It lasts while anything holds it. Each of these accepts NULL, which counts as
 * reached.
 */
#ifndef CUDA_DRIVER_MARK_H
#define CUDA_DRIVER_MARK_H

#include <time.h>

#include "cuda/api/driver.h"

typedef struct mark {
    size_t holders;
    bool is_reached;
    struct timespec time;
} mark;

/* Lets go of `*latest`, and puts a new mark there and in `*out`. */
cuda_status mark_renew(mark **latest, mark **out);

mark *mark_hold(mark *it);
void mark_let_go(mark *it);
void mark_reach(mark *it);

static inline bool mark_is_reached(const mark *it)
{
    return !it || it->is_reached;
}

#endif
