#include "exec/instructions/flow/heap.h"

#include "exec/device/wording.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"

uint64_t exec_heap_allocate(exec_warp *warp, uint64_t size, uint64_t limit)
{
    ptx_run_device *device = warp->launch->device;
    const exec_allocation_request request = {.kind = PTX_RUN_MEMORY_HEAP,
                                             .size = size,
                                             .starts_unwritten =
                                                 exec_checks(device, PTX_RUN_UNINITIALIZED)};
    const exec_allocation *allocation = NULL;

    pthread_mutex_lock(&warp->launch->lock);
    if (request.size > 0 && exec_fits(device->allocations.heap_used, request.size, limit))
        allocation = exec_allocate(&device->allocations, &request);
    pthread_mutex_unlock(&warp->launch->lock);
    if (!allocation)
        return 0;
    exec_progress(warp);
    return allocation->region.start;
}

void exec_heap_free(exec_warp *warp, unsigned lane, uint64_t address)
{
    exec_allocations *table = &warp->launch->device->allocations;

    if (!address)
        return;
    pthread_mutex_lock(&warp->launch->lock);

    exec_allocation *nearest = exec_nearest_allocation(table, address);
    const bool is_valid = nearest && nearest->region.kind == PTX_RUN_MEMORY_HEAP &&
                          nearest->region.start == address && !nearest->region.is_freed;

    if (is_valid)
        exec_release(table, nearest);
    pthread_mutex_unlock(&warp->launch->lock);
    if (!is_valid) {
        buffer text = {.memory = warp->worker->memory};

        exec_word_position(&text, address, 0, nearest ? &nearest->region : NULL);
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "free() of what is no live block from malloc(): %s", buffer_text(&text));
    }
    exec_progress(warp);
}
