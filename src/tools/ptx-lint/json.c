/* Findings for programs. docs/ptx-lint.md describes the fields. */
#include "tools/ptx-lint/report.h"

/* Rises only when a field goes away or changes its meaning. */
enum {
    FORMAT_VERSION = 1
};

static json_t *number_or_null(uint32_t number)
{
    return number != 0 ? json_integer(number) : json_null();
}

static void put_place(json_t *object, const ptx_diagnostic *diagnostic)
{
    const ptx_position position = ptx_diagnostic_position(diagnostic);
    const ptx_span span = ptx_diagnostic_span(diagnostic);
    const bool in_ptx = position.line != 0 && !ptx_diagnostic_source_file(diagnostic);

    json_put(object, "line", number_or_null(position.line));
    json_put(object, "column", number_or_null(position.column));
    json_put(object, "span",
             in_ptx ? json_pack("[II]", (json_int_t)span.start, (json_int_t)span.end)
                    : json_null());
}

static json_t *describe_note(const ptx_diagnostic *note)
{
    const char *const source_file = ptx_diagnostic_source_file(note);
    json_t *object =
        json_pack("{so so}", "message", json_from_text(ptx_diagnostic_message(note)), "source_file",
                  source_file ? json_from_text(source_file) : json_null());

    put_place(object, note);
    return object;
}

static json_t *describe_finding(const ptx_diagnostic *finding)
{
    json_t *notes = json_array();
    json_t *object = json_pack(
        "{ss ss? so}", "severity", severity_name(ptx_diagnostic_severity(finding)), "rule",
        ptx_diagnostic_rule(finding), "message", json_from_text(ptx_diagnostic_message(finding)));

    put_place(object, finding);
    for (const ptx_diagnostic *note = finding; (note = ptx_diagnostic_next_note(note));)
        json_push(notes, describe_note(note));
    json_put(object, "notes", notes);
    return object;
}

static json_t *describe_file(const file_report *file)
{
    const size_t count = file->findings ? ptx_diagnostics_count(file->findings) : 0;
    json_t *findings = json_array();

    for (size_t index = 0; index < count; index++)
        json_push(findings, describe_finding(ptx_diagnostics_at(file->findings, index)));
    return json_pack("{so sb sI so}", "path", json_from_text(file->path), "checked",
                     file->findings != NULL, "errors_dropped", (json_int_t)file->errors_dropped,
                     "findings", findings);
}

static json_t *assemble(json_t *files, exit_status status)
{
    return json_pack("{si si sO}", "version", FORMAT_VERSION, "exit_status", (int)status, "files",
                     files);
}

const report_format json_format = {.name = "json", .describe = describe_file, .assemble = assemble};
