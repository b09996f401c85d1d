/* Turns what rules say into diagnostics. */
#include "lint/report.h"

#include "ast/report.h"
#include "check/source_notes.h"
#include "support/buffer.h"

enum {
    MOST_NOTED_PLACES = 3
};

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

static bool is_suppressed(const lint_context *lint, ptx_node node)
{
    return lint_suppressed_for(&lint->run->suppressions, lint->module, node) &
           lint_bit(lint->run->rule);
}

static uint64_t hash_at(const lint_run *run, ptx_node node)
{
    return hash_mix(0, map_pair((uint32_t)run->rule, node.id));
}

/* The values of `said`. */
enum {
    SAID = 1 << 0,
    SAID_ALONE = 1 << 1 /* of a function by itself, not at a call */
};

/* Whether the key is new. */
static bool remember(lint_run *run, uint64_t key)
{
    uint32_t *said = map_slot(run->memory, &run->said, key);
    const bool is_new = *said == 0;

    *said |= SAID;
    return is_new;
}

/* A callee is checked alone and at each call. What it does wrong alone is said once. Anything else
 * may be the fault of each call, as with `atomicAdd()` in a debug build. */
static bool is_news(const lint_context *lint, ptx_node node, uint32_t frame)
{
    lint_run *run = lint->run;
    uint64_t calls = hash_at(run, node);
    uint32_t *said = map_slot(run->memory, &run->said, calls);
    const uint32_t before = *said;

    *said |= frame == FLOW_OWN_FRAME ? SAID_ALONE : SAID;
    if (frame == FLOW_OWN_FRAME)
        return before == 0;
    for (; frame != FLOW_OWN_FRAME; frame = lint->flow->frames[frame].caller)
        calls = hash_mix(calls, lint->flow->frames[frame].call.id);
    return !(before & SAID_ALONE) && remember(run, calls);
}

/* It lasts until the next one is made. */
PRINTF_LIKE(2, 0)
static const char *make_message(lint_run *run, const char *format, va_list arguments)
{
    run->message.memory = run->memory;
    run->message.length = 0;
    buffer_vformat(&run->message, format, arguments);
    return buffer_text(&run->message);
}

static void add_finding(lint_context *lint, ptx_node node, const char *message)
{
    lint_run *run = lint->run;

    run->latest = report(run->list, severity_of(run), lint->module, node, "%s", message);
    run->latest->rule = run->rules[run->rule]->name;
}

static bool has_source_line(const lint_context *lint, ptx_node node)
{
    const char *path;

    return ptx_symbols_source(lint->symbols, node, &path).line > 0 && path;
}

static uint32_t frame_of(const flow_function *flow, uint32_t instruction)
{
    return flow->frames ? flow->frame_of[instruction] : FLOW_OWN_FRAME;
}

static bool comes_from_source_line(const lint_context *lint, uint32_t instruction)
{
    const flow_function *flow = lint->flow;

    for (uint32_t frame = frame_of(flow, instruction); frame != FLOW_OWN_FRAME;
         frame = flow->frames[frame].caller) {
        if (has_source_line(lint, flow->frames[frame].call))
            return true;
    }
    return has_source_line(lint, flow->code->instructions[instruction].node);
}

static void add_place(lint_context *lint, ptx_diagnostic *first, ptx_node node)
{
    if (first->more_places++ < MOST_NOTED_PLACES)
        (void)report_note(lint->run->list, first, lint->module, node,
                          "the same mistake shows here too");
}

void lint_report(lint_context *lint, ptx_node node, const char *format, ...)
{
    lint_run *run = lint->run;
    va_list arguments;

    lint_end_report(lint);
    if (is_suppressed(lint, node))
        return;
    va_start(arguments, format);
    const char *message = make_message(run, format, arguments);
    va_end(arguments);
    if (!run->rules[run->rule]->follows_calls || remember(run, hash_at(run, node)))
        add_finding(lint, node, message);
}

static uint64_t key_of_instruction(const lint_context *lint, uint32_t instruction)
{
    return hash_mix(hash_at(lint->run, lint->function->declared->node), instruction);
}

