#include <string.h>

#include "tools/common/array.h"
#include "tools/common/demangle.h"
#include "tools/common/options.h"
#include "tools/common/replace.h"
#include "tools/common/report/wording.h"
#include "tools/ptx-link/inputs.h"

enum {
    ONLY = CLI_FIRST_OPTION,
    ARCH,
    STDIN_FILENAME
};

static const cli_option options[] = {
    CLI_OPTION('o', "output", "=FILE", "write FILE, not standard output"),
    CLI_OPTION(
        ONLY, "only", "=PATTERN",
        "keep only the kernels or functions that match, and what they need; may be repeated"),
    CLI_OPTION(ARCH, "arch", "=ARCH", "from binaries, take the PTX for ARCH, such as sm_80"),
    CLI_OPTION(STDIN_FILENAME, "stdin-filename", "=NAME", "what to call standard input"),
    {0}};

const char tool_name[] = "ptx-link";
const cli_usage tool_usage = {
    .before = "Usage: ptx-link [OPTION]... PATH...\n"
              "Make one PTX module of several, with their debug information. A path is a PTX\n"
              "file, a binary or a cuobjdump listing that holds PTX, a directory of those, or\n"
              "'-' for standard input.\n",
    .options = options,
    .after = "A PATTERN is a name, mangled or not, and may have * and ?.\n"
             "Exit status: 0 success; 1 a fault in an input, a clash or a mismatch, and nothing\n"
             "is written; 2 bad usage or an I/O error.\n"};

typedef struct request {
    const char *output; /* NULL for standard output */
    const char **patterns;
    size_t pattern_count;
    link_inputs inputs;

    const char **kept; /* the names that the patterns match */
    size_t kept_count;
} request;

static void read_options(int argc, char **argv, request *asked)
{
    for (int option; (option = cli_next_option(argc, argv)) != -1;) {
        if (option == 'o')
            asked->output = is_standard_input(optarg) ? NULL : optarg;
        else if (option == ONLY)
            ARRAY_PUSH(asked->patterns, asked->pattern_count, optarg);
        else if (option == ARCH)
            asked->inputs.arch = optarg;
        else
            asked->inputs.stdin_name = optarg;
    }
    if (optind == argc)
        cli_usage_error("give the modules to link");
}

/* A pattern that matches nothing is passed on as it is, and the library lists the near names. */
static void find_kept(request *asked, const char *pattern)
{
    const size_t before = asked->kept_count;

    for (size_t index = 0; index < asked->inputs.count; index++) {
        const ptx_module *module = asked->inputs.modules[index].module;

        PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
            if (ptx_node_child(module, statement, PTX_FIELD_BODY).id &&
                function_name_matches(pattern, ptx_node_name(module, statement)))
                ARRAY_PUSH(asked->kept, asked->kept_count, ptx_node_name(module, statement));
        }
    }
    if (asked->kept_count == before)
        ARRAY_PUSH(asked->kept, asked->kept_count, pattern);
}

static exit_status write_module(const request *asked, const ptx_module *linked)
{
    size_t length;
    const char *text = ptx_module_text(linked, &length);

    if (asked->output)
        return replace_files(&(new_file){asked->output, text, length}, 1, stderr);
    fwrite(text, 1, length, stdout);
    return EXIT_CLEAN;
}

static exit_status link_modules(request *asked)
{
    static const char name[] = "<linked>";
    ptx_module *linked;
    ptx_diagnostics *errors;

    for (size_t index = 0; index < asked->pattern_count; index++)
        find_kept(asked, asked->patterns[index]);

    const ptx_link_options how = {sizeof how, asked->kept, asked->kept_count};
    const ptx_status result =
        ptx_link(asked->inputs.modules, asked->inputs.count, &how, &linked, &errors);
    exit_status status = EXIT_FAULT;

    if (errors && ptx_diagnostics_count(errors) > 0)
        show_readable_diagnostics(stderr, name, errors);
    else
        status = result == PTX_OK ? require_valid(linked, name) : cli_status(stderr, name, result);
    if (status == EXIT_CLEAN)
        status = write_module(asked, linked);
    ptx_diagnostics_free(errors);
    ptx_module_free(linked);
    return status;
}

int main(int argc, char **argv)
{
    request asked = {0};

    read_options(argc, argv, &asked);

    exit_status status = inputs_read(&asked.inputs, argv + optind, (size_t)(argc - optind));

    if (status == EXIT_CLEAN)
        status = link_modules(&asked);
    inputs_close(&asked.inputs);
    free(asked.patterns);
    free(asked.kept);
    return cli_finish(status);
}
