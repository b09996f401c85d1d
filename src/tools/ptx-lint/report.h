/* The output formats. */
#ifndef PTX_LINT_REPORT_H
#define PTX_LINT_REPORT_H

#include "tools/common/json.h"
#include "tools/ptx-lint/places.h"

#define NOT_CHECKED_MESSAGE "the file could not be checked"
#define IN_PTX_MESSAGE "the finding is here in the PTX"

/* What was found in one file. */
typedef struct file_report {
    const char *path;
    const ptx_diagnostics *findings; /* NULL if the file could not be checked */
    size_t errors_dropped;           /* past the cap */
    place_finder *places;
} file_report;

/* A format either has `write`, and streams, or has the other two, and makes one JSON document. */
typedef struct report_format {
    const char *name;
    void (*write)(FILE *out, const file_report *file);
    /* Runs on any thread. `assemble` gets an array of the results, in the order of the files. */
    json_t *(*describe)(const file_report *file);
    json_t *(*assemble)(json_t *files, exit_status status);
} report_format;

extern const report_format text_format, json_format, sarif_format, github_format;

/* All the formats spell these alike. */
static inline const char *severity_name(ptx_severity severity)
{
    return severity == PTX_ERROR ? "error" : severity == PTX_WARNING ? "warning" : "note";
}

#endif
