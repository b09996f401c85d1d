#include "edit/debug/store.h"

#include "dwarf/model/load.h"
#include "dwarf/write/sections.h"
#include "edit/splice.h"

#define STRING_LABEL "$L__name"

static ptx_place module_end(const ptx_module *module)
{
    return ptx_place_last(module, module->root, PTX_FIELD_STATEMENT);
}

bool debug_is_modelled(const ptx_module *module, ptx_node statement)
{
    return node_kind(module, statement) == PTX_NODE_SECTION &&
           dwarf_replaces_section(node_text(module, node_first_child(module, statement)));
}

void debug_store(editor *edit, const dwarf_model *model, unsigned version)
{
    const ptx_module *module = edit->module;

    for (ptx_node part = node_first_child(module, module->root), next; part.id; part = next) {
        next = node_next_sibling(module, part);
        if (debug_is_modelled(module, part))
            splice_out(edit, part);
    }
    if (model->first_unit)
        splice_text(edit, module_end(module), NO_NODE, dwarf_write(edit->scratch, model, version));
}

ptx_node debug_find_section(const ptx_module *module, const char *name)
{
    FOR_EACH_CHILD(part, module, module->root) {
        if (node_kind(module, part) == PTX_NODE_SECTION &&
            strcmp(node_text(module, node_first_child(module, part)), name) == 0)
            return part;
    }
    return NO_NODE;
}

const char *debug_add_string(editor *edit, ptx_node *section, const char *text)
{
    const ptx_module *module = edit->module;
    buffer lines = {.memory = edit->scratch};
    const char *label;

    if (!node_parent(module, *section).id)
        *section = debug_find_section(module, ".debug_str");
    if (!section->id)
        *section = splice_text(edit, module_end(module), NO_NODE, ".section .debug_str\n{\n}\n");
    /* Each label is a new atom, so their count is a number that is seldom taken. */
    size_t number = atom_limit(&module->atoms);
    do
        label = arena_format(edit->scratch, STRING_LABEL "%zu", number++);
    while (atom_find(&module->atoms, label, strlen(label)));

    buffer_format(&lines, "%s:\n.b8 ", label);
    for (; *text != '\0'; text++)
        buffer_format(&lines, "%u,", (uint8_t)*text);
    buffer_char(&lines, '0');
    return node_text(module,
                     splice_text(edit, ptx_place_last(module, *section, PTX_FIELD_STATEMENT),
                                 NO_NODE, buffer_text(&lines)));
}

bool debug_has_only_added_strings(const ptx_module *module, ptx_node section)
{
    return starts_with(node_text(module, node_child(module, section, PTX_FIELD_STATEMENT)),
                       STRING_LABEL);
}
