/* Turns what rules say into diagnostics. */
#include "lint/report.h"

#include "ast/report.h"
#include "check/source_notes.h"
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
    for (; run->frame != FLOW_OWN_FRAME; run->frame = lint->flow->frames[run->frame].caller)
        check_note_source_of_call(lint->symbols, run->list, run->latest,
                                  lint->flow->frames[run->frame].call);
    run->latest = NULL;
}

static ptx_severity severity_of(const lint_run *run)
{
    return run->denied & lint_bit(run->rule) ? PTX_ERROR : PTX_WARNING;
}

/* NO_NODE can be blamed any number of times. */
static bool blame(lint_run *run, ptx_node culprit)
{
    if (!culprit.id)
        return true;

    uint32_t *was_blamed =
        map_slot(run->memory, &run->culprits, map_pair((uint32_t)run->rule, culprit.id));
    const bool is_new = !*was_blamed;

    *was_blamed = true;
    return is_new;
}

PRINTF_LIKE(4, 0)
static void add_finding(lint_context *lint, ptx_node culprit, ptx_node node, const char *format,
                        va_list arguments)
{
    lint_run *run = lint->run;

    lint_end_report(lint);
    /* A comment that suppresses a mistake's finding does not move it to the next place. */
    if (!blame(run, culprit) ||
        (lint_suppressed_for(&run->suppressions, lint->module, node) & lint_bit(run->rule)))
        return;
    run->latest = vreport(run->list, severity_of(run), lint->module, node, format, arguments);
    run->latest->rule = run->rules[run->rule]->name;
}

void lint_report(lint_context *lint, ptx_node node, const char *format, ...)
{
    const bool may_see_again = lint->run->rules[lint->run->rule]->follows_calls;
    va_list arguments;

    va_start(arguments, format);
    add_finding(lint, may_see_again ? node : NO_NODE, node, format, arguments);
    va_end(arguments);
}

void lint_report_once(lint_context *lint, ptx_node culprit, ptx_node node, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    add_finding(lint, culprit, node, format, arguments);
    va_end(arguments);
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

void lint_note_calls(lint_context *lint, uint32_t instruction)
{
    const flow_function *flow = lint->flow;
    const uint32_t innermost = flow->frames ? flow->frame_of[instruction] : FLOW_OWN_FRAME;
    lint_run *run = lint->run;

    if (run->latest && run->frame == FLOW_OWN_FRAME &&
        run->latest->node.id == flow->code->instructions[instruction].node.id)
        run->frame = innermost;
    for (uint32_t frame = innermost; frame != FLOW_OWN_FRAME; frame = flow->frames[frame].caller)
        lint_note(lint, flow->frames[frame].call, "'%s' is called here",
                  symbol_name(lint->symbols, flow->frames[frame].function));
}

void lint_report_at(lint_context *lint, uint32_t instruction, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vformat(lint->memory, format, arguments);
    va_end(arguments);
    lint_report(lint, lint->code->instructions[instruction].node, "%s", message);
    lint_note_calls(lint, instruction);
}

void lint_note_at(lint_context *lint, uint32_t instruction, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vformat(lint->memory, format, arguments);
    va_end(arguments);
    lint_note(lint, lint->code->instructions[instruction].node, "%s", message);
    lint_note_calls(lint, instruction);
}
