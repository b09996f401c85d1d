#include "dwarf/check/attributes.h"

#include <inttypes.h>

#include "dwarf/check/locations.h"
#include "dwarf/check/ranges.h"
#include "dwarf/cuda.h"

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

static void note_die(checker *state)
{
    const die_head *die = &state->dies.die;

    while (state->first_seen.count <= die->offset / SEEN_STRIDE)
        VECTOR_PUSH(state->input->memory, &state->first_seen, (uint32_t)state->seen.count);
    VECTOR_PUSH(state->input->memory, &state->seen, (seen_die){die->offset, die->tag});
}

/* NULL if no DIE starts at the offset. */
static const seen_die *die_at(const checker *state, uint32_t offset)
{
    if (offset > VECTOR_LAST(&state->seen).offset)
        return NULL;
    const seen_die *die = &state->seen.items[state->first_seen.items[offset / SEEN_STRIDE]];
    while (die->offset < offset)
        die++;
    return die->offset == offset ? die : NULL;
}

void check_references(checker *state)
{
    for (size_t index = 0; index < state->references.count; index++) {
        const seen_reference *each = &state->references.items[index];
        const byte_place where = place_in(DEBUG_INFO, each->place);
        const seen_die *target = die_at(state, each->target);

        if (!target && (!state->dies.is_broken || each->target < VECTOR_LAST(&state->seen).offset))
            input_fault(state->input, FAULT_VALUE, where, "%s points to 0x%x, where no DIE starts",
                        attribute_name(each->name), each->target);
        else if (target && each->name == DW_AT_type && is_no_type(target->tag))
            input_fault(state->input, FAULT_VALUE, where,
                        "DW_AT_type points to %s at 0x%x, which is not a type",
                        tag_name(target->tag), target->offset);
    }
}

static void note_reference(checker *state, const attribute *value)
{
    const uint64_t target = value->number.value;

    if (value->name == DW_AT_sibling)
        VECTOR_LAST(&state->scopes).sibling = value->number;
    else if (target == state->dies.die.offset && value->name != DW_AT_containing_type)
        input_fault(state->input, FAULT_VALUE, value->place, "%s points to its own DIE",
                    attribute_name(value->name));
    else
        VECTOR_PUSH(state->input->memory, &state->references,
                    (seen_reference){value->name, value->place.offset,
                                     target < UINT32_MAX ? (uint32_t)target : UINT32_MAX});
}

void check_end_of_die(checker *state)
{
    const placed_number sibling = state->scopes.items[state->dies.die.depth].sibling;

    if (sibling.place.section != DEBUG_NONE && sibling.value != state->dies.in.at)
        input_fault(state->input, FAULT_VALUE, sibling.place,
                    "DW_AT_sibling points to 0x%" PRIx64 ", but the DIE ends at 0x%zx",
                    sibling.value, state->dies.in.at);
}

static void check_number(checker *state, const attribute *value)
{
    const uint64_t number = value->number.value;
    const bool has_own_lines = !state->data->has_locs && state->input->sections[DEBUG_LINE].end > 0;

    if (value->name == DW_AT_decl_file || value->name == DW_AT_call_file) {
        if (number != 0 && !has_own_lines && !ptx_symbols_file(state->data->symbols, number).id)
            input_fault(state->input, FAULT_VALUE, value->place,
                        "%s is %" PRIu64 ", but no .file has that index",
                        attribute_name(value->name), number);
    } else if (value->name == DW_AT_stmt_list) {
        if (number != 0 && !has_own_lines)
            input_fault(state->input, FAULT_VALUE, value->place,
                        "DW_AT_stmt_list is 0x%" PRIx64 ", but the lines from .loc start at 0",
                        number);
    } else if (value->name == DW_AT_address_class && number > ADDRESS_GENERIC) {
        input_fault(state->input, FAULT_VALUE, value->place,
                    "%" PRIu64 " is not an address class; they run to %d", number, ADDRESS_GENERIC);
    }
}

/* Returns the function that the DIE lies in, or NULL. */
static const data_function *check_code(checker *state)
{
    const die_head *die = &state->dies.die;
    const bool starts_anew = die->depth == 0 || die->tag == DW_TAG_subprogram;
    const data_function *owner = starts_anew ? NULL : state->scopes.items[die->depth - 1].owner;
    const data_function *found = NULL;

    if (die->has_code) {
        list_reader list = list_open_code(&state->dies);

        /* A unit's range runs over all its functions, in an order that only the loader knows. */
        for (list_entry range; list_next(&list, &range);)
            found = die->depth > 0 ? check_range(state, &range, owner) : NULL;
    }
    return die->tag == DW_TAG_subprogram ? found : owner;
}

void check_die(checker *state)
{
    const die_reader *dies = &state->dies;
    const data_function *owner = check_code(state);

    state->scopes.count = dies->die.depth;
    VECTOR_PUSH(state->input->memory, &state->scopes, (open_scope){.owner = owner});
    note_die(state);
    for (size_t index = 0; index < dies->attributes.count; index++) {
        const attribute *value = &dies->attributes.items[index];
        if (value->class == VALUE_REFERENCE)
            note_reference(state, value);
        else if (value->class == VALUE_EXPRESSION || value->class == VALUE_LOCATION_LIST)
            check_location(state, value, owner);
        else if (value->class == VALUE_NUMBER)
            check_number(state, value);
    }
}
