#include "lint/dwarf_faults.h"

static void check(lint_context *lint)
{
    lint_report_dwarf(lint, FAULT_ADDRESS_CLASS);
}

const lint_rule lint_dwarf_address_class = {
    .name = "dwarf-address-class",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "A variable's DW_AT_address_class is missing or wrong",
    .explanation =
        "cuda-gdb takes a variable's state space from `DW_AT_address_class`, and otherwise reads "
        "generic memory. A register needs 2, `.local` 6, `.param` 7 and `.shared` 8. `.const` has "
        "4 and `.global` 5, but their addresses are also generic ones.\n\nOnly plain locations are "
        "judged: a register, or a variable with an offset. nvcc gives no class to a variable with "
        "a location list, so there only a wrong one is reported.",
    .bad_example = ".shared .u32 count;\n"
                   ".section .debug_abbrev\n"
                   "{\n"
                   "    .b8 1, 17, 1, 0, 0 // a unit\n"
                   "    .b8 2, 52, 0, 2, 10, 0, 0 // a variable, with its location\n"
                   "    .b8 0\n"
                   "}\n"
                   ".section .debug_info\n"
                   "{\n"
                   "    .b32 20\n"
                   "    .b16 2\n"
                   "    .b32 .debug_abbrev\n"
                   "    .b8 8\n"
                   "    .b8 1, 2, 9, 3\n"
                   "    .b64 count\n"
                   "    .b8 0\n"
                   "}\n",
    .good_example = ".shared .u32 count;\n"
                    ".section .debug_abbrev\n"
                    "{\n"
                    "    .b8 1, 17, 1, 0, 0 // a unit\n"
                    "    .b8 2, 52, 0, 2, 10, 51, 11, 0, 0 // and with its class\n"
                    "    .b8 0\n"
                    "}\n"
                    ".section .debug_info\n"
                    "{\n"
                    "    .b32 21\n"
                    "    .b16 2\n"
                    "    .b32 .debug_abbrev\n"
                    "    .b8 8\n"
                    "    .b8 1, 2, 9, 3\n"
                    "    .b64 count\n"
                    "    .b8 8, 0\n"
                    "}\n",
    .check_module = check,
};
