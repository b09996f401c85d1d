#include "resolve/layout.h"

#include "resolve/declaration.h"
#include "support/options.h"

enum {
    FIRST_VERSION_WITH_CALL_PARAMETERS = ISA_VERSION(2, 0)
};

static bool is_in_kernel(const ptx_symbols *table, const symbol_facts *declared)
{
    return table->symbols.items[declared->function].declared->kind == PTX_SYMBOL_KERNEL;
}

/* Early kernels declare their parameters in the body. */
static ptx_area parameter_area(const ptx_symbols *table, const symbol_facts *declared)
{
    const isa_version version = table->header.version;
    const bool is_early = version != 0 && version < FIRST_VERSION_WITH_CALL_PARAMETERS;

    return is_in_kernel(table, declared) && (declared->kind != PTX_SYMBOL_VARIABLE || is_early)
               ? PTX_AREA_KERNEL_PARAMETER
               : PTX_AREA_CALL_PARAMETER;
}

ptx_area symbol_area(const ptx_symbols *table, const symbol_entry *symbol)
{
    const symbol_facts *declared = symbol->declared;
    const bool is_opaque = isa_type_kind_of(declared->type) == ISA_KIND_OPAQUE;

    if (!declared->definition.id)
        return declared->space == ISA_SPACE_SHARED && declared->kind == PTX_SYMBOL_VARIABLE
                   ? PTX_AREA_DYNAMIC_SHARED
                   : PTX_AREA_NONE;
    switch (declared->space) {
    case ISA_SPACE_GLOBAL:
        if (is_opaque)
            return PTX_AREA_NONE;
        return node_child(table->module, declared->definition, PTX_FIELD_INITIALIZER).id
                   ? PTX_AREA_INITIALIZED_GLOBAL
                   : PTX_AREA_ZEROED_GLOBAL;
    case ISA_SPACE_CONST:
        return is_opaque ? PTX_AREA_NONE : PTX_AREA_CONST;
    case ISA_SPACE_SHARED:
        return is_in_kernel(table, declared) ? PTX_AREA_KERNEL_SHARED : PTX_AREA_SHARED;
    case ISA_SPACE_LOCAL:
        return PTX_AREA_LOCAL;
    case ISA_SPACE_PARAM:
        return parameter_area(table, declared);
    default:
        return PTX_AREA_NONE;
    }
}

ptx_area ptx_symbol_area(const ptx_symbols *symbols, ptx_symbol symbol)
{
    return symbol.id < symbols->symbols.count
               ? symbol_area(symbols, &symbols->symbols.items[symbol.id])
               : PTX_AREA_NONE;
}

uint64_t layout_append(uint64_t *end, const symbol_facts *declared, uint64_t size)
{
    const uint64_t alignment = declared->alignment;
    const bool is_valid = alignment != 0 && (alignment & (alignment - 1)) == 0;
    const uint64_t offset = saturating_sum(*end, is_valid ? -*end & (alignment - 1) : 0);

    *end = saturating_sum(offset, size);
    return offset;
}

/* Variables get their offsets in this order. */
typedef enum turn {
    TURN_FIXED,
    TURN_ORDINARY,
    TURN_KERNEL_SHARED,
    TURN_DYNAMIC_SHARED,
    TURN_COUNT
} turn;

typedef struct planner {
    const ptx_symbols *table;
    ptx_area_options options;
    ptx_place_fn *place;
    void *context;

    arena *memory;
    VECTOR(uint32_t) turns[TURN_COUNT]; /* symbol ids */
    VECTOR(uint64_t) ends;              /* of each area */
    map area_numbers;                   /* from an area and a function to 1 + an index there */
    uint64_t shared_end;                /* the greatest among the kernels */
} planner;

static bool is_shared(ptx_area area)
{
    return area >= PTX_AREA_SHARED && area <= PTX_AREA_DYNAMIC_SHARED;
}

