#include <inttypes.h>

#include "lint/lint.h"
#include "resolve/literal.h"

static void check_file(lint_context *lint, ptx_node file)
{
    const uint64_t index = literal_integer(lint->module, file);
    map *reported = lint_module_state(lint, sizeof *reported);

    if (!ptx_symbols_file(lint->symbols, index).id &&
        (*map_slot(lint_module_memory(lint), reported, index))++ == 0)
        lint_report(lint, file, "no '.file' declares file %" PRIu64 ", so its lines have no source",
                    index);
}

static void check(lint_context *lint)
{
    const ptx_module *module = lint->module;
    const ptx_node body = node_last_child(module, lint->function->declared->definition);
    atom latest = ATOM_EMPTY;

    for (ptx_node node = body; node.id; node = walk_statements(module, body, node)) {
        if (node_kind(module, node) != PTX_NODE_LOC)
            continue;

        const ptx_node file = node_first_child(module, node);

        if (node_atom(module, file) != latest)
            check_file(lint, file);
        latest = node_atom(module, file);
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
    .check_function = check,
};
