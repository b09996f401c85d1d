/* The commands of ptx-inspect, and what the command line asks of them. */
#ifndef PTX_INSPECT_COMMAND_H
#define PTX_INSPECT_COMMAND_H

#include "tools/common/input.h"
#include "tools/ptx-inspect/limit.h"

/* Which source line an inlined instruction belongs to. */
typedef enum attribution {
    NO_LINES,
    INNER_LINES,
    OUTER_LINES
} attribution;

typedef struct request {
    const char *stdin_name;
    bool wants_json;
    attribution by_line;
    const char *baseline; /* a path, or NULL */
    limit *limits;
    size_t limit_count;
    size_t context_lines;
    bool optix;
} request;

/* `files` holds as many parsed inputs as the command takes. */
typedef exit_status command_fn(const request *asked, const input *files);

command_fn run_tree, run_json, run_tokens, run_counters, run_stats, run_diff, run_requires;

#endif
