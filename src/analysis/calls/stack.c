#include "analysis/calls/stack.h"

#include <string.h>

enum {
    LARGEST_OBJECT = 65536,  /* bytes; a larger one has no slots */
    LARGEST_STACK = 1 << 23, /* nor has one that comes after this many */
    GREATEST_ALIGNMENT = 128
};

typedef struct object {
    uint32_t symbol;
    uint32_t frame; /* that declares it */
    uint32_t size;
    uint32_t first_byte; /* in `owners` */
    uint32_t first_variable, variable_count;
    bool has_escaped; /* all of it */
} object;

typedef struct variable {
    uint32_t object;
    uint32_t start;
    uint32_t latest_slot;      /* or 0 */
    uint32_t escaped_at;       /* 1 + the time from which any pointer may lead to it; else 0 */
    uint32_t indexed_write_at; /* 1 + the time of the latest write at an index; else 0 */
    /* Once it is indexed: where the slots end that follow its start without a gap. */
    uint32_t run_end;
    bool is_indexed;
} variable;

typedef struct slot {
    uint32_t cell;
    uint32_t variable, earlier_slot;
    uint32_t offset;
    /* The outermost loop in which it was taken to keep its value: a place in the route's, and the
     * region of its head, or 0. */
    uint32_t loop, loop_region;
    uint8_t bytes;
    bool is_overlapped;
    bool is_read_first;
    bool has_pointer; /* some access went through an address of its variable */
} slot;

struct flow_stack {
    arena *memory;
    flow_trace *trace;
    flow_doubts *doubts;
    map names; /* from a symbol to 1 + an index in `objects`, in its function's latest frame */
    VECTOR(object) objects;
    VECTOR(variable) variables;
    VECTOR(slot) slots; /* the first stands for none */
    index_list owners;  /* by byte: a slot */
    uint32_t
        blind_write_at; /* 1 + the time of the latest write through an unknown pointer; else 0 */
    uint32_t escaped_write_at; /* likewise, of any other write to a variable that has escaped */
};

flow_stack *stack_new(flow_trace *trace, flow_doubts *doubts, size_t instructions)
{
    arena *memory = arena_child(trace->memory);
    flow_stack *stack = ARENA_NEW(memory, flow_stack);

    *stack = (flow_stack){.memory = memory, .trace = trace, .doubts = doubts};
    /* Room for an unoptimised build, which spares copying as they grow. */
    map_reserve(memory, &stack->names, instructions / 16);
    VECTOR_RESERVE(memory, &stack->objects, instructions / 12);
    VECTOR_RESERVE(memory, &stack->variables, instructions / 8);
    VECTOR_RESERVE(memory, &stack->slots, instructions / 5);
    VECTOR_RESERVE(memory, &stack->owners, instructions + instructions / 2);
    VECTOR_PUSH(memory, &stack->slots, (slot){0});
    return stack;
}

size_t stack_size(const flow_stack *stack)
{
    return stack->owners.count;
}

static uint32_t add_object(flow_stack *stack, uint32_t symbol, uint32_t frame, uint32_t size,
                           const index_list *starts)
{
    arena *memory = stack->memory;
    const uint32_t number = (uint32_t)stack->objects.count;
    object made = {symbol, frame, size, (uint32_t)stack->owners.count,
                   .first_variable = (uint32_t)stack->variables.count};

    do {
        VECTOR_PUSH(memory, &stack->variables,
                    (variable){number, .start = starts ? starts->items[made.variable_count] : 0});
    } while (++made.variable_count < (starts ? starts->count : 1));
    VECTOR_PUSH(memory, &stack->objects, made);
    VECTOR_RESERVE(memory, &stack->owners, size);
    memset(stack->owners.items + stack->owners.count, 0, size * sizeof *stack->owners.items);
    stack->owners.count += size;
    return number + 1;
}

