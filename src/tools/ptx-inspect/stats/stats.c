/* The counts of each function, against a baseline and limits. */
#include "tools/ptx-inspect/inputs.h"
#include "tools/ptx-inspect/report.h"
#include "tools/ptx-inspect/stats/findings.h"
#include "tools/ptx-inspect/stats/pairing.h"
#include "tools/ptx-inspect/stats/tables.h"

static bool has_selected_function(const survey *build)
{
    for (size_t index = 0; index < build->functions.count; index++) {
        if (((const function_record *)build->functions.items[index])->is_selected)
            return true;
    }
    return false;
}

/* Reads all that is needed. Part of a build is not judged: what is missing would look removed. */
static exit_status prepare(survey *build, baseline *earlier)
{
    const request *asked = build->asked;

    if (earlier && !baseline_read(asked, earlier, &build->memory))
        return EXIT_TROUBLE;
    const exit_status status = survey_build(build);
    if (status != EXIT_CLEAN)
        return status;
    if (earlier)
        pair_with_baseline(earlier, &build->functions, &build->memory);

    char *mistake = asked->only && !has_selected_function(build)
                        ? cli_format("--only: no kernel or function matches '%s'", asked->only)
                        : gate_find_idle_limit(build, earlier);
    if (!mistake)
        return EXIT_CLEAN;
    cli_error(stderr, "%s", mistake);
    free(mistake);
    return EXIT_TROUBLE;
}

static void write_json(const survey *build, const baseline *earlier, const list *findings)
{
    const request *asked = build->asked;

    report_open("ptx-stats");
    report_field("path", json_from_text(shown_name(asked, asked->paths[0])));
    report_field("callees", json_boolean(asked->with_callees));
    write_tables_json(build, earlier);
    if (build->limits.count > 0)
        write_findings_json(findings);
    report_close();
}

exit_status run_stats(const request *asked)
{
    survey build = {.asked = asked};
    baseline stored = {0}, *earlier = asked->baseline ? &stored : NULL;
    list findings = {0};

    limits_read(asked, &build.limits, &build.memory);
    const exit_status status = prepare(&build, earlier);
    if (status == EXIT_CLEAN) {
        gate_judge(&build, &findings);
        if (asked->format == FORMAT_TEXT)
            write_tables(&build, earlier);
        else if (asked->format == FORMAT_JSON)
            write_json(&build, earlier, &findings);
        else if (asked->format == FORMAT_BASELINE)
            baseline_write(asked, &build.functions);
    }
    write_findings(&findings, asked->format, status);

    list_free(&findings);
    list_free(&stored.functions);
    list_free(&build.functions);
    list_free(&build.limits);
    list_free_all(&build.memory);
    return findings.count > 0 ? EXIT_FAULT : status;
}
