#include "dwarf/read/dies.h"

#include <dwarf.h>
#include <errno.h>
#include <inttypes.h>

#include "dwarf/read/names.h"

/* Releases the error of a call that gave `result`. libdwarf reports a failed malloc() as any of
 * several faults in the input, or not at all, so errno decides; this file's entry points clear it.
 */
static bool succeeded(const die_reader *reader, int result, Dwarf_Error const *error)
{
    if (errno == ENOMEM || (result == DW_DLV_ERROR && dwarf_errno(*error) == DW_DLE_ALLOC_FAIL))
        arena_fail(reader->input->faults->memory, PTX_ERROR_MEMORY);
    if (result == DW_DLV_ERROR)
        dwarf_dealloc_error(reader->debug, *error);
    return result == DW_DLV_OK;
}

static value_class class_of(Dwarf_Half form)
{
    switch (form) {
    case DW_FORM_addr:
        return VALUE_ADDRESS;
    case DW_FORM_data1:
    case DW_FORM_data2:
    case DW_FORM_data4:
    case DW_FORM_data8:
    case DW_FORM_udata:
    case DW_FORM_sec_offset:
        return VALUE_NUMBER;
    case DW_FORM_ref1:
    case DW_FORM_ref2:
    case DW_FORM_ref4:
    case DW_FORM_ref8:
    case DW_FORM_ref_udata:
    case DW_FORM_ref_addr:
        return VALUE_REFERENCE;
    case DW_FORM_string:
    case DW_FORM_strp:
        return VALUE_STRING;
    case DW_FORM_block:
    case DW_FORM_block1:
    case DW_FORM_block2:
    case DW_FORM_block4:
    case DW_FORM_exprloc:
        return VALUE_BLOCK;
    default:
        return VALUE_OTHER;
    }
}

static int decode_block(const die_reader *reader, Dwarf_Attribute handle, Dwarf_Half form,
                        attribute *value, Dwarf_Error *error)
{
    Dwarf_Block block = {0}, *found = NULL;
    const int result = form == DW_FORM_exprloc
                           ? dwarf_formexprloc(handle, &block.bl_len, &block.bl_data, error)
                           : dwarf_formblock(handle, &found, error);

    if (result != DW_DLV_OK)
        return result;
    if (found) {
        block = *found;
        dwarf_dealloc(reader->debug, found, DW_DLA_BLOCK);
    }
    const size_t start = (size_t)((const uint8_t *)block.bl_data - reader->info);
    value->block = (cursor){reader->info, start, start + (size_t)block.bl_len, false};
    return result;
}

static int decode_value(const die_reader *reader, Dwarf_Attribute handle, Dwarf_Half form,
                        attribute *value, Dwarf_Error *error)
{
    Dwarf_Unsigned number = 0;
    char *string = NULL;
    int result = DW_DLV_OK;

    if (value->class == VALUE_ADDRESS)
        result = dwarf_formaddr(handle, &number, error);
    else if (value->class == VALUE_REFERENCE || form == DW_FORM_sec_offset)
        result = dwarf_global_formref(handle, &number, error);
    else if (value->class == VALUE_NUMBER)
        result = dwarf_formudata(handle, &number, error);
    else if (value->class == VALUE_STRING)
        result = dwarf_formstring(handle, &string, error);
    else if (value->class == VALUE_BLOCK)
        result = decode_block(reader, handle, form, value, error);
    value->number = number;
    value->string = string;
    return result;
}

static bool add_attribute(die_reader *reader, Dwarf_Attribute handle)
{
    Dwarf_Half name, form;
    Dwarf_Off offset;
    Dwarf_Error error;

    if (!succeeded(reader, dwarf_whatattr(handle, &name, &error), &error) ||
        !succeeded(reader, dwarf_whatform(handle, &form, &error), &error) ||
        !succeeded(reader, dwarf_attr_offset(reader->handle, handle, &offset, &error), &error))
        return false;

    attribute value = {name, (size_t)offset, class_of(form),
                       .may_be_offset = form == DW_FORM_sec_offset ||
                                        (reader->unit->version < 4 &&
                                         (form == DW_FORM_data4 || form == DW_FORM_data8))};
    if (!succeeded(reader, decode_value(reader, handle, form, &value, &error), &error)) {
        input_fault(reader->input, in_info(offset), "%s %s", attribute_name(name),
                    value.class == VALUE_REFERENCE ? "points outside its unit"
                    : form == DW_FORM_strp         ? "does not point to a string in .debug_str"
                                                   : "has a value that cannot be read");
        value.class = VALUE_OTHER;
    } else if (value.string) {
        input_spend(reader->input, strlen(value.string));
    }
    VECTOR_PUSH(reader->input->faults->memory, &reader->attributes, value);
    return true;
}

static bool decode_die(die_reader *reader)
{
    Dwarf_Attribute *handles;
    Dwarf_Signed count;
    Dwarf_Error error;
    bool is_read = true;

    if (!succeeded(
            reader,
            dwarf_offdie_b(reader->debug, reader->die->offset, true, &reader->handle, &error),
            &error))
        return false;
    const int result = dwarf_attrlist(reader->handle, &handles, &count, &error);
    if (!succeeded(reader, result, &error))
        return result == DW_DLV_NO_ENTRY;
    for (Dwarf_Signed index = 0; index < count; index++) {
        is_read = is_read && add_attribute(reader, handles[index]);
        dwarf_dealloc_attribute(handles[index]);
    }
    dwarf_dealloc(reader->debug, handles, DW_DLA_LIST);
    return is_read;
}

