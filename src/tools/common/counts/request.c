#include "tools/common/counts/request.h"

#include "tools/common/options.h"

attribution chosen_attribution(void)
{
    return optarg && cli_option_choice((const char *[]){"inner", "outer", NULL}) > 0 ? OUTER_LINES
                                                                                     : INNER_LINES;
}

output_format chosen_format(output_format last)
{
    const char *names[] = {[FORMAT_TEXT] = "text",
                           [FORMAT_JSON] = "json",
                           [FORMAT_BASELINE] = "baseline",
                           [FORMAT_GITHUB] = "github",
                           [FORMAT_SARIF] = "sarif",
                           [FORMAT_CALLGRIND] = "callgrind",
                           NULL};

    names[last + 1] = NULL;
    return (output_format)cli_option_choice(names);
}

void check_counts_format(output_format format, attribution by_line, const gate_request *gate)
{
    if (format > FORMAT_JSON && by_line != NO_LINES)
        cli_usage_error("--by-line has only the formats text and json");
    if ((format == FORMAT_GITHUB || format == FORMAT_SARIF) &&
        gate->limits.count + gate->limit_files.count == 0)
        cli_usage_error("the formats github and sarif report on limits: give --limit or --limits");
}
