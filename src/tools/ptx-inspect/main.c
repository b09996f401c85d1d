#include <stdlib.h>
#include <string.h>

#include "tools/common/options.h"
#include "tools/ptx-inspect/inputs.h"

enum {
    DEFAULT_CONTEXT_LINES = 3
};

enum {
    BY_LINE = CLI_FIRST_OPTION,
    CALLEES,
    ONLY,
    BASELINE,
    LIMIT,
    LIMITS,
    OPTIX,
    FORMAT,
    EXCLUDE,
    STDIN_FILENAME
};

static const cli_option options[] = {
    CLI_FOR("stats"),
    CLI_OPTION(BY_LINE, "by-line", "[=WHICH]",
               "count by source line; inlined code goes to its own line (inner, the default) or to "
               "the outermost call (outer)"),
    CLI_OPTION(CALLEES, "callees", NULL, "add to a kernel's counts the functions that it calls"),
    CLI_OPTION(BASELINE, "baseline", "=FILE",
               "show what moved since an earlier --format=baseline or --format=json"),
    CLI_OPTION(
        LIMIT, "limit", "=LIMIT",
        "exit 1 if a function has more than [PATTERN:]COUNTER=N, or if that cannot be checked; "
        "with --baseline, N can be a growth, as in +8 or +5%; a limit with a pattern replaces the "
        "general ones, and PATTERN:COUNTER=any lifts them; may be repeated"),
    CLI_OPTION(LIMITS, "limits", "=FILE", "the same for each line of a file; # starts a comment"),
    CLI_FOR("stats and cfg"),
    CLI_OPTION(ONLY, "only", "=PATTERN",
               "keep to the functions that match, and for stats to what they call"),
    CLI_FOR("diff"),
    CLI_OPTION('U', "unified", "=N", "show N lines of context (default 3)"),
    CLI_FOR("extract"),
    CLI_OPTION('o', "output", "=DIRECTORY", "write a file for each module, not standard output"),
    CLI_FOR("requires"),
    CLI_OPTION(OPTIX, "optix", NULL, "allow calls of OptiX's undeclared functions"),
    CLI_FOR("stats, counters, diff and requires"),
    CLI_OPTION(FORMAT, "format", "=FORMAT", "text, json; for stats also baseline, github, sarif"),
    CLI_HEADING("For all"),
    CLI_OPTION(EXCLUDE, "exclude", "=PATTERN", "pass over the paths that match; may be repeated"),
    CLI_OPTION(STDIN_FILENAME, "stdin-filename", "=NAME", "what to call standard input"),
    {0}};

const char tool_name[] = "ptx-inspect";
const cli_usage tool_usage = {
    .before = "Usage: ptx-inspect COMMAND [OPTION]... PATH...\n"
              "Show what is in PTX. A path is a PTX file, a binary or a cuobjdump listing that\n"
              "holds PTX, a directory of those, or '-' for standard input.\n"
              "\n"
              "  stats PATH...    static counts for each kernel and function, and limits on them\n"
              "  counters         the names and meanings of the counts\n"
              "  diff OLD NEW     what changed, apart from layout, debug data and renumbering\n"
              "  extract PATH...  the PTX that binaries hold\n"
              "  requires PATH    the lowest .version and .target that a module can have\n"
              "  cfg PATH         each function's control-flow graph, as Graphviz text\n"
              "  tree PATH        the syntax tree, with spans and excerpts\n"
              "  json PATH        the syntax tree as JSON\n"
              "  dwarf PATH       the debug information, with labels and registers by name\n"
              "  tokens PATH      the tokens, one a line\n",
    .options = options,
    .after = "A function's PATTERN is its name, mangled or not, and may have * and ?.\n"
             "Exit status: 0 success; 1 a fault in the input, a difference, or a limit that is\n"
             "broken or could not be checked; 2 bad usage, nothing to check, or an I/O error.\n"};

typedef enum arity {
    NO_PATH,
    ONE_PATH,
    TWO_PATHS,
    SOME_PATHS
} arity;

typedef struct command {
    const char *name;
    arity paths;
    bool takes_syntax_errors;
    command_fn *run; /* or else: */
    module_command_fn *run_on_module;
} command;

