#include <string.h>

#include "tools/common/options.h"
#include "tools/ptx-elf/check.h"
#include "tools/ptx-elf/lookup.h"
#include "tools/ptx-elf/pair.h"

enum {
    CODE_BASE = CLI_FIRST_OPTION,
    DATA_BASE,
    SM,
    FORMAT,
    NO_DEMANGLE,
    STDIN_FILENAME
};

static const cli_option options[] = {
    CLI_FOR("build and relocate"),
    CLI_OPTION('o', "output", "=PREFIX", "how the names of the two files start"),
    CLI_OPTION(CODE_BASE, "code-base", "=ADDRESS", "where code is loaded (default 0x100000)"),
    CLI_OPTION(DATA_BASE, "data-base", "=ADDRESS",
               "where data is loaded (default: after the code)"),
    CLI_FOR("build"),
    CLI_OPTION(SM, "sm", "=N", "the device, as in 90 (default: the .target, and at least 75)"),
    CLI_FOR("lookup"),
    CLI_OPTION(FORMAT, "format", "=FORMAT", "text (default) or json"),
    CLI_OPTION(NO_DEMANGLE, "no-demangle", NULL, "show C++ and Rust names as the image has them"),
    CLI_HEADING("For all"),
    CLI_OPTION(STDIN_FILENAME, "stdin-filename", "=NAME", "what to call standard input"),
    {0}};

const char tool_name[] = "ptx-elf";
const cli_usage tool_usage = {
    .before =
        "Usage: ptx-elf COMMAND [OPTION]... FILE...\n"
        "Write and read the ELF images that a CUDA debugger loads. '-' stands for standard input.\n"
        "\n"
        "  build IN.ptx -o P         write P.nonrelocated.elf and P.relocated.elf; they hold\n"
        "                            no machine code, and their addresses are virtual\n"
        "  relocate IN.cubin -o P    write the same pair from a cubin of ptxas\n"
        "  lookup IMAGE QUERY...     show the function, source line, inlining and PTX line of\n"
        "                            an ADDRESS, a FILE:LINE or a SYMBOL[+OFFSET]\n"
        "  check PATH...             report faults in the DWARF that PTX files hold\n",
    .options = options,
    .after = "Exit status: 0 success; 1 a fault in the input, or nothing found; 2 bad usage or\n"
             "an I/O error.\n"};

typedef struct command {
    const char *name;
    command_fn *run;
    const char *operands;
    size_t least, most;
    bool writes_pair;
} command;

static const command commands[] = {
    {"build", run_build, "one PTX file", 1, 1, true},
    {"relocate", run_relocate, "one cubin", 1, 1, true},
    {"lookup", run_lookup, "an image and at least one query", 2, SIZE_MAX, false},
    {"check", run_check, "at least one PTX file or directory", 1, SIZE_MAX, false},
};

static const command *find_command(const char *name)
{
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        if (strcmp(commands[index].name, name) == 0)
            return &commands[index];
    }
    cli_usage_error("unknown command '%s'", name);
}

static void read_option(request *asked, int option)
{
    switch (option) {
    case 'o':
        asked->output = optarg;
        break;
    case CODE_BASE:
        asked->image.code_base = cli_option_number(1, UINT64_MAX);
        break;
    case DATA_BASE:
        asked->image.data_base = cli_option_number(1, UINT64_MAX);
        break;
    case SM:
        asked->image.sm = cli_option_number(10, PTX_MAX_SM);
        break;
    case FORMAT:
        asked->json = cli_option_choice((const char *[]){"text", "json", NULL}) > 0;
        break;
    case NO_DEMANGLE:
        asked->mangled = true;
        break;
    default:
        asked->stdin_name = optarg;
    }
}

int main(int argc, char **argv)
{
    request asked = {.image = {.size = sizeof asked.image}};

    for (int option; (option = cli_next_option(argc, argv)) != -1;)
        read_option(&asked, option);
    if (optind == argc)
        cli_usage_error("give a command: build, relocate, lookup or check");

    const command *chosen = find_command(argv[optind]);
    asked.operands = argv + optind + 1;
    asked.operand_count = (size_t)(argc - optind - 1);
    if (asked.operand_count < chosen->least || asked.operand_count > chosen->most)
        cli_usage_error("%s takes %s", chosen->name, chosen->operands);
    cli_check_command(chosen->name);
    if (chosen->writes_pair && (!asked.output || !*asked.output))
        cli_usage_error("%s needs -o PREFIX", chosen->name);
    if (asked.output && is_standard_input(asked.output))
        cli_usage_error("%s writes two files, so it cannot write to standard output", chosen->name);
    return cli_finish(chosen->run(&asked));
}
