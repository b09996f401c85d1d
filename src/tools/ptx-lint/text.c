/* Findings for a person at a terminal. */
#include "tools/ptx-lint/report.h"

static void write_text(FILE *out, const file_report *file)
{
    const size_t count = file->findings ? ptx_diagnostics_count(file->findings) : 0;
    const ptx_render_options options = {
        .size = sizeof options, .path = file->path, .color = cli_has_color(stdout)};

    for (size_t index = 0; index < count; index++)
        ptx_diagnostic_render(ptx_diagnostics_at(file->findings, index), &options, cli_write, out);
}

const report_format text_format = {.name = "text", .write = write_text};
