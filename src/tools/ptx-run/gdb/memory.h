/* What gdb sees at an address: the device's memory, the images' code, and the records of calls. */
#ifndef PTX_RUN_GDB_MEMORY_H
#define PTX_RUN_GDB_MEMORY_H

#include "tools/ptx-run/gdb/state.h"

/* The thread's `rsp`. */
uint64_t record_address(const gdb_stub *stub, ptx_run_thread thread);

static inline bool is_in_record(uint64_t address)
{
    return address >= RECORDS_ADDRESS;
}

/* The thread whose record has that address. */
ptx_run_thread owner_of_record(const gdb_stub *stub, uint64_t address);

/* Of all the slots in the record that has that address. */
hash hash_record(const gdb_stub *stub, uint64_t address);

/* Each returns how many of the first bytes it could read or write. */
size_t read_memory(const gdb_stub *stub, ptx_run_thread thread, uint64_t address, void *bytes,
                   size_t size);
size_t write_memory(const gdb_stub *stub, ptx_run_thread thread, uint64_t address, void *bytes,
                    size_t size);

#endif
