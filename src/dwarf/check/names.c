#include "dwarf/check/names.h"

/* Clang 19 renames a variable such as `.str` to `_$_str`, but not in its DIEs. */
static bool is_renamed_variable(const dwarf_data *data, const char *name)
{
    const char *renamed = arena_format(data->input.memory, "_$_%s", name + 1);

    return atom_find(&data->module->atoms, renamed, strlen(renamed)) != 0;
}

static bool check_is_defined(dwarf_data *data, byte_place where, ptx_node name)
{
    const char *text = node_text(data->module, name);

    if (symbol_of(data->symbols, name))
        return true;
    if (text[0] != '.')
        return input_fault(&data->input, FAULT_UNDEFINED_NAME, where, "'%s' is not defined", text);
    /* The assembler makes two of them, and without DIEs no debugger reads the rest. */
    return data->input.sections[DEBUG_INFO].end == 0 || strcmp(text, ".debug_line") == 0 ||
           strcmp(text, ".debug_frame") == 0 || is_renamed_variable(data, text) ||
           input_fault(&data->input, FAULT_VALUE, where, "the module has no section '%s'", text);
}

/* The id of the function that a name is, or is a label in; else 0. */
static uint32_t function_of(const dwarf_data *data, ptx_node name)
{
    const symbol_entry *symbol = symbol_of(data->symbols, name);
    const uint8_t kind = symbol ? symbol->declared->kind : PTX_SYMBOL_NONE;

    if (kind == PTX_SYMBOL_KERNEL || kind == PTX_SYMBOL_FUNCTION)
        return symbol_id(data->symbols, symbol);
    return kind == PTX_SYMBOL_LABEL ? symbol->declared->function : 0;
}

static void check_reference(dwarf_data *data, byte_place where, ptx_node operand)
{
    const reference_parts parts = dwarf_reference_parts(data, operand);

    if (!check_is_defined(data, where, parts.name) || !parts.minus.id ||
        !check_is_defined(data, where, parts.minus))
        return;
    /* The names of sections are interned, so equal ones have one address. */
    if (dwarf_section_of(data, parts.name) != dwarf_section_of(data, parts.minus) ||
        function_of(data, parts.name) != function_of(data, parts.minus))
        input_fault(&data->input, FAULT_VALUE, where,
                    "the two names are not in one section or function, so their distance is not "
                    "known");
}

void check_names(dwarf_data *data)
{
    for (dwarf_section section = DEBUG_NONE; section < DEBUG_SECTION_COUNT; section++) {
        const reference_list *list = &data->references[section];
        for (size_t index = 0; index < list->count; index++) {
            if (!list->items[index].symbol)
                check_reference(data, place_in(section, list->items[index].offset),
                                list->items[index].operand);
        }
    }
}
