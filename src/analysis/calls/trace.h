/* What a walk through a function and its callees leaves: the steps that it took, and the cells that
 * they read and write. A cell is one copy of a register, or some bytes of the stack.
 *
 * A read sees the latest write of its cell, in the order of the walk, if that write lies on every
 * path to it and no loop has started since. Otherwise the read stays as it is. */
#ifndef PTX_ANALYSIS_CALLS_TRACE_H
#define PTX_ANALYSIS_CALLS_TRACE_H

#include "analysis/calls/facts.h"
#include "analysis/calls/route.h"
#include "analysis/function.h"

enum {
    CELL_CARRY,   /* as a holder or a guard, it stands for none */
    CELL_UNKNOWN, /* which may hold anything */
    CELL_ZERO,
    CELL_ONE
};

typedef struct flow_cell {
    flow_fact fact;
    uint32_t region; /* of the latest write; ROUTE_ANYWHERE if that may have left the old value */
    uint32_t time;   /* of that write: how many steps there were after it */
    uint32_t symbol; /* of a register whose declaration suits it, or 0 */
    uint8_t width;   /* in bits; 0 for a literal */
    bool is_written_once : 1;
    bool is_volatile : 1;   /* all steps that name it stay, and name it */
    bool is_literal : 1;    /* it stands for the constant in its fact */
    bool lacks_step : 1;    /* its only write so far has none: it never runs, or has a holder */
    bool leaks : 1;         /* a read that the walk did not follow may see any write of it */
    bool is_lost : 1;       /* a slot that is also written in ways that have no step */
    bool had_addresses : 1; /* other than its latest, which have not leaked */
    bool is_live : 1;       /* a step that stays reads it, or one in a loop may */
} flow_cell;

typedef enum step_kind {
    STEP_INSTRUCTION, /* the instruction itself, with other registers */
    STEP_COPY,
    STEP_JUMP
} step_kind;

/* In `names`, beside a cell. */
enum {
    NAME_IS_READ = 1 << 29,
    NAME_IS_WRITTEN = 1 << 30,
    NAME_CELL = NAME_IS_READ - 1
};

typedef struct flow_step {
    uint32_t instruction; /* of its frame's function, whose node it takes */
    uint32_t frame;
    uint8_t kind;  /* step_kind */
    uint8_t bytes; /* of a copy; 0 for a predicate */
    bool is_signed : 1;
    bool is_inverted : 1; /* its guard */
    bool is_needed;       /* even if nothing reads what it writes */
    uint32_t guard;       /* a cell, or 0 */
    union {
        struct {
            uint32_t first_name, name_end; /* a cell for each register operand but the guard */
        };
        struct {
            uint32_t to, from;
        };
        uint32_t label;
    };
} flow_step;

/* See analysis/calls/choices.h. */
typedef struct flow_choice {
    uint32_t pointer, value;          /* cells; `pointer` is 0 before the first choice */
    uint32_t first_time, latest_time; /* before the first write of the pointer, and of the latest */
} flow_choice;

enum {
    WIDEST_COPY = 8,      /* bytes */
    WHOLE_DEPOT = 1 << 30 /* in `escaping`, beside a variable: so do all the others of its depot */
};

/* A variable that a cell pointed to before its latest write. */
typedef struct old_address {
    uint32_t pointee; /* as `escaping` has it */
    uint32_t next;    /* 1 + the index of another of the same cell, or 0 */
} old_address;

typedef struct flow_trace {
    arena *memory;
    flow_route route;
    VECTOR(flow_cell) cells;
    VECTOR(flow_step) steps;
    index_list names;
    VECTOR(flow_frame) frames;
    VECTOR(const ir_function *) bodies; /* by frame */

    flow_step next; /* the instruction, frame and guard of the steps that are added */

    flow_choice choice;

    VECTOR(old_address) old_addresses;
    map first_old_addresses; /* from a cell to 1 + the index where its list starts */
    index_list escaping;     /* variables whose addresses the walk has lost sight of */
} flow_trace;

/* What a read sees, and the cell that it is to name. */
typedef struct flow_reading {
    flow_fact fact;
    uint32_t cell;
} flow_reading;

flow_trace *trace_new(arena *memory, size_t instructions);

static inline uint32_t trace_add_cell(flow_trace *trace, flow_cell cell)
{
    VECTOR_PUSH(trace->memory, &trace->cells, cell);
    return (uint32_t)trace->cells.count - 1;
}

flow_reading trace_literal(flow_trace *trace, uint64_t bits);

static inline uint32_t trace_time(const flow_trace *trace)
{
    return (uint32_t)trace->steps.count;
}

/* The pointer lasts until the next step is added. */
static inline flow_step *trace_add_step(flow_trace *trace, step_kind kind)
{
    VECTOR_PUSH(trace->memory, &trace->steps, trace->next);
    VECTOR_LAST(&trace->steps).kind = (uint8_t)kind;
    return &VECTOR_LAST(&trace->steps);
}

/* If it is an address in the stack, anything may use that from now on. */
void trace_let_go(flow_trace *trace, const flow_fact *fact);

/* The same for all that the cell has held and, if `for_good`, will hold. */
void trace_leak(flow_trace *trace, uint32_t cell, bool for_good);

/* A read that is shown to see the cell's latest write, and one that is not. */
static inline flow_reading trace_read_latest(const flow_trace *trace, uint32_t cell)
{
    const flow_fact *fact = &trace->cells.items[cell].fact;

    return (flow_reading){*fact, fact->holder ? fact->holder : cell};
}

flow_reading trace_read_any(flow_trace *trace, uint32_t cell);

static inline flow_reading trace_read(flow_trace *trace, uint32_t cell)
{
    const flow_cell *at = &trace->cells.items[cell];

    return route_has_passed(&trace->route, at->region) &&
                   (at->is_written_once || !route_loops_since(&trace->route, at->time))
               ? trace_read_latest(trace, cell)
               : trace_read_any(trace, cell);
}

/* Notes a write by the latest step. `is_partial` is for one that may leave old bits. */
void trace_write(flow_trace *trace, uint32_t cell, flow_fact fact, bool is_partial);

/* Whether a copy of that many bytes has the very value of the reading's holder. */
static inline bool trace_keeps_holder(const flow_trace *trace, uint32_t to,
                                      const flow_reading *from, unsigned bytes)
{
    const unsigned width = bytes ? 8 * bytes : 1;

    return trace->cells.items[to].width == width &&
           trace->cells.items[from->fact.holder].width == width;
}

/* Adds a step that extends the low bytes of a value. */
void trace_add_copy(flow_trace *trace, uint32_t to, const flow_reading *from, unsigned bytes,
                    bool is_signed);

/* The same, but with no step if the reads of `to` can name the value's holder instead. A third of
 * unoptimised code is so. */
static inline void trace_copy(flow_trace *trace, uint32_t to, const flow_reading *from,
                              unsigned bytes, bool is_signed)
{
    flow_cell *at = &trace->cells.items[to];

    if (at->is_written_once && !at->is_live && !at->leaks && !trace->next.guard &&
        trace_keeps_holder(trace, to, from, bytes)) {
        at->fact = from->fact;
        at->region = trace->route.region;
        at->lacks_step = true;
    } else {
        trace_add_copy(trace, to, from, bytes, is_signed);
    }
}

/* Adds a step that copies to a slot, whose holder may be wider than it. */
void trace_store(flow_trace *trace, uint32_t slot, const flow_reading *from);

#endif
