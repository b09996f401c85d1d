#include "exec/instructions/flow/device_runtime.h"

#include <inttypes.h>

#include "exec/instructions/flow/heap.h"
#include "exec/machine/access.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"
#include "support/prefix.h"

/* CUDA's numbers. */
enum {
    SUCCESS = 0,
    ERROR_MEMORY_ALLOCATION = 2,
    ERROR_INVALID_CONFIGURATION = 9,
    STREAM_TAIL_LAUNCH = 3,
    STREAM_FIRE_AND_FORGET = 4
};

enum {
    ROOM_FOR_BUFFERS = 64 << 20 /* of parameters, beyond the limit of the heap */
};

/* A parameter buffer is a block of the heap. The caller gets the address after this head. */
typedef union buffer_head {
    struct launch_request {
        uint64_t function;
        ptx_run_dim3 grid, block;
        uint32_t shared;
    } request;
    uint8_t room[64]; /* which keeps the parameters aligned */
} buffer_head;

#define RUNTIME_CALL(name)                                                                         \
    static uint64_t name(exec_warp *warp EXEC_UNUSED, unsigned lane EXEC_UNUSED,                   \
                         const exec_argument *arguments EXEC_UNUSED)

static uint64_t give(exec_warp *warp, unsigned lane, uint64_t address, uint64_t value, size_t size)
{
    memcpy(exec_bytes_at(warp, lane, address, size, EXEC_WRITE), &value, size);
    return SUCCESS;
}

static uint64_t thread_key(const exec_warp *warp, unsigned lane)
{
    return warp->block->number * warp->launch->threads + exec_thread(warp, lane);
}

static uint32_t set_last_error(exec_warp *warp, unsigned lane, uint32_t error)
{
    exec_worker *worker = warp->worker;

    return *map_slot(worker->memory, &worker->last_errors, thread_key(warp, lane)) = error;
}

RUNTIME_CALL(peek_at_last_error)
{
    return map_get(&warp->worker->last_errors, thread_key(warp, lane));
}

RUNTIME_CALL(get_last_error)
{
    const uint64_t error = peek_at_last_error(warp, lane, arguments);

    if (error != SUCCESS)
        set_last_error(warp, lane, SUCCESS);
    return error;
}

static ptx_run_kernel *kernel_at(exec_warp *warp, unsigned lane, uint64_t address)
{
    const ptx_run_module *module = warp->launch->module;
    const uint32_t number = map_get(&module->kernel_numbers, exec_function_at(module, address));

    if (!number)
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "launch of 0x%" PRIx64 ", where this module has no kernel", address);
    return &module->kernels.items[number - 1];
}

static uint64_t new_buffer(exec_warp *warp, unsigned lane, uint64_t size,
                           struct launch_request request)
{
    const buffer_head head = {request};
    const uint64_t limit =
        exec_min(warp->launch->device->limits.heap, INT64_MAX) + ROOM_FOR_BUFFERS;
    const uint64_t start =
        size < ROOM_FOR_BUFFERS ? exec_heap_allocate(warp, sizeof head + size, limit) : 0;

    if (!start)
        exec_fault(warp, lane, PTX_RUN_TRAP, "there is no room for the parameters of a launch");
    memcpy(exec_bytes_at(warp, lane, start, sizeof head, EXEC_WRITE), &head, sizeof head);
    return start + sizeof head;
}

static bool is_empty(ptx_run_dim3 size)
{
    return !size.x || !size.y || !size.z;
}

/* Correct programs launch empty grids, and lose no work by the error. */
static uint64_t submit(exec_warp *warp, unsigned lane, struct launch_request request,
                       uint64_t parameters, uint64_t stream)
{
    exec_launch *launch = warp->launch;
    ptx_run_kernel *kernel = kernel_at(warp, lane, request.function);
    const uint32_t size = kernel->info.parameter_bytes;
    const ptx_run_launch_options options = {
        .size = sizeof options,
        .grid = request.grid,
        .block = request.block,
        .dynamic_shared = request.shared,
        .packed_arguments =
            size ? (const void *)exec_bytes_at(warp, lane, parameters, size, EXEC_READ) : "",
        .packed_size = size};
    const bool has_work = !is_empty(request.grid) && !is_empty(request.block);

    pthread_mutex_lock(&launch->lock);

    const ptx_status status =
        has_work ? exec_add_child(launch->children, kernel, &options, stream == STREAM_TAIL_LAUNCH)
                 : PTX_OK;

    pthread_mutex_unlock(&launch->lock);
    if (status == PTX_ERROR_LIMIT)
        exec_fault(warp, lane, PTX_RUN_TRAP,
                   "the launches from kernels that wait to run are past the limit of %d MiB",
                   EXEC_MAX_WAITING_BYTES >> 20);
    arena_require(warp->worker->memory, status);
    exec_heap_free(warp, lane, parameters ? parameters - sizeof(buffer_head) : 0);
    exec_progress(warp);
    return has_work ? SUCCESS : set_last_error(warp, lane, ERROR_INVALID_CONFIGURATION);
}

