#include "dwarf/check/check.h"

#include "dwarf/check/assembler.h"
#include "dwarf/check/attributes.h"
#include "dwarf/check/lengths.h"
#include "dwarf/check/names.h"

/* A lost byte garbles all that follows it. So if the structure is broken, only the first value that
 * makes no sense counts, which is the nearest to the cause. */
static void keep_first_value_fault(dwarf_input *input, size_t first)
{
    size_t count = first;
    bool has_one = false;

    for (size_t index = first; index < input->faults.count; index++) {
        const dwarf_fault fault = input->faults.items[index];
        if (fault.kind == FAULT_ADDRESS_CLASS || (fault.kind == FAULT_VALUE && has_one))
            continue;
        has_one |= fault.kind == FAULT_VALUE;
        input->faults.items[count++] = fault;
    }
    input->faults.count = count;
}

static void check_dies(dwarf_data *data)
{
    checker state = {data, &data->input, dies_open(&data->input),
                     .registers = register_index_new(data->input.memory, data->symbols)};
    const size_t earlier_faults = data->input.faults.count;

    while (dies_next(&state.dies)) {
        if (state.dies.die.tag != 0)
            check_die(&state);
        if (state.dies.die.tag != 0 && state.dies.die.depth == 0)
            check_unit_suits_ptxas(&state);
        if (!state.dies.die.has_children)
            check_end_of_die(&state);
    }
    check_references(&state);
    if (state.dies.is_broken)
        keep_first_value_fault(&data->input, earlier_faults);
    else
        check_data_suits_ptxas(&state);
    arena_release(state.seen.items);
    arena_release(state.references.items);
}

void check_dwarf(dwarf_data *data)
{
    check_names(data);
    if (data->input.sections[DEBUG_INFO].end > 0)
        check_dies(data);
    check_lengths(&data->input);
}
