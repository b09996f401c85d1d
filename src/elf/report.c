#include "elf/report.h"

#include "support/buffer.h"

static void PRINTF_LIKE(4, 0) add(reporter *faults, ptx_severity severity, ptx_node node,
                                  const char *format, va_list arguments)
{
    buffer message = {.memory = faults->memory};

    buffer_vformat(&message, format, arguments);
    faults->error_count += severity == PTX_ERROR;
    if (faults->list)
        arena_require(faults->memory,
                      ptx_diagnostics_add(faults->list, severity, node.id ? faults->module : NULL,
                                          node, buffer_text(&message)));
    arena_release(message.bytes);
}

void report(reporter *faults, ptx_severity severity, ptx_node node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(faults, severity, node, format, arguments);
    va_end(arguments);
}

void stop_on_errors(const reporter *faults)
{
    if (faults->error_count > 0)
        arena_fail(faults->memory, PTX_ERROR_INPUT);
}

void refuse(reporter *faults, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add(faults, PTX_ERROR, NO_NODE, format, arguments);
    va_end(arguments);
    arena_fail(faults->memory, PTX_ERROR_INPUT);
}
