#include "exec/instructions/flow/system.h"

#include <inttypes.h>

#include "exec/device/wording.h"
#include "exec/instructions/flow/printf.h"
#include "exec/machine/report.h"
#include "exec/machine/strands.h"

static const char *string_at(exec_warp *warp, unsigned lane, uint64_t address, arena *memory)
{
    buffer text = {.memory = memory};

    exec_read_string(warp, lane, address, UINT64_MAX, &text);
    return buffer_text(&text);
}

/* int vprintf(const char *format, void *arguments) */
static uint64_t print(exec_warp *warp, unsigned lane, const uint64_t *arguments)
{
    exec_launch *launch = warp->launch;
    const ptx_run_device_options *options = &launch->device->options;

    if (!arguments[0])
        return UINT64_MAX;

    buffer text = {.memory = arena_child(warp->worker->memory)};
    const unsigned count = exec_format(warp, lane, string_at(warp, lane, arguments[0], text.memory),
                                       arguments[1], &text);

    pthread_mutex_lock(&launch->lock);

    const bool is_written = !options->print || text.length == 0 ||
                            options->print(options->context, text.bytes, text.length);

    pthread_mutex_unlock(&launch->lock);
    arena_free(text.memory);
    if (!is_written)
        arena_fail(warp->worker->memory, PTX_ERROR_WRITE);
    return count;
}

/* void *malloc(size_t size) */
static uint64_t allocate(exec_warp *warp, unsigned lane EXEC_UNUSED, const uint64_t *arguments)
{
    ptx_run_device *device = warp->launch->device;
    const exec_allocation_request request = {.kind = PTX_RUN_MEMORY_HEAP,
                                             .size = arguments[0],
                                             .starts_unwritten =
                                                 exec_checks(device, PTX_RUN_UNINITIALIZED)};
    const exec_allocation *allocation = NULL;

    pthread_mutex_lock(&warp->launch->lock);
    if (request.size > 0 &&
        exec_fits(device->allocations.heap_used, request.size, device->limits.heap))
        allocation = exec_allocate(&device->allocations, &request);
    pthread_mutex_unlock(&warp->launch->lock);
    if (!allocation)
        return 0;
    exec_progress(warp);
    return allocation->region.start;
}

/* void free(void *block) */
static uint64_t release(exec_warp *warp, unsigned lane, const uint64_t *arguments)
{
    exec_allocations *table = &warp->launch->device->allocations;
    const uint64_t address = arguments[0];

    if (!address)
        return 0;
    pthread_mutex_lock(&warp->launch->lock);

    exec_allocation *nearest = exec_nearest_allocation(table, address);
    const bool is_valid = nearest && nearest->region.kind == PTX_RUN_MEMORY_HEAP &&
                          nearest->region.start == address && !nearest->region.is_freed;

    if (is_valid)
        exec_release(table, nearest);
    pthread_mutex_unlock(&warp->launch->lock);
    if (!is_valid) {
        buffer text = {.memory = warp->worker->memory};

        exec_word_position(&text, address, 0, nearest ? &nearest->region : NULL);
        exec_fault(warp, lane, PTX_RUN_OUT_OF_BOUNDS,
                   "free() of what is no live block from malloc(): %s", buffer_text(&text));
    }
    exec_progress(warp);
    return 0;
}

static bool has_source_line(const ptx_run_finding *finding)
{
    const ptx_run_frame *frame = finding->stack;

    while (frame && !frame->source_file)
        frame = frame->caller;
    return frame != NULL;
}

/* void __assertfail(const char *condition, const char *file, unsigned line, const char *function,
 *                   size_t character_size) */
static uint64_t fail_assertion(exec_warp *warp, unsigned lane, const uint64_t *arguments)
{
    arena *memory = warp->worker->memory;
    ptx_run_finding *finding =
        exec_finding_at(warp, exec_here(warp, lane), PTX_RUN_TRAP, "assertion '%s' failed",
                        string_at(warp, lane, arguments[0], memory));

    finding->is_assertion = true;
    if (arguments[1] && arguments[3] && !has_source_line(finding))
        exec_note(warp, finding, (exec_site){0}, "it is at %s:%" PRIu32 ", in %s",
                  string_at(warp, lane, arguments[1], memory), (uint32_t)arguments[2],
                  string_at(warp, lane, arguments[3], memory));
    exec_stop(warp, finding);
}

exec_system_fn *exec_system_call_named(const char *name)
{
    static const struct {
        const char *name;
        exec_system_fn *function;
    } calls[] = {{"vprintf", print},
                 {"malloc", allocate},
                 {"free", release},
                 {"__assertfail", fail_assertion}};

    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        if (strcmp(name, calls[i].name) == 0)
            return calls[i].function;
    }
    return NULL;
}
