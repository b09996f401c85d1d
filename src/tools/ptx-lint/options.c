#include "tools/ptx-lint/options.h"

#include <string.h>

#include "tools/common/jobs.h"

const char tool_name[] = "ptx-lint";
const char tool_help[] =
    "Usage: ptx-lint [OPTION]... [PATH]...\n"
    "Tell whether ptxas would accept PTX files, and if not, why.\n"
    "A directory stands for the *.ptx files under it; '-', or no path at all,\n"
    "for standard input.\n"
    "\n"
    "Checking:\n"
    "      --target=ARCH          check as if .target named ARCH, such as sm_90a\n"
    "      --ptx-version=X.Y      check as if .version were X.Y\n"
    "      --optix                allow calls of OptiX's undeclared functions\n"
    "\n"
    "Output:\n"
    "      --format=FORMAT        text (the default), json, sarif or github\n"
    "      --locations=ptx|source in sarif and github, point at the PTX (the default)\n"
    "                             or at the source line that .loc gives\n"
    "      --max-errors=N         show at most N errors a file; 0 shows all (default 20)\n"
    "      --stdin-filename=NAME  the name to show for standard input\n"
    "\n"
    "  -j, --jobs=N               check N files at once (default: one for each core)\n"
    "  -h, --help                 show this help\n"
    "      --version              show the version\n"
    "\n"
    "Exit status: 0 if no file has an error, 1 if one has, 2 on bad usage or an\n"
    "I/O error.\n";

enum {
    DEFAULT_MAX_ERRORS = 20
};

enum {
    OPTION_TARGET = CLI_FIRST_OPTION,
    OPTION_PTX_VERSION,
    OPTION_OPTIX,
    OPTION_FORMAT,
    OPTION_LOCATIONS,
    OPTION_MAX_ERRORS,
    OPTION_STDIN_FILENAME
};

static const struct option long_options[] = {
    {"target", required_argument, NULL, OPTION_TARGET},
    {"ptx-version", required_argument, NULL, OPTION_PTX_VERSION},
    {"optix", no_argument, NULL, OPTION_OPTIX},
    {"format", required_argument, NULL, OPTION_FORMAT},
    {"locations", required_argument, NULL, OPTION_LOCATIONS},
    {"max-errors", required_argument, NULL, OPTION_MAX_ERRORS},
    {"stdin-filename", required_argument, NULL, OPTION_STDIN_FILENAME},
    {"jobs", required_argument, NULL, 'j'},
    CLI_STANDARD_OPTIONS};

static const report_format *format_named(const char *name)
{
    static const report_format *const formats[] = {&text_format, &json_format, &sarif_format,
                                                   &github_format, NULL};

    for (const report_format *const *format = formats; *format; format++) {
        if (strcmp((*format)->name, name) == 0)
            return *format;
    }
    cli_usage_error("--format takes text, json, sarif or github, not '%s'", name);
}

static void apply(lint_options *options, int option, const char *value)
{
    switch (option) {
    case OPTION_TARGET:
        if (!ptx_target_is_known(value))
            cli_usage_error("--target takes a known architecture such as sm_90a, not '%s'", value);
        options->check.target = value;
        break;
    case OPTION_PTX_VERSION:
        if (!ptx_version_is_known(value))
            cli_usage_error("--ptx-version takes a known version such as 8.5, not '%s'", value);
        options->check.ptx_version = value;
        break;
    case OPTION_OPTIX:
        options->check.optix = true;
        break;
    case OPTION_FORMAT:
        options->format = format_named(value);
        break;
    case OPTION_LOCATIONS:
        options->prefer_source = strcmp(value, "source") == 0;
        if (!options->prefer_source && strcmp(value, "ptx") != 0)
            cli_usage_error("--locations takes ptx or source, not '%s'", value);
        break;
    case OPTION_MAX_ERRORS:
        options->check.max_errors = cli_number("--max-errors", value, 0, UINT32_MAX);
        break;
    case OPTION_STDIN_FILENAME:
        options->stdin_name = value;
        break;
    case 'j':
        options->threads = cli_number("--jobs", value, 0, MAX_THREADS);
        break;
    }
}

lint_options lint_options_parse(int argc, char **argv)
{
    static char dash[] = "-";
    static char *const standard_input[] = {dash};
    lint_options options = {
        .check = {.size = sizeof options.check, .max_errors = DEFAULT_MAX_ERRORS},
        .format = &text_format};

    for (int option; (option = cli_next_option(argc, argv, "j:", long_options)) != -1;)
        apply(&options, option, optarg);
    options.paths = optind < argc ? argv + optind : standard_input;
    options.path_count = optind < argc ? (size_t)(argc - optind) : 1;
    return options;
}
