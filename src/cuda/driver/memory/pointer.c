/* Questions about an address. */
#include <string.h>

#include "cuda/driver/memory/allocation.h"

enum {
    NO_DEVICE = -2
};

cuda_status cuMemGetAddressRange_v2(cuda_address *start, size_t *size, cuda_address address)
{
    ENTER(NEEDS_CONTEXT);

    ptx_run_allocation found;

    REQUIRE_OR(ptx_run_find_allocation(driver.device, address, &found) == PTX_OK, NOT_FOUND);
    GIVE(start, found.address);
    GIVE(size, found.size);
    return STATUS_OK;
}

#define ANSWER(type, value) (memcpy(out, &(type){value}, sizeof(type)), STATUS_OK)

/* `found` is zeroed if the address is not CUDA's. */
static cuda_status describe(void *out, cuda_pointer_attribute attribute, cuda_address address,
                            const ptx_run_allocation *found)
{
    const allocation *memory = allocation_at(found->address);
    const bool is_known = found->address != 0, is_managed = found->kind == PTX_RUN_MEMORY_MANAGED;
    /* Mapped memory that is no allocation is from cuMemMap(). */
    const bool is_host =
        memory && (found->kind == PTX_RUN_MEMORY_PINNED || found->kind == PTX_RUN_MEMORY_MAPPED);

    REQUIRE(out);
    switch (attribute) {
    case POINTER_CONTEXT:
        return ANSWER(void *, memory ? memory->base.owner : is_known ? current_context : NULL);
    case POINTER_MEMORY_TYPE:
        return ANSWER(unsigned, is_host ? MEMORY_HOST : is_known ? MEMORY_DEVICE : MEMORY_UNKNOWN);
    case POINTER_DEVICE_POINTER:
        return ANSWER(cuda_address, is_known ? address : 0);
    case POINTER_HOST_POINTER:
        return ANSWER(cuda_address, is_host || is_managed ? address : 0);
    case POINTER_BUFFER_ID:
        return ANSWER(uint64_t, memory ? memory->base.id : found->address);
    case POINTER_IS_MANAGED:
        return ANSWER(unsigned, is_managed);
    case POINTER_DEVICE_ORDINAL:
        return ANSWER(int, is_known ? 0 : NO_DEVICE);
    case POINTER_RANGE_START_ADDR:
        return ANSWER(cuda_address, found->address);
    case POINTER_RANGE_SIZE:
        return ANSWER(size_t, found->size);
    case POINTER_SYNC_MEMOPS:
    case POINTER_MAPPED:
        return ANSWER(bool, is_known);
    case POINTER_IS_LEGACY_CUDA_IPC_CAPABLE:
        return ANSWER(bool, false);
    case POINTER_MEMPOOL_HANDLE:
        return ANSWER(void *, memory ? memory->pool : NULL);
    }
    return ptx_cuda_unsupported("this attribute of cuPointerGetAttribute");
}

cuda_status cuPointerGetAttribute(void *out, cuda_pointer_attribute attribute, cuda_address address)
{
    ENTER(NEEDS_INIT);

    ptx_run_allocation found;

    TRY(status_from(ptx_run_find_allocation(driver.device, address, &found)));
    REQUIRE(attribute != POINTER_HOST_POINTER || !ptx_run_is_device_address(address));
    return describe(out, attribute, address, &found);
}

cuda_status cuPointerGetAttributes(unsigned count, const cuda_pointer_attribute *attributes,
                                   void **outs, cuda_address address)
{
    ENTER(NEEDS_INIT);

    ptx_run_allocation found = {0};

    REQUIRE(attributes && outs);
    ptx_run_find_allocation(driver.device, address, &found);
    for (unsigned i = 0; i < count; i++)
        TRY(describe(outs[i], attributes[i], address, &found));
    return STATUS_OK;
}

/* Every copy is synchronous as it is. */
cuda_status cuPointerSetAttribute(const void *value, cuda_pointer_attribute attribute,
                                  cuda_address address)
{
    REQUIRE(value && attribute == POINTER_SYNC_MEMOPS);
    return cuPointerGetAttribute(&(bool){false}, attribute, address);
}
