/* Findings for code review: SARIF, and annotations in GitHub Actions. */
#include <inttypes.h>
#include <string.h>

#include "tools/common/array.h"
#include "tools/common/report/annotation.h"
#include "tools/common/report/report.h"
#include "tools/common/source_path.h"

typedef void comment_fn(report_writer *writer, review_comment *comment);

/* The lines of PTX in a binary are not lines of any file. */
static review_place in_ptx(const finding *found, const remark *said)
{
    return found->module->is_embedded ? (review_place){.path = found->module->path}
                                      : (review_place){found->module->path, said->start, said->end};
}

static review_place place_of(const finding *found, const remark *said, bool prefer_source)
{
    if (said->source.file && (prefer_source || is_from_loc(said)))
        return (review_place){.path = source_file_path(said->source.file),
                              .start = said->source.position};
    return in_ptx(found, said);
}

/* Where the finding is in the PTX, unless its place says all that. NULL, or to free(). */
static char *whereabouts(const finding *found, bool is_in_source)
{
    const char *label = found->module->label;

    if (!label)
        return is_in_source ? cli_format("the finding is here in the PTX") : NULL;
    if (!found->function)
        return cli_format("in the PTX of %s, at line %" PRIu32, label, found->head.start.line);
    return cli_format("in the function '%s', in the PTX of %s, at line %" PRIu32, found->function,
                      label, found->head.start.line);
}

static void comment_on(report_writer *writer, const finding *found, comment_fn *write)
{
    const bool prefer_source = writer->prefer_source || found->module->is_embedded;
    const review_place ptx = in_ptx(found, &found->head);
    char *where = whereabouts(found, prefer_source && found->head.source.file);
    char *repeats = found->repeats > 0 ? repeats_text(found) : NULL;
    review_comment comment = {.severity = finding_severity(found),
                              .rule = found->rule,
                              .place = place_of(found, &found->head, prefer_source),
                              .text = found->head.text};
    review_note *notes = NULL;

    if (where)
        ARRAY_PUSH(notes, comment.note_count, (review_note){ptx, where});
    for (size_t index = 0; index < found->note_count; index++) {
        const remark *note = &found->notes[index];

        ARRAY_PUSH(notes, comment.note_count,
                   (review_note){place_of(found, note, prefer_source), note->text});
    }
    if (repeats)
        ARRAY_PUSH(notes, comment.note_count, (review_note){ptx, repeats});
    comment.notes = notes;
    write(writer, &comment);
    free(notes);
    free(repeats);
    free(where);
}

/* Takes `text`. */
static void comment_on_file(report_writer *writer, const file_report *file, ptx_severity severity,
                            char *text, comment_fn *write)
{
    char *path = project_path(file->path);

    write(writer, &(review_comment){.severity = severity, .place.path = path, .text = text});
    free(path);
    free(text);
}

/* With the first message that says why. To free(). */
static char *not_checked_text(const file_report *file)
{
    return cli_format("the file could not be checked (%.*s)", (int)strcspn(file->trouble, "\n"),
                      file->trouble);
}

static void review_file(report_writer *writer, const file_report *file, comment_fn *write_finding,
                        comment_fn *write_trouble)
{
    for (size_t index = 0; index < file->finding_count; index++)
        comment_on(writer, file->findings[index], write_finding);
    if (file->errors_dropped > 0)
        comment_on_file(writer, file, PTX_WARNING, dropped_errors_text(file), write_trouble);
    if (file->status != EXIT_CLEAN)
        comment_on_file(writer, file, PTX_ERROR, not_checked_text(file), write_trouble);
}

/* Annotations */

static void annotate(report_writer *writer, review_comment *comment)
{
    annotation_write(writer->out, comment);
}

static void annotate_file(report_writer *writer, const file_report *file)
{
    review_file(writer, file, annotate, annotate);
}

const report_format github_format = {.name = "github", .write = annotate_file};

/* SARIF */

static void begin_log(report_writer *writer)
{
    writer->sarif = sarif_open(writer->out, writer->rules, writer->rule_count);
}

static void log_result(report_writer *writer, review_comment *comment)
{
    comment->rule = comment->rule ? comment->rule : writer->rules[0].id;
    sarif_add_result(writer->sarif, comment);
}

static void log_notification(report_writer *writer, review_comment *comment)
{
    sarif_notify(writer->sarif, comment->severity, comment->place.path, comment->text);
}

static void log_file(report_writer *writer, const file_report *file)
{
    review_file(writer, file, log_result, log_notification);
    /* An empty or damaged file is a fault to mend, and few viewers show notifications. */
    if (file->status == EXIT_FAULT)
        comment_on_file(writer, file, PTX_ERROR, not_checked_text(file), log_result);
}

static void end_log(report_writer *writer, exit_status status)
{
    sarif_close(writer->sarif, status);
}

const report_format sarif_format = {"sarif", begin_log, log_file, end_log};
