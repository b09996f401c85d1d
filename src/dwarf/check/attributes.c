#include "dwarf/check/attributes.h"

#include <dwarf.h>
#include <inttypes.h>

#include "dwarf/check/expression.h"
#include "dwarf/check/ranges.h"
#include "dwarf/read/names.h"

enum {
    LAST_ADDRESS_CLASS = 12 /* generic */
};

/* Tags that stand for no type. Vendors' and later tags get the benefit of the doubt. */
static bool is_no_type(uint32_t tag)
{
    static const uint32_t tags[] = {DW_TAG_compile_unit,
                                    DW_TAG_subprogram,
                                    DW_TAG_inlined_subroutine,
                                    DW_TAG_variable,
                                    DW_TAG_formal_parameter,
                                    DW_TAG_lexical_block,
                                    DW_TAG_member,
                                    DW_TAG_enumerator,
                                    DW_TAG_namespace,
                                    DW_TAG_inheritance,
                                    DW_TAG_label};

    for (size_t index = 0; index < COUNT_OF(tags); index++) {
        if (tags[index] == tag)
            return true;
    }
    return false;
}

static void check_reference(checker *state, const attribute *value)
{
    const outline *shape = &state->dies.shape;
    const die_outline *die = state->dies.die, *target = outline_find(shape, value->number);
    const byte_place where = in_info(value->offset);

    if (value->name == DW_AT_sibling) {
        if (die->end != 0 && value->number != die->end)
            input_fault(state->input, where,
                        "DW_AT_sibling points to 0x%" PRIx64 ", but the DIE ends at 0x%x",
                        value->number, die->end);
    } else if (!target) {
        if (shape->is_whole || value->number < shape->measured)
            input_fault(state->input, where, "%s points to 0x%" PRIx64 ", where no DIE starts",
                        attribute_name(value->name), value->number);
    } else if (target == die && value->name != DW_AT_containing_type) {
        input_fault(state->input, where, "%s points to its own DIE", attribute_name(value->name));
    } else if (value->name == DW_AT_type && is_no_type(target->tag)) {
        input_fault(state->input, where, "DW_AT_type points to %s at 0x%x, which is not a type",
                    tag_name(target->tag), target->offset);
    }
}

static void check_number(checker *state, const attribute *value)
{
    const checked_module *subject = state->subject;
    const byte_place where = in_info(value->offset);

    if (value->name == DW_AT_decl_file || value->name == DW_AT_call_file) {
        if (value->number != 0 && !subject->has_own_lines &&
            ptx_symbols_file(subject->symbols, value->number).id == 0)
            input_fault(state->input, where, "%s is %" PRIu64 ", but no .file has that index",
                        attribute_name(value->name), value->number);
    } else if (value->name == DW_AT_stmt_list) {
        if (value->number != 0 && !subject->has_own_lines)
            input_fault(state->input, where,
                        "DW_AT_stmt_list is 0x%" PRIx64 ", but the lines from .loc start at 0",
                        value->number);
    } else if (value->name == DW_AT_address_class && value->number > LAST_ADDRESS_CLASS) {
        input_fault(state->input, where, "%" PRIu64 " is not an address class; they run to %d",
                    value->number, LAST_ADDRESS_CLASS);
    }
}

static bool is_location(unsigned name)
{
    return name == DW_AT_location || name == DW_AT_frame_base ||
           name == DW_AT_data_member_location || name == DW_AT_vtable_elem_location;
}

/* Returns the number of the function that the DIE lies in, or 0. */
static uint32_t check_code(checker *state)
{
    die_reader *dies = &state->dies;
    const die_outline *die = dies->die;
    const bool starts_anew = die->depth == 0 || die->tag == DW_TAG_subprogram;
    const uint32_t owner = starts_anew ? 0 : state->owners.items[die->depth - 1];
    uint32_t found = 0;

    dies_read_ranges(dies);
    /* A unit's range runs over all its functions, in an order that only the loader knows. */
    for (size_t index = 0; die->depth > 0 && index < dies->ranges.count; index++)
        found = check_range(state, &dies->ranges.items[index], owner);
    return die->tag == DW_TAG_subprogram ? found : owner;
}

void check_die(checker *state)
{
    const uint32_t owner = check_code(state);

    state->owners.count = state->dies.die->depth;
    VECTOR_PUSH(state->input->faults->memory, &state->owners, owner);
    for (size_t index = 0; index < state->dies.attributes.count; index++) {
        const attribute *value = &state->dies.attributes.items[index];
        if (value->class == VALUE_REFERENCE)
            check_reference(state, value);
        else if (value->class == VALUE_BLOCK && is_location(value->name))
            check_expression(state, ".debug_info", value->block, owner);
        else if (value->may_be_offset && value->class == VALUE_NUMBER &&
                 (value->name == DW_AT_location || value->name == DW_AT_frame_base))
            check_location_list(state, value, owner);
        else if (value->class == VALUE_NUMBER)
            check_number(state, value);
    }
}
