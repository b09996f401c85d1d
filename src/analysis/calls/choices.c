#include "analysis/calls/choices.h"

/* The cell that holds what the pointer leads to; else 0. */
static uint32_t pointee_of(const flow_trace *trace, const flow_stack *stack,
                           const flow_fact *pointer)
{
    if (pointer->kind == FACT_PLACE)
        return pointer->is_generic ? stack_cell_at(stack, pointer) : 0;
    return pointer->kind == FACT_CHOICE && !stack_has_changed(stack, pointer->offset) &&
                   !route_loops_since(&trace->route, pointer->offset)
               ? pointer->variable
               : 0;
}

bool choice_load(flow_trace *trace, const flow_stack *stack, const flow_fact *pointer,
                 uint32_t bytes, uint32_t to, bool is_signed)
{
    const uint32_t value = pointee_of(trace, stack, pointer);

    if (!value || trace->cells.items[value].width != 8 * bytes)
        return false;
    trace->cells.items[value].symbol = trace->cells.items[to].symbol;
    trace_copy(trace, to, &(flow_reading){.cell = value}, bytes, is_signed);
    return true;
}

bool choice_add_way(flow_trace *trace, flow_stack *stack, uint32_t cell, const flow_fact *pointer)
{
    const uint32_t pointee = pointee_of(trace, stack, pointer);
    const uint32_t written = trace->cells.items[cell].time;
    const flow_cell like = trace->cells.items[pointee];
    flow_choice *choice = &trace->choice;

    if (!pointee || fact_is_on_stack(&like.fact) || like.had_addresses)
        return false;
    if (!written)
        *choice = (flow_choice){
            cell, trace_add_cell(trace, (flow_cell){.symbol = like.symbol, .width = like.width}),
            .first_time = trace_time(trace)};
    if (choice->pointer != cell || choice->latest_time != written ||
        trace->cells.items[choice->value].width != like.width)
        return false;
    if (pointer->kind == FACT_CHOICE)
        return choice_load(trace, stack, pointer, like.width / 8U, choice->value, false);
    stack_load(stack, pointer, like.width / 8U, choice->value, false);
    /* Only then does the stack take note of stores to it. */
    trace_let_go(trace, pointer);
    return true;
}