void lint_join(lint_context *lint, uint32_t instruction, uint32_t earlier)
{
    lint_run *run = lint->run;
    uint32_t *number = map_slot(run->memory, &run->joined, key_of_instruction(lint, instruction));

    if (!*number)
        *number = map_get(&run->joined, key_of_instruction(lint, earlier));
    if (!*number) {
        VECTOR_PUSH(run->memory, &run->series, (lint_series){0});
        *number = (uint32_t)run->series.count;
    }
}

void lint_count_places(const lint_run *run)
{
    for (size_t i = 0; i < run->series.count; i++) {
        for (ptx_diagnostic *at = run->series.items[i].first; at && at->stand_in; at = at->stand_in)
            at->stand_in->more_places = at->more_places - 1;
    }
}

/* The finding of the same mistake to which a place without a source line is added. If there is none
 * yet, the next finding becomes that. */
static ptx_diagnostic *finding_of(lint_run *run, lint_mistake mistake)
{
    uint32_t *first = map_slot(run->memory, &run->mistakes,
                               hash_mix(hash_at(run, mistake.culprit), mistake.variant));

    if (*first)
        return run->list->entries.items[*first - 1];
    *first = (uint32_t)run->list->entries.count + 1;
    return NULL;
}

static void add_to_series(lint_context *lint, lint_series *series, lint_mistake mistake,
                          uint32_t instruction, ptx_node node, const char *message)
{
    lint_run *run = lint->run;
    const uint32_t frame = frame_of(lint->flow, instruction);
    const bool has_line =
        series->first ? series->last != NULL : comes_from_source_line(lint, instruction);

    if (!has_line && !series->first)
        series->first = finding_of(run, mistake);
    if (!has_line && series->first) {
        const bool is_other_call = series->first->node.id == node.id && frame != FLOW_OWN_FRAME;

        add_place(lint, series->first, is_other_call ? lint->flow->frames[frame].call : node);
        return;
    }
    add_finding(lint, node, message);
    lint_note_calls(lint, instruction);
    if (series->first) {
        series->last->stand_in = VECTOR_POP(&run->list->entries);
        series->first->more_places++;
    } else {
        series->first = run->latest;
    }
    series->last = has_line ? run->latest : NULL;
}

void lint_report_once(lint_context *lint, lint_mistake mistake, uint32_t instruction, ptx_node node,
                      const char *format, ...)
{
    lint_run *run = lint->run;
    const uint32_t number = map_get(&run->joined, key_of_instruction(lint, instruction));
    va_list arguments;

    lint_end_report(lint);
    if (is_suppressed(lint, node) || is_suppressed(lint, mistake.culprit))
        return;
    va_start(arguments, format);
    const char *message = make_message(run, format, arguments);
    va_end(arguments);
    if (is_news(lint, node, frame_of(lint->flow, instruction)))
        add_to_series(lint, number ? &run->series.items[number - 1] : &(lint_series){0}, mistake,
                      instruction, node, message);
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
    const char *message = make_message(run, format, arguments);
    va_end(arguments);
    (void)report_note(run->list, run->latest, lint->module, node, "%s", message);
}

void lint_note_calls(lint_context *lint, uint32_t instruction)
{
    const flow_function *flow = lint->flow;
    const uint32_t innermost = frame_of(flow, instruction);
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
    const ptx_node node = lint->code->instructions[instruction].node;
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vformat(lint->memory, format, arguments);
    va_end(arguments);
    lint_report_once(lint, (lint_mistake){node, 0}, instruction, node, "%s", message);
}

void lint_report_alike(lint_context *lint, uint32_t instruction, const char *format, ...)
{
    const lint_mistake mistake = {lint->function->declared->node,
                                  hash_mix_text(0, format, strlen(format))};
    va_list arguments;

    va_start(arguments, format);
    const char *message = arena_vformat(lint->memory, format, arguments);
    va_end(arguments);
    lint_report_once(lint, mistake, instruction, lint->code->instructions[instruction].node, "%s",
                     message);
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
