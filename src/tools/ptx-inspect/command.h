/* The commands of ptx-inspect, and what the command line asks of them. */
#ifndef PTX_INSPECT_COMMAND_H
#define PTX_INSPECT_COMMAND_H

#include "tools/common/counts/request.h"
#include "tools/common/modules.h"

typedef struct request {
    char *const *paths;
    size_t path_count;
    list excluded;
    const char *stdin_name;
    output_format format; /* only `stats` has those after FORMAT_JSON */

    attribution by_line;
    gate_request gate;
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
