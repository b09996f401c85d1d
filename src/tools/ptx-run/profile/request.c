#include "tools/ptx-run/profile/request.h"

#include <ptx/run.h>
#include <string.h>

static _Noreturn void list_counters(void)
{
    const ptx_run_counter *counter;

    for (size_t index = 0; (counter = ptx_run_counter_at(index)); index++)
        printf("%-21s %-13s %s\n", counter->name, counter->unit, counter->description);
    exit(cli_finish(EXIT_CLEAN));
}

void profile_read_option(profile_request *asked, int option)
{
    switch (option) {
    case PROFILE:
        if (optarg && !*optarg)
            cli_usage_error("--profile= needs the name of a file");
        asked->path = optarg;
        break;
    case PROFILE_FORMAT:
        asked->format = chosen_format(FORMAT_CALLGRIND);
        asked->has_format = true;
        break;
    case PROFILE_BY_LINE:
        asked->by_line = chosen_attribution();
        break;
    case PROFILE_BASELINE:
        asked->gate.baseline = optarg;
        break;
    case PROFILE_LIMIT:
        if (*optarg && optarg[strspn(optarg, "0123456789")] == '\0')
            cli_usage_error("--limit is for counters; did you mean --work-limit=%s?", optarg);
        list_add(&asked->gate.limits, optarg);
        break;
    case PROFILE_LIMITS:
        list_add(&asked->gate.limit_files, optarg);
        break;
    case PROFILE_LIST:
        list_counters();
    default:
        return;
    }
    asked->is_wanted = true;
    if (!asked->has_format)
        asked->format = asked->path ? FORMAT_JSON : FORMAT_TEXT;
}