/* (size_t alignment, size_t size) */
RUNTIME_CALL(get_buffer)
{
    return new_buffer(warp, lane, arguments[1].number, (struct launch_request){0});
}

/* (void *kernel, void *buffer, dim3 grid, dim3 block, unsigned shared, cudaStream_t stream) */
RUNTIME_CALL(launch_device)
{
    const struct launch_request request = {arguments[0].number, arguments[2].sides,
                                           arguments[3].sides, (uint32_t)arguments[4].number};

    return submit(warp, lane, request, arguments[1].number, arguments[5].number);
}

/* (void *kernel, dim3 grid, dim3 block, unsigned shared) */
RUNTIME_CALL(get_buffer_v2)
{
    const struct launch_request request = {arguments[0].number, arguments[1].sides,
                                           arguments[2].sides, (uint32_t)arguments[3].number};

    return new_buffer(warp, lane, kernel_at(warp, lane, request.function)->info.parameter_bytes,
                      request);
}

/* (void *buffer, cudaStream_t stream) */
RUNTIME_CALL(launch_device_v2)
{
    const uint64_t parameters = arguments[0].number;
    buffer_head head;

    memcpy(&head, exec_bytes_at(warp, lane, parameters - sizeof head, sizeof head, EXEC_READ),
           sizeof head);
    return submit(warp, lane, head.request, parameters, arguments[1].number);
}

/* Launches run in the order in which they were made, so streams and events need no state. */
RUNTIME_CALL(create_handle)
{
    return give(warp, lane, arguments[0].number, STREAM_FIRE_AND_FORGET, sizeof(uint64_t));
}

RUNTIME_CALL(keep_order)
{
    return SUCCESS;
}

RUNTIME_CALL(get_device)
{
    return give(warp, lane, arguments[0].number, 0, sizeof(int32_t));
}

RUNTIME_CALL(get_device_count)
{
    return give(warp, lane, arguments[0].number, 1, sizeof(int32_t));
}

/* (void **block, size_t size) */
RUNTIME_CALL(allocate)
{
    const uint64_t size = arguments[1].number;
    const uint64_t block = exec_heap_allocate(warp, size, warp->launch->device->limits.heap);

    give(warp, lane, arguments[0].number, block, sizeof block);
    return block || !size ? SUCCESS : set_last_error(warp, lane, ERROR_MEMORY_ALLOCATION);
}

RUNTIME_CALL(release)
{
    exec_heap_free(warp, lane, arguments[0].number);
    return SUCCESS;
}

/* (cudaGraphConditionalHandle handle, unsigned value). A handle is the address of its value. */
RUNTIME_CALL(set_conditional)
{
    const exec_access access = {.direction = EXEC_WRITE,
                                .bytes = sizeof(exec_word),
                                .alignment = sizeof(exec_word),
                                .is_unobserved = true};
    void *value = exec_locate_one(warp, &access, lane, arguments[0].number);

    __atomic_store_n((exec_word *)value, (uint32_t)arguments[1].number, __ATOMIC_RELAXED);
    return SUCCESS;
}

/* Code that is built with a default stream for each thread adds _ptsz to some names. */
static bool is_named(const char *given, const char *name)
{
    const size_t length = strlen(name);

    return starts_with(given, name) && (!given[length] || strcmp(given + length, "_ptsz") == 0);
}

exec_system_fn *exec_runtime_call_named(const char *name)
{
    static const struct {
        const char *name;
        exec_system_fn *function;
    } calls[] = {{"GetParameterBufferV2", get_buffer_v2},
                 {"LaunchDeviceV2", launch_device_v2},
                 {"GetParameterBuffer", get_buffer},
                 {"LaunchDevice", launch_device},
                 {"GetLastError", get_last_error},
                 {"PeekAtLastError", peek_at_last_error},
                 {"StreamCreateWithFlags", create_handle},
                 {"StreamWaitEvent", keep_order},
                 {"StreamDestroy", keep_order},
                 {"EventCreateWithFlags", create_handle},
                 {"EventRecord", keep_order},
                 {"EventRecordWithFlags", keep_order},
                 {"EventDestroy", keep_order},
                 {"GetDevice", get_device},
                 {"GetDeviceCount", get_device_count},
                 {"Malloc", allocate},
                 {"Free", release},
                 {"GraphSetConditional", set_conditional}};
    const char *rest = exec_in_device_runtime(name);

    if (!rest && starts_with(name, "cuda"))
        rest = name + strlen("cuda");
    for (size_t i = 0; rest && i < COUNT_OF(calls); i++) {
        if (is_named(rest, calls[i].name))
            return calls[i].function;
    }
    return NULL;
}
