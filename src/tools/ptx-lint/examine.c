#include "tools/ptx-lint/examine.h"

#include "tools/common/array.h"
#include "tools/common/source_path.h"
#include "tools/common/text_stream.h"

typedef struct examiner {
    const lint_options *options;
    const settings *chosen;
    const baseline *known;
    FILE *errors;
    examination made;
    hash_table faults; /* from the key of an identity to 1 + an index in `made.faults` */
    /* The same, or UNWANTED, from key_by_function() of each finding that has a source line. */
    hash_table located;
} examiner;

#define UNWANTED SIZE_MAX

/* A fault is known if any of its copies is: which of them comes first may change. */
static void add_repeat(const examiner *job, fault *repeated, finding *found)
{
    repeated->first.repeats++;
    if (found->places > repeated->first.places)
        repeated->first.places = found->places;
    if (job->known && !baseline_has(job->known, &repeated->query)) {
        const baseline_query query = baseline_query_for(found);

        if (baseline_has(job->known, &query))
            repeated->query = query;
    }
    repeated->query.places = repeated->first.places;
    finding_free(found);
}

/* Takes `found`, and returns 1 + the index of its fault. */
static size_t add_finding(examiner *job, finding *found, identity same_as)
{
    examination *made = &job->made;
    size_t number = 0;

    for (size_t key = 0; key < same_as.key_count && number == 0; key++)
        number = *hash_table_slot(&job->faults, same_as.keys[key]);
    if (number != 0) {
        add_repeat(job, &made->faults[number - 1], found);
    } else {
        ARRAY_PUSH(
            made->faults, made->fault_count,
            (fault){*found, same_as,
                    job->known ? baseline_query_for(found) : (baseline_query){.scope_count = 0}});
        number = made->fault_count;
    }
    for (size_t key = 0; key < same_as.key_count; key++)
        *hash_table_slot(&job->faults, same_as.keys[key]) = number;
    return number;
}

/* Takes `found`, and returns whether the settings let it be shown. */
static bool consider(examiner *job, finding *found, hash_table *earlier)
{
    size_t unneeded = 0, number = UNWANTED;
    size_t *located = found->source_count > 0 && found->module->label
                          ? hash_table_slot(&job->located, key_by_function(found))
                          : &unneeded;

    if (settings_hide(job->chosen, found))
        finding_free(found);
    else
        number = add_finding(job, found, identity_of(found, earlier));
    if (*located == 0 || *located == UNWANTED)
        *located = number;
    return number != UNWANTED;
}

/* A cubin's copy of its PTX has no `.loc`s. Where the PTX for another architecture has the same
 * fault, that one speaks for both, and so does a comment on its source line. */
static void merge_copies_without_source(examiner *job)
{
    examination *made = &job->made;
    bool *is_merged = cli_allocated(calloc(made->fault_count + 1, sizeof *is_merged));
    size_t kept = 0;

    for (size_t index = 0; job->located.root && index < made->fault_count; index++) {
        const finding *copy = &made->faults[index].first;
        const size_t number =
            copy->source_count == 0 ? *hash_table_slot(&job->located, key_by_function(copy)) : 0;

        is_merged[index] = number != 0;
        if (number != 0 && number != UNWANTED)
            made->faults[number - 1].first.repeats += 1 + copy->repeats;
    }
    for (size_t index = 0; index < made->fault_count; index++) {
        if (is_merged[index])
            finding_free(&made->faults[index].first);
        else
            made->faults[kept++] = made->faults[index];
    }
    made->fault_count = kept;
    free(is_merged);
}

static void free_module(checked_module *module)
{
    checked_module_close(module);
    free(module);
}

