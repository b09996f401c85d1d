/* A pointer to one of two slots, such as `std::min` returns. Each write of its register also copies
 * the slot to a cell of its own, which a load through the pointer can read while no slot changes.
 */
#ifndef PTX_ANALYSIS_CALLS_CHOICES_H
#define PTX_ANALYSIS_CALLS_CHOICES_H

#include "analysis/calls/stack.h"

/* Call it before a copy of `pointer` to a register that has several writes, in a callee without
 * loops, and choice_note_write() after that. Returns whether the choice goes on. */
bool choice_add_way(flow_trace *trace, flow_stack *stack, uint32_t cell, const flow_fact *pointer);

static inline void choice_note_write(flow_trace *trace)
{
    trace->choice.latest_time = trace_time(trace);
}

/* trace_read(), which also knows the latest choice. */
static inline flow_reading choice_read(flow_trace *trace, uint32_t cell)
{
    flow_reading value = trace_read(trace, cell);

    if (cell == trace->choice.pointer && value.fact.kind == FACT_NONE &&
        trace->cells.items[cell].time == trace->choice.latest_time) {
        value.fact.kind = FACT_CHOICE;
        value.fact.variable = trace->choice.value;
        value.fact.offset = trace->choice.first_time;
    }
    return value;
}

/* Whether a load through a FACT_CHOICE has become a copy. */
bool choice_load(flow_trace *trace, const flow_stack *stack, const flow_fact *pointer,
                 uint32_t bytes, uint32_t to, bool is_signed);

#endif
