#include "dwarf/read/lists.h"

#include <inttypes.h>

typedef enum entry_outcome {
    ENTRY_RANGE,
    ENTRY_BASE,
    ENTRY_LAST
} entry_outcome;

static bool holds_locations(const list_reader *reader)
{
    return reader->section == DEBUG_LOC || reader->section == DEBUG_LOCLISTS;
}

list_reader list_open(const die_reader *dies, const attribute *list)
{
    const bool is_new = dies->unit.format.version >= 5;
    const dwarf_section section = list->class == VALUE_RANGE_LIST
                                      ? (is_new ? DEBUG_RNGLISTS : DEBUG_RANGES)
                                      : (is_new ? DEBUG_LOCLISTS : DEBUG_LOC);
    const cursor in = cursor_at(dies->input->sections[section], list->number.value);

    if (!cursor_has_more(&in))
        input_fault(dies->input, FAULT_VALUE, list->place,
                    "%s is 0x%" PRIx64 ", but %s has %zu bytes", attribute_name(list->name),
                    list->number.value, dwarf_section_name(section), in.end);
    return (list_reader){
        dies, section, list->number.value, in, dies->unit.base_address, !cursor_has_more(&in)};
}

list_reader list_open_code(const die_reader *dies)
{
    const attribute *list = dies_attribute(dies, DW_AT_ranges, VALUE_RANGE_LIST);

    return list ? list_open(dies, list) : (list_reader){.dies = dies};
}

static bool read_own_range(const die_reader *dies, list_entry *entry)
{
    const attribute *low = dies_attribute(dies, DW_AT_low_pc, VALUE_ADDRESS);

    if (!low)
        return false;
    const attribute *length = dies_attribute(dies, DW_AT_high_pc, VALUE_NUMBER);
    const attribute *high = length ? length : dies_attribute(dies, DW_AT_high_pc, VALUE_ADDRESS);
    if (!high)
        return false;
    *entry = (list_entry){.start.offset = low->number, .end.offset = high->number};
    if (length)
        entry->end.base = low->number;
    return true;
}

static placed_number read_address(list_reader *reader)
{
    const byte_place place = place_in(reader->section, reader->in.at);

    return (placed_number){read_integer(&reader->in, reader->dies->unit.format.address_size),
                           place};
}

static placed_number read_number(list_reader *reader)
{
    const byte_place place = place_in(reader->section, reader->in.at);

    return (placed_number){read_uleb(&reader->in), place};
}

static placed_number read_indexed_address(list_reader *reader)
{
    placed_number found = read_number(reader);

    if (!reader->in.overrun && !unit_table_entry(reader->dies->input, &reader->dies->unit,
                                                 DEBUG_ADDR, found.value, found.place, &found))
        reader->has_ended = true;
    return found;
}

static entry_outcome read_pair(list_reader *reader, list_entry *entry)
{
    const placed_number start = read_address(reader), end = read_address(reader);

    if (start.value == 0 && end.value == 0)
        return ENTRY_LAST;
    if (start.value == UINT64_MAX >> (64 - 8 * reader->dies->unit.format.address_size)) {
        reader->base = end;
        return ENTRY_BASE;
    }
    entry->start = (code_address){reader->base, start};
    entry->end = (code_address){reader->base, end};
    return ENTRY_RANGE;
}

static entry_outcome read_tagged_entry(list_reader *reader, list_entry *entry)
{
    const byte_place place = place_in(reader->section, reader->in.at);
    const unsigned written = (unsigned)read_integer(&reader->in, 1);
    /* A range list has the kinds of a location list, less the default. */
    const unsigned kind = written + (!holds_locations(reader) && written >= DW_RLE_base_address);
    placed_number (*const read)(list_reader *) =
        kind < DW_LLE_offset_pair ? read_indexed_address : read_address;

    switch (kind) {
    case DW_LLE_end_of_list:
        return ENTRY_LAST;
    case DW_LLE_base_addressx:
    case DW_LLE_base_address:
        reader->base = read(reader);
        return ENTRY_BASE;
    case DW_LLE_startx_endx:
    case DW_LLE_start_end:
        entry->start.offset = read(reader);
        entry->end.offset = read(reader);
        return ENTRY_RANGE;
    case DW_LLE_startx_length:
    case DW_LLE_start_length:
        entry->start.offset = read(reader);
        entry->end = (code_address){entry->start.offset, read_number(reader)};
        return ENTRY_RANGE;
    case DW_LLE_offset_pair:
        entry->start = (code_address){reader->base, read_number(reader)};
        entry->end = (code_address){reader->base, read_number(reader)};
        return ENTRY_RANGE;
    case DW_LLE_default_location:
        entry->is_default = true;
        return ENTRY_RANGE;
    default:
        input_fault(reader->dies->input, FAULT_VALUE, place, "%u is not a kind of list entry",
                    written);
        return ENTRY_LAST;
    }
}

static entry_outcome read_entry(list_reader *reader, list_entry *entry)
{
    dwarf_input *input = reader->dies->input;
    cursor *in = &reader->in;
    const bool is_tagged = reader->dies->unit.format.version >= 5;

    *entry = (list_entry){0};
    const entry_outcome outcome =
        is_tagged ? read_tagged_entry(reader, entry) : read_pair(reader, entry);
    if (in->overrun) {
        input_fault(input, FAULT_VALUE, place_in(reader->section, in->end - 1),
                    "the %s list at 0x%" PRIx64 " does not end with %s",
                    holds_locations(reader) ? "location" : "range", reader->offset,
                    is_tagged ? "a zero" : "two zeros");
        return ENTRY_LAST;
    }
    if (outcome != ENTRY_RANGE || !holds_locations(reader))
        return outcome;
    const byte_place place = place_in(reader->section, in->at < in->end ? in->at : in->end - 1);
    entry->expression = cursor_take(in, is_tagged ? read_uleb(in) : read_integer(in, 2));
    if (!in->overrun)
        return ENTRY_RANGE;
    input_fault(input, FAULT_VALUE, place, "the location runs past the end of the section");
    return ENTRY_LAST;
}

bool list_next(list_reader *reader, list_entry *entry)
{
    if (reader->section == DEBUG_NONE && !reader->has_ended) {
        reader->has_ended = true;
        return read_own_range(reader->dies, entry);
    }
    while (!reader->has_ended) {
        const size_t start = reader->in.at;
        const entry_outcome outcome = read_entry(reader, entry);
        if (!input_spend(reader->dies->input, reader->in.at - start) || outcome == ENTRY_LAST)
            reader->has_ended = true;
        if (outcome == ENTRY_RANGE && !reader->has_ended)
            return true;
    }
    return false;
}
