/* The state of one run of the checker, and how checks report. */
#ifndef PTX_CHECK_CONTEXT_H
#define PTX_CHECK_CONTEXT_H

#include <ptx/check.h>

#include "check/source_notes.h"
#include "ir/function.h"
#include "resolve/constant.h"

/* Sees each gate that the module passes through, open or closed, at least once. */
typedef void check_gate_fn(void *context, ptx_node node, const isa_gate *gate, const char *feature);

/* Sees each function in which the checker found no error, before it is dropped again. */
typedef void check_function_fn(void *context, ir_function *code);

typedef struct check_context {
    /* The caller of check_run() sets these, and zeroes the rest. */
    arena *memory; /* for what only the run needs */
    ir_program *program;
    ptx_diagnostics *diagnostics;
    ptx_check_options options;
    check_gate_fn *observe_gate;         /* may be NULL */
    check_function_fn *observe_function; /* likewise */
    void *observer;

    const ptx_module *module;
    const ptx_symbols *symbols;
    /* At the statement being checked, after the options. A missing or unknown part has been
     * reported, and is replaced by the newest. */
    isa_header header;
    bool header_is_sure; /* if not, closed gates are not reported */
    /* A directive did not parse, so what it would have declared or defined is not missed. */
    bool lacks_directives;
    unsigned address_size;        /* 32 or 64 */
    const symbol_entry *function; /* the one being checked, or NULL */

    size_t error_count;     /* the dropped ones too */
    size_t dropped;         /* errors past `options.max_errors` */
    ptx_diagnostic *latest; /* which notes join; NULL if it was dropped */
    size_t suggestion_work; /* symbols searched for near names so far */

    struct instruction_state *instructions; /* belongs to instruction.c; NULL at first */
    struct module_state *state;             /* belongs to the other checks */
} check_context;

/* Each adds the notes that say where the `.loc` of the node points. */
void check_error(check_context *checker, diagnostic_code code, ptx_node node, const char *format,
                 ...) PRINTF_LIKE(4, 5);
void check_warning(check_context *checker, diagnostic_code code, ptx_node node, const char *format,
                   ...) PRINTF_LIKE(4, 5);

/* Adds a note to the latest error or warning. NO_NODE gives one without a place. */
void check_note(check_context *checker, ptx_node node, const char *format, ...) PRINTF_LIKE(3, 4);

/* Offers to put `replacement` in place of the first `old` in a span of the parsed text. It offers
 * nothing if that is not there, or may be in a comment. */
void check_fix(check_context *checker, ptx_span within, const char *old, const char *replacement,
               fix_safety safety);

/* Ends the latest message with "did you mean", and offers that as a fix. `word` may be NULL. */
void check_suggest(check_context *checker, const char *typo, const char *word);

/* Points the latest error or warning at other text than its node's. */
void check_move_report(check_context *checker, ptx_span span);

/* Completes the latest diagnostic, whose notes on the source come last. */
void check_end_report(check_context *checker);

/* The part of a declaring node to point at. */
ptx_node name_node_of(const ptx_module *module, ptx_node declaration);

/* Notes "'%r1' is declared here", unless it is a special register. */
void check_note_declaration(check_context *checker, const symbol_entry *symbol);

/* Whether the next error will be dropped, so that a costly message is not worth making. */
static inline bool check_is_capped(const check_context *checker)
{
    return checker->options.max_errors != 0 && checker->error_count >= checker->options.max_errors;
}

/* The one way to test a version or target. If the gate is closed, reports "<feature> requires
 * ..." and returns false. `feature` is formatted only when it is needed. */
bool check_require(check_context *checker, ptx_node node, const isa_gate *gate, const char *feature,
                   ...) PRINTF_LIKE(4, 5);

/* The same without the report, for a check that has better words. */
bool check_allows(check_context *checker, ptx_node node, const isa_gate *gate, const char *feature);

#endif
