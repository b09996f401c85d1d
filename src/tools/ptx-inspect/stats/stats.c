/* The counts of each function, against a baseline and limits. */
#include "tools/common/counts/findings.h"
#include "tools/common/counts/tables.h"
#include "tools/ptx-inspect/inputs.h"
#include "tools/ptx-inspect/report.h"
#include "tools/ptx-inspect/stats/modules.h"

static bool has_selected_function(const survey *build)
{
    for (size_t index = 0; index < build->functions.count; index++) {
        if (((const function_record *)build->functions.items[index])->is_selected)
            return true;
    }
    return false;
}

/* Reads all that is needed. Part of a build is not judged: what is missing would look removed. */
static exit_status judge(const request *asked, survey *build, baseline *earlier, list *findings)
{
    if (earlier && !baseline_read(&asked->gate, earlier, &build->memory))
        return EXIT_TROUBLE;
    const exit_status status = survey_build(asked, build);
    if (status != EXIT_CLEAN)
        return status;
    if (!asked->gate.only || has_selected_function(build))
        return gate_judge(build, earlier, findings);
    cli_error(stderr, "--only: no kernel or function matches '%s'", asked->gate.only);
    return EXIT_TROUBLE;
}

static void write_json(const request *asked, const survey *build, const baseline *earlier,
                       const list *findings)
{
    report_open(stdout, tool_counters.report_format);
    report_field(stdout, "path", json_from_text(shown_name(asked, asked->paths[0])));
    report_field(stdout, "callees", json_boolean(asked->gate.with_callees));
    write_tables_json(stdout, build, earlier);
    if (build->limits.count > 0)
        write_findings_json(stdout, findings);
    report_close(stdout);
}

exit_status run_stats(const request *asked)
{
    survey build = survey_open(&asked->gate);
    baseline stored = {0}, *earlier = asked->gate.baseline ? &stored : NULL;
    list findings = {0};
    const exit_status status = judge(asked, &build, earlier, &findings);

    if (status == EXIT_CLEAN && asked->format == FORMAT_TEXT)
        write_tables(stdout, &build, earlier);
    else if (status == EXIT_CLEAN && asked->format == FORMAT_JSON)
        write_json(asked, &build, earlier, &findings);
    else if (status == EXIT_CLEAN && asked->format == FORMAT_BASELINE)
        baseline_write(stdout, &asked->gate, &build.functions);
    write_findings(stdout, &findings, asked->format, status);

    list_free(&findings);
    list_free(&stored.functions);
    survey_free(&build);
    return findings.count > 0 ? EXIT_FAULT : status;
}
