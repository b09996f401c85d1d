#include "dwarf/check/ranges.h"

#include <inttypes.h>

#include "dwarf/check/expression.h"
#include "dwarf/read/names.h"

static const char *name_of(const checker *state, uint32_t number)
{
    return function_numbered(state, number)->name;
}

/* The address just past the function's code counts too, as a range may end there. */
static bool holds(const checker *state, uint32_t number, uint64_t address)
{
    const checked_function *code = function_numbered(state, number);

    return address - code->address <= code->size;
}

uint32_t check_range(checker *state, const code_range *range, uint32_t owner)
{
    const uint32_t number =
        owner != 0 ? owner : intervals_find(&state->function_numbers, range->start);

    if (range->start == range->end)
        return 0;
    if (number == 0)
        input_fault(state->input, range->start_place, "the range does not start in a function");
    else if (!holds(state, number, range->start))
        input_fault(state->input, range->start_place,
                    "the range belongs to '%s' but does not start there", name_of(state, number));
    else if (!holds(state, number, range->end))
        input_fault(state->input, range->end_place,
                    "the range starts in '%s' but does not end there", name_of(state, number));
    else if (range->end < range->start)
        input_fault(state->input, range->end_place, "the range ends before it starts");
    else
        return number;
    return 0;
}

static byte_place in_locations(size_t offset)
{
    return (byte_place){".debug_loc", offset};
}

/* libdwarf takes or refuses a list as a whole, so the entries are walked here. */
void check_location_list(checker *state, const attribute *list, uint32_t owner)
{
    const size_t width = state->dies.unit->address_size;
    cursor in = cursor_at(state->input->sections.loc, list->number);
    uint64_t base = state->dies.base_address;

    if (!cursor_has_more(&in)) {
        input_fault(state->input, in_info(list->offset),
                    "%s is 0x%" PRIx64 ", but .debug_loc has %zu bytes", attribute_name(list->name),
                    list->number, in.end);
        return;
    }
    for (const size_t errors = state->input->fault_count; state->input->fault_count == errors;) {
        const size_t entry = in.at;
        const uint64_t start = read_integer(&in, width), end = read_integer(&in, width);
        if (in.overrun)
            input_fault(state->input, in_locations(in.end - 1),
                        "the location list at 0x%" PRIx64 " does not end with two zeros",
                        list->number);
        if (in.overrun || (start == 0 && end == 0))
            return;
        if (start == UINT64_MAX >> (64 - 8 * width)) {
            base = end;
        } else {
            const code_range range = {base + start, base + end, in_locations(entry),
                                      in_locations(entry + width)};
            const cursor expression = cursor_take(&in, read_integer(&in, 2));
            check_range(state, &range, owner);
            if (in.overrun)
                input_fault(state->input, in_locations(entry + 2 * width),
                            "the location runs past the end of the section");
            else
                check_expression(state, ".debug_loc", expression, owner);
        }
        input_spend(state->input, in.at - entry);
    }
}
