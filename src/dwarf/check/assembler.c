#include "dwarf/check/assembler.h"

static bool is_debug_target(const checker *state)
{
    return (state->data->symbols->target_options & TARGET_DEBUG) != 0;
}

void check_unit_suits_ptxas(checker *state)
{
    const unit_header *unit = &state->dies.unit;
    const byte_place length = place_in(DEBUG_INFO, unit->offset);

    if (!is_debug_target(state))
        return;
    if (unit->format.version >= 5)
        input_fault(state->input, FAULT_BEYOND_PTXAS, place_in(DEBUG_INFO, unit->stated.at),
                    "ptxas cannot read DWARF %u; write DWARF 2 or 3", unit->format.version);
    else if (!unit->stated.overrun && dwarf_reference_at(state->data, length).id)
        input_fault(state->input, FAULT_BEYOND_PTXAS, length,
                    "ptxas stops at a unit's length that is a difference of labels; write the "
                    "number, %zu",
                    unit->stated.end - unit->stated.at);
}

/* One message is enough, as a compiler that uses one such form uses them everywhere. */
static void check_forms(checker *state)
{
    const abbreviation_tables *tables = &state->dies.abbreviations;

    for (size_t index = 0; state->dies.unit.format.version < 5 && index < tables->layouts.count;
         index++) {
        const attribute_layout *layout = &tables->layouts.items[index];
        if (layout->form <= DW_FORM_indirect)
            continue;
        input_fault(state->input, FAULT_BEYOND_PTXAS, place_in(DEBUG_ABBREV, layout->form_offset),
                    "ptxas stops at %s; it knows only the forms of DWARF 2 and 3",
                    known_form_name(layout->form));
        return;
    }
}

static void check_labels(checker *state)
{
    const dwarf_data *data = state->data;
    const reference_list *list = &data->references[DEBUG_INFO];
    map uses = {0};

    for (size_t index = 0; index < list->count; index++) {
        const data_reference *use = &list->items[index];
        const symbol_entry *symbol =
            use->is_place_in_code ? NULL : dwarf_referenced_symbol(data, use);
        const uint8_t kind = symbol ? symbol->declared->kind : PTX_SYMBOL_NONE;

        if (kind != PTX_SYMBOL_LABEL && kind != PTX_SYMBOL_DATA_LABEL)
            continue;

        const byte_place where = place_in(DEBUG_INFO, use->offset);
        const reference_parts parts = dwarf_reference_parts(data, use->operand);

        if (kind == PTX_SYMBOL_LABEL && parts.minus.id)
            input_fault(state->input, FAULT_BEYOND_PTXAS, where,
                        "ptxas stops at a difference of labels in code; write the address");
        else if (kind == PTX_SYMBOL_DATA_LABEL && !parts.minus.id &&
                 ++*map_slot(state->input->memory, &uses, symbol->name) == 2)
            input_fault(state->input, FAULT_BEYOND_PTXAS, where,
                        "ptxas writes 0 for each use of '%s' after the first; write its offset, %u",
                        symbol_name(data->symbols, symbol),
                        map_get(&data->offsets, symbol_id(data->symbols, symbol)));
    }
    map_clear(&uses);
}

void check_data_suits_ptxas(checker *state)
{
    if (!is_debug_target(state))
        return;
    check_forms(state);
    check_labels(state);
}
