/* The options of a profile. */
#ifndef PTX_RUN_PROFILE_REQUEST_H
#define PTX_RUN_PROFILE_REQUEST_H

#include "tools/common/counts/request.h"
#include "tools/common/options.h"

enum {
    PROFILE = 2 * CLI_FIRST_OPTION, /* past the ids of the tool's other options */
    PROFILE_FORMAT,
    PROFILE_BY_LINE,
    PROFILE_BASELINE,
    PROFILE_LIMIT,
    PROFILE_LIMITS,
    PROFILE_LIST
};

/* clang-format off */
#define PROFILE_OPTIONS \
    CLI_OPTION(PROFILE, "profile", "[=FILE]", \
               "count what each launch does; show tables on standard error, or write JSON to " \
               "FILE, which may be -"), \
    CLI_OPTION(PROFILE_FORMAT, "profile-format", "=FORMAT", \
               "text, json, callgrind, baseline; or for limits, github or sarif"), \
    CLI_OPTION(PROFILE_BY_LINE, "by-line", "[=WHICH]", \
               "show all lines, not only the heaviest; inlined and called code goes to its own " \
               "line (inner, the default) or to the kernel's (outer)"), \
    CLI_OPTION(PROFILE_BASELINE, "baseline", "=FILE", \
               "show what moved since an earlier profile in the format baseline or json"), \
    CLI_OPTION(PROFILE_LIMIT, "limit", "=LIMIT", \
               "exit 1 if a kernel's launches add up to more than [PATTERN:]COUNTER=N; with " \
               "--baseline, N can be a growth, as in +8 or +5%; may be repeated"), \
    CLI_OPTION(PROFILE_LIMITS, "limits", "=FILE", \
               "the same for each line of a file; # starts a comment"), \
    CLI_OPTION(PROFILE_LIST, "list-counters", NULL, "list the counters of a profile, and exit")
/* clang-format on */

/* Start with a zeroed one. */
typedef struct profile_request {
    bool is_wanted;   /* any of the options asks for a profile */
    const char *path; /* NULL for standard error */
    output_format format;
    bool has_format;
    attribution by_line;
    gate_request gate;
} profile_request;

/* Ignores the options that are not a profile's. */
void profile_read_option(profile_request *asked, int option);

#endif
