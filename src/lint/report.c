/* Turns what rules say into diagnostics. */
#include "lint/report.h"

#include "ast/report.h"
#include "check/context.h"
#include "support/buffer.h"

void *lint_module_state(lint_context *lint, size_t size)
{
    void **state = &lint->run->states[lint->run->rule];

    if (!*state)
        *state = arena_array(lint->run->memory, 1, size);
    return *state;
}

arena *lint_module_memory(const lint_context *lint)
{
    return lint->run->memory;
}

void lint_end_report(lint_context *lint)
{
    lint_run *run = lint->run;

    if (run->latest && run->latest->node.id)
        check_note_source(lint->symbols, run->list, run->latest, run->latest->node);
    run->latest = NULL;
}

static ptx_severity severity_of(const lint_run *run)
{
    return run->denied & lint_bit(run->rule) ? PTX_ERROR : PTX_WARNING;
}

void lint_report(lint_context *lint, ptx_node node, const char *format, ...)
{
    lint_run *run = lint->run;
    va_list arguments;

    lint_end_report(lint);
    if (lint_suppressed_for(&run->suppressions, lint->module, node) & lint_bit(run->rule))
        return;
    va_start(arguments, format);
    run->latest = vreport(run->list, severity_of(run), lint->module, node, format, arguments);
    va_end(arguments);
    run->latest->rule = run->rules[run->rule]->name;
}

void lint_report_span(lint_context *lint, ptx_span span, const char *format, ...)
{
    lint_run *run = lint->run;
    va_list arguments;

    lint_end_report(lint);
    if (lint_suppressed_at(&run->suppressions, lint->module, span.start) & lint_bit(run->rule))
        return;
    va_start(arguments, format);
    run->latest = vreport(run->list, severity_of(run), lint->module, NO_NODE, format, arguments);
    va_end(arguments);
    run->latest->rule = run->rules[run->rule]->name;
    diagnostics_place(run->list, run->latest, &lint->module->input, span);
}

void lint_note(lint_context *lint, ptx_node node, const char *format, ...)
{
    lint_run *run = lint->run;
    va_list arguments;

    if (!run->latest)
        return;
    va_start(arguments, format);
    const char *message = arena_vformat(lint->memory, format, arguments);
    va_end(arguments);
    (void)report_note(run->list, run->latest, lint->module, node, "%s", message);
}
