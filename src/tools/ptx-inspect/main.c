#include <stdlib.h>
#include <string.h>

#include "tools/ptx-inspect/inputs.h"

const char tool_name[] = "ptx-inspect";
const char tool_help[] =
    "Usage: ptx-inspect COMMAND [OPTION]... PATH...\n"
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
    "  tokens PATH      the tokens, one a line\n"
    "\n"
    "For stats:\n"
    "      --by-line[=WHICH]      count by source line; inlined code goes to its own line\n"
    "                             (inner, the default) or to the outermost call (outer)\n"
    "      --callees              add to a kernel's counts the functions that it calls\n"
    "      --only=PATTERN         keep to the kernels that match, and what they call\n"
    "      --baseline=FILE        show what moved since an earlier --format=baseline\n"
    "      --limit=LIMIT          exit 1 if a function has more than [PATTERN:]COUNTER=N;\n"
    "                             with --baseline, N can be a growth, as in +8 or +5%;\n"
    "                             PATTERN:COUNTER=any lifts a limit; may be repeated\n"
    "      --limits=FILE          the same for each line of a file\n"
    "For cfg:\n"
    "      --only=PATTERN         keep to the functions that match\n"
    "For diff:\n"
    "  -U, --unified=N            show N lines of context (default 3)\n"
    "For extract:\n"
    "  -o, --output=DIRECTORY     write a file for each module, not standard output\n"
    "For requires:\n"
    "      --optix                allow calls of OptiX's undeclared functions\n"
    "For stats, counters, diff and requires:\n"
    "      --format=FORMAT        text (default), json; for stats baseline, github, sarif\n"
    "For all:\n"
    "      --exclude=PATTERN      pass over the paths that match; may be repeated\n"
    "      --stdin-filename=NAME  what to call standard input\n"
    "  -h, --help                 show this help\n"
    "      --version              show the version\n"
    "\n"
    "A function's PATTERN is its name, mangled or not, and may have * and ?.\n"
    "Exit status: 0 success; 1 a fault in the input, a difference, or a limit that is\n"
    "broken or could not be checked; 2 bad usage, nothing to check, or an I/O error.\n";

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

static const struct option options[] = {{"by-line", optional_argument, NULL, BY_LINE},
                                        {"callees", no_argument, NULL, CALLEES},
                                        {"only", required_argument, NULL, ONLY},
                                        {"baseline", required_argument, NULL, BASELINE},
                                        {"limit", required_argument, NULL, LIMIT},
                                        {"limits", required_argument, NULL, LIMITS},
                                        {"unified", required_argument, NULL, 'U'},
                                        {"output", required_argument, NULL, 'o'},
                                        {"optix", no_argument, NULL, OPTIX},
                                        {"format", required_argument, NULL, FORMAT},
                                        {"exclude", required_argument, NULL, EXCLUDE},
                                        {"stdin-filename", required_argument, NULL, STDIN_FILENAME},
                                        CLI_STANDARD_OPTIONS};

enum {
    OPTION_COUNT = sizeof options / sizeof *options
};

typedef enum arity {
    NO_PATH,
    ONE_PATH,
    TWO_PATHS,
    SOME_PATHS
} arity;

typedef struct command {
    const char *name;
    arity paths;
    int options[OPTION_COUNT]; /* its own, up to the first 0 */
    command_fn *run;           /* or else: */
    module_command_fn *run_on_module;
    bool takes_syntax_errors;
} command;

