/* ptx-run: starts a child that runs a kernel or becomes the program, and reports what it finds. */
#include <string.h>
#include <unistd.h>

#include "tools/common/array.h"
#include "tools/common/options.h"
#include "tools/common/report/formats.h"
#include "tools/ptx-run/kernel/kernel.h"
#include "tools/ptx-run/program.h"
#include "tools/ptx-run/supervise.h"

enum {
    GRID = CLI_FIRST_OPTION,
    BLOCK,
    CLUSTER,
    SHARED,
    COOPERATIVE,
    ARCH,
    CHECK,
    SEED,
    WORK_LIMIT,
    ALLOW_REFUSALS,
    GDB_OPTION,
    GDB_STDIO,
    CORE,
    FORMAT
};

static const cli_option options[] = {
    CLI_HEADING("For one kernel"),
    CLI_OPTION(GRID, "grid", "=X[,Y[,Z]]", "blocks in the grid (default 1)"),
    CLI_OPTION(BLOCK, "block", "=X[,Y[,Z]]", "threads in a block (default: its .reqntid, or 1)"),
    CLI_OPTION(CLUSTER, "cluster", "=X[,Y[,Z]]", "blocks in a cluster"),
    CLI_OPTION(SHARED, "shared", "=BYTES", "dynamic shared memory for each block"),
    CLI_OPTION(COOPERATIVE, "cooperative", NULL, "run all blocks at once"),
    CLI_HEADING("For a program"),
    CLI_OPTION(ALLOW_REFUSALS, "allow-refusals", NULL,
               "pass even if a call, a module or a launch was refused"),
    CLI_HEADING("For both"),
    CLI_OPTION(ARCH, "arch", "=sm_N", "the device (default: sm_90, taking PTX for any target)"),
    CLI_OPTION(CHECK, "check", "=KINDS",
               "all (default), none, or a list of out-of-bounds, misaligned, uninitialized, race, "
               "sync, deadlock and trap"),
    CLI_OPTION('j', "jobs", "=N", "threads that run blocks (default: one for each core)"),
    CLI_OPTION(SEED, "seed", "=N", "shuffle the schedule; with one job a run repeats exactly"),
    CLI_OPTION(WORK_LIMIT, "work-limit", "=N",
               "stop a launch after N instructions, counted for each warp"),
    CLI_OPTION(FORMAT, "format", "=FORMAT", "of findings: text (default), json, sarif or github"),
    CLI_OPTION('o', "output", "=FILE", "write findings there, and not to standard error"),
    CLI_HEADING("For debugging"),
    CLI_OPTION(GDB_OPTION, "gdb", NULL, "start gdb on the kernels, stopped before the first"),
    CLI_OPTION(GDB_STDIO, "gdb-stdio", NULL,
               "serve gdb's 'target remote | ptx-run --gdb-stdio ...'"),
    CLI_OPTION(CORE, "core", "=FILE", "at the first finding, write a core dump for cuda-gdb"),
    CLI_HEADING("For a profile"),
    PROFILE_OPTIONS,
    CLI_HEADING("Other"),
    {0}};

const char tool_name[] = "ptx-run";
const cli_usage tool_usage = {
    .before =
        "Usage: ptx-run [OPTION]... PROGRAM [ARGUMENT]...\n"
        "       ptx-run [OPTION]... FILE.ptx KERNEL [ARGUMENT]...\n"
        "Run a CUDA program, or one kernel, on the CPU, and report its faults. Link a program\n"
        "with 'nvcc -cudart shared'. A kernel takes one argument for each parameter:\n"
        "\n"
        "  3, -1.5, f32:2,u8:7     a number, or the fields of a struct\n"
        "  x.npy, inout:x.npy      a buffer from a file; the second also writes it back\n"
        "  out:f32:4x8:y.npy       a new buffer, then saved; with ':-' it is printed\n"
        "  zeros:..., iota:...     the same, filled with 0, or with 0, 1, 2 and so on\n",
    .options = options,
    .after = "Exit status: the program's, or 1 if that is 0 after a finding or a broken limit; 2\n"
             "for bad usage, an I/O error, or work of the program that was not done.\n",
    .ends_at_first_operand = true};

typedef struct request {
    run_settings settings;
    const report_format *format;
    const char *output;
    const char *gdb_option; /* the argument that says --gdb; or NULL */
    kernel_request kernel;
    profile_request profile;
    bool has_kernel_option, serves_gdb, allows_refusals;
} request;

static ptx_run_dim3 read_dimensions(void)
{
    uint32_t sides[3] = {1, 1, 1};
    const char *at = optarg;

    for (size_t i = 0; i < 3 && *at >= '0' && *at <= '9'; i++) {
        char *end;
        const unsigned long long side = strtoull(at, &end, 10);

        if (side == 0 || side > UINT32_MAX || (*end && *end != ',' && *end != 'x'))
            break;
        sides[i] = (uint32_t)side;
        if (!*end)
            return (ptx_run_dim3){sides[0], sides[1], sides[2]};
        at = end + 1;
    }
    cli_usage_error("'%s' is not a size such as 256 or 16,16", optarg);
}

static uint32_t kinds_named(const char *word)
{
    if (strcmp(word, "all") == 0 || strcmp(word, "none") == 0)
        return *word == 'a' ? UINT32_MAX : 0;
    for (uint32_t kind = 1; kind <= PTX_RUN_TRAP; kind *= 2) {
        if (strcmp(word, ptx_run_kind_name(kind)) == 0)
            return kind;
    }
    cli_usage_error("unknown check '%s'", word);
}

