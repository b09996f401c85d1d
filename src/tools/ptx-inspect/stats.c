/* The counts of each function, against a baseline and limits. */
#include <inttypes.h>

#include "tools/ptx-inspect/baseline.h"
#include "tools/ptx-inspect/by_line.h"
#include "tools/ptx-inspect/counts.h"
#include "tools/ptx-inspect/report.h"

typedef struct survey {
    const request *asked;
    const input *file;
    ptx_counter_session *session;
    line_counter *lines; /* NULL without --by-line */
    json_t *baseline;    /* its functions that were not met yet; NULL without --baseline */
    json_t *exceeded;
    size_t shown, unchanged;

    /* Of the current function: */
    ptx_node function;
    uint64_t *counts, *before;
    bool is_in_baseline;
} survey;

static void start_paragraph(survey *job)
{
    if (job->shown++ > 0)
        putchar('\n');
}

static void write_function(survey *job)
{
    if (job->is_in_baseline && !job->lines && !counts_differ(job->before, job->counts)) {
        job->unchanged++;
        return;
    }
    start_paragraph(job);
    write_function_title(stdout, job->file->module, job->function);
    puts(job->baseline && !job->is_in_baseline ? ": not in the baseline" : "");
    if (job->is_in_baseline)
        counts_write_changes("  ", job->before, job->counts);
    else if (!job->lines)
        counts_write(job->counts);
    if (job->lines)
        write_lines(job->lines, job->function, job->counts);
}

static void write_function_json(survey *job)
{
    json_t *object = function_to_json(job->file->module, job->function);

    json_put(object, "counters", counts_to_json(job->counts, true));
    if (job->baseline)
        json_put(object, "baseline",
                 job->is_in_baseline ? counts_to_json(job->before, true) : json_null());
    if (job->lines)
        json_put(object, "lines", lines_to_json(job->lines, job->function));
    report_element(job->shown++, object);
}

static void report_excess(survey *job, const limit *rule, uint64_t value, uint64_t ceiling)
{
    const ptx_module *module = job->file->module;
    const ptx_position at = ptx_module_position(module, ptx_node_span(module, job->function).start);

    /* Where both streams go to one log, the message then follows its table. */
    fflush(stdout);
    cli_write_escaped(stderr, job->file->name);
    fprintf(stderr,
            ":%" PRIu32 ":%" PRIu32 ": error: %s is %" PRIu64 ", and --limit=%s allows %" PRIu64
            ", in ",
            at.line, at.column, ptx_counter_name(rule->counter), value, rule->text, ceiling);
    write_function_title(stderr, module, job->function);
    fputc('\n', stderr);
    json_push(job->exceeded, json_pack("{so ss sI sI}", "function",
                                       json_from_text(ptx_node_name(module, job->function)),
                                       "counter", ptx_counter_name(rule->counter), "value",
                                       (json_int_t)value, "limit", (json_int_t)ceiling));
}

static void check_limits(survey *job)
{
    for (size_t i = 0; i < job->asked->limit_count; i++) {
        const limit *rule = &job->asked->limits[i];
        const size_t index = ptx_counter_index(rule->counter);
        const uint64_t ceiling = limit_ceiling(rule, job->before[index]);

        if ((rule->kind == LIMIT_VALUE || job->is_in_baseline) && job->counts[index] > ceiling)
            report_excess(job, rule, job->counts[index], ceiling);
    }
}

static ptx_status survey_functions(survey *job)
{
    const ptx_module *module = job->file->module;

    PTX_FOR_EACH(function, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        if (!ptx_node_child(module, function, PTX_FIELD_BODY).id)
            continue;
        const ptx_status status = counts_of_function(job->session, function, job->counts);
        if (status != PTX_OK)
            return status;
        job->function = function;
        job->is_in_baseline =
            baseline_take(job->baseline, ptx_node_name(module, function), job->before);
        if (job->asked->wants_json)
            write_function_json(job);
        else
            write_function(job);
        check_limits(job);
    }
    return PTX_OK;
}

static void write_ending(survey *job)
{
    const char *name;
    json_t *counters;

    json_object_foreach(job->baseline, name, counters) {
        start_paragraph(job);
        write_demangled(stdout, name);
        puts(": only in the baseline");
    }
    if (job->unchanged > 0) {
        start_paragraph(job);
        printf("%zu %s unchanged\n", job->unchanged,
               job->unchanged == 1 ? "function is" : "functions are");
    }
    if (job->shown == 0)
        puts("no function has a body");
}

static void write_ending_json(survey *job)
{
    const char *name;
    json_t *counters;
    size_t count = 0;

    report_close_array();
    if (job->baseline) {
        report_open_array("removed");
        json_object_foreach(job->baseline, name, counters)
            report_element(count++, json_from_text(name));
        report_close_array();
    }
    if (job->asked->limit_count > 0)
        report_field("exceeded", json_incref(job->exceeded));
    report_close();
}

static ptx_status write_report(survey *job)
{
    if (job->asked->wants_json) {
        report_open("ptx-stats");
        report_field("path", json_from_text(job->file->name));
        report_open_array("functions");
    }
    const ptx_status status = survey_functions(job);
    if (status == PTX_OK && job->asked->wants_json)
        write_ending_json(job);
    else if (status == PTX_OK)
        write_ending(job);
    return status;
}

exit_status run_stats(const request *asked, const input *file)
{
    survey job = {.asked = asked, .file = file};

    if (asked->baseline && !(job.baseline = baseline_read(asked)))
        return EXIT_TROUBLE;
    job.exceeded = cli_allocated(json_array());
    job.counts = counts_new();
    job.before = counts_new();

    ptx_status status = ptx_counter_session_new(file->module, &job.session);
    if (status == PTX_OK && asked->by_line != NO_LINES)
        status = line_counter_new(file->module, job.session, asked->by_line, &job.lines);
    if (status == PTX_OK)
        status = write_report(&job);
    const exit_status verdict = json_array_size(job.exceeded) > 0 ? EXIT_FAULT : EXIT_CLEAN;

    line_counter_free(job.lines);
    ptx_counter_session_free(job.session);
    json_decref(job.baseline);
    json_decref(job.exceeded);
    free(job.counts);
    free(job.before);
    return worse(verdict, cli_status(stderr, file->name, status));
}
