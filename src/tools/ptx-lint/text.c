/* Findings for a person at a terminal. */
#include <inttypes.h>
#include <stdlib.h>

#include "tools/ptx-lint/report.h"

/* One that is not about a line of PTX, so that the library has nothing to show. Takes `text`. */
static void write_note(FILE *out, bool color, const char *path, ptx_position position, char *text)
{
    fputs(color ? "\033[1m" : "", out);
    cli_write_escaped(out, path);
    if (position.line != 0)
        fprintf(out, ":%" PRIu32, position.line);
    if (position.column != 0)
        fprintf(out, ":%" PRIu32, position.column);
    fputs(color ? ": \033[1;36mnote: \033[0m" : ": note: ", out);
    cli_write_escaped(out, text);
    fputc('\n', out);
    free(text);
}

static void write_in_ptx(FILE *out, bool color, const finding *found, const remark *said)
{
    /* Nobody has the PTX of a binary open, so its notes give their source lines too. */
    char *located =
        said != &found->head && found->module->is_embedded && said->source.file
            ? cli_format("%s (%s:%" PRIu32 ")", said->text, source_file_path(said->source.file),
                         said->source.position.line)
            : NULL;
    const ptx_render_options options = {sizeof options, found->module->name, color,
                                        located ? located : said->text};

    ptx_diagnostic_render(said->diagnostic, &options, cli_write, out);
    free(located);
}

static void write_finding(FILE *out, bool color, const file_report *file, const finding *found)
{
    const ptx_position nowhere = {0};

    write_in_ptx(out, color, found, &found->head);
    for (size_t index = 0; index < found->note_count; index++) {
        const remark *note = &found->notes[index];

        if (is_from_loc(note))
            write_note(out, color, source_file_path(note->source.file), note->source.position,
                       cli_format("%s", note->text));
        else
            write_in_ptx(out, color, found, note);
    }
    if (found->module->label && found->function)
        write_note(out, color, found->module->label, nowhere,
                   cli_format("in the function '%s'", found->function));
    if (found->repeats > 0)
        write_note(out, color, file->path, nowhere, repeats_text(found));
}

static void write_file(report_writer *writer, const file_report *file)
{
    const bool color = file->finding_count > 0 && cli_has_color(writer->out);

    for (size_t index = 0; index < file->finding_count; index++)
        write_finding(writer->out, color, file, file->findings[index]);
}

const report_format text_format = {.name = "text", .write = write_file};
