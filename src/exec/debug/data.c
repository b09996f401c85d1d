/* Registers and memory, for a debugger. */
#include "exec/debug/threads.h"
#include "exec/instructions/flow/call.h"
#include "exec/machine/access.h"

/* Its size is 0 if the frame has no such register. */
static exec_carrier register_in(const exec_frame *frame, ptx_symbol symbol)
{
    const ir_function *code = frame ? frame->function->code : NULL;

    if (!code || symbol.id == 0 || symbol.id >= code->program->symbols->symbols.count)
        return (exec_carrier){0};

    const symbol_entry *entry = symbol_at(code->program->symbols, symbol.id);
    const uint32_t number = code->program->numbers[symbol.id];

    if (number >= code->register_count || code->registers[number] != entry)
        return (exec_carrier){0};
    return exec_carrier_for(frame->function, entry, frame->function->register_slots[number]);
}

/* Threads that seemed stuck may now get somewhere. */
static ptx_status changed(const ptx_run_debugger *debugger)
{
    if (debugger->worker)
        debugger->worker->has_progressed = true;
    return PTX_OK;
}

ptx_status ptx_run_debug_read_register(ptx_run_debugger *debugger, ptx_run_thread thread,
                                       uint32_t depth, ptx_symbol symbol, void *bytes, size_t size)
{
    const exec_frame *frame = exec_frame_of(debugger, thread, depth);
    const exec_carrier found = register_in(frame, symbol);

    if (found.size == 0)
        return PTX_ERROR_NOT_FOUND;
    memset(bytes, 0, size);
    exec_read_carrier(frame, &found, thread.index % EXEC_LANES, bytes,
                      (uint32_t)exec_min(size, found.size));
    return PTX_OK;
}

ptx_status ptx_run_debug_write_register(ptx_run_debugger *debugger, ptx_run_thread thread,
                                        uint32_t depth, ptx_symbol symbol, const void *bytes,
                                        size_t size)
{
    const exec_frame *frame = exec_frame_of(debugger, thread, depth);
    const exec_carrier found = register_in(frame, symbol);

    if (found.size == 0)
        return PTX_ERROR_NOT_FOUND;
    exec_write_carrier(frame, &found, thread.index % EXEC_LANES, bytes,
                       (uint32_t)exec_min(size, found.size));
    return changed(debugger);
}

ptx_status ptx_run_debug_locate(ptx_run_debugger *debugger, ptx_run_thread thread, uint32_t depth,
                                ptx_symbol symbol, uint64_t *address)
{
    const exec_launch *launch = debugger->launch;

    if (!launch || symbol.id == 0 || symbol.id >= launch->module->symbols->symbols.count)
        return PTX_ERROR_NOT_FOUND;

    const exec_frame *frame = exec_frame_of(debugger, thread, depth);
    const uint32_t local = frame ? map_get(&frame->function->variable_numbers, symbol.id) : 0;
    const uint32_t shared = map_get(&launch->kernel->shared_numbers, symbol.id);
    const uint32_t parameter = map_get(&launch->kernel->parameter_offsets, symbol.id);

    if (local)
        *address = EXEC_LOCAL_WINDOW + frame->local_base +
                   frame->function->variables.items[local - 1].start;
    else if (shared)
        *address = launch->kernel->shared.items[shared - 1].start;
    else if (parameter)
        *address = launch->parameters.start + parameter - 1;
    else if (launch->module->variables[symbol.id])
        *address = launch->module->variables[symbol.id]->region.start;
    else
        return PTX_ERROR_NOT_FOUND;
    return PTX_OK;
}

uint64_t ptx_run_debug_window(ptx_space space)
{
    return exec_window((isa_space)space);
}

/* Other workers may be allocating. */
static void lock_allocations(const ptx_run_debugger *debugger)
{
    if (debugger->launch)
        pthread_mutex_lock(&debugger->launch->lock);
}

