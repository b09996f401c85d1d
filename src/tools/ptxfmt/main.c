#include <stdlib.h>
#include <string.h>

#include "tools/common/jobs.h"
#include "tools/common/options.h"
#include "tools/common/paths.h"
#include "tools/common/replace.h"
#include "tools/ptxfmt/cut.h"
#include "tools/ptxfmt/diff.h"

enum {
    CHECK = CLI_FIRST_OPTION,
    DIFF,
    STRIP_COMMENTS,
    STRIP_DEBUG,
    ONLY,
    STDIN_FILENAME
};

static const cli_option options[] = {
    CLI_OPTION('i', "in-place", NULL, "rewrite the files that change"),
    CLI_OPTION(CHECK, "check", NULL, "name the files that would change, and exit 1"),
    CLI_OPTION(DIFF, "diff", NULL,
               "give the changes as a patch for 'patch -p0' or 'git apply -p0', and exit 1"),
    CLI_OPTION(STRIP_COMMENTS, "strip-comments", NULL, "drop comments"),
    CLI_OPTION(STRIP_DEBUG, "strip-debug", NULL,
               "drop .loc, .file, debug sections and their labels"),
    CLI_OPTION(ONLY, "only", "=NAME",
               "keep one function and what it needs; NAME may be mangled or not"),
    CLI_OPTION(STDIN_FILENAME, "stdin-filename", "=NAME", "what to call standard input"),
    CLI_OPTION('j', "jobs", "=N", "work on N files at once (default: one a core)"),
    {0}};

const char tool_name[] = "ptxfmt";
const cli_usage tool_usage = {
    .before = "Usage: ptxfmt [OPTION]... [PATH]...\n"
              "Format PTX to standard output. A directory stands for the *.ptx files under it;\n"
              "'-', or no path at all, for standard input.\n",
    .options = options,
    .after = "Text from '// ptxfmt: off' to '// ptxfmt: on' keeps its layout.\n"
             "\n"
             "Exit status: 0 success; 1 a fault in the input, or a change found; 2 bad usage,\n"
             "an I/O error, or a file that -i cannot rewrite without loss.\n"};

typedef enum mode {
    MODE_PRINT,
    MODE_IN_PLACE,
    MODE_CHECK,
    MODE_DIFF
} mode;

typedef struct request {
    mode mode;
    ptx_print_options style;
    bool strip_debug;
    const char *only;
    const char *stdin_name;
    size_t threads;
    path_list files;
} request;

static void set_mode(request *asked, mode wanted)
{
    if (asked->mode != MODE_PRINT && asked->mode != wanted)
        cli_usage_error("give only one of -i, --check and --diff");
    asked->mode = wanted;
}

static request read_options(int argc, char **argv)
{
    request asked = {.style = {.size = sizeof asked.style}};

    for (int option; (option = cli_next_option(argc, argv)) != -1;) {
        switch (option) {
        case 'i':
            set_mode(&asked, MODE_IN_PLACE);
            break;
        case CHECK:
            set_mode(&asked, MODE_CHECK);
            break;
        case DIFF:
            set_mode(&asked, MODE_DIFF);
            break;
        case STRIP_COMMENTS:
            asked.style.strip_comments = true;
            break;
        case STRIP_DEBUG:
            asked.strip_debug = true;
            break;
        case ONLY:
            if (asked.only)
                cli_usage_error("give --only once");
            asked.only = optarg;
            break;
        case STDIN_FILENAME:
            asked.stdin_name = optarg;
            break;
        case 'j':
            asked.threads = (size_t)cli_option_number(1, MAX_THREADS);
            break;
        }
    }
    return asked;
}

static exit_status deliver_change(const request *asked, const input *file,
                                  const new_file *formatted, FILE *out, FILE *errors)
{
    if (asked->mode == MODE_IN_PLACE)
        return rewrite_file(formatted, file->text, file->length, errors);
    if (asked->mode == MODE_DIFF)
        return write_diff(file, formatted->bytes, formatted->length, out, errors);
    cli_write_escaped(out, file->name);
    fputc('\n', out);
    return EXIT_FAULT;
}

static exit_status format(const request *asked, const input *file, FILE *out, FILE *errors)
{
    const ptx_node root = ptx_module_root(file->module);
    char *text;
    size_t length;

    if (asked->mode == MODE_PRINT)
        return cli_status(errors, file->name,
                          ptx_print(file->module, root, &asked->style, cli_write, out));
    exit_status status = cli_status(
        errors, file->name, ptx_print_string(file->module, root, &asked->style, &text, &length));
    if (status == EXIT_CLEAN && (length != file->length || memcmp(text, file->text, length) != 0))
        status = deliver_change(asked, file, &(new_file){file->name, text, length}, out, errors);
    free(text);
    return status;
}

/* A gate that is given nothing must not pass. */
static exit_status require_text(const request *asked, const input *file, FILE *errors)
{
    if (file->length > 0 || (asked->mode != MODE_CHECK && asked->mode != MODE_DIFF))
        return EXIT_CLEAN;
    cli_error(errors, "%s: holds no PTX: it is empty", file->name);
    return EXIT_FAULT;
}

static exit_status format_file(void *context, size_t index, FILE *out, FILE *errors)
{
    const request *asked = context;
    input file;
    exit_status status =
        input_parse_cleanly(&file, asked->files.paths[index], asked->stdin_name, errors);

    if (status == EXIT_CLEAN)
        status = require_text(asked, &file, errors);
    if (status == EXIT_CLEAN)
        status = cut_down(&file, asked->strip_debug, asked->only, errors);
    if (status == EXIT_CLEAN)
        status = format(asked, &file, out, errors);
    input_close(&file);
    return status;
}

int main(int argc, char **argv)
{
    request asked = read_options(argc, argv);
    char dash[] = "-", *standard_input[] = {dash};
    char *const *arguments = optind < argc ? argv + optind : standard_input;
    const size_t count = optind < argc ? (size_t)(argc - optind) : 1;

    for (size_t index = 0; index < count && asked.mode == MODE_IN_PLACE; index++) {
        if (is_standard_input(arguments[index]))
            cli_usage_error("-i needs files to rewrite, not standard input");
    }
    exit_status status = paths_collect(&asked.files, arguments, count);
    status = worse(status, jobs_run(asked.files.count, asked.threads, format_file, &asked));
    paths_free(&asked.files);
    return cli_finish(status);
}
