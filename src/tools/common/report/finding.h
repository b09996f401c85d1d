/* A diagnostic as the tools show it: with readable names, real paths and its function. */
#ifndef TOOLS_FINDING_H
#define TOOLS_FINDING_H

#include "tools/common/modules.h"
#include "tools/common/report/review.h"
#include "tools/common/report/sources.h"
#include "tools/common/report/wording.h"

/* What findings need of their module once it is gone. It owns its strings and its list. */
typedef struct checked_module {
    char *name;  /* goes before a line number */
    char *label; /* NULL if the module is a file to itself */
    char *path;  /* of the input, as project_path() gives it */
    bool is_embedded;
    ptx_diagnostics *diagnostics;
    char **functions; /* the names that findings point to */
    size_t function_count;
} checked_module;

void checked_module_close(checked_module *module);

/* A line that a `.loc` names. */
typedef struct source_line {
    source_file *file; /* NULL if there is none */
    ptx_position position;
} source_line;

/* The finding itself, or one of its notes. */
typedef struct remark {
    const ptx_diagnostic *diagnostic;
    char *text;
    ptx_position start, end; /* in the PTX, in characters; line 0 for a note from a `.loc` */
    /* For a note from a `.loc`, its line. For the others, the line that they were inlined from or
     * into which is the innermost in the project, or else the outermost. */
    source_line source;
} remark;

typedef struct finding {
    const checked_module *module;
    const char *rule; /* or NULL */
    remark head, *notes;
    /* The last `source_count` notes are from `.loc`s, from the innermost inlined function out. */
    size_t note_count, source_count;
    const char *function; /* demangled, or NULL */
    const char *symbol;   /* as the PTX spells it */
    gist says;
    uint32_t line_hash; /* of its outermost source line, or else of its line of PTX */
    size_t places;      /* the most that any of its copies has */
    size_t repeats;     /* in its file */
} finding;

/* Makes the findings of one module. Start one with its first three members. */
typedef struct finding_maker {
    const input *file;
    checked_module *module;
    source_set *sources;
    ptx_symbols *symbols;        /* made on first use, like the rest */
    uint32_t *characters_before; /* for each block of the text */
    ptx_node statement;          /* of the module, where the search for a function goes on */
    ptx_node function;           /* whose names are the last two in `module->functions` */
} finding_maker;

/* `rule` must outlive the result, and may be NULL. Release the result with finding_free(). It is
 * quickest when diagnostics come in the order of the text. */
finding finding_make(finding_maker *maker, const ptx_diagnostic *diagnostic, const char *rule);

/* For a finding whose first `count` notes are at its calls, innermost first. If it lies in code
 * with no lines or outside the project, as a toolkit's is, it then stands at the call that leads
 * there. */
void finding_blame_callers(finding_maker *maker, finding *found, size_t count);

/* Whether a `ptx-lint:` comment on one of its source lines names its rule, `all`, or `group`, which
 * may be NULL. One without a rule cannot be suppressed. */
bool finding_is_suppressed(const finding *found, const char *group);

void finding_maker_free(finding_maker *maker);
void finding_free(finding *found);

static inline ptx_severity finding_severity(const finding *found)
{
    return ptx_diagnostic_severity(found->head.diagnostic);
}

/* Level 0 is the innermost. */
static inline source_line finding_source(const finding *found, size_t level)
{
    return found->notes[found->note_count - found->source_count + level].source;
}

static inline bool is_from_loc(const remark *note)
{
    return ptx_diagnostic_source_file(note->diagnostic) != NULL;
}

#endif
