#include <stdlib.h>
#include <string.h>

#include "tools/ptx-inspect/command.h"

const char tool_name[] = "ptx-inspect";
const char tool_help[] =
    "Usage: ptx-inspect COMMAND [OPTION]... FILE...\n"
    "Show what is in a PTX file. '-' stands for standard input.\n"
    "\n"
    "  stats FILE     static counts for each kernel and function\n"
    "  counters       the names and meanings of the counts\n"
    "  diff OLD NEW   what changed, apart from layout, debug data and renumbering\n"
    "  requires FILE  the lowest .version and .target that the file can have\n"
    "  tree FILE      the syntax tree, with spans and excerpts\n"
    "  json FILE      the syntax tree as JSON\n"
    "  tokens FILE    the tokens, one a line\n"
    "\n"
    "For stats:\n"
    "      --by-line[=WHICH]      count by source line; inlined code goes to its own line\n"
    "                             (inner, the default) or to the outermost call (outer)\n"
    "      --baseline=OLD.json    show what moved since an earlier --format=json\n"
    "      --limit=COUNTER=N      exit 1 if a function has more than N; with --baseline,\n"
    "                             N can be a growth, as in +8 or +5%; may be repeated\n"
    "For diff:\n"
    "  -U, --unified=N            show N lines of context (default 3)\n"
    "For requires:\n"
    "      --optix                allow calls of OptiX's undeclared functions\n"
    "For these three and counters:\n"
    "      --format=FORMAT        text (default) or json\n"
    "For all:\n"
    "      --stdin-filename=NAME  what to call standard input\n"
    "  -h, --help                 show this help\n"
    "      --version              show the version\n"
    "\n"
    "Exit status: 0 success; 1 a fault in the input, a difference or a broken limit;\n"
    "2 bad usage or an I/O error.\n";

enum {
    DEFAULT_CONTEXT_LINES = 3,
    MAX_FILES = 2
};

enum {
    BY_LINE = CLI_FIRST_OPTION,
    BASELINE,
    LIMIT,
    OPTIX,
    FORMAT,
    STDIN_FILENAME
};

static const struct option options[] = {{"by-line", optional_argument, NULL, BY_LINE},
                                        {"baseline", required_argument, NULL, BASELINE},
                                        {"limit", required_argument, NULL, LIMIT},
                                        {"unified", required_argument, NULL, 'U'},
                                        {"optix", no_argument, NULL, OPTIX},
                                        {"format", required_argument, NULL, FORMAT},
                                        {"stdin-filename", required_argument, NULL, STDIN_FILENAME},
                                        CLI_STANDARD_OPTIONS};

enum {
    OPTION_COUNT = sizeof options / sizeof *options
};

typedef struct command {
    const char *name;
    command_fn *run;
    int file_count;
    bool takes_syntax_errors;
    int options[OPTION_COUNT]; /* its own, up to the first 0 */
} command;

static const command commands[] = {
    {"stats", run_stats, 1, false, {FORMAT, BY_LINE, BASELINE, LIMIT}},
    {"counters", run_counters, 0, false, {FORMAT}},
    {"diff", run_diff, 2, false, {FORMAT, 'U'}},
    {"requires", run_requires, 1, false, {FORMAT, OPTIX}},
    {"tree", run_tree, 1, true, {0}},
    {"json", run_json, 1, true, {0}},
    {"tokens", run_tokens, 1, true, {0}},
};

static const command *find_command(const char *name)
{
    if (!name)
        cli_usage_error("give a command");
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        if (strcmp(commands[index].name, name) == 0)
            return &commands[index];
    }
    cli_usage_error("unknown command '%s'", name);
}

/* Whether the option's value is the second of its two choices. */
static bool is_second(const char *option, const char *first, const char *second)
{
    if (optarg && strcmp(optarg, first) != 0 && strcmp(optarg, second) != 0)
        cli_usage_error("%s takes %s or %s, not '%s'", option, first, second, optarg);
    return optarg && strcmp(optarg, second) == 0;
}

static void apply(request *asked, int option)
{
    switch (option) {
    case BY_LINE:
        asked->by_line = is_second("--by-line", "inner", "outer") ? OUTER_LINES : INNER_LINES;
        break;
    case BASELINE:
        asked->baseline = optarg;
        break;
    case LIMIT:
        asked->limits =
            cli_allocated(realloc(asked->limits, (asked->limit_count + 1) * sizeof(limit)));
        asked->limits[asked->limit_count++] = limit_parse(optarg);
        break;
    case 'U':
        asked->context_lines = cli_number("--unified", optarg, 0, PTX_MAX_TEXT_LENGTH);
        break;
    case OPTIX:
        asked->optix = true;
        break;
    case FORMAT:
        asked->wants_json = is_second("--format", "text", "json");
        break;
    default:
        asked->stdin_name = optarg;
    }
}

static void check_option(const command *chosen, const struct option *given)
{
    for (const int *own = chosen->options; *own; own++) {
        if (*own == given->val)
            return;
    }
    if (given->val != STDIN_FILENAME)
        cli_usage_error("%s does not take --%s", chosen->name, given->name);
}

static void check_inputs(const command *chosen, const request *asked, int count, char **paths)
{
    static const char *const wanted[MAX_FILES + 1] = {"no file", "one file", "two files"};
    int from_stdin = asked->baseline && is_standard_input(asked->baseline);

    if (count != chosen->file_count)
        cli_usage_error("%s takes %s", chosen->name, wanted[chosen->file_count]);
    for (int index = 0; index < count; index++)
        from_stdin += is_standard_input(paths[index]);
    if (from_stdin > 1)
        cli_usage_error("only one input can be standard input");
    for (size_t index = 0; index < asked->limit_count; index++) {
        if (asked->limits[index].kind != LIMIT_VALUE && !asked->baseline)
            cli_usage_error("--limit=%s needs --baseline", asked->limits[index].text);
    }
}

/* Leaves `optind` at the command's first file. */
static const command *read_command_line(int argc, char **argv, request *asked)
{
    bool is_given[OPTION_COUNT] = {false};

    for (int option; (option = cli_next_option(argc, argv, "U:", options)) != -1;) {
        apply(asked, option);
        for (size_t index = 0; index < OPTION_COUNT; index++)
            is_given[index] |= options[index].val == option;
    }
    const command *chosen = find_command(argv[optind++]);
    for (size_t index = 0; index < OPTION_COUNT; index++) {
        if (is_given[index])
            check_option(chosen, &options[index]);
    }
    check_inputs(chosen, asked, argc - optind, argv + optind);
    return chosen;
}

int main(int argc, char **argv)
{
    request asked = {.context_lines = DEFAULT_CONTEXT_LINES};
    const command *chosen = read_command_line(argc, argv, &asked);
    input files[MAX_FILES] = {0};
    exit_status status = EXIT_CLEAN;

    for (int index = 0; index < chosen->file_count; index++)
        status = worse(status, input_parse_cleanly(&files[index], argv[optind + index],
                                                   asked.stdin_name, stderr));
    if (status == EXIT_CLEAN || (chosen->takes_syntax_errors && files[0].module))
        status = worse(status, chosen->run(&asked, files));
    for (int index = 0; index < MAX_FILES; index++)
        input_close(&files[index]);
    free(asked.limits);
    return cli_finish(status);
}