flow_fact stack_address_of(flow_stack *stack, uint32_t frame, const flow_summary *function,
                           uint32_t symbol)
{
    const symbol_facts *declared = symbol_at(function->code->program->symbols, symbol)->declared;
    const bool is_depot = symbol == function->depot;

    if (declared->space != ISA_SPACE_LOCAL && declared->space != ISA_SPACE_PARAM)
        return (flow_fact){.kind = FACT_OFF_STACK, .variable = symbol, .space = declared->space};
    if (!declared->function || declared->size == 0 || declared->size > LARGEST_OBJECT)
        return (flow_fact){0};

    uint32_t *number = map_slot(stack->memory, &stack->names, symbol);

    if (*number && declared->kind == PTX_SYMBOL_VARIABLE &&
        stack->objects.items[*number - 1].frame != frame)
        *number = 0;
    if (!*number && (declared->kind != PTX_SYMBOL_VARIABLE || stack_size(stack) > LARGEST_STACK))
        return (flow_fact){0};
    if (!*number)
        *number = add_object(stack, symbol, frame, (uint32_t)declared->size,
                             is_depot ? &function->variable_starts : NULL);
    return (flow_fact){.kind = is_depot ? FACT_DEPOT : FACT_PLACE,
                       .variable = stack->objects.items[*number - 1].first_variable,
                       .space = declared->space,
                       .alignment = (uint8_t)(declared->alignment < GREATEST_ALIGNMENT
                                                  ? declared->alignment
                                                  : GREATEST_ALIGNMENT)};
}

void stack_bind(flow_stack *stack, uint32_t parameter, const flow_fact *argument)
{
    *map_slot(stack->memory, &stack->names, parameter) =
        argument->kind == FACT_PLACE ? stack->variables.items[argument->variable].object + 1 : 0;
}

static object *object_of(const flow_stack *stack, uint32_t variable_index)
{
    return &stack->objects.items[stack->variables.items[variable_index].object];
}

static uint32_t variable_at(const flow_stack *stack, const object *whole, uint32_t offset)
{
    const variable *variables = stack->variables.items;
    uint32_t low = whole->first_variable;

    for (uint32_t count = whole->variable_count; count > 1; count -= count / 2)
        low += variables[low + count / 2].start <= offset ? count / 2 : 0;
    return low;
}

void stack_choose_variable(const flow_stack *stack, flow_fact *address)
{
    address->variable = variable_at(stack, object_of(stack, address->variable), address->offset);
    address->kind = FACT_PLACE;
}

bool stack_has_room(const flow_stack *stack, const flow_fact *place, uint32_t bytes)
{
    const uint32_t size = object_of(stack, place->variable)->size;

    return bytes <= place->alignment && bytes <= size && place->offset <= size - bytes &&
           (place->offset & (bytes - 1)) == 0;
}

static uint32_t *owners_at(const flow_stack *stack, const flow_fact *place)
{
    return &stack->owners.items[object_of(stack, place->variable)->first_byte + place->offset];
}

/* Nothing says where an array in a depot ends, and an unoptimised build puts scalars after it. What
 * gives those away is that they are only ever reached from the depot's start, and not one after
 * another from the array's, as an initialiser's elements are. */
static bool is_indexed(const flow_stack *stack, const slot *at)
{
    const variable *owner = &stack->variables.items[at->variable];

    return owner->is_indexed && (at->has_pointer || at->offset <= owner->run_end);
}

static uint64_t doubt_key(const flow_stack *stack, const slot *at)
{
    return map_pair(object_of(stack, at->variable)->symbol, at->offset);
}

static bool is_taken_to_stay(const flow_stack *stack, const slot *at)
{
    const flow_route *route = &stack->trace->route;

    return at->loop < route->loops.count && route->loops.items[at->loop].region == at->loop_region;
}

static void note_change(flow_stack *stack, const slot *at)
{
    if (!is_taken_to_stay(stack, at))
        return;
    *map_slot(stack->doubts->memory, &stack->doubts->slots, doubt_key(stack, at)) = true;
    stack->doubts->has_grown = true;
}

/* Whether the slot holds an address that may be taken to last through the loops since its write. */
static bool take_to_stay(flow_stack *stack, slot *at)
{
    flow_route *route = &stack->trace->route;
    const flow_cell *cell = &stack->trace->cells.items[at->cell];
    uint32_t loop = (uint32_t)route->loops.count - 1;

    if (!fact_is_address(&cell->fact) || stack->doubts->is_about_all ||
        stack->variables.items[at->variable].escaped_at || is_indexed(stack, at) ||
        map_get(&stack->doubts->slots, doubt_key(stack, at)))
        return false;
    if (is_taken_to_stay(stack, at))
        return true;
    for (; loop > 0 && route->loops.items[loop - 1].time >= cell->time; loop--)
        route->work++;
    at->loop = loop;
    at->loop_region = route->loops.items[loop].region;
    return true;
}

