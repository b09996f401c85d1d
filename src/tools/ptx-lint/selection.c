#include "tools/ptx-lint/selection.h"

#include "tools/common/array.h"

static bool was_seen(selection *choice, const identity *same_as)
{
    size_t times = 0;

    for (size_t key = 0; key < same_as->key_count; key++)
        times += (*hash_table_slot(&choice->seen, same_as->keys[key]))++;
    return times > 0;
}

static void add_unless_capped(const selection *choice, file_report *report, const finding *found,
                              size_t *error_count)
{
    const bool counts = finding_severity(found) == PTX_ERROR && !found->rule;

    if (counts && ++*error_count > choice->max_errors && choice->max_errors != 0)
        report->errors_dropped++;
    else
        ARRAY_PUSH(report->findings, report->finding_count, found);
}

file_report select_findings(selection *choice, const examination *done)
{
    file_report report = {.path = done->path,
                          .status = done->status,
                          .trouble = done->trouble,
                          .errors_dropped = done->errors_counted};
    const finding **unseen = cli_allocated(calloc(done->fault_count + 1, sizeof(finding *)));
    const baseline_query **queries =
        cli_allocated(calloc(done->fault_count + 1, sizeof(baseline_query *)));
    bool *is_known = cli_allocated(calloc(done->fault_count + 1, sizeof *is_known));
    size_t count = 0, error_count = 0;

    for (size_t index = 0; index < done->fault_count; index++) {
        if (!was_seen(choice, &done->faults[index].same_as)) {
            unseen[count] = &done->faults[index].first;
            queries[count++] = &done->faults[index].query;
        }
    }
    if (choice->known)
        baseline_match(choice->known, queries, count, is_known);
    for (size_t index = 0; index < count; index++) {
        if (!is_known[index])
            add_unless_capped(choice, &report, unseen[index], &error_count);
    }
    free(is_known);
    free(queries);
    free(unseen);
    return report;
}
