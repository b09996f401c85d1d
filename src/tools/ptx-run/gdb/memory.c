#include "tools/ptx-run/gdb/memory.h"

#include <string.h>

#include "tools/ptx-run/gdb/libraries.h"

enum {
    WARP_SIZE = 32,
    CACHE_LINE = 64 /* gdb reads code in these, and needs all of one */
};

typedef struct transfer {
    const gdb_stub *stub;
    ptx_run_thread thread;
    uint64_t address;
    uint8_t *bytes;
    size_t size;
    bool is_write;
} transfer;

typedef struct record {
    ptx_run_thread thread;
    uint32_t level;
    const ptx_gdb_slot *slots;
    size_t slot_count;
} record;

uint64_t record_address(const gdb_stub *stub, ptx_run_thread thread)
{
    const uint64_t number = (uint64_t)thread.index * MAX_CALLS + MAX_CALLS - 2;

    return RECORDS_ADDRESS + (number - call_count(stub, thread)) * PTX_GDB_RECORD_SIZE;
}

ptx_run_thread owner_of_record(const gdb_stub *stub, uint64_t address)
{
    return thread_at(stub,
                     (uint32_t)((address - RECORDS_ADDRESS) / PTX_GDB_RECORD_SIZE / MAX_CALLS));
}

/* It has no slots, and level 0, unless it is that of a call. */
static record record_at(const gdb_stub *stub, uint64_t block, uint64_t address)
{
    const library *running = library_of(stub, stub->event->module);
    record found = {{block, owner_of_record(stub, address).index},
                    (uint32_t)(MAX_CALLS - 2 - address / PTX_GDB_RECORD_SIZE % MAX_CALLS),
                    NULL,
                    0};

    if (found.level > call_count(stub, found.thread))
        found.level = 0;
    if (running && found.level > 0)
        found.slots = ptx_gdb_image_slots(
            running->image, call_at(stub, found.thread, found.level).function, &found.slot_count);
    return found;
}

static bool holds_register(const gdb_stub *stub, ptx_gdb_slot slot)
{
    return ptx_symbol_space(ptx_run_debug_symbols(stub->event->module), slot.symbol) ==
           PTX_SPACE_REG;
}

/* What is not there is 0. */
static void fill_slot(const gdb_stub *stub, const record *owner, size_t index, uint64_t value[2])
{
    value[0] = value[1] = 0;
    if (index >= owner->slot_count)
        return;

    const ptx_gdb_slot slot = owner->slots[index];
    const ptx_status status =
        holds_register(stub, slot)
            ? ptx_run_debug_read_register(stub->debugger, owner->thread, owner->level - 1,
                                          slot.symbol, value, PTX_GDB_SLOT_SIZE)
            : ptx_run_debug_locate(stub->debugger, owner->thread, owner->level - 1, slot.symbol,
                                   value);

    value[0] += status == PTX_OK ? slot.offset : 0;
}

hash hash_record(const gdb_stub *stub, uint64_t address)
{
    const record found = record_at(stub, stub->stopped.block, address);
    hash sum = 0;

    for (size_t i = 0; i < found.slot_count; i++) {
        uint64_t value[2];

        fill_slot(stub, &found, i, value);
        sum = hash_number(hash_number(sum, value[0]), value[1]);
    }
    return sum;
}

/* Reads as much of the transfer as `size` bytes at `start` hold. */
static size_t read_from(const transfer *job, uint64_t start, const void *bytes, size_t size)
{
    const uint64_t offset = job->address - start;

    if (offset >= size || job->is_write)
        return 0;
    size = size - offset < job->size ? size - offset : job->size;
    memcpy(job->bytes, (const char *)bytes + offset, size);
    return size;
}

static size_t transfer_record(const transfer *job)
{
    const gdb_stub *stub = job->stub;
    const record found = record_at(stub, job->thread.block, job->address);
    const size_t offset = job->address % PTX_GDB_SLOT_SIZE;
    const size_t number = job->address % PTX_GDB_RECORD_SIZE / PTX_GDB_SLOT_SIZE;
    const size_t size =
        PTX_GDB_SLOT_SIZE - offset < job->size ? PTX_GDB_SLOT_SIZE - offset : job->size;
    uint64_t value[2] = {0};

    if (number > 0)
        fill_slot(stub, &found, number - 1, value);
    else if (found.level > 0)
        value[0] = call_at(stub, found.thread, found.level - 1).address;
    if (!job->is_write)
        return read_from(job, job->address - offset, value, sizeof value);
    if (number == 0 || number > found.slot_count || found.slots[number - 1].offset != 0)
        return 0;
    memcpy((char *)value + offset, job->bytes, size);
    return ptx_run_debug_write_register(stub->debugger, found.thread, found.level - 1,
                                        found.slots[number - 1].symbol, value,
                                        sizeof value) == PTX_OK
               ? size
               : 0;
}