/* libdwarf finds a DIE at once only in the unit that it has entered. */
static bool enter_unit(die_reader *reader)
{
    Dwarf_Error error;

    reader->unit = &reader->shape.units.items[reader->next_unit++];
    if (!succeeded(reader,
                   dwarf_next_cu_header_d(reader->debug, true, NULL, NULL, NULL, NULL, NULL, NULL,
                                          NULL, NULL, NULL, NULL, &error),
                   &error) ||
        !decode_die(reader))
        return false;
    const attribute *base = dies_attribute(reader, DW_AT_low_pc, VALUE_ADDRESS);
    reader->base_address = base ? base->number : 0;
    return true;
}

void dies_open(die_reader *reader, dwarf_input *input)
{
    const dwarf_sections *all = &input->sections;
    const session_section shown[] = {{".debug_info", all->info},
                                     {".debug_abbrev", all->abbrev},
                                     {".debug_str", all->str},
                                     {".debug_ranges", all->ranges}};

    *reader = (die_reader){input, .shape = outline_read(input)};
    if (reader->shape.dies.count == 0)
        return;
    reader->debug = session_open(input->faults->memory, shown, all->file_size, &reader->info);

    /* libdwarf would refuse all of a unit whose length is wrong, and only the last can be. */
    const unit_outline *last = &VECTOR_LAST(&reader->shape.units);
    store_integer(reader->info + last->length_at, last->length, last->offset_size);
}

bool dies_next(die_reader *reader, bool (*is_wanted)(uint32_t tag))
{
    errno = 0;
    if (reader->handle)
        dwarf_dealloc_die(reader->handle);
    reader->handle = NULL;
    reader->attributes.count = 0;
    if (reader->next_die == reader->shape.dies.count)
        return false;

    const die_outline *die = reader->die = &reader->shape.dies.items[reader->next_die++];
    if (die->depth > 0 && is_wanted && !is_wanted(die->tag))
        return true;
    return (die->depth == 0 ? enter_unit(reader) : decode_die(reader)) ||
           input_fault(reader->input, in_info(die->offset), "libdwarf cannot read this %s",
                       tag_name(die->tag));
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

static void add_listed_ranges(die_reader *reader, const Dwarf_Ranges *entries, size_t count,
                              uint64_t offset)
{
    const size_t width = reader->unit->address_size;
    uint64_t base = reader->base_address;

    for (const Dwarf_Ranges *entry = entries; entry < entries + count;
         entry++, offset += 2 * width) {
        if (entry->dwr_type == DW_RANGES_ADDRESS_SELECTION)
            base = entry->dwr_addr2;
        else if (entry->dwr_type == DW_RANGES_ENTRY)
            VECTOR_PUSH(reader->input->faults->memory, &reader->ranges,
                        (code_range){base + entry->dwr_addr1,
                                     base + entry->dwr_addr2,
                                     {".debug_ranges", offset},
                                     {".debug_ranges", offset + width}});
    }
}

static void read_range_list(die_reader *reader, const attribute *list)
{
    const size_t size = reader->input->sections.ranges.end;
    Dwarf_Ranges *entries;
    Dwarf_Signed count;
    Dwarf_Off start;
    Dwarf_Unsigned length;
    Dwarf_Error error;
    bool has_end = false;

    if (list->number >= size) {
        input_fault(reader->input, in_info(list->offset),
                    "DW_AT_ranges is 0x%" PRIx64 ", but .debug_ranges has %zu bytes", list->number,
                    size);
        return;
    }
    if (succeeded(reader,
                  dwarf_get_ranges_b(reader->debug, list->number, reader->handle, &start, &entries,
                                     &count, &length, &error),
                  &error)) {
        has_end = count > 0 && entries[count - 1].dwr_type == DW_RANGES_END;
        if (has_end)
            add_listed_ranges(reader, entries, (size_t)count, list->number);
        session_free_ranges(reader->debug, entries, count);
    }
    input_spend(reader->input, has_end ? length : size - list->number);
    if (!has_end)
        input_fault(reader->input, (byte_place){".debug_ranges", size - 1},
                    "the range list at 0x%" PRIx64 " does not end with two zeros", list->number);
}

void dies_read_ranges(die_reader *reader)
{
    const attribute *list = dies_attribute(reader, DW_AT_ranges, VALUE_NUMBER);
    const attribute *low = dies_attribute(reader, DW_AT_low_pc, VALUE_ADDRESS);
    const attribute *length = dies_attribute(reader, DW_AT_high_pc, VALUE_NUMBER);
    const attribute *high = length ? length : dies_attribute(reader, DW_AT_high_pc, VALUE_ADDRESS);

    errno = 0;
    reader->ranges.count = 0;
    if (list)
        read_range_list(reader, list);
    else if (low && high)
        VECTOR_PUSH(reader->input->faults->memory, &reader->ranges,
                    (code_range){low->number, (length ? low->number : 0) + high->number,
                                 in_info(low->offset), in_info(high->offset)});
}
