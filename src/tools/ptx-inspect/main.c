#include <string.h>

#include "tools/ptx-inspect/command.h"

const char tool_name[] = "ptx-inspect";
const char tool_help[] =
    "Usage: ptx-inspect COMMAND [OPTION]... FILE...\n"
    "Show what is in a PTX file. '-' stands for standard input.\n"
    "\n"
    "  tree FILE      the syntax tree, with spans and excerpts\n"
    "  json FILE      the syntax tree as JSON\n"
    "  tokens FILE    the tokens, one a line\n"
    "\n"
    "      --stdin-filename=NAME  what to call standard input\n"
    "  -h, --help                 show this help\n"
    "      --version              show the version\n"
    "\n"
    "Exit status: 0 success; 1 a fault in the input; 2 bad usage or an I/O error.\n";

static const struct {
    const char *name;
    command_fn *run;
} commands[] = {{"tree", run_tree}, {"json", run_json}, {"tokens", run_tokens}};

static command_fn *find_command(const char *name)
{
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        if (strcmp(commands[index].name, name) == 0)
            return commands[index].run;
    }
    cli_usage_error("unknown command '%s'", name);
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"stdin-filename", required_argument, NULL, CLI_FIRST_OPTION}, CLI_STANDARD_OPTIONS};
    request asked = {0};
    input file;

    while (cli_next_option(argc, argv, "", options) != -1)
        asked.stdin_name = optarg;
    if (argc - optind != 2)
        cli_usage_error("give a command and a file");
    command_fn *run = find_command(argv[optind]);
    exit_status status = input_parse_cleanly(&file, argv[optind + 1], asked.stdin_name, stderr);
    if (file.module)
        status = worse(status, run(&asked, &file));
    input_close(&file);
    return cli_finish(status);
}
