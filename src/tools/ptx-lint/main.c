/* ptx-lint: examines files side by side, then in turn selects their findings and writes them. */
#include <stdlib.h>
#include <sys/stat.h>

#include "tools/common/array.h"
#include "tools/common/jobs.h"
#include "tools/common/memory.h"
#include "tools/common/paths.h"
#include "tools/ptx-lint/config.h"
#include "tools/ptx-lint/explain.h"
#include "tools/ptx-lint/fix.h"
#include "tools/ptx-lint/selection.h"

typedef struct lint_input {
    const char *path;
    const settings *chosen;
    examination found; /* from when it is examined until it is written */
} lint_input;

typedef struct lint_run {
    const lint_options *options;
    lint_input *inputs;
    size_t input_count;
    selection choice;
    report_writer writer;
} lint_run;

static exit_status examine_input(void *context, size_t index, FILE *out, FILE *errors)
{
    const lint_run *run = context;
    lint_input *file = &run->inputs[index];
    const exit_status fixing =
        run->options->fixes ? fix_file(file->path, file->chosen, errors) : EXIT_CLEAN;

    (void)out;
    file->found = examine(file->path, run->options, file->chosen, run->choice.known, errors);
    return worse(fixing, file->found.status);
}

static exit_status report_input(void *context, size_t index)
{
    lint_run *run = context;
    examination *found = &run->inputs[index].found;
    const file_report report = select_findings(&run->choice, found);
    bool has_error = report.errors_dropped > 0;

    for (size_t at = 0; at < report.finding_count; at++)
        has_error |= finding_severity(report.findings[at]) == PTX_ERROR;
    run->options->format->write(&run->writer, &report);
    if (report.errors_dropped > 0) {
        char *text = dropped_errors_text(&report);

        fflush(stdout); /* so that a log of both streams has this line last */
        cli_error(stderr, "%s: %s", report.path, text);
        free(text);
    }
    free(report.findings);
    examination_free(found);
    return has_error ? EXIT_FAULT : EXIT_CLEAN;
}

static bool names_a_directory(const lint_options *options)
{
    struct stat status;

    for (size_t index = 0; index < options->path_count; index++) {
        if (stat(options->paths[index], &status) == 0 && S_ISDIR(status.st_mode))
            return true;
    }
    return false;
}

/* Fills `files`, and makes an input of each one that its `.ptx-lint` does not exclude. */
static exit_status find_inputs(lint_run *run, config_cache *configs, path_list *files)
{
    const lint_options *options = run->options;
    const settings *given = config_of_command_line(configs);
    const path_search search = {modules_are_in, (const char *const *)given->excluded,
                                given->excluded_count};
    const exit_status status = paths_search(files, options->paths, options->path_count, &search);

    for (size_t index = 0; index < files->count; index++) {
        const char *path = files->paths[index];
        const settings *chosen = config_for(configs, path);

        if (is_standard_input(path) || !settings_exclude(chosen, path))
            ARRAY_PUSH(run->inputs, run->input_count, (lint_input){.path = path, .chosen = chosen});
    }
    if (run->input_count > 0 || status != EXIT_CLEAN)
        return status;
    /* A hook is handed the files of a commit, which may all be excluded ones. */
    cli_error(stderr, "every file is excluded, so nothing is checked");
    return names_a_directory(options) ? EXIT_TROUBLE : EXIT_CLEAN;
}

static exit_status lint_files(config_cache *configs)
{
    const lint_options *options = configs->options;
    const report_format *format = options->format;
    lint_run run = {.options = options,
                    .choice.max_errors = options->max_errors,
                    .writer = {.out = stdout, .prefer_source = options->prefer_source}};
    sarif_rule *rules = describe_rules(&run.writer.rule_count);
    path_list files;

    run.writer.rules = rules;
    if (options->baseline_path)
        run.choice.known = baseline_read(options->baseline_path);

    exit_status status = find_inputs(&run, configs, &files);

    if (format->begin)
        format->begin(&run.writer);
    status = worse(status, jobs_run_and_finish(run.input_count, options->threads, examine_input,
                                               report_input, &run));
    if (format->end)
        format->end(&run.writer, status);
    hash_table_free(&run.choice.seen);
    baseline_free(run.choice.known);
    free(run.inputs);
    free(rules);
    paths_free(&files);
    return status;
}

int main(int argc, char **argv)
{
    const lint_options options = lint_options_parse(argc, argv);
    config_cache configs = {.options = &options};
    exit_status status = EXIT_CLEAN;

    return_freed_memory();
    if (options.explained)
        status = explain(stdout, options.explained);
    else if (options.lists_rules)
        list_rules(stdout, config_for(&configs, options.paths[0])->rules);
    else
        status = lint_files(&configs);
    config_cache_free(&configs);
    free(options.changes);
    return cli_finish(status);
}
