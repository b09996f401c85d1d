#include "exec/instructions/flow/system.h"

#include <inttypes.h>

#include "exec/instructions/flow/heap.h"
#include "exec/instructions/flow/printf.h"
#include "exec/machine/report.h"

static const char *string_at(exec_warp *warp, unsigned lane, uint64_t address, arena *memory)
{
    buffer text = {.memory = memory};

    exec_read_string(warp, lane, address, UINT64_MAX, &text);
    return buffer_text(&text);
}

/* int vprintf(const char *format, void *arguments) */
static uint64_t print(exec_warp *warp, unsigned lane, const exec_argument *arguments)
{
    exec_launch *launch = warp->launch;
    const ptx_run_device_options *options = &launch->device->options;

    if (!arguments[0].number)
        return UINT64_MAX;

    buffer text = {.memory = arena_child(warp->worker->memory)};
    const unsigned count =
        exec_format(warp, lane, string_at(warp, lane, arguments[0].number, text.memory),
                    arguments[1].number, &text);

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
static uint64_t allocate(exec_warp *warp, unsigned lane EXEC_UNUSED, const exec_argument *arguments)
{
    return exec_heap_allocate(warp, arguments[0].number, warp->launch->device->limits.heap);
}

/* void free(void *block) */
static uint64_t release(exec_warp *warp, unsigned lane, const exec_argument *arguments)
{
    exec_heap_free(warp, lane, arguments[0].number);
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
static uint64_t fail_assertion(exec_warp *warp, unsigned lane, const exec_argument *arguments)
{
    arena *memory = warp->worker->memory;
    ptx_run_finding *finding =
        exec_finding_at(warp, exec_here(warp, lane), PTX_RUN_TRAP, "assertion '%s' failed",
                        string_at(warp, lane, arguments[0].number, memory));

    finding->is_assertion = true;
    if (arguments[1].number && arguments[3].number && !has_source_line(finding))
        exec_note(warp, finding, (exec_site){0}, "it is at %s:%" PRIu32 ", in %s",
                  string_at(warp, lane, arguments[1].number, memory), (uint32_t)arguments[2].number,
                  string_at(warp, lane, arguments[3].number, memory));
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
