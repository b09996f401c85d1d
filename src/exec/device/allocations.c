#include "exec/device/allocations.h"

#include <stdlib.h>
#include <string.h>

enum {
    REMEMBERED_FREES = 1024,
    HEAP_ALIGNMENT = 16,
    /* How much freed heap of one size waits before it is used again. */
    HEAP_QUARANTINE_BYTES = 4 << 20,
    HEAP_QUARANTINE_COUNT = 1 << 14,
    GLOBAL_GAP = 1 << 21,
    SMALL_GAP = 1 << 12
};

/* The index of the first allocation that starts above the address. */
static size_t index_above(const exec_allocations *table, uint64_t address)
{
    size_t low = 0, high = table->count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (table->sorted[middle]->region.start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

exec_allocation *exec_nearest_allocation(const exec_allocations *table, uint64_t address)
{
    const size_t above = index_above(table, address);
    exec_allocation *before = above > 0 ? table->sorted[above - 1] : NULL;
    exec_allocation *after = above < table->count ? table->sorted[above] : NULL;

    if (!before || !after)
        return before ? before : after;
    return exec_distance(&before->region, address) <= exec_distance(&after->region, address)
               ? before
               : after;
}

exec_allocation *exec_allocation_at(const exec_allocations *table, uint64_t address, uint64_t bytes)
{
    exec_allocation *found = exec_nearest_allocation(table, address);

    return found && !found->region.is_freed &&
                   exec_fits(address - found->region.start, bytes, found->region.size)
               ? found
               : NULL;
}

bool exec_overlaps_allocation(const exec_allocations *table, uint64_t address, uint64_t bytes)
{
    const size_t above = index_above(table, address + bytes - 1);
    const exec_region *last = above > 0 ? &table->sorted[above - 1]->region : NULL;

    return last && last->start + exec_max(last->size, 1) > address;
}

static void enqueue(exec_freed_queue *queue, exec_allocation *allocation)
{
    allocation->freed_later = NULL;
    *(queue->count++ > 0 ? &queue->newest->freed_later : &queue->oldest) = allocation;
    queue->newest = allocation;
}

static exec_allocation *dequeue(exec_freed_queue *queue)
{
    exec_allocation *oldest = queue->oldest;

    queue->oldest = oldest->freed_later;
    queue->count--;
    return oldest;
}

static void forget(exec_allocations *table, exec_allocation *allocation)
{
    const size_t above = index_above(table, allocation->region.start);

    memmove(&table->sorted[above - 1], &table->sorted[above],
            (table->count - above) * sizeof(exec_allocation *));
    table->count--;
    if (table->paused_launches > 0)
        enqueue(&table->forgotten, allocation);
    else
        free(allocation);
}

static bool insert(exec_allocations *table, exec_allocation *allocation)
{
    if (table->count == table->capacity) {
        const size_t capacity = 2 * table->capacity + 16;
        exec_allocation **grown = realloc(table->sorted, capacity * sizeof(exec_allocation *));

        if (!grown)
            return false;
        table->sorted = grown;
        table->capacity = capacity;
    }

    const size_t above = index_above(table, allocation->region.start);

    memmove(&table->sorted[above + 1], &table->sorted[above],
            (table->count - above) * sizeof(exec_allocation *));
    table->sorted[above] = allocation;
    table->count++;
    return true;
}

/* Finds `span` free addresses from `*next` on, going round once from `first`. 0 if there are none.
 */
static uint64_t take_addresses(const exec_allocations *table, uint64_t *next, uint64_t first,
                               uint64_t end, uint64_t span, uint64_t alignment)
{
    uint64_t start = exec_max(*next, first);

    for (bool has_wrapped = false;;) {
        start = exec_align(start, alignment);
        if (!exec_fits(start, span, end)) {
            if (has_wrapped)
                return 0;
            has_wrapped = true;
            start = first;
        } else if (exec_overlaps_allocation(table, start, span)) {
            const exec_region *last =
                &table->sorted[index_above(table, start + span - 1) - 1]->region;

            start = last->start + 2 * last->size + SMALL_GAP;
        } else {
            *next = start + span;
            return start;
        }
    }
}

/* Each region is followed by a gap that is larger than itself. */
static uint64_t choose_address(exec_allocations *table, const exec_region *region,
                               uint64_t capacity, uint64_t alignment)
{
    switch (region->kind) {
    case PTX_RUN_MEMORY_DEVICE:
    case PTX_RUN_MEMORY_GLOBAL:
        return take_addresses(table, &table->next_global, EXEC_GLOBAL_START + GLOBAL_GAP,
                              EXEC_HEAP_START, 2 * capacity + GLOBAL_GAP,
                              exec_max(alignment, GLOBAL_GAP));
    case PTX_RUN_MEMORY_HEAP:
        return take_addresses(table, &table->next_heap, EXEC_HEAP_START, EXEC_CONST_WINDOW,
                              2 * capacity + SMALL_GAP, SMALL_GAP);
    case PTX_RUN_MEMORY_CONST:
        return take_addresses(table, &table->next_const, EXEC_CONST_WINDOW + SMALL_GAP,
                              EXEC_CONST_WINDOW + EXEC_WINDOW_SIZE, 2 * capacity + SMALL_GAP,
                              alignment);
    default:
        return (uintptr_t)region->bytes;
    }
}

static unsigned size_class(uint64_t size)
{
    return 64U - (unsigned)__builtin_clzll(exec_max(size, HEAP_ALIGNMENT) - 1);
}

static exec_allocation *reuse_heap(exec_allocations *table, uint64_t size)
{
    exec_freed_queue *queue = &table->freed_heap[size_class(size)];

    if (queue->count <=
        exec_min(HEAP_QUARANTINE_COUNT, HEAP_QUARANTINE_BYTES >> exec_min(size_class(size), 31)))
        return NULL;

    exec_allocation *allocation = dequeue(queue);

    allocation->region.size = size;
    allocation->region.is_freed = false;
    allocation->trace.stretch = 0;
    if (allocation->region.written)
        memset(allocation->region.written, 0, size);
    return allocation;
}

void exec_count_as_written(exec_region *region)
{
    free(region->written);
    region->written = NULL;
}

static void free_storage(exec_allocation *allocation)
{
    exec_count_as_written(&allocation->region);
    free(allocation->storage);
    allocation->storage = allocation->region.bytes = NULL;
}

static exec_allocation *create(exec_allocations *table, const exec_allocation_request *request)
{
    const bool is_heap = request->kind == PTX_RUN_MEMORY_HEAP;
    const uint64_t alignment =
        is_heap ? HEAP_ALIGNMENT : exec_max(request->alignment, EXEC_ALLOCATION_ALIGNMENT);
    const uint64_t capacity = is_heap ? UINT64_C(1) << size_class(request->size) : request->size;
    const size_t name_size = request->name ? strlen(request->name) + 1 : 0;
    exec_allocation *allocation = calloc(1, sizeof *allocation + name_size);

    if (!allocation)
        return NULL;

    exec_region *region = &allocation->region;

    region->trace = &allocation->trace;
    region->kind = request->kind;
    region->space = request->kind == PTX_RUN_MEMORY_CONST ? ISA_SPACE_CONST : ISA_SPACE_GLOBAL;
    region->is_read_only = request->kind == PTX_RUN_MEMORY_CONST;
    region->size = request->size;
    region->name = request->name ? memcpy(allocation->name, request->name, name_size) : NULL;
    region->bytes = request->bytes;
    if (!region->bytes) {
        /* Where the host's address is the device's, the surplus is also the gap to the next one. */
        uint8_t *storage = calloc(1, capacity + 2 * alignment);

        allocation->storage = storage;
        region->bytes = storage ? storage + (-(uintptr_t)storage & (alignment - 1)) : NULL;
    }
    region->written = request->starts_unwritten ? calloc(1, capacity + 1) : NULL;
    if (region->bytes && (region->written || !request->starts_unwritten))
        region->start = choose_address(table, region, capacity, alignment);
    if (region->start && insert(table, allocation))
        return allocation;
    free_storage(allocation);
    free(allocation);
    return NULL;
}

static uint64_t *account_of(exec_allocations *table, ptx_run_memory_kind kind)
{
    if (kind == PTX_RUN_MEMORY_MAPPED || kind == PTX_RUN_MEMORY_PINNED)
        return &table->host_used;
    return kind == PTX_RUN_MEMORY_HEAP ? &table->heap_used : &table->used;
}

exec_allocation *exec_allocate(exec_allocations *table, const exec_allocation_request *request)
{
    if (request->size >= EXEC_GLOBAL_START)
        return NULL;

    exec_allocation *allocation =
        request->kind == PTX_RUN_MEMORY_HEAP ? reuse_heap(table, request->size) : NULL;

    if (!allocation)
        allocation = create(table, request);
    if (allocation)
        *account_of(table, request->kind) += request->size;
    return allocation;
}

void exec_release(exec_allocations *table, exec_allocation *allocation)
{
    exec_region *region = &allocation->region;

    *account_of(table, region->kind) -= region->size;
    region->is_freed = true;
    if (region->kind == PTX_RUN_MEMORY_HEAP) {
        enqueue(&table->freed_heap[size_class(region->size)], allocation);
        return;
    }
    free_storage(allocation);
    /* The host may hand out its own addresses again at once. */
    if (!ptx_run_is_device_address(region->start)) {
        forget(table, allocation);
        return;
    }
    enqueue(&table->freed, allocation);
    if (table->freed.count > REMEMBERED_FREES)
        forget(table, dequeue(&table->freed));
}

void exec_end_pause(exec_allocations *table)
{
    table->paused_launches--;
    while (table->paused_launches == 0 && table->forgotten.count > 0)
        free(dequeue(&table->forgotten));
}

void exec_release_all(exec_allocations *table)
{
    for (size_t i = 0; i < table->count; i++) {
        free_storage(table->sorted[i]);
        free(table->sorted[i]);
    }
    free(table->sorted);
    *table = (exec_allocations){0};
}

ptx_run_allocation exec_describe_allocation(const exec_region *region)
{
    return (ptx_run_allocation){.kind = region->kind,
                                .address = region->start,
                                .size = region->size,
                                .name = region->name,
                                .bytes = region->bytes};
}

bool ptx_run_is_device_address(ptx_run_address address)
{
    return address >= EXEC_GLOBAL_START && address < EXEC_DEVICE_END;
}