/* The pointer lasts until the next call. */
static uint64_t *area_end(planner *plan, ptx_area area, uint32_t function)
{
    const bool is_private = area == PTX_AREA_KERNEL_SHARED || area >= PTX_AREA_LOCAL;
    uint32_t *number =
        map_slot(plan->memory, &plan->area_numbers, map_pair(area, is_private ? function : 0));

    if (!*number) {
        VECTOR_PUSH(plan->memory, &plan->ends,
                    area == PTX_AREA_SHARED             ? plan->options.shared_start
                    : area == PTX_AREA_KERNEL_PARAMETER ? plan->options.parameter_start
                                                        : 0);
        *number = (uint32_t)plan->ends.count;
    }
    return &plan->ends.items[*number - 1];
}

static void raise_to(uint64_t *value, uint64_t least)
{
    *value = *value < least ? least : *value;
}

static void allot(planner *plan, ptx_symbol variable, turn when)
{
    const symbol_entry *symbol = symbol_at(plan->table, variable.id);
    const symbol_facts *declared = symbol->declared;
    const ptx_area area = symbol_area(plan->table, symbol);
    const uint64_t common_end = *area_end(plan, PTX_AREA_SHARED, 0);
    uint64_t *end = area_end(plan, area, declared->function);
    uint64_t offset = 0;

    if (when == TURN_KERNEL_SHARED)
        raise_to(end, common_end);
    else if (when == TURN_DYNAMIC_SHARED)
        *end = plan->shared_end;
    if (when == TURN_FIXED && plan->options.fixed(plan->context, variable, &offset))
        raise_to(end, saturating_sum(offset, declared->size));
    else
        offset = layout_append(end, declared, declared->size);
    if (is_shared(area) && when != TURN_DYNAMIC_SHARED)
        raise_to(&plan->shared_end, *end);
    if (!plan->place(plan->context, variable, offset))
        arena_fail(plan->memory, PTX_ERROR_WRITE);
}

_Static_assert(ISA_SPACE_GENERIC == 0 && ISA_SPACE_REG == 1, "turn_of() relies on the order");

/* TURN_COUNT for what gets no offset. */
static turn turn_of(const planner *plan, ptx_symbol variable)
{
    const symbol_entry *symbol = symbol_at(plan->table, variable.id);
    /* One test passes over both labels and registers, which are most symbols and come mixed. */
    const ptx_area area =
        symbol->declared->space <= ISA_SPACE_REG ? PTX_AREA_NONE : symbol_area(plan->table, symbol);
    uint64_t offset;

    if (area == PTX_AREA_NONE || area == PTX_AREA_CALL_PARAMETER ||
        symbol_is_range(plan->table, symbol))
        return TURN_COUNT;
    if (plan->options.fixed && plan->options.fixed(plan->context, variable, &offset))
        return TURN_FIXED;
    if (area == PTX_AREA_DYNAMIC_SHARED)
        return TURN_DYNAMIC_SHARED;
    return area == PTX_AREA_KERNEL_SHARED ? TURN_KERNEL_SHARED : TURN_ORDINARY;
}

static void lay_out(arena *memory, void *context)
{
    planner *plan = context;

    plan->memory = memory;
    plan->shared_end = plan->options.shared_start;
    for (ptx_symbol symbol = {1}; symbol.id < plan->table->symbols.count; symbol.id++) {
        const turn when = turn_of(plan, symbol);

        if (when != TURN_COUNT)
            VECTOR_PUSH(memory, &plan->turns[when], symbol.id);
    }
    for (turn when = 0; when < TURN_COUNT; when++) {
        for (size_t i = 0; i < plan->turns[when].count; i++)
            allot(plan, (ptx_symbol){plan->turns[when].items[i]}, when);
    }
}

ptx_status ptx_symbols_lay_out(const ptx_symbols *symbols, const ptx_area_options *options,
                               ptx_place_fn *place, void *context)
{
    planner plan = {.table = symbols, .place = place, .context = context};

    if (!options_read(&plan.options, sizeof plan.options, options) ||
        !ptx_symbols_are_current(symbols))
        return PTX_ERROR_ARGUMENT;
    return arena_scratch(ptx_module_allocator(symbols->module), lay_out, &plan);
}
