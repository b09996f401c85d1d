#include <string.h>

#include "tools/ptx-elf/check.h"
#include "tools/ptx-elf/lookup.h"
#include "tools/ptx-elf/pair.h"

const char tool_name[] = "ptx-elf";
const char tool_help[] =
    "Usage: ptx-elf COMMAND [OPTION]... FILE...\n"
    "Write and read the ELF images that a CUDA debugger loads. '-' stands for standard input.\n"
    "\n"
    "  build IN.ptx -o P         write P.nonrelocated.elf and P.relocated.elf; they hold\n"
    "                            no machine code, and their addresses are virtual\n"
    "  relocate IN.cubin -o P    write the same pair from a cubin of ptxas\n"
    "  lookup IMAGE QUERY...     show the function, source line, inlining and PTX line of\n"
    "                            an ADDRESS, a FILE:LINE or a SYMBOL[+OFFSET]\n"
    "  check PATH...             report faults in the DWARF that PTX files hold\n"
    "\n"
    "For build and relocate:\n"
    "  -o, --output=P             how the names of the two files start\n"
    "      --code-base=ADDRESS    where code is loaded (default 0x100000)\n"
    "      --data-base=ADDRESS    where data is loaded (default: after the code)\n"
    "      --sm=N                 for build, the device, as in 90 (default: the .target)\n"
    "For lookup:\n"
    "      --format=FORMAT        text (default) or json\n"
    "      --no-demangle          show C++ names as the image has them\n"
    "For all:\n"
    "      --stdin-filename=NAME  what to call standard input\n"
    "  -h, --help                 show this help\n"
    "      --version              show the version\n"
    "\n"
    "Exit status: 0 success; 1 a fault in the input, or nothing found; 2 bad usage or an I/O\n"
    "error.\n";

enum {
    CODE_BASE = CLI_FIRST_OPTION,
    DATA_BASE,
    SM,
    FORMAT,
    NO_DEMANGLE,
    STDIN_FILENAME
};

static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                        {"code-base", required_argument, NULL, CODE_BASE},
                                        {"data-base", required_argument, NULL, DATA_BASE},
                                        {"sm", required_argument, NULL, SM},
                                        {"format", required_argument, NULL, FORMAT},
                                        {"no-demangle", no_argument, NULL, NO_DEMANGLE},
                                        {"stdin-filename", required_argument, NULL, STDIN_FILENAME},
                                        CLI_STANDARD_OPTIONS};

/* Options come in groups, and each command takes some of the groups. */
typedef enum option_group {
    PAIR_OPTIONS,
    MODULE_OPTIONS,
    LOOKUP_OPTIONS,
    GROUP_COUNT
} option_group;

typedef struct command {
    const char *name;
    command_fn *run;
    const char *operands;
    size_t least, most;
    bool takes[GROUP_COUNT];
} command;

static const command commands[] = {
    {"build", run_build, "one PTX file", 1, 1, {[PAIR_OPTIONS] = true, [MODULE_OPTIONS] = true}},
    {"relocate", run_relocate, "one cubin", 1, 1, {[PAIR_OPTIONS] = true}},
    {"lookup",
     run_lookup,
     "an image and at least one query",
     2,
     SIZE_MAX,
     {[LOOKUP_OPTIONS] = true}},
    {"check", run_check, "at least one PTX file or directory", 1, SIZE_MAX, {0}},
};

static const command *find_command(const char *name)
{
    for (size_t index = 0; index < sizeof commands / sizeof *commands; index++) {
        if (strcmp(commands[index].name, name) == 0)
            return &commands[index];
    }
    cli_usage_error("unknown command '%s'", name);
}

/* Notes in `used` an option of each group that is given. */
static void read_option(request *asked, int option, const char *used[GROUP_COUNT])
{
    switch (option) {
    case 'o':
        asked->output = optarg;
        used[PAIR_OPTIONS] = "--output";
        break;
    case CODE_BASE:
        used[PAIR_OPTIONS] = "--code-base";
        asked->image.code_base = cli_number("--code-base", optarg, 1, UINT64_MAX);
        break;
    case DATA_BASE:
        used[PAIR_OPTIONS] = "--data-base";
        asked->image.data_base = cli_number("--data-base", optarg, 1, UINT64_MAX);
        break;
    case SM:
        used[MODULE_OPTIONS] = "--sm";
        asked->image.sm = cli_number("--sm", optarg, 10, PTX_MAX_SM);
        break;
    case FORMAT:
        used[LOOKUP_OPTIONS] = "--format";
        asked->json = strcmp(optarg, "json") == 0;
        if (!asked->json && strcmp(optarg, "text") != 0)
            cli_usage_error("--format takes text or json, not '%s'", optarg);
        break;
    case NO_DEMANGLE:
        used[LOOKUP_OPTIONS] = "--no-demangle";
        asked->mangled = true;
        break;
    default:
        asked->stdin_name = optarg;
    }
}

int main(int argc, char **argv)
{
    request asked = {.image = {.size = sizeof asked.image}};
    const char *used[GROUP_COUNT] = {0};

    for (int option; (option = cli_next_option(argc, argv, "o:", options)) != -1;)
        read_option(&asked, option, used);
    if (optind == argc)
        cli_usage_error("give a command: build, relocate, lookup or check");

    const command *chosen = find_command(argv[optind]);
    asked.operands = argv + optind + 1;
    asked.operand_count = (size_t)(argc - optind - 1);
    if (asked.operand_count < chosen->least || asked.operand_count > chosen->most)
        cli_usage_error("%s takes %s", chosen->name, chosen->operands);
    for (option_group group = 0; group < GROUP_COUNT; group++) {
        if (used[group] && !chosen->takes[group])
            cli_usage_error("%s does not take %s", chosen->name, used[group]);
    }
    if (chosen->takes[PAIR_OPTIONS] && (!asked.output || !*asked.output))
        cli_usage_error("%s needs -o PREFIX", chosen->name);
    if (asked.output && is_standard_input(asked.output))
        cli_usage_error("%s writes two files, so it cannot write to standard output", chosen->name);
    return cli_finish(chosen->run(&asked));
}
