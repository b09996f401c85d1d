/* The life of one asynchronous operation. What decides when it completes is in groups.h for those
 * that their own thread waits for, and in signals.h for those that signal an mbarrier. */
#ifndef PTX_EXEC_ASYNC_OPERATION_H
#define PTX_EXEC_ASYNC_OPERATION_H

#include "exec/machine/observer.h"

/* An operation of the running op. Give it its transfers, and then issue it. */
exec_async *exec_new_async(exec_warp *warp, exec_lanes lanes, isa_proxy proxy);

/* Joins it to the previous one if it continues that. */
void exec_add_transfer(exec_async *async, exec_transfer transfer);

/* Appends to its staged bytes. */
void exec_stage(exec_async *async, const void *bytes, size_t count);

/* Does the transfers of those of `lanes` that have not done theirs. */
void exec_perform(exec_async *async, exec_lanes lanes);

/* Does only their reads. A later exec_perform() writes what was read. */
void exec_perform_reads(exec_async *async);

/* For each list that it leaves. After the last it is free. */
void exec_release_async(exec_async *async);

/* `warp` is the one that learns of the event, which is mostly the one that issued it. */
static inline void exec_notify_async(exec_warp *warp, exec_async_event event)
{
    EXEC_NOTIFY(warp->launch, on_async, warp, &event);
}

#endif
