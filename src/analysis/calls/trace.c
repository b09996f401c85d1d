#include "analysis/calls/trace.h"

#include "analysis/values/bits.h"

static uint32_t add_literal(flow_trace *trace, uint64_t bits)
{
    flow_fact fact = fact_constant(bits);

    fact.holder = (uint32_t)trace->cells.count;
    return trace_add_cell(trace, (flow_cell){fact, .is_literal = true});
}

flow_trace *trace_new(arena *memory, size_t instructions)
{
    flow_trace *trace = ARENA_NEW(memory, flow_trace);

    *trace = (flow_trace){.memory = memory, .route = route_start(memory)};
    /* Room for a compiler's output, which spares copying the arrays as they grow. */
    VECTOR_RESERVE(memory, &trace->cells, instructions + instructions / 4);
    VECTOR_RESERVE(memory, &trace->steps, instructions - instructions / 4);
    VECTOR_RESERVE(memory, &trace->names, instructions / 2);
    trace_add_cell(trace, (flow_cell){.is_volatile = true, .is_live = true}); /* CELL_CARRY */
    trace_add_cell(trace, (flow_cell){0});                                    /* CELL_UNKNOWN */
    add_literal(trace, 0);
    add_literal(trace, 1);
    return trace;
}

flow_reading trace_literal(flow_trace *trace, uint64_t bits)
{
    return trace_read_latest(trace,
                             bits <= 1 ? CELL_ZERO + (uint32_t)bits : add_literal(trace, bits));
}

/* The variable in the stack that an address leads to, as `escaping` has it. */
static uint32_t pointee(const flow_fact *fact)
{
    return fact->variable | (fact->kind == FACT_DEPOT ? WHOLE_DEPOT : 0);
}

void trace_let_go(flow_trace *trace, const flow_fact *fact)
{
    if (fact_is_on_stack(fact))
        VECTOR_PUSH(trace->memory, &trace->escaping, pointee(fact));
}

void trace_leak(flow_trace *trace, uint32_t cell, bool for_good)
{
    flow_cell *at = &trace->cells.items[cell];

    trace_let_go(trace, &at->fact);
    for (uint32_t next = at->had_addresses ? map_get(&trace->first_old_addresses, cell) : 0; next;
         next = trace->old_addresses.items[next - 1].next)
        VECTOR_PUSH(trace->memory, &trace->escaping, trace->old_addresses.items[next - 1].pointee);
    at->had_addresses = false;
    at->leaks |= for_good;
}

flow_reading trace_read_any(flow_trace *trace, uint32_t cell)
{
    flow_cell *at = &trace->cells.items[cell];
    const bool is_in_loop = trace->route.loops.count > 0;

    trace_leak(trace, cell, is_in_loop);
    if (at->lacks_step)
        return (flow_reading){.cell = CELL_UNKNOWN};
    at->is_live |= is_in_loop;
    return (flow_reading){.cell = cell};
}

void trace_write(flow_trace *trace, uint32_t cell, flow_fact fact, bool is_partial)
{
    flow_cell *at = &trace->cells.items[cell];

    if (fact_is_on_stack(&at->fact) &&
        (!fact_is_on_stack(&fact) || pointee(&fact) != pointee(&at->fact))) {
        uint32_t *first = map_slot(trace->memory, &trace->first_old_addresses, cell);

        VECTOR_PUSH(trace->memory, &trace->old_addresses,
                    (old_address){pointee(&at->fact), at->had_addresses ? *first : 0});
        *first = (uint32_t)trace->old_addresses.count;
        at->had_addresses = true;
    }
    if (at->leaks)
        trace_let_go(trace, &fact);
    if (!fact.holder && at->is_written_once)
        fact.holder = cell;
    at->fact = fact;
    at->region =
        is_partial || at->is_volatile || trace->next.guard ? ROUTE_ANYWHERE : trace->route.region;
    at->time = trace_time(trace);
    at->lacks_step = false;
}

/* Returns what is known of the result. */
static flow_fact add_copy_step(flow_trace *trace, uint32_t to, const flow_reading *from,
                               unsigned bytes, bool is_signed)
{
    flow_step *step = trace_add_step(trace, STEP_COPY);
    flow_fact fact = from->fact;

    step->to = to;
    step->from = from->cell;
    step->bytes = (uint8_t)bytes;
    step->is_signed = is_signed;
    step->is_needed =
        trace->cells.items[to].is_volatile || trace->cells.items[from->cell].is_volatile;
    if (fact.kind == FACT_CONSTANT) {
        fact.bits = bytes ? flow_extend(fact.bits, 8 * bytes, is_signed) : fact.bits != 0;
    } else if (fact_is_address(&fact) && 8 * bytes < FLOW_NARROWEST_ADDRESS) {
        trace_let_go(trace, &fact);
        fact.kind = FACT_NONE;
    }
    return fact;
}

ALL_INLINED void trace_add_copy(flow_trace *trace, uint32_t to, const flow_reading *from,
                                unsigned bytes, bool is_signed)
{
    flow_fact fact = add_copy_step(trace, to, from, bytes, is_signed);

    if (!trace_keeps_holder(trace, to, from, bytes))
        fact.holder = 0;
    trace_write(trace, to, fact, false);
}

ALL_INLINED void trace_store(flow_trace *trace, uint32_t slot, const flow_reading *from)
{
    trace_write(trace, slot,
                add_copy_step(trace, slot, from, trace->cells.items[slot].width / 8U, false),
                false);
}