static const command commands[] = {
    {"stats", SOME_PATHS, .run = run_stats},
    {"counters", NO_PATH, .run = run_counters},
    {"diff", TWO_PATHS, .run = run_diff},
    {"extract", SOME_PATHS, .run = run_extract},
    {"requires", ONE_PATH, .run_on_module = run_requires},
    {"cfg", ONE_PATH, .run = run_cfg},
    {"tree", ONE_PATH, .run_on_module = run_tree, .takes_syntax_errors = true},
    {"json", ONE_PATH, .run_on_module = run_json, .takes_syntax_errors = true},
    {"dwarf", ONE_PATH, .run_on_module = run_dwarf},
    {"tokens", ONE_PATH, .run_on_module = run_tokens, .takes_syntax_errors = true},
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

static void apply(request *asked, int option)
{
    switch (option) {
    case BY_LINE:
        asked->by_line = chosen_attribution();
        break;
    case CALLEES:
        asked->gate.with_callees = true;
        break;
    case ONLY:
        if (asked->gate.only)
            cli_usage_error("--only can be given once");
        asked->gate.only = optarg;
        break;
    case BASELINE:
        asked->gate.baseline = optarg;
        break;
    case LIMIT:
        list_add(&asked->gate.limits, optarg);
        break;
    case LIMITS:
        list_add(&asked->gate.limit_files, optarg);
        break;
    case 'U':
        asked->context_lines = cli_option_number(0, PTX_MAX_TEXT_LENGTH);
        break;
    case 'o':
        asked->output_folder = optarg;
        break;
    case OPTIX:
        asked->optix = true;
        break;
    case FORMAT:
        asked->format = chosen_format(FORMAT_SARIF);
        break;
    case EXCLUDE:
        list_add(&asked->excluded, optarg);
        break;
    default:
        asked->stdin_name = asked->gate.stdin_name = optarg;
    }
}

static void check_format(const command *chosen, const request *asked)
{
    if (asked->format > FORMAT_JSON && chosen->run != run_stats)
        cli_usage_error("%s has only the formats text and json", chosen->name);
    check_counts_format(asked->format, asked->by_line, &asked->gate);
}

static void check_paths(const command *chosen, const request *asked)
{
    static const char *const wanted[] = {[NO_PATH] = "no path",
                                         [ONE_PATH] = "one path",
                                         [TWO_PATHS] = "two paths",
                                         [SOME_PATHS] = "at least one path"};
    int from_stdin = asked->gate.baseline && is_standard_input(asked->gate.baseline);

    if (chosen->paths == SOME_PATHS ? asked->path_count == 0 : asked->path_count != chosen->paths)
        cli_usage_error("%s takes %s", chosen->name, wanted[chosen->paths]);
    for (size_t index = 0; index < asked->path_count; index++)
        from_stdin += is_standard_input(asked->paths[index]);
    for (size_t index = 0; index < asked->gate.limit_files.count; index++)
        from_stdin += is_standard_input(asked->gate.limit_files.items[index]);
    if (from_stdin > 1)
        cli_usage_error("only one input can be standard input");
}

static const command *read_command_line(int argc, char **argv, request *asked)
{
    for (int option; (option = cli_next_option(argc, argv)) != -1;)
        apply(asked, option);

    const command *chosen = find_command(argv[optind++]);

    cli_check_command(chosen->name);
    asked->paths = argv + optind;
    asked->path_count = (size_t)(argc - optind);
    check_format(chosen, asked);
    check_paths(chosen, asked);
    return chosen;
}

typedef struct invocation {
    request asked;
    const command *chosen;
} invocation;

/* In text, a module that may be one of several is headed by its name. */
static exit_status run_on_module(void *context, const input_module *module)
{
    const invocation *run = context;
    const request *asked = &run->asked;

    if (asked->format == FORMAT_TEXT && run->chosen->run_on_module != run_json &&
        strcmp(module->label, shown_name(asked, asked->paths[0])) != 0) {
        fputs("// ", stdout);
        cli_write_escaped(stdout, module->label);
        putchar('\n');
    }
    return run->chosen->run_on_module(asked, &module->file);
}

int main(int argc, char **argv)
{
    invocation run = {.asked.context_lines = DEFAULT_CONTEXT_LINES};
    request *asked = &run.asked;

    run.chosen = read_command_line(argc, argv, asked);
    const module_visitor visitor = {run_on_module, &run,
                                    .takes_syntax_errors = run.chosen->takes_syntax_errors};
    const exit_status status =
        run.chosen->run ? run.chosen->run(asked) : visit_modules(asked, asked->paths, 1, &visitor);

    list_free(&asked->excluded);
    list_free(&asked->gate.limits);
    list_free(&asked->gate.limit_files);
    return cli_finish(status);
}
