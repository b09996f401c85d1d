/* The `.local` and `.param` memory of a walk. An object is one copy of such a declaration. It holds
 * one variable of the source program, or several if it is LLVM's depot. A slot is some bytes of it
 * that plain loads and stores touch at a known place; it has a cell, like a register. */
#ifndef PTX_ANALYSIS_CALLS_STACK_H
#define PTX_ANALYSIS_CALLS_STACK_H

#include "analysis/calls/summary.h"
#include "analysis/calls/trace.h"

/* An address that is stored before a loop is taken to stay there. Where that proves wrong, the walk
 * must start again; this is what it has learned. */
typedef struct flow_doubts {
    arena *memory;
    map slots; /* by the symbol of their object, and their offset */
    bool has_grown;
    bool is_about_all;
} flow_doubts;

typedef struct flow_stack flow_stack;

/* For a function with that many instructions. */
flow_stack *stack_new(flow_trace *trace, flow_doubts *doubts, size_t instructions);

/* The bytes of all objects so far. */
size_t stack_size(const flow_stack *stack);

/* The address of a variable in memory, as the function of `frame` sees it. */
flow_fact stack_address_of(flow_stack *stack, uint32_t frame, const flow_summary *function,
                           uint32_t symbol);

/* Makes a callee's parameter another name for its caller's argument. */
void stack_bind(flow_stack *stack, uint32_t parameter, const flow_fact *argument);

/* Turns an offset from the depot into a place in one of its variables. */
void stack_choose_variable(const flow_stack *stack, flow_fact *address);

/* Whether the place has that many bytes, a power of two, and is aligned for them. */
bool stack_has_room(const flow_stack *stack, const flow_fact *place, uint32_t bytes);

/* The cell of the slot that starts at the place; 0 if there is none. */
uint32_t stack_cell_at(const flow_stack *stack, const flow_fact *place);

/* Whether a variable that has escaped may have been written after that time. */
bool stack_has_changed(const flow_stack *stack, uint32_t time);

/* These two add a step, for a place that has room. */
void stack_load(flow_stack *stack, const flow_fact *place, uint32_t bytes, uint32_t to,
                bool is_signed);
void stack_store(flow_stack *stack, const flow_fact *place, uint32_t bytes,
                 const flow_reading *from);

/* The latest step uses some bytes of the variable. */
void stack_index(flow_stack *stack, uint32_t variable_index, bool writes);

/* The latest step may write to any variable that has escaped. */
void stack_write_anywhere(flow_stack *stack);

/* Takes in the trace's `escaping`. */
void stack_note_escapes(flow_stack *stack);

/* Marks the cells of the slots that cannot be registers as lost, and frees the stack. */
void stack_finish(flow_stack *stack);

#endif
