#include "elf/report.h"

#include "support/buffer.h"

static void add(reporter *faults, ptx_severity severity, ptx_node node, buffer *message)
{
    faults->error_count += severity == PTX_ERROR;
    if (faults->list)
        arena_require(faults->memory,
                      ptx_diagnostics_add(faults->list, severity, node.id ? faults->module : NULL,
                                          node, buffer_text(message)));
    arena_release(message->bytes);
}

void report(reporter *faults, ptx_severity severity, ptx_node node, const char *format, ...)
{
    buffer message = {.memory = faults->memory};
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    add(faults, severity, node, &message);
}

void stop_on_errors(const reporter *faults)
{
    if (faults->error_count > 0)
        arena_fail(faults->memory, PTX_ERROR_INPUT);
}

void refuse(reporter *faults, const char *format, ...)
{
    buffer message = {.memory = faults->memory};
    va_list arguments;

    va_start(arguments, format);
    buffer_vformat(&message, format, arguments);
    va_end(arguments);
    add(faults, PTX_ERROR, NO_NODE, &message);
    arena_fail(faults->memory, PTX_ERROR_INPUT);
}
