/* ptx-lint: checks files, and hands the findings to an output format. */
#include <stdlib.h>

#include "tools/common/jobs.h"
#include "tools/common/paths.h"
#include "tools/ptx-lint/config.h"
#include "tools/ptx-lint/explain.h"

typedef struct lint_run {
    lint_options options;
    path_list files;
    const settings **chosen; /* for each file */
    char *directory;         /* the working directory, or NULL */
    json_t **descriptions;   /* of each file, if the format makes one document */
} lint_run;

static exit_status find_faults(const settings *chosen, const input *file, FILE *errors,
                               ptx_diagnostics **findings, size_t *dropped)
{
    const ptx_status status =
        ptx_lint(file->module, &chosen->check, chosen->rules, findings, dropped);

    if (status != PTX_OK)
        return cli_status(errors, file->name, status);
    return ptx_diagnostics_error_count(*findings) > 0 ? EXIT_FAULT : EXIT_CLEAN;
}

static exit_status lint_file(void *context, size_t index, FILE *out, FILE *errors)
{
    const lint_run *run = context;
    const lint_options *options = &run->options;
    ptx_diagnostics *findings = NULL;
    size_t dropped = 0;
    input file;

    exit_status status = input_parse(&file, run->files.paths[index], options->stdin_name, errors);
    if (status == EXIT_CLEAN)
        status = find_faults(run->chosen[index], &file, errors, &findings, &dropped);

    place_finder places = {
        .file = &file, .directory = run->directory, .prefer_source = options->prefer_source};
    const file_report report = {file.name, findings, dropped, &places};
    if (options->format->write)
        options->format->write(out, &report);
    else
        run->descriptions[index] = options->format->describe(&report);
    if (dropped > 0) {
        fflush(out); /* so that a log of both streams has this line last */
        cli_error(errors, "%s: %zu more %s not shown; --max-errors=0 shows all", file.name, dropped,
                  dropped == 1 ? "error" : "errors");
    }
    place_finder_free(&places);
    ptx_diagnostics_free(findings);
    input_close(&file);
    return status;
}

static void write_document(const lint_run *run, exit_status status)
{
    json_t *files = json_array();

    for (size_t index = 0; index < run->files.count; index++)
        json_push(files, run->descriptions[index]);
    json_write(stdout, run->options.format->assemble(files, status), JSON_INDENT(2));
    putchar('\n');
    json_decref(files);
}

static exit_status lint_files(config_cache *configs)
{
    lint_run run = {.options = *configs->options, .directory = realpath(".", NULL)};
    exit_status status = paths_collect(&run.files, run.options.paths, run.options.path_count);

    run.chosen = cli_allocated(calloc(run.files.count + 1, sizeof(settings *)));
    for (size_t index = 0; index < run.files.count; index++)
        run.chosen[index] = config_for(configs, run.files.paths[index]);
    if (run.options.format->assemble) {
        json_object_seed(0); /* before any thread makes an object */
        run.descriptions = cli_allocated(calloc(run.files.count + 1, sizeof(json_t *)));
    }
    status = worse(status, jobs_run(run.files.count, run.options.threads, lint_file, &run));
    if (run.options.format->assemble)
        write_document(&run, status);
    free(run.chosen);
    free(run.descriptions);
    free(run.directory);
    paths_free(&run.files);
    return status;
}

int main(int argc, char **argv)
{
    const lint_options options = lint_options_parse(argc, argv);
    config_cache configs = {.options = &options};
    exit_status status = EXIT_CLEAN;

    if (options.explained)
        explain_rules(stdout, options.explained);
    else if (options.lists_rules)
        list_rules(stdout, config_for(&configs, options.paths[0])->rules);
    else
        status = lint_files(&configs);
    config_cache_free(&configs);
    free(options.changes);
    return cli_finish(status);
}