static flow_reading read_slot(flow_stack *stack, slot *at)
{
    flow_trace *trace = stack->trace;
    const flow_cell *cell = &trace->cells.items[at->cell];
    const variable *owner = &stack->variables.items[at->variable];

    if (!route_has_passed(&trace->route, cell->region) ||
        (owner->escaped_at && stack->blind_write_at > cell->time) ||
        (is_indexed(stack, at) && owner->indexed_write_at > cell->time) ||
        (route_loops_since(&trace->route, cell->time) && !take_to_stay(stack, at)))
        return trace_read_any(trace, at->cell);
    return trace_read_latest(trace, at->cell);
}

/* Takes the bytes from the slots that had them. Neither they nor the new one can then be registers.
 */
static slot *add_slot(flow_stack *stack, const flow_fact *place, uint32_t bytes)
{
    flow_trace *trace = stack->trace;
    const uint32_t number = (uint32_t)stack->slots.count;
    const uint32_t index = variable_at(stack, object_of(stack, place->variable), place->offset);
    variable *owner = &stack->variables.items[index];
    uint32_t *owners = owners_at(stack, place);
    flow_cell cell = {.width = (uint8_t)(8 * bytes),
                      .leaks = owner->escaped_at ||
                               (owner->is_indexed && place->offset <= owner->run_end)};

    for (uint32_t i = 0; i < bytes; i++) {
        if (owners[i]) {
            slot *old = &stack->slots.items[owners[i]];

            note_change(stack, old);
            trace_leak(trace, old->cell, true);
            old->is_overlapped = trace->cells.items[old->cell].is_lost = cell.is_lost = true;
        }
        owners[i] = number;
    }
    if (owner->is_indexed && place->offset == owner->run_end)
        owner->run_end += bytes;
    VECTOR_PUSH(stack->memory, &stack->slots,
                (slot){trace_add_cell(trace, cell), index, owner->latest_slot, place->offset,
                       .bytes = (uint8_t)bytes});
    owner->latest_slot = number;
    return &VECTOR_LAST(&stack->slots);
}

/* The slot that starts at the place and still has all its bytes; else NULL. */
static slot *slot_at(const flow_stack *stack, const flow_fact *place)
{
    slot *at = &stack->slots.items[*owners_at(stack, place)];

    return at->bytes && at->offset == place->offset && !at->is_overlapped ? at : NULL;
}

uint32_t stack_cell_at(const flow_stack *stack, const flow_fact *place)
{
    const slot *at = stack_has_room(stack, place, 1) ? slot_at(stack, place) : NULL;

    return at && stack_has_room(stack, place, at->bytes) && at->variable == place->variable
               ? at->cell
               : 0;
}

bool stack_has_changed(const flow_stack *stack, uint32_t time)
{
    return stack->blind_write_at > time || stack->escaped_write_at > time;
}

static bool are_untouched(const uint32_t *owners, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (owners[i])
            return false;
    }
    return true;
}

/* A copy of a struct takes in the padding after a member. */
static bool is_before_padding(const flow_stack *stack, const slot *at, const uint32_t *owners,
                              uint32_t bytes)
{
    return are_untouched(owners + at->bytes, bytes - at->bytes) && !is_indexed(stack, at) &&
           !stack->variables.items[at->variable].escaped_at &&
           !stack->trace->cells.items[at->cell].is_lost;
}

ALL_INLINED void stack_load(flow_stack *stack, const flow_fact *place, uint32_t bytes, uint32_t to,
                            bool is_signed)
{
    flow_trace *trace = stack->trace;
    const uint32_t *owners = owners_at(stack, place);
    slot *at = are_untouched(owners, bytes) ? add_slot(stack, place, bytes) : slot_at(stack, place);

    if (!at || (at->bytes < bytes && !is_before_padding(stack, at, owners, bytes))) {
        for (uint32_t i = 0; i < bytes; i++) {
            if (owners[i])
                trace_leak(trace, stack->slots.items[owners[i]].cell, true);
        }
        trace_copy(trace, to, &(flow_reading){.cell = CELL_UNKNOWN}, bytes, is_signed);
        return;
    }
    at->has_pointer |= place->kind == FACT_PLACE;

    const flow_reading value = read_slot(stack, at);
    flow_cell *cell = &trace->cells.items[at->cell];

    at->is_read_first |= !cell->time;
    if (!cell->symbol || bytes >= at->bytes)
        cell->symbol = trace->cells.items[to].symbol;
    trace_copy(trace, to, &value, bytes < at->bytes ? bytes : at->bytes, is_signed);
}

