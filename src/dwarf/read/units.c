#include "dwarf/read/units.h"

#include <inttypes.h>

enum {
    FIRST_VERSION = 2,
    LAST_VERSION = 5
};

static byte_place here(size_t offset)
{
    return place_in(DEBUG_INFO, offset);
}

static placed_number read_field(cursor *in, size_t width)
{
    const byte_place place = here(in->at);

    return (placed_number){read_integer(in, width), place};
}

static bool is_version(uint64_t version)
{
    return version >= FIRST_VERSION && version <= LAST_VERSION;
}

static bool read_header(dwarf_input *input, unit_header *unit, cursor *in)
{
    const size_t offset_size = unit->format.offset_size;
    const size_t table_limit = input->sections[DEBUG_ABBREV].end;
    const placed_number version = read_field(in, 2);
    placed_number type = {.value = DW_UT_compile}, table, address_size;

    if (version.value == LAST_VERSION) {
        type = read_field(in, 1);
        address_size = read_field(in, 1);
        table = read_field(in, offset_size);
    } else {
        table = read_field(in, offset_size);
        address_size = read_field(in, 1);
    }
    unit->type = (unsigned)type.value;
    if (!in->overrun && (type.value < DW_UT_compile || type.value > DW_UT_split_type))
        return input_fault(input, FAULT_STRUCTURE, type.place, "%u is not a type of unit",
                           unit->type);
    unit->signature = has_signature(unit->type) ? read_integer(in, 8) : 0;
    unit->type_offset = is_type_unit(unit->type) ? read_integer(in, offset_size) : 0;
    unit->format = (unit_format){(unsigned)version.value, (size_t)address_size.value, offset_size};
    unit->abbreviations = (uint32_t)table.value;

    if (!cursor_has_more(in))
        return input_fault(input, FAULT_STRUCTURE, here(in->end - 1),
                           "the unit at 0x%x ends here, with no room for DIEs", unit->offset);
    if (!is_version(version.value))
        return input_fault(input, FAULT_STRUCTURE, version.place, "%u is not a version of DWARF",
                           unit->format.version);
    if (table.value >= table_limit)
        return input_fault(input, FAULT_STRUCTURE, table.place,
                           "the abbreviations would be at 0x%" PRIx64
                           ", but .debug_abbrev has %zu bytes",
                           table.value, table_limit);
    return address_size.value == 4 || address_size.value == 8 ||
           input_fault(input, FAULT_STRUCTURE, address_size.place,
                       "an address takes 4 or 8 bytes, not %" PRIu64, address_size.value);
}

static bool is_end_or_unit(cursor section)
{
    size_t offset_size;

    if (!cursor_has_more(&section))
        return !section.overrun;
    cursor unit = cursor_take_unit(&section, &offset_size);
    unit = (cursor){unit.bytes, unit.at, section.end, false};
    return is_version(read_integer(&unit, 2));
}

bool unit_open(dwarf_input *input, cursor *section, unit_header *unit, cursor *dies)
{
    *unit = (unit_header){.offset = (uint32_t)section->at};
    *dies = unit->stated = cursor_take_unit(section, &unit->format.offset_size);
    if (!is_end_or_unit(*section))
        *dies = (cursor){dies->bytes, dies->at, section->end, false};
    return read_header(input, unit, dies);
}

bool unit_close(dwarf_input *input, const unit_header *unit, cursor dies, bool is_sound)
{
    const cursor stated = unit->stated;
    const size_t length_at = stated.at - unit->format.offset_size;

    if (stated.overrun || (is_sound && dies.at > stated.end))
        return input_fault(input, FAULT_LENGTH, here(length_at),
                           "the unit's length is %" PRIu64 ", but %s %zu bytes",
                           load_integer(dies.bytes + length_at, unit->format.offset_size),
                           is_sound ? "it takes" : "the section has only another",
                           (is_sound ? dies.at : dies.end) - stated.at);
    for (size_t at = dies.at; is_sound && at < stated.end; at++) {
        if (dies.bytes[at] != 0)
            return input_fault(input, FAULT_STRUCTURE, here(at),
                               "this follows the 0 that closed the unit's DIEs");
    }
    return is_sound;
}

bool unit_table_entry(dwarf_input *input, const unit_header *unit, dwarf_section table,
                      uint64_t index, byte_place user, placed_number *entry)
{
    const size_t width = table == DEBUG_ADDR ? unit->format.address_size : unit->format.offset_size;
    const uint64_t base = table == DEBUG_ADDR          ? unit->address_table
                          : table == DEBUG_STR_OFFSETS ? unit->string_table
                          : table == DEBUG_RNGLISTS    ? unit->range_table
                                                       : unit->location_table;
    cursor in = cursor_at(input->sections[table], base);

    if (base == 0)
        return input_fault(input, FAULT_VALUE, user,
                           "this is an index into %s, but the unit has no base for that section",
                           dwarf_section_name(table));
    if (index >= (in.end - in.at) / width)
        return input_fault(input, FAULT_VALUE, user, "index %" PRIu64 " lies past the end of %s",
                           index, dwarf_section_name(table));
    cursor_take(&in, index * width);
    entry->place = place_in(table, in.at);
    entry->value = read_integer(&in, width);
    /* The offset of a list counts from its table. */
    entry->value += table == DEBUG_RNGLISTS || table == DEBUG_LOCLISTS ? base : 0;
    return true;
}