/* Takes `diagnostics`. */
static void add_findings(examiner *job, const input_module *from, ptx_diagnostics *diagnostics)
{
    checked_module *module = cli_allocated(malloc(sizeof *module));
    finding_maker maker = {.file = &from->file, .module = module, .sources = &job->made.sources};
    const size_t earlier_faults = job->made.fault_count;
    const bool is_part = from->is_embedded || from->architecture;
    hash_table earlier = {0};

    *module = (checked_module){.name = cli_format("%s", from->file.name),
                               .label = is_part ? cli_format("%s", from->label) : NULL,
                               .path = project_path(from->path),
                               .is_embedded = from->is_embedded,
                               .diagnostics = diagnostics};
    for (size_t index = 0; index < ptx_diagnostics_count(diagnostics); index++) {
        for (const ptx_diagnostic *diagnostic = ptx_diagnostics_at(diagnostics, index); diagnostic;
             diagnostic = ptx_diagnostic_stand_in(diagnostic)) {
            finding found = finding_make(&maker, diagnostic, ptx_diagnostic_rule(diagnostic));

            if (consider(job, &found, &earlier))
                break;
        }
    }
    hash_table_free(&earlier);
    finding_maker_free(&maker);
    if (job->made.fault_count > earlier_faults)
        ARRAY_PUSH(job->made.modules, job->made.module_count, module);
    else
        free_module(module);
}

/* The library keeps far more errors than will be shown, since many may be one fault or be known. */
static size_t errors_to_keep(const lint_options *options)
{
    if (options->max_errors == 0)
        return SIZE_MAX;
    return options->max_errors > PTX_KEPT_SYNTAX_ERRORS ? options->max_errors
                                                        : PTX_KEPT_SYNTAX_ERRORS;
}

static exit_status examine_module(examiner *job, const input_module *from)
{
    ptx_check_options check = job->chosen->check;
    ptx_diagnostics *diagnostics;
    size_t dropped;

    check.max_errors = errors_to_keep(job->options);

    const ptx_status status =
        ptx_lint(from->file.module, &check, job->chosen->rules, &diagnostics, &dropped);

    if (status != PTX_OK)
        return cli_status(job->errors, from->file.name, status);
    job->made.errors_counted += dropped;
    if (ptx_diagnostics_count(diagnostics) > 0)
        add_findings(job, from, diagnostics);
    else
        ptx_diagnostics_free(diagnostics);
    return EXIT_CLEAN;
}

/* A module is parsed again if it has not kept all the syntax errors that are asked for. */
static exit_status examine_in_full(examiner *job, const input_module *from)
{
    input_module again = *from;

    again.file.kept_syntax_errors = errors_to_keep(job->options);
    if (ptx_diagnostics_dropped_count(ptx_module_syntax_errors(from->file.module)) == 0 ||
        again.file.kept_syntax_errors == PTX_KEPT_SYNTAX_ERRORS)
        return examine_module(job, from);

    exit_status status = input_parse_text(&again.file, job->errors);

    if (status == EXIT_CLEAN)
        status = examine_module(job, &again);
    ptx_module_free(again.file.module);
    return status;
}

examination examine(const char *path, const lint_options *options, const settings *chosen,
                    const baseline *known, FILE *errors)
{
    const char *name = is_standard_input(path) ? options->stdin_name : path;
    text_stream trouble;
    examiner job = {options, chosen, known, text_stream_open(&trouble),
                    .made = {.path = name, .sources.holder = name}};
    module_reader *reader = modules_open(path, name, job.errors);

    for (const input_module *each; (each = modules_next(reader));)
        job.made.status = worse(job.made.status, examine_in_full(&job, each));
    job.made.status = worse(job.made.status, modules_close(reader));
    job.made.trouble = text_stream_close(&trouble);
    fputs(job.made.trouble, errors);
    merge_copies_without_source(&job);
    hash_table_free(&job.located);
    hash_table_free(&job.faults);
    return job.made;
}

void examination_free(examination *done)
{
    for (size_t index = 0; index < done->fault_count; index++)
        finding_free(&done->faults[index].first);
    for (size_t index = 0; index < done->module_count; index++)
        free_module(done->modules[index]);
    free(done->faults);
    free(done->modules);
    free(done->trouble);
    source_set_free(&done->sources);
}
