/* The command line. */
#ifndef PTX_LINT_OPTIONS_H
#define PTX_LINT_OPTIONS_H

#include "tools/common/config/settings.h"
#include "tools/common/report/report.h"

typedef struct lint_options {
    setting *changes; /* valid, and in order; to free() */
    size_t change_count;
    const char *config_path;   /* NULL to search, and "" for none */
    const char *baseline_path; /* or NULL */
    bool fixes;
    bool lists_rules;
    const char *explained; /* a selector, an instruction, or NULL */
    size_t max_errors;
    const report_format *format;
    bool prefer_source;
    const char *stdin_name;
    size_t threads;
    char *const *paths;
    size_t path_count;
} lint_options;

/* Exits on a mistake, and after --help or --version. */
lint_options lint_options_parse(int argc, char **argv);

#endif
