#include "lint/lint.h"
#include "resolve/literal.h"

/* The names that are declared somewhere, although a section cannot refer to them: the parameters
 * of prototypes, and the elements of ranges inside functions. */
typedef struct declared_names {
    bool is_made;
    map plain;
    map ranges; /* a prefix to its greatest count */
} declared_names;

static void collect_names(lint_context *lint, declared_names *names)
{
    for (uint32_t id = 1; id < lint->symbols->symbols.count; id++) {
        const symbol_entry *symbol = symbol_at(lint->symbols, id);
        const bool is_range = symbol_is_range(lint->symbols, symbol);
        const uint32_t count = is_range ? symbol->index : 1;
        uint32_t *slot =
            map_slot(lint->memory, is_range ? &names->ranges : &names->plain, symbol->name);

        *slot = count > *slot ? count : *slot;
    }
    names->is_made = true;
}

static bool is_declared(lint_context *lint, declared_names *names, ptx_node name)
{
    const char *text = node_text(lint->module, name);
    size_t length = node_text_length(lint->module, name);
    uint64_t index = 0;

    if (!names->is_made)
        collect_names(lint, names);
    if (map_get(&names->plain, node_atom(lint->module, name)))
        return true;
    while (length > 0 && is_digit(text[length - 1]))
        length--;
    for (const char *digit = text + length; *digit && index <= UINT32_MAX; digit++)
        index = index * 10 + (uint64_t)(*digit - '0');
    return text[length] &&
           index < map_get(&names->ranges, atom_find(&lint->module->atoms, text, length));
}

static void check_data(lint_context *lint, declared_names *names, ptx_node data)
{
    FOR_EACH_DESCENDANT(node, lint->module, data) {
        if (node_kind(lint->module, node) != PTX_NODE_NAME || symbol_of(lint->symbols, node))
            continue;

        const char *name = node_text(lint->module, node);

        /* ptxas makes some sections itself, such as .debug_line. */
        if (name[0] != '.' && !is_declared(lint, names, node))
            lint_report(lint, node, "debug data refers to '%s', which the module never defines",
                        name);
    }
}

static void check(lint_context *lint)
{
    const ptx_module *module = lint->module;
    declared_names names = {0};

    if (!lint->symbols->has_unbound_data_names)
        return;
    FOR_EACH_CHILD(statement, module, module->root) {
        if (node_kind(module, statement) != PTX_NODE_SECTION &&
            node_kind(module, statement) != PTX_NODE_DWARF)
            continue;
        FOR_EACH_CHILD(data, module, statement) {
            if (node_kind(module, data) == PTX_NODE_DATA)
                check_data(lint, &names, data);
        }
    }
}

const lint_rule lint_undefined_debug_label = {
    .name = "undefined-debug-label",
    .group = LINT_DEBUG_INFO,
    .is_default = true,
    .summary = "Debug data names a symbol that the module never defines",
    .explanation = "ptxas accepts the name, so the address range or location that it stands for is "
                   "wrong in the debugger. This happens when a pass drops or renames a label after "
                   "the debug sections were written.\n\n"
                   "Section names such as `.debug_line`, forward references, and the labels, "
                   "parameters and variables of any function all count as defined.",
    .bad_example = ".visible .entry k()\n"
                   "{\n"
                   "$L_begin:\n"
                   "    ret;\n"
                   "}\n"
                   ".section .debug_ranges\n"
                   "{\n"
                   "    .b64 $L_begin\n"
                   "    .b64 $L_end\n"
                   "}\n",
    .good_example = ".visible .entry k()\n"
                    "{\n"
                    "$L_begin:\n"
                    "    ret;\n"
                    "$L_end:\n"
                    "}\n"
                    ".section .debug_ranges\n"
                    "{\n"
                    "    .b64 $L_begin\n"
                    "    .b64 $L_end\n"
                    "}\n",
    .check_module = check,
};
