/* The command line. */
#ifndef PTX_LINT_OPTIONS_H
#define PTX_LINT_OPTIONS_H

#include <ptx/check.h>

#include "tools/ptx-lint/report.h"

typedef struct lint_options {
    ptx_check_options check;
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
