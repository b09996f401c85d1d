/* Collecting diagnostics. Each holds all that rendering it needs, so a list outlives its source.
 * To report on a node, use ast/report.h. */
#ifndef PTX_SUPPORT_DIAGNOSTICS_H
#define PTX_SUPPORT_DIAGNOSTICS_H

#include <ptx/diagnostics.h>

#include "support/source.h"

/* The line that a diagnostic points into, cut down if it is long. */
typedef struct excerpt {
    const char *text; /* NULL if there is none */
    uint32_t length;
    ptx_span marked; /* within `text` */
    bool cut_before, cut_after;
} excerpt;

/* clang-format off */
typedef enum diagnostic_code {
    CODE_NONE,
#define X(name, code) CODE_##name,
#include "support/codes.def"
#undef X
} diagnostic_code;
/* clang-format on */

/* As ptx_diagnostic_fix() has it. */
typedef enum fix_safety {
    FIX_IS_A_GUESS,
    FIX_IS_SAFE
} fix_safety;

typedef struct text_fix {
    ptx_span old;
    const char *replacement; /* NULL if there is no fix; it lasts as long as the list */
    fix_safety safety;
} text_fix;

struct ptx_diagnostic {
    ptx_severity severity;
    diagnostic_code code;
    const char *message;
    const char *rule;        /* static, or NULL */
    const char *source_file; /* set when `position` lies in a `.file`, not in the PTX */
    ptx_node node;
    ptx_span span;
    ptx_position position;
    excerpt line;
    text_fix fix;
    size_t more_places;
    ptx_diagnostic *stand_in; /* in no list */
    ptx_diagnostic *next_note;
};

struct ptx_diagnostics {
    arena *memory; /* ptx_diagnostics_free() frees it */
    VECTOR(ptx_diagnostic *) entries;
    size_t dropped; /* errors past a cap */
};

ptx_diagnostics *diagnostics_new(arena *memory);

/* Adds a diagnostic without a place. The message must last as long as the list. */
ptx_diagnostic *diagnostics_add(ptx_diagnostics *list, ptx_severity severity, const char *message);

/* The same for a note at the end of `parent`'s notes. */
ptx_diagnostic *diagnostics_add_note(ptx_diagnostics *list, ptx_diagnostic *parent,
                                     const char *message);

/* Gives a diagnostic its span, position and excerpt. A span in a fragment gives only an excerpt. */
void diagnostics_place(ptx_diagnostics *list, ptx_diagnostic *diagnostic, const source *input,
                       ptx_span span);

/* Puts the list in the order of the text. Those at one place keep their order. */
void diagnostics_sort(ptx_diagnostics *list);

#endif
