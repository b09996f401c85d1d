/* The commands of ptx-inspect, and what the command line asks of them. */
#ifndef PTX_INSPECT_COMMAND_H
#define PTX_INSPECT_COMMAND_H

#include "tools/common/input.h"

typedef struct request {
    const char *stdin_name;
} request;

/* `files` holds as many parsed inputs as the command takes. */
typedef exit_status command_fn(const request *asked, const input *files);

command_fn run_tree, run_json, run_tokens;

#endif
