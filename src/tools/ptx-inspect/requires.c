/* The lowest header. The text is itself PTX: two directives, and comments. */
#include <inttypes.h>

#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/report.h"

enum {
    DIRECTIVE_WIDTH = 16
};

static void write_directive(const input *file, const ptx_requirements *needs, ptx_requirement which,
                            const char *directive)
{
    const int width = printf("%s %s", directive, ptx_requirement_value(needs, which));
    const uint32_t line = line_of(file->module, ptx_requirement_node(needs, which));
    const char *reason = ptx_requirement_reason(needs, which);

    printf("%*s // ", DIRECTIVE_WIDTH - width, "");
    if (line) {
        cli_write_escaped(stdout, file->name);
        printf(":%" PRIu32 ": ", line);
    }
    cli_write_escaped(stdout, reason ? reason : "nothing needs more");
    putchar('\n');
}

static void write_text(const input *file, const ptx_requirements *needs)
{
    write_directive(file, needs, PTX_REQUIRED_VERSION, ".version");
    write_directive(file, needs, PTX_REQUIRED_TARGET, ".target");
    if (ptx_requirements_allow_later_targets(needs))
        return;
    puts("// Only these targets will do:");
    for (size_t index = 0; index < ptx_requirements_header_count(needs); index++)
        printf("//   %-8s from .version %s\n",
               ptx_requirements_header_at(needs, index, PTX_REQUIRED_TARGET),
               ptx_requirements_header_at(needs, index, PTX_REQUIRED_VERSION));
}

static json_t *requirement_to_json(const input *file, const ptx_requirements *needs,
                                   ptx_requirement which)
{
    return json_pack("{ss so so}", "value", ptx_requirement_value(needs, which), "line",
                     line_to_json(line_of(file->module, ptx_requirement_node(needs, which))),
                     "reason", text_to_json(ptx_requirement_reason(needs, which)));
}

static void write_json(const input *file, const ptx_requirements *needs)
{
    report_open(stdout, "ptx-requires");
    report_field(stdout, "path", json_from_text(file->name));
    report_field(stdout, "ptx_version", requirement_to_json(file, needs, PTX_REQUIRED_VERSION));
    report_field(stdout, "target", requirement_to_json(file, needs, PTX_REQUIRED_TARGET));
    report_field(stdout, "later_targets",
                 json_boolean(ptx_requirements_allow_later_targets(needs)));
    report_open_array(stdout, "headers");
    for (size_t index = 0; index < ptx_requirements_header_count(needs); index++)
        report_element(stdout, index,
                       json_pack("{ss ss}", "target",
                                 ptx_requirements_header_at(needs, index, PTX_REQUIRED_TARGET),
                                 "ptx_version",
                                 ptx_requirements_header_at(needs, index, PTX_REQUIRED_VERSION)));
    report_close_array(stdout);
    report_close(stdout);
}

exit_status run_requires(const request *asked, const input *file)
{
    const ptx_requirements_options options = {sizeof options, asked->optix};
    ptx_requirements *needs;
    const ptx_status status = ptx_requirements_new(file->module, &options, &needs);

    if (status != PTX_OK)
        return cli_status(stderr, file->name, status);
    const ptx_diagnostics *errors = ptx_requirements_errors(needs);
    const bool is_valid = ptx_diagnostics_count(errors) == 0;
    if (!is_valid) {
        cli_show_diagnostics(stderr, file->name, errors);
        cli_error(stderr, "%s: no known .version and .target make the module valid", file->name);
    } else if (asked->format == FORMAT_JSON) {
        write_json(file, needs);
    } else {
        write_text(file, needs);
    }
    ptx_requirements_free(needs);
    return is_valid ? EXIT_CLEAN : EXIT_FAULT;
}
