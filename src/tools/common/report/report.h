/* The output formats. Each writes a file's findings as they come. */
#ifndef TOOLS_REPORT_H
#define TOOLS_REPORT_H

#include "tools/common/report/finding.h"
#include "tools/common/report/sarif.h"

/* What there is to show of one file. */
typedef struct file_report {
    const char *path;
    exit_status status;  /* other than EXIT_CLEAN if some of it could not be checked */
    const char *trouble; /* the messages that say why, one a line */
    const finding **findings;
    size_t finding_count;
    size_t errors_dropped; /* past the cap */
} file_report;

/* Of the JSON format. It rises only when a field goes away or changes its meaning. */
enum {
    REPORT_VERSION = 1
};

/* Start one with its first five members. */
typedef struct report_writer {
    FILE *out;
    bool prefer_source; /* a finding stands at the line that `.loc` gives, if there is one */
    /* With that, in text: the first note stands at the finding's place in the PTX, and the others
     * at their source lines. */
    bool is_terse;
    /* For SARIF. The first is that of the findings that name none. */
    const sarif_rule *rules;
    size_t rule_count;
    size_t files_written;
    sarif_log *sarif; /* for that format */
} report_writer;

typedef struct report_format {
    const char *name;
    void (*begin)(report_writer *writer); /* may be NULL, like `end` */
    void (*write)(report_writer *writer, const file_report *file);
    void (*end)(report_writer *writer, exit_status status);
} report_format;

extern const report_format text_format, json_format, sarif_format, github_format;

/* Wording that the formats share. Each result is to free(). */

static inline char *dropped_errors_text(const file_report *file)
{
    return cli_format("%zu more %s not shown; --max-errors=0 shows all", file->errors_dropped,
                      file->errors_dropped == 1 ? "error" : "errors");
}

static inline char *repeats_text(const finding *found)
{
    return cli_format("this file has %zu more %s of the fault", found->repeats,
                      found->repeats == 1 ? "copy" : "copies");
}

#endif
