#include "dwarf/read/abbreviations.h"

#include <inttypes.h>

static byte_place here(size_t offset)
{
    return place_in(DEBUG_ABBREV, offset);
}

static bool read_layouts(abbreviation_tables *tables, dwarf_input *input, cursor *in)
{
    for (;;) {
        const byte_place name_place = here(in->at);
        const uint64_t name = read_uleb(in);
        const byte_place form_place = here(in->at);
        const uint64_t form = read_uleb(in);
        if (in->overrun || (name == 0 && form == 0))
            return true;
        if (name == 0 || name > DW_AT_hi_user)
            return input_fault(input, FAULT_STRUCTURE, name_place,
                               "0x%" PRIx64 " is not an attribute", name);
        if (!known_form_name(form))
            return input_fault(input, FAULT_STRUCTURE, form_place,
                               "0x%" PRIx64 " is not a form of DWARF 2 to 5", form);
        uint32_t *user = map_slot(input->memory, &tables->users, name);
        if (*user == tables->all.count)
            return input_fault(input, FAULT_STRUCTURE, name_place, "the abbreviation has %s twice",
                               attribute_name(name));
        *user = (uint32_t)tables->all.count;
        VECTOR_PUSH(
            input->memory, &tables->layouts,
            (attribute_layout){(uint16_t)name, (uint8_t)form, .form_offset = form_place.offset,
                               .constant = form == DW_FORM_implicit_const ? read_sleb(in) : 0});
        VECTOR_LAST(&tables->all).count++;
        VECTOR_LAST(&tables->all).has_code |= name == DW_AT_low_pc || name == DW_AT_ranges;
    }
}

static bool read_abbreviation(abbreviation_tables *tables, dwarf_input *input, cursor *in,
                              uint64_t key)
{
    const byte_place tag_place = here(in->at);
    const uint64_t tag = read_uleb(in);

    if (!in->overrun && (tag == 0 || tag > DW_TAG_hi_user))
        return input_fault(input, FAULT_STRUCTURE, tag_place, "0x%" PRIx64 " is not a tag", tag);
    const uint64_t children = read_integer(in, 1);
    if (children > DW_CHILDREN_yes)
        return input_fault(input, FAULT_STRUCTURE, here(in->at - 1),
                           "expected 0 or 1, for whether the DIE has children");
    VECTOR_PUSH(
        input->memory, &tables->all,
        (abbreviation){key, (uint32_t)tag, children, .first = (uint32_t)tables->layouts.count});
    return read_layouts(tables, input, in);
}

bool abbreviations_read(abbreviation_tables *tables, dwarf_input *input, uint32_t offset)
{
    cursor in = cursor_at(input->sections[DEBUG_ABBREV], offset);

    tables->first = map_get(&tables->firsts, offset);
    if (tables->first)
        return true;
    tables->first = (uint32_t)tables->all.count + 1;
    for (uint64_t code, start = in.at; (code = read_uleb(&in)) != 0; start = in.at) {
        const uint64_t key = map_pair(offset, (uint32_t)code);
        uint32_t *number = map_slot(input->memory, &tables->numbers, key);
        if (*number != 0 || code > UINT32_MAX)
            return input_fault(input, FAULT_STRUCTURE, here(start), "abbreviation %" PRIu64 " %s",
                               code, *number != 0 ? "is defined twice" : "has too high a number");
        *number = (uint32_t)tables->all.count + 1;
        if (!read_abbreviation(tables, input, &in, key))
            return false;
    }
    if (in.overrun)
        return input_fault(input, FAULT_STRUCTURE, here(in.end - 1),
                           "the abbreviations are cut short: a final 0 is missing");
    *map_slot(input->memory, &tables->firsts, offset) = tables->first;
    /* Tables may overlap, and each byte of one takes several in memory. */
    return input_spend(input, sizeof(attribute_layout) * (in.at - offset));
}
