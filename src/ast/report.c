#include "ast/report.h"

#include "support/buffer.h"

/* A node without a place of its own borrows that of the nearest node above it. */
static ptx_diagnostic *place(ptx_diagnostics *list, ptx_diagnostic *diagnostic,
                             const ptx_module *module, ptx_node node)
{
    ptx_span span;

    diagnostic->node = node;
    for (; node.id; node = node_parent(module, node)) {
        if (node_place(module, node, &span)) {
            diagnostics_place(list, diagnostic, &module->input, span);
            break;
        }
    }
    return diagnostic;
}

ptx_diagnostic *vreport(ptx_diagnostics *list, ptx_severity severity, const ptx_module *module,
                        ptx_node node, const char *format, va_list arguments)
{
    const char *message = arena_vformat(list->memory, format, arguments);

    return place(list, diagnostics_add(list, severity, message), module, node);
}

ptx_diagnostic *report(ptx_diagnostics *list, ptx_severity severity, const ptx_module *module,
                       ptx_node node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    ptx_diagnostic *diagnostic = vreport(list, severity, module, node, format, arguments);
    va_end(arguments);
    return diagnostic;
}

ptx_diagnostic *report_note(ptx_diagnostics *list, ptx_diagnostic *parent, const ptx_module *module,
                            ptx_node node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vformat(list->memory, format, arguments);
    va_end(arguments);
    return place(list, diagnostics_add_note(list, parent, message), module, node);
}

typedef struct addition {
    ptx_diagnostics *list;
    ptx_severity severity;
    const ptx_module *module;
    ptx_node node;
    const char *message;
} addition;

/* Builds the diagnostic aside, so that a failure leaves the list as it was. */
static void add(arena *memory, void *context)
{
    const addition *job = context;
    ptx_diagnostics *list = job->list;
    ptx_diagnostic made = {.severity = job->severity};

    made.message = arena_string(memory, job->message, strlen(job->message));
    place(list, &made, job->module, job->module ? node_checked(job->module, job->node) : NO_NODE);
    if (job->severity == PTX_NOTE)
        *diagnostics_add_note(list, VECTOR_LAST(&list->entries), made.message) = made;
    else
        *diagnostics_add(list, job->severity, made.message) = made;
}

ptx_status ptx_diagnostics_add(ptx_diagnostics *list, ptx_severity severity,
                               const ptx_module *module, ptx_node node, const char *message)
{
    addition job = {list, severity, module, node, message};

    if (severity < PTX_ERROR || severity > PTX_NOTE ||
        (severity == PTX_NOTE && list->entries.count == 0))
        return PTX_ERROR_ARGUMENT;
    return arena_try(list->memory, add, &job);
}
