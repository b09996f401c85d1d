#include "dwarf/read/outline.h"

#include <dwarf.h>
#include <inttypes.h>
#include <stdlib.h>

#include "dwarf/read/names.h"
#include "support/map.h"

typedef struct measurer {
    dwarf_input *input;
    outline shape;
    cursor abbreviations;
    /* Of the current unit: */
    unit_outline unit;
    map codes;           /* the code of an abbreviation -> the offset of its tag */
    map users;           /* an attribute -> the tag's offset in the last abbreviation with it */
    VECTOR(size_t) open; /* the DIEs whose children have not ended */
} measurer;

static byte_place in_abbreviations(size_t offset)
{
    return (byte_place){".debug_abbrev", offset};
}

/* False for a form that DWARF 4 does not have. */
static bool skip_value(const unit_outline *unit, uint64_t form, cursor *in)
{
    static const uint8_t fixed_sizes[] = {
        [DW_FORM_data1] = 1, [DW_FORM_data2] = 2,   [DW_FORM_data4] = 4, [DW_FORM_data8] = 8,
        [DW_FORM_ref1] = 1,  [DW_FORM_ref2] = 2,    [DW_FORM_ref4] = 4,  [DW_FORM_ref8] = 8,
        [DW_FORM_flag] = 1,  [DW_FORM_ref_sig8] = 8};

    if (form < COUNT_OF(fixed_sizes) && fixed_sizes[form] != 0)
        cursor_take(in, fixed_sizes[form]);
    else if (form == DW_FORM_addr || (form == DW_FORM_ref_addr && unit->version == 2))
        cursor_take(in, unit->address_size);
    else if (form == DW_FORM_strp || form == DW_FORM_sec_offset || form == DW_FORM_ref_addr)
        cursor_take(in, unit->offset_size);
    else if (form == DW_FORM_udata || form == DW_FORM_sdata || form == DW_FORM_ref_udata)
        read_uleb(in);
    else if (form == DW_FORM_string)
        read_string(in);
    else if (form == DW_FORM_block || form == DW_FORM_exprloc)
        cursor_take(in, read_uleb(in));
    else if (form == DW_FORM_block1 || form == DW_FORM_block2 || form == DW_FORM_block4)
        cursor_take(in, read_integer(in, form == DW_FORM_block1   ? 1
                                         : form == DW_FORM_block2 ? 2
                                                                  : 4));
    else
        return form == DW_FORM_flag_present;
    return true;
}

static bool check_attribute_list(measurer *state, cursor *in, uint32_t owner)
{
    for (;;) {
        const byte_place name_place = in_abbreviations(in->at);
        const uint64_t name = read_uleb(in);
        const byte_place form_place = in_abbreviations(in->at);
        const uint64_t form = read_uleb(in);
        if (in->overrun || (name == 0 && form == 0))
            return true;
        if (name == 0 || name > DW_AT_hi_user)
            return input_fault(state->input, name_place, "0x%" PRIx64 " is not an attribute", name);
        if (form != DW_FORM_indirect && !skip_value(&state->unit, form, &(cursor){0}))
            return input_fault(state->input, form_place,
                               "0x%" PRIx64 " is not a form of DWARF 2 to 4", form);
        uint32_t *user = map_slot(state->input->faults->memory, &state->users, name);
        if (*user == owner)
            return input_fault(state->input, name_place, "the abbreviation has %s twice",
                               attribute_name(name));
        *user = owner;
    }
}

static bool check_abbreviation(measurer *state, cursor *in, uint64_t code, size_t start)
{
    uint32_t *entry = map_slot(state->input->faults->memory, &state->codes, code);

    if (*entry != 0)
        return input_fault(state->input, in_abbreviations(start),
                           "abbreviation %" PRIu64 " is defined twice", code);
    *entry = (uint32_t)in->at;
    const uint64_t tag = read_uleb(in);
    if (!in->overrun && (tag == 0 || tag > DW_TAG_hi_user))
        return input_fault(state->input, in_abbreviations(*entry), "0x%" PRIx64 " is not a tag",
                           tag);
    if (read_integer(in, 1) > DW_CHILDREN_yes)
        return input_fault(state->input, in_abbreviations(in->at - 1),
                           "expected 0 or 1, for whether the DIE has children");
    return check_attribute_list(state, in, *entry);
}

static bool read_abbreviations(measurer *state, size_t offset)
{
    cursor in = cursor_at(state->abbreviations, offset);

    map_clear(&state->codes);
    map_clear(&state->users);
    for (uint64_t code, start = in.at; (code = read_uleb(&in)) != 0; start = in.at) {
        if (!check_abbreviation(state, &in, code, (size_t)start))
            return false;
    }
    input_spend(state->input, in.at - offset);
    return !in.overrun || input_fault(state->input, in_abbreviations(in.end - 1),
                                      "the abbreviations are cut short: a final 0 is missing");
}

static bool skip_attributes(measurer *state, cursor *in, cursor list)
{
    for (uint64_t name; (name = read_uleb(&list)) != 0;) {
        const byte_place where = in_info(in->at < in->end ? in->at : in->end - 1);
        const uint64_t form = read_uleb(&list);
        input_spend(state->input, 1);
        if (!skip_value(&state->unit, form == DW_FORM_indirect ? read_uleb(in) : form, in))
            return input_fault(state->input, where, "%s has an unknown form", attribute_name(name));
        if (in->overrun)
            return input_fault(state->input, where, "%s runs past the end of the unit",
                               attribute_name(name));
    }
    return true;
}

