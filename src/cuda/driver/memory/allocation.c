#include "cuda/driver/memory/allocation.h"

#include <search.h>
#include <stdlib.h>

enum {
    PITCH_ALIGNMENT = 512,
    ATTACH_GLOBAL = 1,
    ATTACH_HOST = 2,
    HOST_ALLOC_FLAGS = 7,
    HOST_ALLOC_MAPPED = 2,
    REGISTER_FLAGS = 15,
    REGISTER_READ_ONLY = 8
};

static void *by_address;

static int compare_addresses(const void *a, const void *b)
{
    const allocation *left = a, *right = b;

    return (left->address > right->address) - (left->address < right->address);
}

allocation *allocation_at(cuda_address address)
{
    allocation **found = tfind(&(allocation){.address = address}, &by_address, compare_addresses);

    return found ? *found : NULL;
}

static void release(void *self)
{
    const allocation *memory = self;

    if (object_is(memory->pool, OBJECT_POOL) && memory->pool->base.id == memory->pool_id)
        memory->pool->used.now -= memory->size;
    free(memory->advice);
    tdelete(memory, &by_address, compare_addresses);
    ptx_run_free(driver.device, memory->address);
}

/* Takes the memory. */
static cuda_status adopt(cuda_address address, ptx_run_memory_kind kind, uint64_t size,
                         allocation **out)
{
    allocation *memory = object_new(OBJECT_ALLOCATION, sizeof *memory, current_context, release);

    if (!memory) {
        ptx_run_free(driver.device, address);
        return STATUS_OUT_OF_MEMORY;
    }
    *memory = (allocation){.base = memory->base, .address = address, .kind = kind, .size = size};
    if (!tsearch(memory, &by_address, compare_addresses)) {
        object_delete(memory);
        return STATUS_OUT_OF_MEMORY;
    }
    *out = memory;
    return STATUS_OK;
}

cuda_status allocation_new(ptx_run_memory_kind kind, uint64_t size, allocation **out)
{
    cuda_address address;

    TRY(status_from(ptx_run_allocate(driver.device, kind, size, NULL, &address)));
    return adopt(address, kind, size, out);
}

cuda_status allocation_from_pool(cuda_pool *pool, uint64_t size, allocation **out)
{
    REQUIRE_OR(!pool->max_size || size <= pool->max_size - pool->used.now, OUT_OF_MEMORY);
    TRY(allocation_new(pool->kind, size, out));
    (*out)->pool = pool;
    (*out)->pool_id = pool->base.id;
    pool->used.now += size;
    if (pool->used.now > pool->used.most)
        pool->used.most = pool->used.now;
    return STATUS_OK;
}

void allocation_free(allocation *memory)
{
    memory->is_freed = true;
    if (memory->holders == 0)
        object_delete(memory);
}

void allocation_let_go(allocation *memory)
{
    if (--memory->holders == 0 && memory->is_freed)
        object_delete(memory);
}

static cuda_status allocate(cuda_address *out, ptx_run_memory_kind kind, size_t size,
                            unsigned flags)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    allocation *memory;

    REQUIRE(out && size > 0);
    TRY(forbid_in_capture());
    TRY(allocation_new(kind, size, &memory));
    memory->flags = flags;
    *out = memory->address;
    return STATUS_OK;
}

cuda_status cuMemAlloc_v2(cuda_address *out, size_t size)
{
    return allocate(out, PTX_RUN_MEMORY_DEVICE, size, 0);
}

cuda_status cuMemAllocPitch_v2(cuda_address *out, size_t *pitch, size_t width, size_t height,
                               unsigned element_size)
{
    size_t size;

    REQUIRE(pitch && (element_size == 4 || element_size == 8 || element_size == 16));
    *pitch = (width + PITCH_ALIGNMENT - 1) / PITCH_ALIGNMENT * PITCH_ALIGNMENT;
    REQUIRE_OR(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &size), OUT_OF_MEMORY);
    return cuMemAlloc_v2(out, size);
}

