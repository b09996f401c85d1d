#include "tools/ptx-lint/options.h"

#include <stdlib.h>
#include <string.h>

#include "tools/common/input.h"
#include "tools/common/jobs.h"
#include "tools/common/report/formats.h"

enum {
    DEFAULT_MAX_ERRORS = 20
};

enum {
    OPTION_CONFIG = SETTING_LIMIT,
    OPTION_NO_CONFIG,
    OPTION_BASELINE,
    OPTION_FIX,
    OPTION_LIST_RULES,
    OPTION_EXPLAIN,
    OPTION_FORMAT,
    OPTION_LOCATIONS,
    OPTION_MAX_ERRORS,
    OPTION_STDIN_FILENAME
};

static const cli_option known_options[] = {
    CLI_HEADING("Checking"),
    CLI_OPTION(SETTING_ARCH, "arch", "=ARCH",
               "also ask whether it assembles for ARCH, such as sm_80, as 'ptxas -arch' does"),
    CLI_OPTION(SETTING_TARGET, "target", "=ARCH", "check as if .target named ARCH, such as sm_90a"),
    CLI_OPTION(SETTING_PTX_VERSION, "ptx-version", "=X.Y", "check as if .version were X.Y"),
    CLI_OPTION(SETTING_OPTIX, "optix", NULL, "allow calls of OptiX's undeclared functions"),
    CLI_OPTION(SETTING_EXCLUDE, "exclude", "=PATTERN",
               "pass over these inputs, and findings in these sources"),
    CLI_OPTION(OPTION_BASELINE, "baseline", "=FILE",
               "show only findings that this JSON report lacks"),
    CLI_OPTION(OPTION_FIX, "fix", NULL, "first mend, in place, the errors that have only one cure"),
    CLI_HEADING("Rules (RULES is a list of rules, groups or 'all', with commas between)"),
    CLI_OPTION(SETTING_ENABLE, "enable", "=RULES",
               "report these as warnings, unless they are denied"),
    CLI_OPTION(SETTING_DISABLE, "disable", "=RULES", "do not report these"),
    CLI_OPTION(SETTING_DENY, "deny", "=RULES", "report these as errors"),
    CLI_OPTION(SETTING_FAIL_ON, "fail-on", "=RULES", "the same, but leave off those that are off"),
    CLI_OPTION(OPTION_LIST_RULES, "list-rules", NULL, "show each rule with its group and level"),
    CLI_OPTION(OPTION_EXPLAIN, "explain", "=TOPIC",
               "describe a rule, with a bad and a good example; or an instruction, such as mma, "
               "with its forms and what they need"),
    CLI_OPTION(OPTION_CONFIG, "config", "=FILE", "read FILE, and not the nearest .ptx-lint"),
    CLI_OPTION(OPTION_NO_CONFIG, "no-config", NULL, "read no .ptx-lint"),
    CLI_HEADING("Output"),
    CLI_OPTION(OPTION_FORMAT, "format", "=FORMAT", "text (the default), json, sarif or github"),
    CLI_OPTION(OPTION_LOCATIONS, "locations", "=ptx|source",
               "point at the PTX (the default), or at the source line that .loc gives"),
    CLI_OPTION(OPTION_MAX_ERRORS, "max-errors", "=N",
               "show at most N errors a file; 0 shows all (default 20)"),
    CLI_OPTION(OPTION_STDIN_FILENAME, "stdin-filename", "=NAME", "what to call standard input"),
    CLI_HEADING("General"),
    CLI_OPTION('j', "jobs", "=N", "check N files at once (default: one for each core)"),
    {0}};

const char tool_name[] = "ptx-lint";
const cli_usage tool_usage = {
    .before = "Usage: ptx-lint [OPTION]... [PATH]...\n"
              "Tell whether ptxas would accept PTX files, and if not, why. Warn of faults\n"
              "that it lets through.\n"
              "A file may be PTX, a 'cuobjdump -ptx' listing, or a binary that holds PTX: an\n"
              "object, archive, library, program, fat binary or cubin. A directory stands for\n"
              "all such files under it; '-', or no path at all, for standard input.\n",
    .options = known_options,
    .after = "Exit status: 0 if no file has an error; 1 if one has, is damaged or holds no\n"
             "PTX; 2 on bad usage, an I/O error or a directory with nothing to check.\n"};

static const report_format *format_named(const char *name)
{
    const report_format *format = report_format_named(name);

    if (format)
        return format;
    cli_usage_error("--format takes text, json, sarif or github, not '%s'", name);
}

static void add_change(lint_options *options, setting change)
{
    settings trial = settings_new();
    complaint why;
    const bool is_valid = settings_apply(&trial, change, &why);

    settings_free(&trial);
    if (!is_valid)
        cli_usage_error("%s", why.text);
    options->changes[options->change_count++] = change;
}

static const char *file_path(const char *option, const char *value)
{
    if (!*value || is_standard_input(value))
        cli_usage_error("%s takes the path of a file", option);
    return value;
}

static void apply(lint_options *options, int option, const char *value)
{
    switch (option) {
    case OPTION_CONFIG:
        options->config_path = file_path("--config", value);
        break;
    case OPTION_BASELINE:
        options->baseline_path = file_path("--baseline", value);
        break;
    case OPTION_FIX:
        options->fixes = true;
        break;
    case OPTION_NO_CONFIG:
        options->config_path = "";
        break;
    case OPTION_LIST_RULES:
        options->lists_rules = true;
        break;
    case OPTION_EXPLAIN:
        options->explained = value;
        break;
    case OPTION_FORMAT:
        options->format = format_named(value);
        break;
    case OPTION_LOCATIONS:
        options->prefer_source = cli_option_choice((const char *[]){"ptx", "source", NULL}) > 0;
        break;
    case OPTION_MAX_ERRORS:
        options->max_errors = cli_option_number(0, UINT32_MAX);
        break;
    case OPTION_STDIN_FILENAME:
        options->stdin_name = value;
        break;
    case 'j':
        options->threads = cli_option_number(1, MAX_THREADS);
        break;
    default:
        add_change(options, (setting){(setting_kind)option, value, NULL});
    }
}

lint_options lint_options_parse(int argc, char **argv)
{
    static char dash[] = "-";
    static char *const standard_input[] = {dash};
    lint_options options = {.changes = cli_allocated(calloc((size_t)argc + 1, sizeof(setting))),
                            .max_errors = DEFAULT_MAX_ERRORS,
                            .format = &text_format,
                            .stdin_name = "<stdin>"};

    for (int option; (option = cli_next_option(argc, argv)) != -1;)
        apply(&options, option, optarg);
    options.paths = optind < argc ? argv + optind : standard_input;
    options.path_count = optind < argc ? (size_t)(argc - optind) : 1;
    for (size_t index = 0; options.fixes && index < options.path_count; index++) {
        if (is_standard_input(options.paths[index]))
            cli_usage_error("--fix rewrites files, so it cannot take standard input");
    }
    return options;
}
