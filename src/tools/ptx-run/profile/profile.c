#include "tools/ptx-run/profile/profile.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

#include "tools/common/counts/counts.h"
#include "tools/common/counts/findings.h"
#include "tools/common/counts/output.h"
#include "tools/common/counts/tables.h"
#include "tools/common/input.h"
#include "tools/common/replace.h"
#include "tools/common/staged_file.h"
#include "tools/ptx-run/profile/callgrind.h"
#include "tools/ptx-run/profile/lines.h"

struct profile {
    profile_request asked;
    survey build;
    baseline stored;
    const baseline *earlier; /* that, or NULL */
    collection all;
    list findings;
};

static bool names_stream(const char *path, FILE *stream)
{
    struct stat named, opened;

    return stat(path, &named) == 0 && fstat(fileno(stream), &opened) == 0 &&
           named.st_dev == opened.st_dev && named.st_ino == opened.st_ino;
}

/* NULL for a file. To replace the one behind a stream would lose what the program wrote to it. */
static FILE *stream_for(const char *path)
{
    if (path && (is_standard_input(path) || names_stream(path, stdout)))
        return stdout;
    return !path || names_stream(path, stderr) ? stderr : NULL;
}

/* A long run should not end with nowhere to put its profile. */
static void check_destination(const char *path)
{
    staged_file file = {0};
    int error = staged_file_find(&file, path);

    if (error == 0 && access(dirname(file.target), W_OK) != 0)
        error = errno;
    staged_file_close(&file);
    if (error) {
        cli_error(stderr, "cannot write %s: %s", path,
                  error == ENOTSUP ? "not a regular file" : strerror(error));
        exit(EXIT_TROUBLE);
    }
}

profile *profile_open(const profile_request *asked, run_settings *settings)
{
    if (!asked->is_wanted)
        return NULL;
    check_counts_format(asked->format, asked->by_line, &asked->gate);
    if (!stream_for(asked->path))
        check_destination(asked->path);

    profile *self = cli_allocated(calloc(1, sizeof *self));

    self->asked = *asked;
    self->build = survey_open(&self->asked.gate);
    self->earlier = asked->gate.baseline ? &self->stored : NULL;
    if (self->earlier && !baseline_read(&asked->gate, &self->stored, &self->build.memory))
        exit(EXIT_TROUBLE);
    self->all.build = &self->build;
    if (asked->format != FORMAT_CALLGRIND)
        self->all.lines = asked->by_line == OUTER_LINES ? OUTER_LINES : INNER_LINES;
    settings->counts_launches = true;
    /* A broken limit is reported at the first line of its kernel. */
    settings->counts_lines = asked->format == FORMAT_TEXT || asked->format == FORMAT_CALLGRIND ||
                             asked->by_line != NO_LINES || self->build.limits.count > 0;
    return self;
}

void profile_take(profile *self, message *sent)
{
    if (self && sent->kind == MESSAGE_PROFILE)
        collection_take(&self->all, sent);
}

static const char *find_gap(void *kernel, const limit *rule)
{
    (void)rule;
    return ((const profiled_function *)kernel)->was_stopped ? "a launch was stopped" : NULL;
}

static void apply_limits(survey *build, profiled_function *kernel)
{
    uint8_t *coverages = cli_allocated(calloc(build->limits.count + 1, 1));

    for (size_t i = 0; i < build->limits.count; i++) {
        const char *pattern = ((const limit *)build->limits.items[i])->pattern;

        coverages[i] = !pattern                                      ? INCLUDED
                       : is_named_by(build, kernel->record, pattern) ? NAMED
                                                                     : NOT_COVERED;
        build->is_matched[i] |= coverages[i] != NOT_COVERED;
    }
    add_checks(build, kernel->record, coverages, 1, find_gap, kernel);
    free(coverages);
}

static void write_mean(FILE *out, const uint64_t *totals, const char *sum, const char *count,
                       const char *meaning)
{
    const uint64_t divisor = totals[counter_index(count)];

    if (divisor > 0)
        fprintf(out, "  %.1f %s\n", (double)totals[counter_index(sum)] / (double)divisor, meaning);
}

