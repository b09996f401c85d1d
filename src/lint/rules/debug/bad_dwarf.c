#include "lint/dwarf_faults.h"

static void check(lint_context *lint)
{
    lint_report_dwarf(lint, FAULT_STRUCTURE);
    lint_report_dwarf(lint, FAULT_VALUE);
    lint_report_dwarf(lint, FAULT_LIMIT);
}

const lint_rule lint_bad_dwarf = {
    .name = "bad-dwarf",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "A DIE, location or list in the debug sections is faulty",
    .explanation =
        "ptxas copies most of DWARF unchecked, and a debugger then drops the unit or shows wrong "
        "values. This rule reads DWARF 2 to 5 as `ptx-elf check` does. It finds a broken "
        "structure, a reference to no DIE or to no type, a file that no `.file` declares, a range "
        "that leaves its function, and a location with an unknown operation or an undeclared "
        "register.\n\nIt also reports a register that cuda-gdb cannot find: the name must start "
        "with `%` and have at most eight characters.",
    .bad_example = ".section .debug_abbrev\n"
                   "{\n"
                   "    .b8 1, 17, 1, 0, 0 // a unit\n"
                   "    .b8 2, 36, 0, 0, 0 // a base type\n"
                   "    .b8 3, 15, 0, 73, 19, 0, 0 // a pointer, with its type\n"
                   "    .b8 0\n"
                   "}\n"
                   ".section .debug_info\n"
                   "{\n"
                   "    .b32 15\n"
                   "    .b16 2\n"
                   "    .b32 .debug_abbrev\n"
                   "    .b8 8\n"
                   "    .b8 1, 2, 3\n"
                   "    .b32 11\n"
                   "    .b8 0\n"
                   "}\n",
    .good_example = ".section .debug_abbrev\n"
                    "{\n"
                    "    .b8 1, 17, 1, 0, 0 // a unit\n"
                    "    .b8 2, 36, 0, 0, 0 // a base type\n"
                    "    .b8 3, 15, 0, 73, 19, 0, 0 // a pointer, with its type\n"
                    "    .b8 0\n"
                    "}\n"
                    ".section .debug_info\n"
                    "{\n"
                    "    .b32 15\n"
                    "    .b16 2\n"
                    "    .b32 .debug_abbrev\n"
                    "    .b8 8\n"
                    "    .b8 1, 2, 3\n"
                    "    .b32 12\n"
                    "    .b8 0\n"
                    "}\n",
    .check_module = check,
};
