#include "dwarf/read/dies.h"

#include <inttypes.h>

static byte_place here(size_t offset)
{
    return place_in(DEBUG_INFO, offset);
}

/* Before DWARF 4, expressions had the forms of blocks. */
static value_class class_of_block(unsigned name)
{
    return name == DW_AT_const_value || name == DW_AT_discr_list || name >= DW_AT_lo_user
               ? VALUE_BLOCK
               : VALUE_EXPRESSION;
}

static value_class class_of_offset(unsigned name)
{
    switch (name) {
    case DW_AT_ranges:
        return VALUE_RANGE_LIST;
    case DW_AT_location:
    case DW_AT_frame_base:
    case DW_AT_string_length:
    case DW_AT_return_addr:
    case DW_AT_static_link:
    case DW_AT_use_location:
    case DW_AT_segment:
        return VALUE_LOCATION_LIST;
    default:
        return VALUE_NUMBER;
    }
}

static value_class follow_index(const die_reader *reader, attribute *value, dwarf_section table,
                                value_class class)
{
    return unit_table_entry(reader->input, &reader->unit, table, value->number.value, value->place,
                            &value->number)
               ? class
               : VALUE_FAULTY;
}

static value_class follow_list_index(const die_reader *reader, attribute *value,
                                     dwarf_section table, value_class class)
{
    if (class_of_offset(value->name) == class)
        return follow_index(reader, value, table, class);
    input_fault(reader->input, FAULT_VALUE, value->place, "%s cannot have the form %s",
                attribute_name(value->name), known_form_name(value->form));
    return VALUE_FAULTY;
}

static value_class follow_string(const die_reader *reader, attribute *value, dwarf_section strings)
{
    const cursor section = reader->input->sections[strings];

    value->bytes = string_at(section, value->number.value);
    if (!value->bytes.overrun) {
        input_spend(reader->input, value->bytes.end - value->bytes.at);
        return VALUE_STRING;
    }
    input_spend(reader->input, section.end - value->bytes.at);
    input_fault(reader->input, FAULT_VALUE, value->number.place,
                "%s does not point to a string in %s", attribute_name(value->name),
                dwarf_section_name(strings));
    return VALUE_FAULTY;
}

static value_class follow_unit_offset(const die_reader *reader, attribute *value)
{
    if (value->number.value < reader->in.end - reader->unit.offset) {
        value->number.value += reader->unit.offset;
        return VALUE_REFERENCE;
    }
    input_fault(reader->input, FAULT_VALUE, value->place, "%s points outside its unit",
                attribute_name(value->name));
    return VALUE_FAULTY;
}

/* VALUE_FAULTY if only follow() can tell. */
static value_class class_of(const unit_format *format, unsigned name, unsigned form)
{
    switch (form) {
    case DW_FORM_addr:
        return VALUE_ADDRESS;
    case DW_FORM_ref_addr:
        return VALUE_REFERENCE;
    case DW_FORM_string:
        return VALUE_STRING;
    case DW_FORM_block:
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4:
        return class_of_block(name);
    case DW_FORM_data16:
        return VALUE_BLOCK;
    case DW_FORM_exprloc:
        return VALUE_EXPRESSION;
    case DW_FORM_data4:
    case DW_FORM_data8:
        return format->version < 4 ? class_of_offset(name) : VALUE_NUMBER;
    case DW_FORM_sec_offset:
        return class_of_offset(name);
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_sdata:
    case DW_FORM_udata:
    case DW_FORM_flag:
    case DW_FORM_flag_present:
    case DW_FORM_implicit_const:
        return VALUE_NUMBER;
    default:
        return VALUE_FAULTY;
    }
}

static value_class follow(const die_reader *reader, attribute *value)
{
    switch (value->form) {
    case DW_FORM_addrx:
    case DW_FORM_addrx1:
    case DW_FORM_addrx2:
    case DW_FORM_addrx3:
    case DW_FORM_addrx4:
        return follow_index(reader, value, DEBUG_ADDR, VALUE_ADDRESS);
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
    case DW_FORM_ref_udata:
        return follow_unit_offset(reader, value);
    case DW_FORM_strp:
        return follow_string(reader, value, DEBUG_STR);
    case DW_FORM_line_strp:
        return follow_string(reader, value, DEBUG_LINE_STR);
    case DW_FORM_strx:
    case DW_FORM_strx1:
    case DW_FORM_strx2:
    case DW_FORM_strx3:
    case DW_FORM_strx4:
        return follow_index(reader, value, DEBUG_STR_OFFSETS, VALUE_STRING) == VALUE_STRING
                   ? follow_string(reader, value, DEBUG_STR)
                   : VALUE_FAULTY;
    case DW_FORM_loclistx:
        return follow_list_index(reader, value, DEBUG_LOCLISTS, VALUE_LOCATION_LIST);
    case DW_FORM_rnglistx:
        return follow_list_index(reader, value, DEBUG_RNGLISTS, VALUE_RANGE_LIST);
    default:
        return VALUE_NUMBER;
    }
}

