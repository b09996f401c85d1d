/* The commands of ptx-inspect, and what the command line asks of them. */
#ifndef PTX_INSPECT_COMMAND_H
#define PTX_INSPECT_COMMAND_H

#include "tools/common/modules.h"
#include "tools/ptx-inspect/list.h"

/* Which source line an inlined instruction belongs to. */
typedef enum attribution {
    NO_LINES,
    INNER_LINES,
    OUTER_LINES
} attribution;

/* Only `stats` has those after FORMAT_JSON. */
typedef enum output_format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_BASELINE,
    FORMAT_GITHUB,
    FORMAT_SARIF
} output_format;

/* The lists hold the values of options that can be repeated. */
typedef struct request {
    char *const *paths;
    size_t path_count;
    list excluded;
    const char *stdin_name;
    output_format format;

    attribution by_line;
    bool with_callees;
    const char *only;     /* a pattern, or NULL */
    const char *baseline; /* a path, or NULL */
    list limits, limit_files;
    size_t context_lines;
    bool optix;
    const char *output_folder; /* or NULL */
} request;

typedef exit_status command_fn(const request *asked);
command_fn run_counters, run_stats, run_diff, run_extract, run_cfg;

/* These are run on each module in turn. */
typedef exit_status module_command_fn(const request *asked, const input *file);
module_command_fn run_tree, run_json, run_tokens, run_dwarf, run_requires;

#endif
