#include "lint/dwarf_faults.h"

static void check(lint_context *lint)
{
    lint_report_dwarf(lint, FAULT_LENGTH);
}

const lint_rule lint_bad_dwarf_length = {
    .name = "bad-dwarf-length",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "The length of a DWARF unit does not match its data",
    .explanation = "A unit in `.debug_info`, `.debug_pubnames`, `.debug_pubtypes` or "
                   "`.debug_aranges` opens with the number of bytes that follow the length itself. "
                   "ptxas copies it unchecked, and a debugger then drops the unit or misreads what "
                   "comes after it. A constant 32-bit length is reported when it ends neither at "
                   "the end of the section nor at the header of another unit.\n\n"
                   "A length that is the difference of two labels is left to `bad-dwarf`.",
    .bad_example = ".section .debug_pubnames\n"
                   "{\n"
                   "    .b32 18\n"
                   "    .b8 2, 0\n"
                   "    .b32 .debug_info\n"
                   "    .b32 46\n"
                   "    .b32 0\n"
                   "}\n",
    .good_example = ".section .debug_pubnames\n"
                    "{\n"
                    "    .b32 14\n"
                    "    .b8 2, 0\n"
                    "    .b32 .debug_info\n"
                    "    .b32 46\n"
                    "    .b32 0\n"
                    "}\n",
    .check_module = check,
};