/* Works out what all the DIEs of an abbreviation have in common in the current unit. */
static void prepare(die_reader *reader, abbreviation *shape)
{
    const unit_format *format = &reader->unit.format;

    shape->format = reader->format;
    shape->first_link = shape->links_end = 0;
    for (uint32_t index = 0; index < shape->count; index++) {
        attribute_layout *layout = &reader->abbreviations.layouts.items[shape->first + index];

        layout->width = form_width(format, layout->form) & 15U;
        layout->class = class_of(format, layout->name, layout->form) & 15U;
        if (layout->class == VALUE_FAULTY) {
            shape->first_link = shape->links_end ? shape->first_link : index;
            shape->links_end = index + 1;
        }
    }
}

NOT_INLINED static bool read_attribute(die_reader *reader, const attribute_layout *layout,
                                       attribute *value)
{
    cursor *in = &reader->in;
    const byte_place where = here(in->at < in->end ? in->at : in->end - 1);
    uint64_t form = layout->form;
    value_class class = layout->class;

    if (form == DW_FORM_indirect) {
        form = read_uleb(in);
        if (!known_form_name(form) || form == DW_FORM_indirect || form == DW_FORM_implicit_const)
            return input_fault(reader->input, FAULT_STRUCTURE, where, "%s has an unknown form",
                               attribute_name(layout->name));
        class = class_of(&reader->unit.format, layout->name, (unsigned)form);
    }
    const byte_place place = here(in->at);
    const form_value found = read_form(&reader->unit.format, (unsigned)form, in);

    *value =
        (attribute){layout->name, (unsigned)form, class, place, {found.number, place}, found.bytes};
    /* These two take no bytes here. */
    if (form == DW_FORM_implicit_const || form == DW_FORM_flag_present) {
        value->place = place_in(DEBUG_ABBREV, layout->form_offset);
        value->number = (placed_number){
            form == DW_FORM_flag_present ? 1 : (uint64_t)layout->constant, value->place};
    }
    return !in->overrun ||
           input_fault(reader->input, FAULT_STRUCTURE, where, "%s runs past the end of the unit",
                       attribute_name(layout->name));
}

/* Most attributes are integers of a fixed width, or short blocks. False, with nothing read, for any
 * other, and near the end of the unit. */
static bool read_plain(cursor *in, const attribute_layout *layout, attribute *value)
{
    const byte_place place = here(in->at);

    if (in->end - in->at <= UINT8_MAX || (layout->width == 0 && layout->form != DW_FORM_block1))
        return false;

    const uint64_t bytes = load_integer(in->bytes + in->at, sizeof bytes);

    *value = (attribute){layout->name, layout->form, layout->class, place, .number.place = place};
    if (layout->width == 0) {
        value->bytes = (cursor){in->bytes, in->at + 1, in->at + 1 + (uint8_t)bytes, false};
        in->at = value->bytes.end;
    } else {
        value->number.value = bytes & UINT64_MAX >> (64 - 8 * layout->width);
        in->at += layout->width;
    }
    return true;
}

/* They may come after the attributes that need them. */
static void find_tables(die_reader *reader)
{
    for (size_t index = 0; index < reader->attributes.count; index++) {
        const attribute *each = &reader->attributes.items[index];
        if (each->name == DW_AT_addr_base)
            reader->unit.address_table = each->number.value;
        else if (each->name == DW_AT_str_offsets_base)
            reader->unit.string_table = each->number.value;
        else if (each->name == DW_AT_rnglists_base)
            reader->unit.range_table = each->number.value;
        else if (each->name == DW_AT_loclists_base)
            reader->unit.location_table = each->number.value;
    }
}