static bool measure_die(measurer *state, cursor *in)
{
    arena *memory = state->input->faults->memory;
    const size_t offset = in->at, depth = state->open.count;
    const uint64_t code = read_uleb(in);

    if (code == 0 && depth > 0 && !in->overrun) {
        state->shape.dies.items[VECTOR_POP(&state->open)].end = (uint32_t)in->at;
        return true;
    }
    if (map_get(&state->codes, code) == 0)
        return input_fault(
            state->input, in_info(offset),
            "a DIE has abbreviation %" PRIu64 ", which .debug_abbrev does not define", code);
    cursor abbreviation = cursor_at(state->abbreviations, map_get(&state->codes, code));
    const uint32_t tag = (uint32_t)read_uleb(&abbreviation);
    const bool has_children = read_integer(&abbreviation, 1);
    if (depth == 0 && tag != DW_TAG_compile_unit && tag != DW_TAG_partial_unit)
        return input_fault(state->input, in_info(offset),
                           "a unit starts with %s, not with DW_TAG_compile_unit", tag_name(tag));
    if (!skip_attributes(state, in, abbreviation))
        return false;
    if (has_children)
        VECTOR_PUSH(memory, &state->open, state->shape.dies.count);
    VECTOR_PUSH(
        memory, &state->shape.dies,
        (die_outline){(uint32_t)offset, has_children ? 0 : (uint32_t)in->at, (uint32_t)depth, tag});
    return true;
}

/* The root and all under it. */
static bool measure_tree(measurer *state, cursor *in)
{
    do {
        if (!cursor_has_more(in)) {
            const die_outline *open = &state->shape.dies.items[VECTOR_LAST(&state->open)];
            return input_fault(state->input, in_info(in->end - 1),
                               "the unit ends without the 0 that closes the children of %s at 0x%x",
                               tag_name(open->tag), open->offset);
        }
        if (!measure_die(state, in))
            return false;
        state->shape.measured = in->at;
    } while (state->open.count > 0);
    return true;
}

static bool check_padding(measurer *state, cursor in)
{
    while (cursor_has_more(&in)) {
        if (read_integer(&in, 1) != 0)
            return input_fault(state->input, in_info(in.at - 1),
                               "this follows the 0 that closed the unit's DIEs");
    }
    return true;
}

static bool read_header(measurer *state, cursor *in)
{
    dwarf_input *input = state->input;
    unit_outline *unit = &state->unit;
    const size_t version_at = in->at;

    unit->version = (unsigned)read_integer(in, 2);
    const uint64_t table = read_integer(in, unit->offset_size);
    unit->address_size = (size_t)read_integer(in, 1);
    if (!cursor_has_more(in))
        return input_fault(input, in_info(unit->offset),
                           "a unit starts here, but has no room for DIEs");
    if (unit->version == 5) {
        input->receive(input->context, PTX_WARNING, in_info(version_at),
                       "only DWARF 2 to 4 can be read, and this unit has version 5");
        return false;
    }
    if (unit->version < 2 || unit->version > 4)
        return input_fault(input, in_info(version_at), "%u is not a version of DWARF",
                           unit->version);
    if (table >= state->abbreviations.end)
        return input_fault(input, in_info(version_at + 2),
                           "the abbreviations would be at 0x%" PRIx64
                           ", but .debug_abbrev has %zu bytes",
                           table, state->abbreviations.end);
    if (unit->address_size != 4 && unit->address_size != 8)
        return input_fault(input, in_info(in->at - 1), "an address takes 4 or 8 bytes, not %zu",
                           unit->address_size);
    return read_abbreviations(state, (size_t)table);
}

static bool is_end_or_unit(cursor section)
{
    size_t offset_size;

    if (!cursor_has_more(&section))
        return !section.overrun;
    cursor unit = cursor_take_unit(&section, &offset_size);
    const uint64_t version = read_integer(&unit, 2);
    return version >= 2 && version <= 5;
}

/* A length that leads nowhere is not trusted: the DIEs then show where the unit ends. */
static bool measure_unit(measurer *state, cursor *section)
{
    unit_outline *unit = &state->unit;

    unit->offset = section->at;
    cursor in = cursor_take_unit(section, &unit->offset_size);
    const cursor stated = in;
    if (!is_end_or_unit(*section))
        in = (cursor){in.bytes, in.at, section->end, false};
    if (!read_header(state, &in))
        return false;

    const bool is_sound = measure_tree(state, &in);
    const bool fits = !stated.overrun && (!is_sound || in.at <= stated.end);
    unit->length = (is_sound && fits ? stated.end : in.end) - stated.at;
    unit->length_at = stated.at - unit->offset_size;
    VECTOR_PUSH(state->input->faults->memory, &state->shape.units, *unit);
    if (!fits)
        return input_fault(state->input, in_info(unit->length_at),
                           "the unit's length is %" PRIu64 ", but %s %zu bytes",
                           load_integer(in.bytes + unit->length_at, unit->offset_size),
                           is_sound ? "it takes" : "the section has only another",
                           (is_sound ? in.at : in.end) - stated.at);
    return is_sound && check_padding(state, (cursor){in.bytes, in.at, stated.end, false});
}

outline outline_read(dwarf_input *input)
{
    measurer state = {input, .abbreviations = input->sections.abbrev};
    cursor section = input->sections.info;

    state.shape.is_whole = true;
    while (state.shape.is_whole && cursor_has_more(&section))
        state.shape.is_whole = measure_unit(&state, &section);
    return state.shape;
}

static int compare_offsets(const void *offset, const void *entry)
{
    return COMPARE(*(const uint64_t *)offset, ((const die_outline *)entry)->offset);
}

const die_outline *outline_find(const outline *shape, uint64_t offset)
{
    return bsearch(&offset, shape->dies.items, shape->dies.count, sizeof(die_outline),
                   compare_offsets);
}