static size_t read_builtins(const transfer *job, uint64_t start)
{
    const ptx_run_event *event = job->stub->event;
    const ptx_run_dim3 thread = position_in(event->block, job->thread.index);
    const ptx_run_dim3 block = position_in(event->grid, job->thread.block);
    const struct {
        ptx_gdb_builtins values;
        char padding[CACHE_LINE];
    } builtins = {{{thread.x, thread.y, thread.z},
                   {block.x, block.y, block.z},
                   {event->block.x, event->block.y, event->block.z},
                   {event->grid.x, event->grid.y, event->grid.z},
                   WARP_SIZE},
                  ""};

    return read_from(job, start, &builtins, sizeof builtins);
}

static size_t read_library(const transfer *job, const library *file)
{
    uint64_t start, value[2];
    size_t size;
    const void *code = ptx_gdb_image_code(file->image, &start, &size);

    if (job->address - start < size)
        return read_from(job, start, code, size);
    if (!file->module)
        return read_builtins(job, start + size);

    const uint64_t offset = job->address - start - size;
    record statics = {job->thread, 1, NULL, 0};

    statics.slots = ptx_gdb_image_slots(file->image, (ptx_symbol){0}, &statics.slot_count);
    if (size == 0 || offset >= statics.slot_count * PTX_GDB_SLOT_SIZE + CACHE_LINE)
        return 0;
    if (file->module != job->stub->event->module)
        statics.slot_count = 0;
    fill_slot(job->stub, &statics, offset / PTX_GDB_SLOT_SIZE, value);
    return read_from(job, job->address - offset % PTX_GDB_SLOT_SIZE, value, sizeof value);
}

static size_t transfer_device(const transfer *job, uint64_t address)
{
    ptx_run_debugger *debugger = job->stub->debugger;
    size_t size = job->size;

    while (size > 0 &&
           (job->is_write ? ptx_run_debug_write(debugger, job->thread, address, job->bytes, size)
                          : ptx_run_debug_read(debugger, job->thread, address, job->bytes, size)))
        size /= 2;
    return size;
}

static size_t transfer_part(const transfer *job)
{
    /* gdb knows no spaces, so it takes a pointer into one for a generic address. */
    static const ptx_space spaces[] = {PTX_SPACE_SHARED, PTX_SPACE_LOCAL, PTX_SPACE_CONST,
                                       PTX_SPACE_PARAM};
    const gdb_stub *stub = job->stub;

    if (is_in_record(job->address))
        return transfer_record(job);

    size_t size = read_from(job, RESULT_ADDRESS, stub->result_bytes, sizeof stub->result_bytes);

    for (size_t i = 0; size == 0 && i < stub->library_count; i++)
        size = read_library(job, &stub->libraries[i]);
    if (size == 0)
        size = transfer_device(job, job->address);
    for (size_t i = 0;
         size == 0 && job->address <= UINT32_MAX && i < sizeof spaces / sizeof *spaces; i++)
        size = transfer_device(job, job->address + ptx_run_debug_window(spaces[i]));
    return size;
}

static size_t transfer_all(transfer job)
{
    const size_t wanted = job.size;

    for (size_t size; job.size > 0 && (size = transfer_part(&job)) > 0; job.size -= size) {
        job.address += size;
        job.bytes += size;
    }
    return wanted - job.size;
}

size_t read_memory(const gdb_stub *stub, ptx_run_thread thread, uint64_t address, void *bytes,
                   size_t size)
{
    return transfer_all((transfer){stub, thread, address, bytes, size, false});
}

size_t write_memory(const gdb_stub *stub, ptx_run_thread thread, uint64_t address, void *bytes,
                    size_t size)
{
    return transfer_all((transfer){stub, thread, address, bytes, size, true});
}