static bool read_attributes(die_reader *reader, abbreviation *shape)
{
    const bool is_root = reader->die.depth == 0;
    const uint32_t count = shape->count;

    if (shape->format != reader->format)
        prepare(reader, shape);
    VECTOR_RESERVE(reader->input->memory, &reader->attributes, count);
    attribute *const values = reader->attributes.items;
    const attribute_layout *const layouts = reader->abbreviations.layouts.items;
    for (size_t index = 0, first = shape->first; index < count; index++) {
        if (!read_plain(&reader->in, &layouts[first + index], &values[index]) &&
            !read_attribute(reader, &layouts[first + index], &values[index]))
            return false;
    }
    reader->attributes.count = count;
    if (is_root)
        find_tables(reader);
    for (uint32_t index = shape->first_link, end = shape->links_end; index < end; index++) {
        if (values[index].class == VALUE_FAULTY)
            values[index].class = follow(reader, &values[index]);
    }
    const attribute *base = is_root ? dies_attribute(reader, DW_AT_low_pc, VALUE_ADDRESS) : NULL;
    if (base)
        reader->unit.base_address = base->number;
    return input_spend(reader->input, shape->count);
}

static bool is_unit_tag(uint32_t tag)
{
    return tag == DW_TAG_compile_unit || tag == DW_TAG_partial_unit || tag == DW_TAG_type_unit ||
           tag == DW_TAG_skeleton_unit;
}

static bool read_entry(die_reader *reader)
{
    dwarf_input *input = reader->input;
    cursor *in = &reader->in;
    const uint32_t offset = (uint32_t)in->at, depth = (uint32_t)reader->open.count;

    if (!cursor_has_more(in))
        return input_fault(input, FAULT_STRUCTURE, here(in->end - 1),
                           "the unit ends without the 0 that closes the children of %s at 0x%x",
                           tag_name(VECTOR_LAST(&reader->open).tag),
                           VECTOR_LAST(&reader->open).offset);
    const uint64_t code = read_uleb(in);
    if (code == 0 && depth > 0 && !in->overrun) {
        reader->die = (die_head){offset, .depth = (uint32_t)--reader->open.count};
        return true;
    }
    abbreviation *shape =
        abbreviation_find(&reader->abbreviations, reader->unit.abbreviations, code);
    if (!shape)
        return input_fault(
            input, FAULT_STRUCTURE, here(offset),
            "a DIE has abbreviation %" PRIu64 ", which .debug_abbrev does not define", code);
    if (depth == 0 && !is_unit_tag(shape->tag))
        return input_fault(input, FAULT_STRUCTURE, here(offset),
                           "a unit starts with %s, not with DW_TAG_compile_unit",
                           tag_name(shape->tag));
    reader->die = (die_head){offset, shape->tag, depth, shape->has_children, shape->has_code};
    if (shape->has_children)
        VECTOR_PUSH(input->memory, &reader->open, reader->die);
    return read_attributes(reader, shape);
}

/* Closes the unit that has ended, and opens the next. False also if there is none. */
static bool change_unit(die_reader *reader)
{
    dwarf_input *input = reader->input;
    const unit_format *format = &reader->unit.format;

    reader->is_broken = reader->is_in_unit && !unit_close(input, &reader->unit, reader->in, true);
    reader->is_in_unit = false;
    if (reader->is_broken || !cursor_has_more(&reader->section))
        return false;
    reader->is_in_unit =
        unit_open(input, &reader->section, &reader->unit, &reader->in) &&
        abbreviations_read(&reader->abbreviations, input, reader->unit.abbreviations);
    reader->is_broken = !reader->is_in_unit;
    reader->format =
        (uint32_t)(format->version << 16 | format->address_size << 8 | format->offset_size);
    return reader->is_in_unit;
}

bool dies_next(die_reader *reader)
{
    reader->attributes.count = 0;
    reader->is_broken |= reader->input->is_exhausted;
    if (reader->is_broken || (reader->open.count == 0 && !change_unit(reader)))
        return false;
    if (read_entry(reader))
        return true;
    reader->is_broken = true;
    return unit_close(reader->input, &reader->unit, reader->in, false);
}

const attribute *dies_attribute(const die_reader *reader, unsigned name, value_class class)
{
    for (size_t index = 0; index < reader->attributes.count; index++) {
        const attribute *each = &reader->attributes.items[index];
        if (each->name == name && each->class == class)
            return each;
    }
    return NULL;
}
