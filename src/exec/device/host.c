/* What the host does with a device's memory: <ptx/run_memory.h>. */
#include <inttypes.h>

#include "exec/device/device.h"
#include "exec/device/wording.h"
#include "resolve/declaration.h"

ptx_status ptx_run_allocate(ptx_run_device *device, ptx_run_memory_kind kind, uint64_t size,
                            const char *name, ptx_run_address *out)
{
    const exec_allocation_request request = {.kind = kind,
                                             .size = size,
                                             .name = name,
                                             .starts_unwritten =
                                                 kind == PTX_RUN_MEMORY_DEVICE &&
                                                 exec_checks(device, PTX_RUN_UNINITIALIZED)};
    const exec_allocation *allocation = NULL;

    *out = 0;
    if (kind != PTX_RUN_MEMORY_DEVICE && kind != PTX_RUN_MEMORY_MANAGED &&
        kind != PTX_RUN_MEMORY_PINNED)
        return PTX_ERROR_ARGUMENT;
    exec_lock(device);
    if (kind == PTX_RUN_MEMORY_PINNED ||
        exec_fits(device->allocations.used, size, device->limits.memory))
        allocation = exec_allocate(&device->allocations, &request);
    if (allocation)
        *out = allocation->region.start;
    return exec_unlock(device, allocation ? PTX_OK : PTX_ERROR_MEMORY);
}

ptx_status ptx_run_map(ptx_run_device *device, void *bytes, uint64_t size, bool read_only,
                       const char *name, ptx_run_address *out)
{
    const exec_allocation_request request = {
        .kind = PTX_RUN_MEMORY_MAPPED, .size = size, .name = name, .bytes = bytes};
    const uint64_t start = (uintptr_t)bytes;

    *out = 0;
    if (!bytes || size >= EXEC_GLOBAL_START || !exec_fits(start, size, UINT64_MAX) ||
        (start < EXEC_DEVICE_END && start + size > EXEC_GLOBAL_START))
        return PTX_ERROR_ARGUMENT;
    exec_lock(device);
    if (exec_overlaps_allocation(&device->allocations, start, exec_max(size, 1)))
        return exec_unlock(device, PTX_ERROR_CONFLICT);

    exec_allocation *allocation = exec_allocate(&device->allocations, &request);

    if (!allocation)
        return exec_unlock(device, PTX_ERROR_MEMORY);
    allocation->region.is_read_only = read_only;
    *out = start;
    return exec_unlock(device, PTX_OK);
}

ptx_status ptx_run_free(ptx_run_device *device, ptx_run_address address)
{
    if (address == 0)
        return PTX_OK;
    exec_lock(device);

    exec_allocation *allocation = exec_allocation_at(&device->allocations, address, 0);

    if (!allocation || allocation->region.start != address || allocation->is_variable ||
        allocation->region.kind == PTX_RUN_MEMORY_HEAP)
        return exec_unlock(device, PTX_ERROR_NOT_FOUND);
    exec_release(&device->allocations, allocation);
    return exec_unlock(device, PTX_OK);
}

ptx_status ptx_run_find_allocation(ptx_run_device *device, ptx_run_address address,
                                   ptx_run_allocation *out)
{
    exec_lock(device);

    const exec_allocation *allocation = exec_allocation_at(&device->allocations, address, 1);

    if (allocation)
        *out = exec_describe_allocation(&allocation->region);
    return exec_unlock(device, allocation ? PTX_OK : PTX_ERROR_NOT_FOUND);
}

uint64_t ptx_run_memory_used(ptx_run_device *device)
{
    exec_lock(device);

    const uint64_t used = device->allocations.used;

    exec_unlock(device, PTX_OK);
    return used;
}

/* The device's side of a copy or a fill. */
typedef struct host_access {
    ptx_run_device *device;
    uint64_t address, size;
    bool is_write;
    const uint8_t *source_written; /* see exec_region; NULL if the source is all written */
} host_access;

