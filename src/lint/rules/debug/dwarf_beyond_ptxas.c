#include "lint/dwarf_faults.h"

static void check(lint_context *lint)
{
    lint_report_dwarf(lint, FAULT_BEYOND_PTXAS);
}

const lint_rule lint_dwarf_beyond_ptxas = {
    .name = "dwarf-beyond-ptxas",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "ptxas refuses or miscopies DWARF that is itself sound",
    .explanation =
        "For a `debug` target, ptxas reads `.debug_info`. It stops at DWARF 5, at the forms that "
        "DWARF 4 added, at a unit's length that is a difference of labels, and at a difference of "
        "labels in code. Worse, it silently writes 0 for each use of a section's label after the "
        "first.\n\nWrite DWARF 2 or 3, with numbers for lengths and references.",
    .bad_example = ".version 9.2\n"
                   ".target sm_90a, debug\n"
                   ".address_size 64\n"
                   ".section .debug_abbrev\n"
                   "{\n"
                   "    .b8 1, 17, 1, 0, 0 // a unit\n"
                   "    .b8 2, 36, 0, 0, 0 // a base type\n"
                   "    .b8 3, 15, 0, 73, 19, 0, 0 // a pointer, with its type\n"
                   "    .b8 0\n"
                   "}\n"
                   ".section .debug_info\n"
                   "{\n"
                   "    .b32 20\n"
                   "    .b16 2\n"
                   "    .b32 .debug_abbrev\n"
                   "    .b8 8\n"
                   "    .b8 1\n"
                   "type:\n"
                   "    .b8 2, 3\n"
                   "    .b32 type\n"
                   "    .b8 3\n"
                   "    .b32 type\n"
                   "    .b8 0\n"
                   "}\n",
    .good_example = ".version 9.2\n"
                    ".target sm_90a, debug\n"
                    ".address_size 64\n"
                    ".section .debug_abbrev\n"
                    "{\n"
                    "    .b8 1, 17, 1, 0, 0 // a unit\n"
                    "    .b8 2, 36, 0, 0, 0 // a base type\n"
                    "    .b8 3, 15, 0, 73, 19, 0, 0 // a pointer, with its type\n"
                    "    .b8 0\n"
                    "}\n"
                    ".section .debug_info\n"
                    "{\n"
                    "    .b32 20\n"
                    "    .b16 2\n"
                    "    .b32 .debug_abbrev\n"
                    "    .b8 8\n"
                    "    .b8 1, 2, 3\n"
                    "    .b32 12\n"
                    "    .b8 3\n"
                    "    .b32 12\n"
                    "    .b8 0\n"
                    "}\n",
    .check_module = check,
};
