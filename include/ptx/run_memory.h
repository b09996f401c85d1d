/* A device's global memory. Kernels reach nothing else of the host's. */
#ifndef PTX_RUN_MEMORY_H
#define PTX_RUN_MEMORY_H

#include <ptx/run_device.h>

PTX_BEGIN_DECLARATIONS

/* What a pointer in a kernel holds. 0 is never valid. */
typedef uint64_t ptx_run_address;

typedef enum ptx_run_memory_kind {
    PTX_RUN_MEMORY_DEVICE = 0,  /* at an address that no pointer of the host has */
    PTX_RUN_MEMORY_MANAGED = 1, /* the address is also a pointer for the host */
    PTX_RUN_MEMORY_PINNED = 2,  /* the same, for those who tell the two apart */
    PTX_RUN_MEMORY_MAPPED = 3,  /* the caller's own, from ptx_run_map() */
    PTX_RUN_MEMORY_GLOBAL = 4,  /* a module's `.global` variable */
    PTX_RUN_MEMORY_CONST = 5,   /* a module's `.const` variable */
    PTX_RUN_MEMORY_HEAP = 6     /* from malloc() in a kernel */
} ptx_run_memory_kind;

typedef struct ptx_run_allocation {
    ptx_run_memory_kind kind;
    ptx_run_address address;
    uint64_t size;
    const char *name; /* or NULL */
    void *bytes;      /* where the host holds it; the checks do not see what you write there */
} ptx_run_allocation;

/* Makes device, managed or pinned memory, aligned to 256 bytes. It holds zeroes, but device memory
 * counts as unwritten. Findings call it by `name`, which is copied and may be NULL. Fails with
 * PTX_ERROR_MEMORY or PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_run_allocate(ptx_run_device *device, ptx_run_memory_kind kind, uint64_t size,
                                    const char *name, ptx_run_address *out);

/* Hands `size` bytes of the host's to kernels, with no copy, until ptx_run_free(). Their address is
 * the pointer's value. Fails with PTX_ERROR_MEMORY, PTX_ERROR_ARGUMENT, or PTX_ERROR_CONFLICT if
 * the device has some of them already. */
PTX_API ptx_status ptx_run_map(ptx_run_device *device, void *bytes, uint64_t size, bool read_only,
                               const char *name, ptx_run_address *out);

/* Ends what one of those two began. Accepts 0; any other address is PTX_ERROR_NOT_FOUND. */
PTX_API ptx_status ptx_run_free(ptx_run_device *device, ptx_run_address address);

/* The allocation that holds an address, or PTX_ERROR_NOT_FOUND. */
PTX_API ptx_status ptx_run_find_allocation(ptx_run_device *device, ptx_run_address address,
                                           ptx_run_allocation *out);

/* Whether the address lies where devices keep memory of their own, be it allocated or not. If not,
 * it may be a pointer of the host. */
PTX_API bool ptx_run_is_device_address(ptx_run_address address);

/* The bytes that are allocated, out of the limit `memory`. */
PTX_API uint64_t ptx_run_memory_used(ptx_run_device *device);

/* Each range of the device must lie within one allocation. Otherwise these change nothing, add an
 * out-of-bounds finding and fail with PTX_ERROR_FAULT. Ranges may overlap. */
PTX_API ptx_status ptx_run_write(ptx_run_device *device, ptx_run_address to, const void *from,
                                 uint64_t size);
PTX_API ptx_status ptx_run_read(ptx_run_device *device, void *to, ptx_run_address from,
                                uint64_t size);
PTX_API ptx_status ptx_run_copy(ptx_run_device *device, ptx_run_address to, ptx_run_address from,
                                uint64_t size);

/* Likewise writes `count` copies of a pattern. */
PTX_API ptx_status ptx_run_fill(ptx_run_device *device, ptx_run_address to, const void *pattern,
                                size_t pattern_size, uint64_t count);

PTX_END_DECLARATIONS

#endif