static void report(arena *memory, void *context)
{
    const host_access *access = context;
    const exec_allocations *table = &access->device->allocations;
    const exec_allocation *nearest = exec_nearest_allocation(table, access->address);
    buffer text = {.memory = memory};

    buffer_format(&text, "the host %s %" PRIu64 " byte%s ", access->is_write ? "writes" : "reads",
                  access->size, exec_plural(access->size));
    exec_word_position(&text, access->address, access->size, nearest ? &nearest->region : NULL);
    if (exec_allocation_at(table, access->address, access->size))
        buffer_string(&text, ", which is read-only");

    const ptx_run_finding finding = {.kind = PTX_RUN_OUT_OF_BOUNDS, .message = buffer_text(&text)};

    exec_add_finding(access->device, &finding);
}

/* A copy within the device leaves unwritten what was so at its source. */
static void mark_written(exec_region *region, const host_access *access)
{
    if (!region->written)
        return;

    uint8_t *written = region->written + (access->address - region->start);

    if (access->source_written)
        memmove(written, access->source_written, access->size);
    else if (access->size == region->size && region->kind == PTX_RUN_MEMORY_DEVICE)
        exec_count_as_written(region);
    else
        memset(written, UINT8_MAX, access->size);
}

/* Where the host holds these bytes; or NULL, after a finding. */
static uint8_t *locate(host_access access)
{
    exec_allocation *allocation =
        exec_allocation_at(&access.device->allocations, access.address, access.size);

    /* Constant memory is read-only for kernels alone. */
    if (!allocation || (access.is_write && allocation->region.is_read_only &&
                        allocation->region.kind == PTX_RUN_MEMORY_MAPPED)) {
        arena_scratch(NULL, report, &access);
        return NULL;
    }
    if (access.is_write)
        mark_written(&allocation->region, &access);
    return allocation->region.bytes + (access.address - allocation->region.start);
}

static ptx_status move(void *to, const void *from, uint64_t size)
{
    if (!to || !from)
        return PTX_ERROR_FAULT;
    memmove(to, from, size);
    return PTX_OK;
}

ptx_status ptx_run_write(ptx_run_device *device, ptx_run_address to, const void *from,
                         uint64_t size)
{
    if (size == 0)
        return PTX_OK;
    exec_lock(device);
    return exec_unlock(device,
                       move(locate((host_access){device, to, size, true, NULL}), from, size));
}

ptx_status ptx_run_read(ptx_run_device *device, void *to, ptx_run_address from, uint64_t size)
{
    if (size == 0)
        return PTX_OK;
    exec_lock(device);
    return exec_unlock(device,
                       move(to, locate((host_access){device, from, size, false, NULL}), size));
}

static const uint8_t *written_at(const ptx_run_device *device, ptx_run_address address)
{
    const exec_region *region = &exec_allocation_at(&device->allocations, address, 1)->region;

    return region->written ? region->written + (address - region->start) : NULL;
}

ptx_status ptx_run_copy(ptx_run_device *device, ptx_run_address to, ptx_run_address from,
                        uint64_t size)
{
    if (size == 0)
        return PTX_OK;
    exec_lock(device);

    const uint8_t *bytes = locate((host_access){device, from, size, false, NULL});
    const uint8_t *written = bytes ? written_at(device, from) : NULL;
    uint8_t *target = bytes ? locate((host_access){device, to, size, true, written}) : NULL;

    return exec_unlock(device, move(target, bytes, size));
}

ptx_status ptx_run_fill(ptx_run_device *device, ptx_run_address to, const void *pattern,
                        size_t pattern_size, uint64_t count)
{
    const uint64_t size = saturating_product(pattern_size, count);

    if (size == 0)
        return PTX_OK;
    exec_lock(device);

    uint8_t *target = locate((host_access){device, to, size, true, NULL});
    const ptx_status status = move(target, pattern, pattern_size);

    for (uint64_t done = pattern_size; target && done < size; done *= 2)
        memcpy(target + done, target, exec_min(done, size - done));
    return exec_unlock(device, status);
}