ALL_INLINED void stack_store(flow_stack *stack, const flow_fact *place, uint32_t bytes,
                             const flow_reading *from)
{
    slot *at = slot_at(stack, place);

    if (!at || at->bytes != bytes)
        at = add_slot(stack, place, bytes);
    else if (!from->fact.holder ||
             from->fact.holder != stack->trace->cells.items[at->cell].fact.holder)
        note_change(stack, at);
    at->has_pointer |= place->kind == FACT_PLACE;
    if (stack->variables.items[at->variable].escaped_at)
        stack->escaped_write_at = trace_time(stack->trace) + 1;
    trace_store(stack->trace, at->cell, from);
}

/* From now on, its slots are also used in ways that the walk does not follow. */
static void expose(flow_stack *stack, const variable *whole)
{
    for (uint32_t i = whole->latest_slot; i; i = stack->slots.items[i].earlier_slot) {
        const slot *at = &stack->slots.items[i];

        if (whole->escaped_at || is_indexed(stack, at)) {
            note_change(stack, at);
            trace_leak(stack->trace, at->cell, true);
        }
    }
}

/* Where the slots end that follow the variable's start without a gap. */
static uint32_t end_of_run(const flow_stack *stack, uint32_t variable_index)
{
    const object *outer = object_of(stack, variable_index);
    const uint32_t *owners = &stack->owners.items[outer->first_byte];
    uint32_t end = stack->variables.items[variable_index].start;

    while (end < outer->size && owners[end] &&
           stack->slots.items[owners[end]].variable == variable_index)
        end++;
    return end;
}

void stack_index(flow_stack *stack, uint32_t variable_index, bool writes)
{
    variable *whole = &stack->variables.items[variable_index];

    if (writes)
        whole->indexed_write_at = trace_time(stack->trace) + 1;
    if (writes && whole->escaped_at)
        stack->escaped_write_at = whole->indexed_write_at;
    if (whole->is_indexed)
        return;
    whole->is_indexed = true;
    whole->run_end = end_of_run(stack, variable_index);
    expose(stack, whole);
}

void stack_write_anywhere(flow_stack *stack)
{
    stack->blind_write_at = trace_time(stack->trace) + 1;
}

static void escape(flow_stack *stack, variable *whole)
{
    const flow_route *route = &stack->trace->route;

    if (whole->escaped_at)
        return;
    whole->escaped_at =
        1 + (route->loops.count ? route->loops.items->time : trace_time(stack->trace));
    expose(stack, whole);
}

void stack_note_escapes(flow_stack *stack)
{
    index_list *escaping = &stack->trace->escaping;

    while (escaping->count) {
        const uint32_t pointee = VECTOR_POP(escaping);

        if (!(pointee & WHOLE_DEPOT)) {
            escape(stack, &stack->variables.items[pointee]);
            continue;
        }

        object *depot = object_of(stack, pointee ^ WHOLE_DEPOT);

        for (uint32_t i = 0; i < depot->variable_count && !depot->has_escaped; i++)
            escape(stack, &stack->variables.items[depot->first_variable + i]);
        depot->has_escaped = true;
    }
}

void stack_finish(flow_stack *stack)
{
    stack_note_escapes(stack);
    for (size_t i = 1; i < stack->slots.count; i++) {
        const slot *at = &stack->slots.items[i];
        const variable *owner = &stack->variables.items[at->variable];
        flow_cell *cell = &stack->trace->cells.items[at->cell];

        cell->is_lost |= (owner->escaped_at && stack->blind_write_at >= owner->escaped_at) ||
                         (owner->indexed_write_at && (at->is_read_first || is_indexed(stack, at)));
        cell->is_live &= !cell->is_lost;
    }
    arena_free(stack->memory);
}
