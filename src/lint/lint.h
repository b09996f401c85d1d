/* What a lint rule is made of, and how it reports. See docs/adding-a-rule.md. */
#ifndef PTX_LINT_LINT_H
#define PTX_LINT_LINT_H

#include <ptx/lint.h>
#include <string.h>

#include "analysis/calls/callees.h"
#include "analysis/function.h"

typedef struct lint_context {
    const ptx_module *module;
    const ptx_symbols *symbols;
    ir_program *program;
    arena *memory; /* freed when the rules are done with the function, or with the module */

    /* The function being checked, in which the checker found no error. Not for check_module. */
    const symbol_entry *function;
    const ir_function *code;
    flow_function *flow;
    flow_callees *callees;

    /* A rule that calls lint_join() runs a second time, with this set. Each use that lacks a wait
     * of its own then has its finding, and is not taken for a later use of an earlier copy. */
    bool seeks_later_uses;

    struct lint_run *run; /* belongs to the framework */
} lint_context;

typedef enum lint_group {
    LINT_CORRECTNESS,
    LINT_DEBUG_INFO,
    LINT_PERFORMANCE,
    LINT_TIDINESS
} lint_group;

/* <ptx/lint.h> says what the texts hold. Tests put `.version 9.2`, `.target sm_90a` and
 * `.address_size 64` before an example that has no `.version`. */
struct ptx_rule {
    const char *name;
    lint_group group;
    bool is_default;
    const char *summary, *explanation, *bad_example, *good_example;

    /* Whether such an instruction can lead to a finding; NULL if any can. It is asked once for each
     * spelling, and check_function is spared the functions that have none. */
    bool (*concerns)(const isa_spelling *spelling);

    bool is_about_results; /* check_function is spared the functions that return nothing */

    /* Whether check_function sees flow_whole_of() the function: with stack slots as registers and,
     * in a kernel or a library's function, callees in the place of calls. lint_report() then takes
     * each node once. */
    bool follows_calls;

    /* A rule has one of these. */
    void (*check_function)(lint_context *lint);
    void (*check_module)(lint_context *lint);
};

typedef struct ptx_rule lint_rule;

#define RULE(name) extern const lint_rule lint_##name;
#include "lint/rules.def"
#undef RULE

/* Adds a finding of the running rule, unless a comment suppresses it. */
void lint_report(lint_context *lint, ptx_node node, const char *format, ...) PRINTF_LIKE(3, 4);

/* One thing to mend, which may show at several instructions. */
typedef struct lint_mistake {
    ptx_node culprit; /* such as a declaration or a test */
    uint64_t variant; /* tells apart the mistakes of one culprit */
} lint_mistake;

/* The same at `node`, which is `instruction` or a part of it, followed by lint_note_calls().
 * Without a source line, it only adds a place to the mistake's first finding. With one it stands
 * alone, as a comment in the source may suppress the first. */
void lint_report_once(lint_context *lint, lint_mistake mistake, uint32_t instruction, ptx_node node,
                      const char *format, ...) PRINTF_LIKE(5, 6);

/* Call it before reporting an instruction that lacks a wait, a fence or a barrier. The one that
 * `earlier` lacks would serve it too, unless that is NO_INDEX. All that are so joined give one
 * finding, at the first that no comment suppresses. */
void lint_join(lint_context *lint, uint32_t instruction, uint32_t earlier);

/* lint_report() for text that is no node. */
void lint_report_span(lint_context *lint, ptx_span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds evidence to the latest finding. NO_NODE gives a note without a place. */
void lint_note(lint_context *lint, ptx_node node, const char *format, ...) PRINTF_LIKE(3, 4);

/* Notes the calls through which a kernel comes to an instruction of a callee. */
void lint_note_calls(lint_context *lint, uint32_t instruction);

/* lint_report_once() at a whole instruction, where all findings of the function with one `format`
 * are one mistake. */
void lint_report_alike(lint_context *lint, uint32_t instruction, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* lint_report() and lint_note() at an instruction, each followed by lint_note_calls(). */
void lint_report_at(lint_context *lint, uint32_t instruction, const char *format, ...)
    PRINTF_LIKE(3, 4);
void lint_note_at(lint_context *lint, uint32_t instruction, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* A zeroed block of `size` bytes that the running rule keeps from one function to the next. What
 * it points to belongs in lint_module_memory(). */
void *lint_module_state(lint_context *lint, size_t size);
arena *lint_module_memory(const lint_context *lint);

static inline bool lint_is_kernel(const lint_context *lint)
{
    return lint->function->declared->kind == PTX_SYMBOL_KERNEL;
}

/* The mistake of the function being checked that has to do with a symbol, which may be NULL. */
static inline lint_mistake lint_mistake_with(const lint_context *lint, const symbol_entry *symbol)
{
    return (lint_mistake){(symbol ? symbol : lint->function)->declared->node,
                          lint->function->declared->node.id};
}

static inline bool lint_is_debug_build(const lint_context *lint)
{
    return (lint->symbols->target_options & TARGET_DEBUG) != 0;
}

#endif
