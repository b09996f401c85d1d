/* The state of one run of the checker, and how checks report. */
#ifndef PTX_SEMA_CHECKER_H
#define PTX_SEMA_CHECKER_H

#include <ptx/check.h>

#include "sema/constant.h"
#include "sema/symbols.h"

/* Sees each gate that the module passes through, open or closed, at least once. */
typedef void sema_gate_fn(void *context, ptx_node node, const isa_gate *gate, const char *feature);

typedef struct sema_checker {
    /* The caller of sema_check() sets these, and zeroes the rest. */
    arena *memory; /* for what only the run needs */
    const ptx_symbols *symbols;
    ptx_diagnostics *diagnostics;
    ptx_check_options options;
    sema_gate_fn *observe_gate; /* may be NULL */
    void *observer;

    const ptx_module *module;
    /* At the statement being checked, after the options. A missing or unknown part has been
     * reported, and is replaced by the newest. */
    isa_header header;
    bool is_newer;         /* `.version` is past those we know: unknown words are not errors */
    bool header_is_sure;   /* if not, closed gates are not reported */
    unsigned address_size; /* 32 or 64 */
    const sema_symbol *function; /* the one being checked, or NULL */

    size_t error_count;     /* the dropped ones too */
    size_t dropped;         /* errors past `options.max_errors` */
    ptx_diagnostic *latest; /* which notes join; NULL if it was dropped */
    size_t suggestion_work; /* symbols searched for near names so far */

    struct instruction_state *instructions; /* belongs to instruction.c; NULL at first */
    struct module_state *state;             /* belongs to the other checks */
} sema_checker;

/* Fills `*known` from the caller's options. Fails with PTX_ERROR_ARGUMENT. */
ptx_status sema_read_options(ptx_check_options *known, const ptx_check_options *given);

/* Adds the module's syntax errors or, if it has none, all its other faults. */
void sema_check(sema_checker *checker);

/* Each adds the notes that say where the `.loc` of the node points. */
void sema_error(sema_checker *checker, ptx_node node, const char *format, ...) PRINTF_LIKE(3, 4);
void sema_warning(sema_checker *checker, ptx_node node, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds a note to the latest error or warning. NO_NODE gives one without a place. */
void sema_note(sema_checker *checker, ptx_node node, const char *format, ...) PRINTF_LIKE(3, 4);

/* Points the latest error or warning at other text than its node's. */
void sema_move_report(sema_checker *checker, ptx_span span);

/* Completes the latest diagnostic, whose notes on the source come last. */
void sema_end_report(sema_checker *checker);

/* The part of a declaring node to point at. */
ptx_node sema_name_node(const ptx_module *module, ptx_node declaration);

/* Notes "'%r1' is declared here", unless it is a special register. */
void sema_note_declaration(sema_checker *checker, const sema_symbol *symbol);

/* Whether the next error will be dropped, so that a costly message is not worth making. */
static inline bool sema_is_capped(const sema_checker *checker)
{
    return checker->options.max_errors != 0 && checker->error_count >= checker->options.max_errors;
}

/* The one way to test a version or target. If the gate is closed, reports "<feature> requires
 * ..." and returns false. `feature` is formatted only when it is needed. */
bool sema_require(sema_checker *checker, ptx_node node, const isa_gate *gate, const char *feature,
                  ...) PRINTF_LIKE(4, 5);

/* The same without the report, for a check that has better words. */
bool sema_allows(sema_checker *checker, ptx_node node, const isa_gate *gate, const char *feature);

/* Adds to `diagnostic` the source position of `node`, through inlining. */
void sema_note_source(const ptx_symbols *symbols, ptx_diagnostics *list, ptx_diagnostic *diagnostic,
                      ptx_node node);

#endif
