#include "dwarf/check/lengths.h"

#include <inttypes.h>

/* DWARF 5, 7.4, 7.5.1, 7.19 and 7.21: offsets in the header of a unit. */
enum {
    LENGTH_SIZE = 4,
    VERSION_AT = 4,
    ADDRESS_SIZE_AT = 10,
    VERSION_5_ADDRESS_SIZE_AT = 7,
    SHORTEST_HEADER = 11
};

/* The unit's own length is not asked about: if that is wrong, it is the one to report. */
static bool starts_unit(cursor section, uint64_t offset, bool has_address_size)
{
    if (offset + SHORTEST_HEADER > section.end)
        return false;
    const uint8_t *header = section.bytes + offset;
    if (load_integer(header, LENGTH_SIZE) == DWARF64_MARK)
        return true;

    const uint64_t version = load_integer(header + VERSION_AT, 2);
    const uint8_t address_size = header[version == 5 ? VERSION_5_ADDRESS_SIZE_AT : ADDRESS_SIZE_AT];

    return version >= 2 && version <= 5 &&
           (!has_address_size || address_size == 4 || address_size == 8);
}

static void report_length(dwarf_input *input, byte_place where, uint64_t length)
{
    const size_t rest = input->sections[where.section].end - where.offset - LENGTH_SIZE;

    input_fault(input, FAULT_LENGTH, where,
                "the unit's length is %" PRIu64 ", but %s%zu bytes of '%s' follow it%s", length,
                length > rest ? "only " : "", rest, dwarf_section_name(where.section),
                length == rest + LENGTH_SIZE ? "; a length does not count its own 4 bytes"
                : length > rest              ? ""
                                             : ", and no other unit starts where it ends");
}

static void check_section(dwarf_input *input, dwarf_section section, bool has_address_size)
{
    const cursor in = input->sections[section];

    for (uint64_t offset = 0; offset + LENGTH_SIZE <= in.end;) {
        const uint64_t length = load_integer(in.bytes + offset, LENGTH_SIZE);
        const uint64_t end = offset + LENGTH_SIZE + length;

        if (!starts_unit(in, end, has_address_size)) {
            if (end != in.end && length != DWARF64_MARK)
                report_length(input, place_in(section, (size_t)offset), length);
            return;
        }
        offset = end;
    }
}

void check_lengths(dwarf_input *input)
{
    check_section(input, DEBUG_INFO, true);
    check_section(input, DEBUG_ARANGES, true);
    check_section(input, DEBUG_PUBNAMES, false);
    check_section(input, DEBUG_PUBTYPES, false);
}
