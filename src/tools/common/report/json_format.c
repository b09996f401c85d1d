/* Findings for programs. docs/ptx-lint.md describes the fields. */
#include "tools/common/json.h"

#include "tools/common/report/report.h"

static json_t *number_or_null(uint32_t number)
{
    return number != 0 ? json_integer(number) : json_null();
}

static json_t *text_or_null(const char *text)
{
    return text ? json_from_text(text) : json_null();
}

static void put_place(json_t *object, const remark *said)
{
    const ptx_position position = ptx_diagnostic_position(said->diagnostic);
    const ptx_span span = ptx_diagnostic_span(said->diagnostic);

    json_put(object, "line", number_or_null(position.line));
    json_put(object, "column", number_or_null(position.column));
    json_put(object, "span",
             said->start.line != 0 ? json_pack("[II]", (json_int_t)span.start, (json_int_t)span.end)
                                   : json_null());
}

static json_t *describe_note(const remark *note)
{
    json_t *object =
        json_pack("{so so}", "message", json_from_text(note->text), "source_file",
                  text_or_null(is_from_loc(note) ? source_file_path(note->source.file) : NULL));

    put_place(object, note);
    return object;
}

static json_t *describe_fix(const ptx_diagnostic *diagnostic)
{
    ptx_span old;
    bool is_safe;
    const char *replacement = ptx_diagnostic_fix(diagnostic, &old, &is_safe);

    return replacement
               ? json_pack("{s[II] so sb}", "span", (json_int_t)old.start, (json_int_t)old.end,
                           "text", json_from_text(replacement), "safe", is_safe)
               : json_null();
}

static json_t *describe_finding(const finding *found)
{
    const char *code = ptx_diagnostic_code(found->head.diagnostic);
    json_t *notes = json_array();
    json_t *object =
        json_pack("{ss ss? so so so}", "severity", severity_name(finding_severity(found)), "rule",
                  found->rule, "message", json_from_text(found->head.text), "function",
                  text_or_null(found->function), "module", text_or_null(found->module->label));

    put_place(object, &found->head);
    json_put(object, "code", text_or_null(code ? code : found->rule));
    json_put(object, "fix", describe_fix(found->head.diagnostic));
    json_put(object, "line_hash", number_or_null(found->line_hash));
    json_put(object, "places", json_integer((json_int_t)found->places));
    json_put(object, "repeats", json_integer((json_int_t)found->repeats));
    for (size_t index = 0; index < found->note_count; index++)
        json_push(notes, describe_note(&found->notes[index]));
    json_put(object, "notes", notes);
    return object;
}

static void begin(report_writer *writer)
{
    fprintf(writer->out, "{\n  \"version\": %d,\n  \"files\": [", REPORT_VERSION);
}

/* A finding has a line to itself, so that a baseline diffs well. */
static void write_file(report_writer *writer, const file_report *file)
{
    FILE *out = writer->out;

    fputs(writer->files_written++ > 0 ? ",\n    {\"path\": " : "\n    {\"path\": ", out);
    json_write(out, json_from_text(file->path), 0);
    fprintf(out, ", \"checked\": %s, \"errors_dropped\": %zu, \"findings\": [",
            file->status == EXIT_CLEAN ? "true" : "false", file->errors_dropped);
    for (size_t index = 0; index < file->finding_count; index++) {
        fputs(index > 0 ? ",\n      " : "\n      ", out);
        json_write(out, describe_finding(file->findings[index]), 0);
    }
    fputs(file->finding_count > 0 ? "\n    ]}" : "]}", out);
}

static void end(report_writer *writer, exit_status status)
{
    fprintf(writer->out, "\n  ],\n  \"exit_status\": %d\n}\n", (int)status);
}

const report_format json_format = {"json", begin, write_file, end};
