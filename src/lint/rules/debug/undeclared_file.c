#include <inttypes.h>

#include "lint/lint.h"
#include "resolve/literal.h"

static void check(lint_context *lint)
{
    const ptx_symbols *symbols = lint->symbols;

    for (size_t i = 0; i < symbols->first_file_uses.count; i++) {
        const ptx_node file = symbols->first_file_uses.items[i];
        const uint64_t index = literal_integer(lint->module, file);

        if (!ptx_symbols_file(symbols, index).id)
            lint_report(lint, file,
                        "no '.file' declares file %" PRIu64 ", so its lines have no source", index);
    }
}

const lint_rule lint_undeclared_file = {
    .name = "undeclared-file",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "A .loc names a file index that no .file declares",
    .explanation = "ptxas accepts the `.loc`, but debuggers and profilers cannot tell which source "
                   "file its code came from. Only the first `.loc` with each index is reported.\n\n"
                   "The `.file` may stand anywhere in the module, before or after the `.loc`.",
    .bad_example = ".file 1 \"main.cu\"\n"
                   ".visible .entry k()\n"
                   "{\n"
                   "    .loc 2 14 5\n"
                   "    ret;\n"
                   "}\n",
    .good_example = ".file 1 \"main.cu\"\n"
                    ".file 2 \"helpers.cuh\"\n"
                    ".visible .entry k()\n"
                    "{\n"
                    "    .loc 2 14 5\n"
                    "    ret;\n"
                    "}\n",
    .check_module = check,
};
