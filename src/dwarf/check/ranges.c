#include "dwarf/check/ranges.h"

/* The address just past the function's code counts too, as a range may end there. A number that is
 * added to a label counts bytes of machine code, of which PTX does not say how many there are. */
static bool holds(const checker *state, const data_function *code, const code_address *address)
{
    const uint64_t value = address_value(address);
    const bool is_plain_distance = address->base.place.section != DEBUG_NONE &&
                                   address->base.value >= code->start &&
                                   address->base.value <= code->end &&
                                   !dwarf_reference_at(state->data, address->offset.place).id;

    return value >= code->start && (value <= code->end || is_plain_distance);
}

const data_function *check_range(checker *state, const list_entry *range,
                                 const data_function *owner)
{
    const uint64_t start = address_value(&range->start), end = address_value(&range->end);
    const byte_place start_place = range->start.offset.place, end_place = range->end.offset.place;
    const data_function *code = owner ? owner : dwarf_function_at(state->data, start);

    if (start == end)
        return code;
    if (!code)
        input_fault(state->input, FAULT_VALUE, start_place,
                    "the range does not start in a function");
    else if (!holds(state, code, &range->start))
        input_fault(state->input, FAULT_VALUE, start_place,
                    "the range belongs to '%s' but does not start there",
                    function_name(state, code));
    else if (!holds(state, code, &range->end))
        input_fault(state->input, FAULT_VALUE, end_place,
                    "the range starts in '%s' but does not end there", function_name(state, code));
    else if (end < start)
        input_fault(state->input, FAULT_VALUE, end_place, "the range ends before it starts");
    else
        return code;
    return NULL;
}
