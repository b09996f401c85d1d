/* Findings for a person at a terminal. */
#include <inttypes.h>
#include <stdlib.h>

#include "tools/common/report/report.h"

static const char *color_of(ptx_severity severity)
{
    return severity == PTX_ERROR     ? "\033[1;31m"
           : severity == PTX_WARNING ? "\033[1;35m"
                                     : "\033[1;36m";
}

/* One that is not about a line of PTX, so that the library has nothing to show. Takes `text`. */
static void write_line(FILE *out, bool color, ptx_severity severity, const char *path,
                       ptx_position position, char *text)
{
    fputs(color ? "\033[1m" : "", out);
    cli_write_escaped(out, path);
    if (position.line != 0)
        fprintf(out, ":%" PRIu32, position.line);
    if (position.column != 0)
        fprintf(out, ":%" PRIu32, position.column);
    fprintf(out, ": %s%s: %s", color ? color_of(severity) : "", severity_name(severity),
            color ? "\033[0m" : "");
    cli_write_escaped(out, text);
    fputc('\n', out);
    free(text);
}

/* To free(). */
static char *with_rule(const finding *found)
{
    return found->rule ? cli_format("%s [%s]", found->head.text, found->rule)
                       : cli_format("%s", found->head.text);
}

/* Takes `text`. */
static void write_in_ptx(FILE *out, bool color, const finding *found, const remark *said,
                         char *text)
{
    const ptx_render_options options = {sizeof options, found->module->name, color, text};

    ptx_diagnostic_render(said->diagnostic, &options, cli_write, out);
    free(text);
}

static void write_head(const report_writer *writer, bool color, const finding *found)
{
    const remark *head = &found->head;

    if (writer->prefer_source && head->source.file) {
        write_line(writer->out, color, finding_severity(found), source_file_path(head->source.file),
                   head->source.position, with_rule(found));
        if (!writer->is_terse)
            write_line(writer->out, color, PTX_NOTE, found->module->name,
                       ptx_diagnostic_position(head->diagnostic),
                       cli_format("the finding is here in the PTX"));
    } else {
        /* The library adds the rule, if it knows one. */
        write_in_ptx(writer->out, color, found, head,
                     ptx_diagnostic_rule(head->diagnostic) ? cli_format("%s", head->text)
                                                           : with_rule(found));
    }
}

static void write_note(const report_writer *writer, bool color, const finding *found,
                       const remark *note)
{
    const source_line source = note->source;

    if (writer->is_terse && note == found->notes && found->head.source.file)
        write_line(writer->out, color, PTX_NOTE, found->module->name,
                   ptx_diagnostic_position(found->head.diagnostic), cli_format("%s", note->text));
    else if (is_from_loc(note) || (writer->is_terse && source.file))
        write_line(writer->out, color, PTX_NOTE, source_file_path(source.file), source.position,
                   cli_format("%s", note->text));
    /* Nobody has the PTX of a binary open, so its notes give their source lines too. */
    else if (source.file && (writer->prefer_source || found->module->is_embedded))
        write_in_ptx(writer->out, color, found, note,
                     cli_format("%s (%s:%" PRIu32 ")", note->text, source_file_path(source.file),
                                source.position.line));
    else
        write_in_ptx(writer->out, color, found, note, cli_format("%s", note->text));
}

static void write_finding(const report_writer *writer, bool color, const file_report *file,
                          const finding *found)
{
    const ptx_position nowhere = {0};

    write_head(writer, color, found);
    for (size_t index = 0; index < found->note_count; index++)
        write_note(writer, color, found, &found->notes[index]);
    if (found->module->label && found->function)
        write_line(writer->out, color, PTX_NOTE, found->module->label, nowhere,
                   cli_format("in the function '%s'", found->function));
    if (found->repeats > 0)
        write_line(writer->out, color, PTX_NOTE, file->path, nowhere, repeats_text(found));
}

static void write_file(report_writer *writer, const file_report *file)
{
    const bool color = file->finding_count > 0 && cli_has_color(writer->out);

    for (size_t index = 0; index < file->finding_count; index++)
        write_finding(writer, color, file, file->findings[index]);
}

const report_format text_format = {.name = "text", .write = write_file};