cuda_status cuMemAllocManaged(cuda_address *out, size_t size, unsigned flags)
{
    REQUIRE(flags == ATTACH_GLOBAL || flags == ATTACH_HOST);
    return allocate(out, PTX_RUN_MEMORY_MANAGED, size, 0);
}

cuda_status cuMemHostAlloc(void **out, size_t size, unsigned flags)
{
    cuda_address address = 0;

    REQUIRE(out && flags <= HOST_ALLOC_FLAGS);
    if (size > 0)
        TRY(allocate(&address, PTX_RUN_MEMORY_PINNED, size, flags));
    *out = pointer_to(address);
    return STATUS_OK;
}

cuda_status cuMemAllocHost_v2(void **out, size_t size)
{
    return cuMemHostAlloc(out, size, 0);
}

/* Once no work can be using it. */
static allocation *idle_allocation_at(cuda_address address)
{
    if (allocation_at(address))
        finish_work(allocation_at(address)->base.owner);
    return allocation_at(address);
}

/* The address says whose it is, so a thread that only collects garbage needs no context. */
static cuda_status free_memory(cuda_address address, bool is_pinned)
{
    ENTER(current_context ? NEEDS_SOUND_CONTEXT : NEEDS_INIT);

    allocation *memory = idle_allocation_at(address);

    if (address == 0)
        return STATUS_OK;
    REQUIRE(memory && !memory->is_freed && memory->kind != PTX_RUN_MEMORY_MAPPED);
    REQUIRE(memory->pool || is_pinned == (memory->kind == PTX_RUN_MEMORY_PINNED));
    TRY(forbid_in_capture());
    allocation_free(memory);
    return STATUS_OK;
}

cuda_status cuMemFree_v2(cuda_address address)
{
    return free_memory(address, false);
}

cuda_status cuMemFreeHost(void *pointer)
{
    return free_memory(address_of(pointer), true);
}

cuda_status cuMemHostRegister_v2(void *pointer, size_t size, unsigned flags)
{
    ENTER(NEEDS_SOUND_CONTEXT);
    REQUIRE(pointer && size > 0 && flags <= REGISTER_FLAGS);

    cuda_address address;
    allocation *memory;
    const ptx_status status =
        ptx_run_map(driver.device, pointer, size, flags & REGISTER_READ_ONLY, NULL, &address);

    REQUIRE_OR(status != PTX_ERROR_CONFLICT, HOST_MEMORY_ALREADY_REGISTERED);
    TRY(status_from(status));
    return adopt(address, PTX_RUN_MEMORY_MAPPED, size, &memory);
}

cuda_status cuMemHostUnregister(void *pointer)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    allocation *memory = idle_allocation_at(address_of(pointer));

    REQUIRE(pointer);
    REQUIRE_OR(memory && memory->kind == PTX_RUN_MEMORY_MAPPED, HOST_MEMORY_NOT_REGISTERED);
    allocation_free(memory);
    return STATUS_OK;
}

cuda_status cuMemHostGetFlags(unsigned *flags, void *pointer)
{
    ENTER(NEEDS_CONTEXT);

    ptx_run_allocation found;

    REQUIRE(flags && ptx_run_find_allocation(driver.device, address_of(pointer), &found) == PTX_OK);
    REQUIRE(found.kind == PTX_RUN_MEMORY_PINNED || found.kind == PTX_RUN_MEMORY_MAPPED);
    REQUIRE(allocation_at(found.address));
    *flags = allocation_at(found.address)->flags | HOST_ALLOC_MAPPED;
    return STATUS_OK;
}

cuda_status cuMemHostGetDevicePointer_v2(cuda_address *out, void *pointer, unsigned flags)
{
    REQUIRE(out && flags == 0);
    TRY(cuMemHostGetFlags(&flags, pointer));
    *out = address_of(pointer);
    return STATUS_OK;
}

cuda_status cuMemGetInfo_v2(size_t *available, size_t *total)
{
    ENTER(NEEDS_SOUND_CONTEXT);

    const uint64_t used = ptx_run_memory_used(driver.device), all = driver.limits->memory;

    GIVE(available, used < all ? all - used : 0);
    GIVE(total, all);
    return STATUS_OK;
}
