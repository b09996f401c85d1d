/* The static counters, as tools/common/counts takes them. */
#ifndef PTX_INSPECT_SAMPLING_H
#define PTX_INSPECT_SAMPLING_H

#include "tools/common/counts/counts.h"

/* Copies the session's results, each cut to what JSON can hold. */
void counts_read(const ptx_counter_session *session, uint64_t *counts);

/* Resets the session and measures a function. The none node gives zeroes. */
ptx_status counts_of_function(ptx_counter_session *session, ptx_node function, uint64_t *counts);

#endif