static void unlock_allocations(const ptx_run_debugger *debugger)
{
    if (debugger->launch)
        pthread_mutex_unlock(&debugger->launch->lock);
}

static exec_place place_of(const ptx_run_debugger *debugger, ptx_run_thread thread,
                           uint64_t address)
{
    const isa_space space = exec_space_at(address);
    const unsigned lane = thread.index % EXEC_LANES;
    const exec_region *region = NULL;

    if (space == ISA_SPACE_SHARED || space == ISA_SPACE_LOCAL) {
        exec_warp *warp = exec_warp_of(debugger, thread);
        exec_frame *frame = exec_strand_of(warp, lane).frame;

        return frame || (warp && space == ISA_SPACE_SHARED)
                   ? exec_find_place(warp, frame, lane, address)
                   : (exec_place){0};
    }
    if (space == ISA_SPACE_PARAM) {
        region = debugger->launch ? &debugger->launch->parameters : NULL;
    } else {
        lock_allocations(debugger);

        const exec_allocation *found =
            exec_allocation_at(&debugger->device->allocations, address, 1);

        unlock_allocations(debugger);
        region = found ? &found->region : NULL;
    }
    return region ? (exec_place){.region = region, .start = region->start, .bytes = region->bytes}
                  : (exec_place){0};
}

/* NULL unless the bytes lie in one region. */
static uint8_t *bytes_at(const ptx_run_debugger *debugger, ptx_run_thread thread, uint64_t address,
                         size_t size, exec_direction direction)
{
    const exec_place place = place_of(debugger, thread, address);

    if (!place.region || !exec_fits(address - place.start, size, place.region->size))
        return NULL;
    /* The host's own pages may be read-only. */
    if (direction == EXEC_WRITE && place.region->is_read_only &&
        place.region->kind == PTX_RUN_MEMORY_MAPPED)
        return NULL;
    return place.bytes + thread.index % EXEC_LANES * place.lane_stride + (address - place.start);
}

ptx_status ptx_run_debug_read(ptx_run_debugger *debugger, ptx_run_thread thread, uint64_t address,
                              void *bytes, size_t size)
{
    const uint8_t *found = bytes_at(debugger, thread, address, size, EXEC_READ);

    if (!found)
        return PTX_ERROR_NOT_FOUND;
    memcpy(bytes, found, size);
    return PTX_OK;
}

ptx_status ptx_run_debug_write(ptx_run_debugger *debugger, ptx_run_thread thread, uint64_t address,
                               const void *bytes, size_t size)
{
    uint8_t *found = bytes_at(debugger, thread, address, size, EXEC_WRITE);

    if (!found)
        return PTX_ERROR_NOT_FOUND;
    memcpy(found, bytes, size);
    return changed(debugger);
}

static const exec_region *next_allocation(const exec_allocations *table, uint64_t address)
{
    size_t low = 0, high = table->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (table->sorted[middle]->region.start < address)
            low = middle + 1;
        else
            high = middle;
    }
    while (low < table->count && table->sorted[low]->region.is_freed)
        low++;
    return low < table->count ? &table->sorted[low]->region : NULL;
}

ptx_status ptx_run_debug_next_memory(ptx_run_debugger *debugger, ptx_run_thread thread,
                                     uint64_t address, ptx_run_allocation *out)
{
    const exec_warp *warp = exec_warp_of(debugger, thread);

    lock_allocations(debugger);

    const exec_region *found = next_allocation(&debugger->device->allocations, address);

    unlock_allocations(debugger);
    for (uint32_t i = 0; warp && i < warp->launch->shared_count; i++) {
        const exec_region *shared = &warp->launch->shared[i];

        if (shared->start >= address && (!found || shared->start < found->start)) {
            *out = exec_describe_allocation(shared);
            out->bytes = warp->block->shared + shared->offset;
            return PTX_OK;
        }
    }
    if (!found)
        return PTX_ERROR_NOT_FOUND;
    *out = exec_describe_allocation(found);
    return PTX_OK;
}
