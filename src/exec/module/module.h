/* The inside of a loaded module, and of its kernels. */
#ifndef PTX_EXEC_MODULE_MODULE_H
#define PTX_EXEC_MODULE_MODULE_H

#include <ptx/run_module.h>
#include <string.h>

#include "exec/device/device.h"
#include "ir/program.h"
#include "support/graph.h"

enum {
    EXEC_INSTRUCTION_BYTES = 16, /* of the addresses of code */
    EXEC_MODULE_CODE_BITS = 30   /* above them, such an address has the module's number */
};

struct ptx_run_kernel {
    ptx_run_kernel_info info;
    const symbol_entry *symbol;
    index_list functions;  /* the symbol ids of the kernel and of all that it can call */
    map parameter_offsets; /* from a symbol id to 1 + its offset */

    /* By address. The last is the dynamic memory, whose size each launch gives. */
    VECTOR(exec_region) shared;
    bool has_dynamic_shared; /* it names some */
    map shared_numbers;      /* from a symbol id to 1 + an index there */

    const struct exec_program *program; /* from its first launch on */
};

struct ptx_run_module {
    arena *memory;
    ptx_run_device *device;
    uint32_t number; /* among the device's */
    const char *path;
    const ptx_module *tree;
    const ptx_symbols *symbols;
    ir_program *program;

    digraph
        declared_in; /* from a function's symbol id to its parameters and its memory variables */
    exec_allocation **variables; /* by symbol id, for global and constant ones */
    uint64_t const_bytes;
    map function_slots;       /* from a symbol id to where its code starts, in instructions */
    map functions_by_address; /* to a symbol id */
    VECTOR(ptx_run_kernel) kernels;
    map kernel_numbers; /* from a symbol id to 1 + an index there */
};

static inline uint64_t exec_function_address(const ptx_run_module *module, uint32_t symbol)
{
    return EXEC_CODE_START + ((uint64_t)module->number << EXEC_MODULE_CODE_BITS) +
           (uint64_t)map_get(&module->function_slots, symbol) * EXEC_INSTRUCTION_BYTES;
}

/* The toolkit's headers turn a kernel's call of cudaNAME into one of __cudaCDP2NAME. Returns NAME
 * for such a function, and NULL for any other. The executor stands in for all of them, as the ones
 * that nvcc links in need a private interface of NVIDIA's driver. */
static inline const char *exec_in_device_runtime(const char *name)
{
    static const char prefix[] = "__cudaCDP2";

    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

/* The symbol id of the function or kernel that starts there; else 0. */
static inline uint32_t exec_function_at(const ptx_run_module *module, uint64_t address)
{
    return map_get(&module->functions_by_address, address);
}

#endif
