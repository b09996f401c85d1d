#include "lint/dwarf_faults.h"

#include "dwarf/check/check.h"
#include "lint/report.h"

void lint_report_dwarf(lint_context *lint, fault_kind kind)
{
    lint_run *run = lint->run;

    if (!run->dwarf) {
        run->dwarf = dwarf_data_new(run->memory, lint->symbols);
        if (!run->dwarf)
            return;
        check_dwarf(run->dwarf);
    }
    for (size_t index = 0; index < run->dwarf->input.faults.count; index++) {
        const dwarf_fault *fault = &run->dwarf->input.faults.items[index];
        const bool is_difference =
            fault->kind == FAULT_LENGTH && dwarf_reference_at(run->dwarf, fault->place).id;

        if ((is_difference ? FAULT_VALUE : fault->kind) != kind)
            continue;
        const ptx_node node = dwarf_origin_of(run->dwarf, fault->place);
        lint_report(lint, node.id ? node : lint->module->root, "%s",
                    kind == FAULT_LENGTH ? fault->message : fault_description(lint->memory, fault));
    }
}