static void write_details(FILE *out, const profiled_function *kernel, bool has_all_lines)
{
    if (!kernel->record->before)
        counts_write(out, kernel->totals);
    fputc('\n', out);
    if (kernel->was_stopped)
        fputs("  a launch was stopped, and counts only up to there\n", out);
    write_mean(out, kernel->totals, "active_lanes", "warp_instructions", "of 32 lanes are active");
    write_mean(out, kernel->totals, "sectors", "global_accesses", "sectors for a global access");
    write_mean(out, kernel->totals, "bank_conflicts", "shared_accesses",
               "bank conflicts for a shared access");
    if (kernel->lines.count > 0) {
        fputc('\n', out);
        write_annotated_source(out, kernel, has_all_lines);
    }
}

/* Against a baseline, a table has only what moved, unless lines are asked for. */
static void render_lines(profile *self, const profiled_function *kernel)
{
    const bool is_asked = self->asked.by_line != NO_LINES;
    text_stream text;

    if (!is_asked && (self->asked.format != FORMAT_TEXT || kernel->record->before))
        return;
    if (self->asked.format == FORMAT_JSON)
        write_line_costs_json(text_stream_open(&text), kernel);
    else
        write_details(text_stream_open(&text), kernel, is_asked);
    kernel->record->lines = list_add(&self->build.memory, text_stream_close(&text));
}

static json_t *sides_to_json(ptx_run_dim3 size)
{
    return json_pack("[III]", (json_int_t)size.x, (json_int_t)size.y, (json_int_t)size.z);
}

static void write_json(FILE *out, const profile *self)
{
    uint64_t *counts = counts_new();

    report_open(out, tool_counters.report_format);
    report_open_array(out, "launches");
    for (size_t i = 0; i < self->all.launches.count; i++) {
        const profiled_launch *launch = self->all.launches.items[i];

        counts_unpack(launch->counts, counts);
        report_element(out, i,
                       json_pack("{so so so sb so}", "kernel", json_from_text(launch->kernel->name),
                                 "grid", sides_to_json(launch->head.grid), "block",
                                 sides_to_json(launch->head.block), "stopped",
                                 launch->head.was_stopped != 0, "counters",
                                 counts_to_json(counts, true)));
    }
    report_close_array(out);
    write_tables_json(out, &self->build, self->earlier);
    if (self->build.limits.count > 0)
        write_findings_json(out, &self->findings);
    report_close(out);
    free(counts);
}

static void write_report(FILE *out, const profile *self, const char *subject)
{
    const output_format format = self->asked.format;

    if (format == FORMAT_JSON)
        write_json(out, self);
    else if (format == FORMAT_BASELINE)
        baseline_write(out, &self->asked.gate, &self->build.functions);
    else if (format == FORMAT_CALLGRIND)
        write_callgrind(out, &self->all, subject);
    else if (format == FORMAT_TEXT && self->all.launches.count == 0)
        fputs("no kernel was launched\n", out);
    else if (format == FORMAT_TEXT)
        write_tables(out, &self->build, self->earlier);
}

static exit_status judge(profile *self)
{
    const list *functions = &self->all.functions;

    collection_finish(&self->all);
    for (size_t i = 0; i < functions->count; i++) {
        if (((const profiled_function *)functions->items[i])->record)
            apply_limits(&self->build, functions->items[i]);
    }

    const exit_status status = gate_judge(&self->build, self->earlier, &self->findings);

    for (size_t i = 0; i < functions->count; i++) {
        if (((const profiled_function *)functions->items[i])->record)
            render_lines(self, functions->items[i]);
    }
    return status;
}

exit_status profile_close(profile *self, const char *subject)
{
    if (!self)
        return EXIT_CLEAN;

    const profile_request *asked = &self->asked;
    exit_status status = judge(self);
    text_stream text;
    FILE *stream = stream_for(asked->path), *out = stream ? stream : text_stream_open(&text);

    write_report(out, self, subject);
    write_findings(out, &self->findings, asked->format, status);
    if (!stream) {
        char *bytes = text_stream_close(&text);

        status =
            worse(status, replace_files(&(new_file){asked->path, bytes, text.length}, 1, stderr));
        free(bytes);
    }
    status = worse(status, self->findings.count > 0 ? EXIT_FAULT : EXIT_CLEAN);

    list_free(&self->findings);
    list_free(&self->stored.functions);
    collection_free(&self->all);
    survey_free(&self->build);
    list_free(&self->asked.gate.limits);
    list_free(&self->asked.gate.limit_files);
    free(self);
    return (exit_status)cli_finish(status);
}
