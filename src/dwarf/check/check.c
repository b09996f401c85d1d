#include "dwarf/check/check.h"

#include "dwarf/check/attributes.h"

static void index_functions(checker *state)
{
    arena *memory = state->input->faults->memory;

    for (uint32_t number = 1; number <= state->subject->function_count; number++) {
        const checked_function *code = function_numbered(state, number);
        intervals_add(memory, &state->function_numbers,
                      (interval){code->address, code->address + code->size, number});
    }
    intervals_finish(memory, &state->function_numbers);
}

void check_dwarf(dwarf_input *input, const checked_module *subject)
{
    checker state = {subject, .input = input};

    index_functions(&state);
    dies_open(&state.dies, input);

    /* A lost byte garbles all that follows it. So if the structure is broken, the walk stops at the
     * first value that makes no sense, which is the nearest to the cause. */
    const size_t outline_errors = input->faults->error_count;
    while ((state.dies.shape.is_whole || input->faults->error_count == outline_errors) &&
           dies_next(&state.dies, NULL))
        check_die(&state);
}