static const command commands[] = {
    {"stats",
     SOME_PATHS,
     {FORMAT, BY_LINE, CALLEES, ONLY, BASELINE, LIMIT, LIMITS},
     .run = run_stats},
    {"counters", NO_PATH, {FORMAT}, .run = run_counters},
    {"diff", TWO_PATHS, {FORMAT, 'U'}, .run = run_diff},
    {"extract", SOME_PATHS, {'o'}, .run = run_extract},
    {"requires", ONE_PATH, {FORMAT, OPTIX}, .run_on_module = run_requires},
    {"cfg", ONE_PATH, {ONLY}, .run = run_cfg},
    {"tree", ONE_PATH, .run_on_module = run_tree, .takes_syntax_errors = true},
    {"json", ONE_PATH, .run_on_module = run_json, .takes_syntax_errors = true},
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

static attribution attribution_named(const char *name)
{
    if (name && strcmp(name, "inner") != 0 && strcmp(name, "outer") != 0)
        cli_usage_error("--by-line takes inner or outer, not '%s'", name);
    return name && strcmp(name, "outer") == 0 ? OUTER_LINES : INNER_LINES;
}

static output_format format_named(const char *name)
{
    static const char *const names[] = {[FORMAT_TEXT] = "text",
                                        [FORMAT_JSON] = "json",
                                        [FORMAT_BASELINE] = "baseline",
                                        [FORMAT_GITHUB] = "github",
                                        [FORMAT_SARIF] = "sarif"};

    for (size_t index = 0; index < sizeof names / sizeof *names; index++) {
        if (strcmp(names[index], name) == 0)
            return (output_format)index;
    }
    cli_usage_error("--format takes text, json, baseline, github or sarif, not '%s'", name);
}

static void apply(request *asked, int option)
{
    switch (option) {
    case BY_LINE:
        asked->by_line = attribution_named(optarg);
        break;
    case CALLEES:
        asked->with_callees = true;
        break;
    case ONLY:
        if (asked->only)
            cli_usage_error("--only can be given once");
        asked->only = optarg;
        break;
    case BASELINE:
        asked->baseline = optarg;
        break;
    case LIMIT:
        list_add(&asked->limits, optarg);
        break;
    case LIMITS:
        list_add(&asked->limit_files, optarg);
        break;
    case 'U':
        asked->context_lines = cli_number("--unified", optarg, 0, PTX_MAX_TEXT_LENGTH);
        break;
    case 'o':
        asked->output_folder = optarg;
        break;
    case OPTIX:
        asked->optix = true;
        break;
    case FORMAT:
        asked->format = format_named(optarg);
        break;
    case EXCLUDE:
        list_add(&asked->excluded, optarg);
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
    if (given->val != STDIN_FILENAME && given->val != EXCLUDE)
        cli_usage_error("%s does not take --%s", chosen->name, given->name);
}

static void check_format(const command *chosen, const request *asked)
{
    if (asked->format > FORMAT_JSON && chosen->run != run_stats)
        cli_usage_error("%s has only the formats text and json", chosen->name);
    if (asked->format > FORMAT_JSON && asked->by_line != NO_LINES)
        cli_usage_error("--by-line has only the formats text and json");
    if (asked->format > FORMAT_BASELINE && asked->limits.count + asked->limit_files.count == 0)
        cli_usage_error("the formats github and sarif report on limits: give --limit or --limits");
}

static void check_paths(const command *chosen, const request *asked)
{
    static const char *const wanted[] = {[NO_PATH] = "no path",
                                         [ONE_PATH] = "one path",
                                         [TWO_PATHS] = "two paths",
                                         [SOME_PATHS] = "at least one path"};
    int from_stdin = asked->baseline && is_standard_input(asked->baseline);

    if (chosen->paths == SOME_PATHS ? asked->path_count == 0 : asked->path_count != chosen->paths)
        cli_usage_error("%s takes %s", chosen->name, wanted[chosen->paths]);
    for (size_t index = 0; index < asked->path_count; index++)
        from_stdin += is_standard_input(asked->paths[index]);
    for (size_t index = 0; index < asked->limit_files.count; index++)
        from_stdin += is_standard_input(asked->limit_files.items[index]);
    if (from_stdin > 1)
        cli_usage_error("only one input can be standard input");
}

static const command *read_command_line(int argc, char **argv, request *asked)
{
    bool is_given[OPTION_COUNT] = {false};

    for (int option; (option = cli_next_option(argc, argv, "U:o:", options)) != -1;) {
        apply(asked, option);
        for (size_t index = 0; index < OPTION_COUNT; index++)
            is_given[index] |= options[index].val == option;
    }
    const command *chosen = find_command(argv[optind++]);
    for (size_t index = 0; index < OPTION_COUNT; index++) {
        if (is_given[index])
            check_option(chosen, &options[index]);
    }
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
    list_free(&asked->limits);
    list_free(&asked->limit_files);
    return cli_finish(status);
}
