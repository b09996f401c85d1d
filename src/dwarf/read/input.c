#include "dwarf/read/input.h"

#include <inttypes.h>

static const char *const section_names[DEBUG_SECTION_COUNT] = {[DEBUG_NONE] = "",
                                                               [DEBUG_ABBREV] = ".debug_abbrev",
                                                               [DEBUG_INFO] = ".debug_info",
                                                               [DEBUG_LOC] = ".debug_loc",
                                                               [DEBUG_LOCLISTS] = ".debug_loclists",
                                                               [DEBUG_RANGES] = ".debug_ranges",
                                                               [DEBUG_RNGLISTS] = ".debug_rnglists",
                                                               [DEBUG_PUBNAMES] = ".debug_pubnames",
                                                               [DEBUG_PUBTYPES] = ".debug_pubtypes",
                                                               [DEBUG_ARANGES] = ".debug_aranges",
                                                               [DEBUG_ADDR] = ".debug_addr",
                                                               [DEBUG_STR_OFFSETS] =
                                                                   ".debug_str_offsets",
                                                               [DEBUG_STR] = ".debug_str",
                                                               [DEBUG_LINE_STR] = ".debug_line_str",
                                                               [DEBUG_LINE] = ".debug_line"};

const char *dwarf_section_name(dwarf_section section)
{
    return section_names[section];
}

dwarf_section dwarf_section_named(const char *name)
{
    dwarf_section section = DEBUG_SECTION_COUNT - 1;

    while (section != DEBUG_NONE && strcmp(section_names[section], name) != 0)
        section--;
    return section;
}

bool input_fault(dwarf_input *input, fault_kind kind, byte_place where, const char *format, ...)
{
    uint32_t *number =
        map_slot(input->memory, &input->faulty_places, map_pair(where.section, where.offset));
    va_list arguments;

    if (*number != 0)
        return false;
    va_start(arguments, format);
    const dwarf_fault fault = {kind, where, arena_vformat(input->memory, format, arguments)};
    va_end(arguments);
    VECTOR_PUSH(input->memory, &input->faults, fault);
    *number = (uint32_t)input->faults.count;
    return false;
}

bool input_exhaust(dwarf_input *input)
{
    input->is_exhausted = true;
    return input_fault(input, FAULT_LIMIT, place_in(DEBUG_NONE, 0),
                       "the DIEs share so much that they stand for over %d times their size",
                       WORK_PER_BYTE);
}

const char *fault_description(arena *memory, const dwarf_fault *fault)
{
    if (fault->place.section == DEBUG_NONE)
        return fault->message;
    return arena_format(memory, "%s (at %s+0x%" PRIx32 ")", fault->message,
                        dwarf_section_name(fault->place.section), fault->place.offset);
}