static uint32_t read_unchecked(void)
{
    uint32_t kinds = 2 * PTX_RUN_TRAP - 1;

    for (char *rest = optarg, *word; (word = strsep(&rest, ","));)
        kinds &= ~kinds_named(word);
    return kinds;
}

static void read_arch(run_settings *settings)
{
    ptx_run_device *trial;

    if (strlen(optarg) >= sizeof settings->arch ||
        ptx_run_device_new(
            &(ptx_run_device_options){sizeof(ptx_run_device_options), .arch = optarg}, &trial) !=
            PTX_OK)
        cli_usage_error("'%s' is not an architecture such as sm_80", optarg);
    ptx_run_device_free(trial);
    snprintf(settings->arch, sizeof settings->arch, "%s", optarg);
}

/* The program may change its folder. */
static void read_core(run_settings *settings)
{
    char *folder = *optarg == '/' ? NULL : cli_real_path(".");
    const int length = snprintf(settings->core, sizeof settings->core, "%s%s%s",
                                folder ? folder : "", folder ? "/" : "", optarg);

    free(folder);
    if (!*optarg || length >= (int)sizeof settings->core)
        cli_usage_error("'%s' cannot be the name of a core dump", optarg);
}

static void read_option(request *asked, int option, char **argv)
{
    ptx_run_launch_options *launch = &asked->kernel.launch;

    asked->has_kernel_option |= option >= GRID && option <= COOPERATIVE;
    switch (option) {
    case GRID:
        launch->grid = read_dimensions();
        break;
    case BLOCK:
        launch->block = read_dimensions();
        break;
    case CLUSTER:
        launch->cluster = read_dimensions();
        break;
    case SHARED:
        launch->dynamic_shared = cli_option_number(0, UINT32_MAX);
        break;
    case COOPERATIVE:
        launch->cooperative = true;
        break;
    case ARCH:
        read_arch(&asked->settings);
        break;
    case CHECK:
        asked->settings.unchecked = read_unchecked();
        break;
    case 'j':
        asked->settings.jobs = (uint32_t)cli_option_number(1, PTX_RUN_MAX_JOBS);
        break;
    case SEED:
        asked->settings.seed = cli_option_number(0, UINT64_MAX);
        break;
    case WORK_LIMIT:
        asked->settings.work_limit = cli_option_number(1, UINT64_MAX);
        break;
    case ALLOW_REFUSALS:
        asked->allows_refusals = true;
        break;
    case FORMAT:
        if (!(asked->format = report_format_named(optarg)))
            cli_usage_error("unknown format '%s'; use text, json, sarif or github", optarg);
        break;
    case GDB_OPTION:
        asked->gdb_option = argv[optind - 1];
        break;
    case GDB_STDIO:
        asked->serves_gdb = true;
        break;
    case CORE:
        read_core(&asked->settings);
        break;
    case 'o':
        asked->output = optarg;
        break;
    default:
        profile_read_option(&asked->profile, option);
    }
}

/* No argument of a kernel starts with two dashes, so long options may stand among them. */
static void read_kernel_operands(request *asked, int argc, char **argv)
{
    while (optind < argc) {
        if (strncmp(argv[optind], "--", 2) == 0)
            read_option(asked, cli_next_option(argc, argv), argv);
        else
            ARRAY_PUSH(asked->kernel.operands, asked->kernel.operand_count, argv[optind++]);
    }
}

static int start_kernel(const void *kernel)
{
    return cli_finish(run_kernel(kernel));
}

static int start_program(const void *command)
{
    return become_program(command);
}

int main(int argc, char **argv)
{
    static request asked = {.format = &text_format,
                            .kernel.launch = {sizeof(ptx_run_launch_options), .grid = {1, 1, 1}}};

    for (int option; (option = cli_next_option(argc, argv)) != -1;)
        read_option(&asked, option, argv);
    if (optind == argc)
        cli_usage_error("give a program, or a .ptx file and a kernel");

    char **command = argv + optind;
    const char *extension = strrchr(*command, '.'), *terminal = getenv("TERM");
    const bool is_kernel = extension && strcasecmp(extension, ".ptx") == 0;

    if (is_kernel)
        read_kernel_operands(&asked, argc, argv);
    else if (asked.has_kernel_option)
        cli_usage_error("a program shapes its own launches; those options are for a .ptx file");
    if (asked.gdb_option && !asked.serves_gdb)
        return become_gdb(argv, asked.gdb_option);
    asked.settings.shows_progress =
        !asked.serves_gdb && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);

    gdb_relay *relay = asked.serves_gdb ? relay_open(&asked.settings) : NULL;
    profile *counts = profile_open(&asked.profile, &asked.settings);
    reporter *report = reporter_open(asked.format, asked.output, *command);
    const int status =
        is_kernel ? supervise(start_kernel, &asked.kernel, &asked.settings, report, counts, relay)
                  : supervise(start_program, command, &asked.settings, report, counts, relay);
    /* A program's status is its own affair, but that of one kernel is ours. */
    const exit_status ours = !is_kernel            ? EXIT_CLEAN
                             : status > EXIT_FAULT ? EXIT_TROUBLE
                                                   : (exit_status)status;
    const exit_status found = reporter_close(report, ours, status == 0 && !asked.allows_refusals);
    const exit_status judged = profile_close(counts, *command);
    const int outcome = status != 0 ? status : (int)worse(found, judged);

    relay_close(relay, outcome);
    return outcome;
}
