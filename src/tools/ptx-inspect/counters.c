/* The list of counters. */
#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/report.h"

static const char *unit_name(const ptx_counter *counter)
{
    return ptx_counter_unit_name(ptx_counter_unit_of(counter));
}

static void write_json(void)
{
    const ptx_counter *counter;

    report_open(stdout, "ptx-counters");
    report_open_array(stdout, "counters");
    for (size_t index = 0; (counter = ptx_counter_at(index)); index++)
        report_element(stdout, index,
                       json_pack("{ss ss ss sb}", "name", ptx_counter_name(counter), "unit",
                                 unit_name(counter), "description",
                                 ptx_counter_description(counter), "peak",
                                 ptx_counter_is_peak(counter)));
    report_close_array(stdout);
    report_close(stdout);
}

static void write_text(void)
{
    const ptx_counter *counter;

    for (size_t index = 0; (counter = ptx_counter_at(index)); index++)
        printf("%-21s %-13s %s\n", ptx_counter_name(counter), unit_name(counter),
               ptx_counter_description(counter));
}

exit_status run_counters(const request *asked)
{
    if (asked->format == FORMAT_JSON)
        write_json();
    else
        write_text();
    return EXIT_CLEAN;
}
