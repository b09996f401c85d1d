/* Errors and warnings, as data. A list needs its module only while something is added to it. */
#ifndef PTX_DIAGNOSTICS_H
#define PTX_DIAGNOSTICS_H

#include <ptx/module.h>

PTX_BEGIN_DECLARATIONS

typedef struct ptx_diagnostic ptx_diagnostic;

typedef enum ptx_severity {
    PTX_ERROR = 1,
    PTX_WARNING = 2,
    PTX_NOTE = 3
} ptx_severity;

/* Reading. The list owns every diagnostic and string that these return. */

PTX_API size_t ptx_diagnostics_count(const ptx_diagnostics *list);
PTX_API size_t ptx_diagnostics_error_count(const ptx_diagnostics *list);

/* How many more errors were found past a cap. They are not in the list, nor in the counts above. */
PTX_API size_t ptx_diagnostics_dropped_count(const ptx_diagnostics *list);

/* NULL when `index` is past the end. */
PTX_API const ptx_diagnostic *ptx_diagnostics_at(const ptx_diagnostics *list, size_t index);

PTX_API ptx_severity ptx_diagnostic_severity(const ptx_diagnostic *diagnostic);

/* Messages are for people and may change. They quote the input, so they can hold any byte. */
PTX_API const char *ptx_diagnostic_message(const ptx_diagnostic *diagnostic);

/* The name of the lint rule behind a finding, or NULL. */
PTX_API const char *ptx_diagnostic_rule(const ptx_diagnostic *diagnostic);

/* At how many places its mistake shows. That is 1, unless a lint rule has met the mistake again in
 * code without source lines, where notes point at the first few, or it has a stand-in. */
PTX_API size_t ptx_diagnostic_place_count(const ptx_diagnostic *diagnostic);

/* The finding to show if a comment on its source line suppresses this one: the next use that lacks
 * the same wait. It is not in the list, lasts as long, and may have a stand-in itself. NULL if
 * there is none. */
PTX_API const ptx_diagnostic *ptx_diagnostic_stand_in(const ptx_diagnostic *diagnostic);

/* What kind of fault it is, as a static name that stays from release to release: its rule, or one
 * such as "undeclared-name". NULL for a note, and for what is not from ptx_parse(), ptx_check() or
 * ptx_lint(). */
PTX_API const char *ptx_diagnostic_code(const ptx_diagnostic *diagnostic);

/* Where the cure is plain, the text to put in place of the bytes `*old` of the parsed text; else
 * NULL, with nothing set. A fix is safe if it cannot be other than what the author meant; the rest
 * are guesses for a person to confirm. */
PTX_API const char *ptx_diagnostic_fix(const ptx_diagnostic *diagnostic, ptx_span *old,
                                       bool *is_safe);

/* The node that it is about; none for a syntax error. */
PTX_API ptx_node ptx_diagnostic_node(const ptx_diagnostic *diagnostic);

/* Its place in the parsed text: an empty span at 0 and line 0 when it has none. */
PTX_API ptx_span ptx_diagnostic_span(const ptx_diagnostic *diagnostic);
PTX_API ptx_position ptx_diagnostic_position(const ptx_diagnostic *diagnostic);

/* The file in which its position lies, if that is not the one module: the source file for a note
 * made from a `.loc`, and an input for ptx_link(). Else NULL. */
PTX_API const char *ptx_diagnostic_source_file(const ptx_diagnostic *diagnostic);

/* The first note of a diagnostic or, given a note, the next one; NULL after the last. */
PTX_API const ptx_diagnostic *ptx_diagnostic_next_note(const ptx_diagnostic *diagnostic);

typedef struct ptx_render_options {
    size_t size;
    const char *path; /* the name of the PTX file; the default is "<ptx>" */
    bool color;       /* with ANSI escape codes */
    /* Shown in place of the diagnostic's own message. The notes are then left to the caller. */
    const char *message;
} ptx_render_options;

/* Writes `path:line:column: severity: message [rule]`, the source line, a caret and the notes.
 * The input is written as ptx_print_escaped() has it. Never allocates.
 * Fails with PTX_ERROR_WRITE or PTX_ERROR_ARGUMENT. */
PTX_API ptx_status ptx_diagnostic_render(const ptx_diagnostic *diagnostic,
                                         const ptx_render_options *options, ptx_write_fn *write,
                                         void *context);

/* Reporting, for passes and back ends of your own. These fail with PTX_ERROR_MEMORY. */

/* Makes an empty list. `allocator` may be NULL. Release it with ptx_diagnostics_free(). */
PTX_API ptx_status ptx_diagnostics_new(const ptx_allocator *allocator, ptx_diagnostics **out);

/* Adds a copy of `message`, placed at `node`. With a NULL `module` it has no place. A PTX_NOTE
 * joins the last error or warning, and is PTX_ERROR_ARGUMENT when there is none. */
PTX_API ptx_status ptx_diagnostics_add(ptx_diagnostics *list, ptx_severity severity,
                                       const ptx_module *module, ptx_node node,
                                       const char *message);

PTX_API void ptx_diagnostics_free(ptx_diagnostics *list);

PTX_END_DECLARATIONS

#endif
