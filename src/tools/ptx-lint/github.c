/* Findings as workflow commands, which GitHub Actions shows as annotations. */
#include <inttypes.h>
#include <string.h>

#include "tools/ptx-lint/report.h"

#define ENCODED_NEWLINE "%0A"

static bool write_encoded(FILE *out, const char *bytes, size_t length, const char *reserved)
{
    for (size_t at = 0; at < length; at++)
        fprintf(out, strchr(reserved, bytes[at]) ? "%%%02X" : "%c", (unsigned char)bytes[at]);
    return true;
}

/* These two get text whose line breaks are already escaped. */
static bool write_message_bytes(void *out, const char *bytes, size_t length)
{
    return write_encoded(out, bytes, length, "%");
}

static bool write_property_bytes(void *out, const char *bytes, size_t length)
{
    return write_encoded(out, bytes, length, "%:,");
}

static void write_message(FILE *out, const char *text)
{
    ptx_print_escaped(text, strlen(text), write_message_bytes, out);
}

static void start_annotation(FILE *out, ptx_severity severity, place where, const char *rule)
{
    fprintf(out, "::%s file=", severity_name(severity));
    ptx_print_escaped(where.path, strlen(where.path), write_property_bytes, out);
    if (where.start.line != 0)
        fprintf(out, ",line=%" PRIu32, where.start.line);
    /* An annotation has columns only within one line, and includes its last one. */
    if (where.end.line > where.start.line)
        fprintf(out, ",endLine=%" PRIu32, where.end.line);
    else if (where.start.column != 0)
        fprintf(out, ",col=%" PRIu32, where.start.column);
    if (where.end.line == where.start.line && where.end.column > where.start.column)
        fprintf(out, ",endColumn=%" PRIu32, where.end.column - 1);
    fprintf(out, ",title=%s::", rule ? rule : tool_name);
}

static void write_note(FILE *out, place where, const char *text)
{
    fputs(ENCODED_NEWLINE, out);
    write_message(out, where.path);
    if (where.start.line != 0)
        fprintf(out, ":%" PRIu32, where.start.line);
    fputs(": note: ", out);
    write_message(out, text);
}

static void write_finding(FILE *out, place_finder *places, const ptx_diagnostic *finding)
{
    const ptx_diagnostic *const anchor = anchor_of(places, finding);

    start_annotation(out, ptx_diagnostic_severity(finding), place_of(places, anchor),
                     ptx_diagnostic_rule(finding));
    write_message(out, ptx_diagnostic_message(finding));
    if (anchor != finding)
        write_note(out, place_of(places, finding), IN_PTX_MESSAGE);
    for (const ptx_diagnostic *note = finding; (note = ptx_diagnostic_next_note(note));)
        write_note(out, place_of(places, note), ptx_diagnostic_message(note));
    fputc('\n', out);
}

static void write_file(FILE *out, const file_report *file)
{
    if (!file->findings) {
        const place whole_file = {.path = project_path(file->places, file->path)};
        start_annotation(out, PTX_ERROR, whole_file, NULL);
        fputs(NOT_CHECKED_MESSAGE "\n", out);
        return;
    }
    for (size_t index = 0; index < ptx_diagnostics_count(file->findings); index++)
        write_finding(out, file->places, ptx_diagnostics_at(file->findings, index));
}

const report_format github_format = {.name = "github", .write = write_file};
