#include "exec/compile/slots.h"

#include "resolve/layout.h"

enum {
    SLOT_ALIGNMENT = 64,
    MAX_THREAD_BYTES = 8 << 20, /* of one function's registers, and again of its variables */
    VARIABLE_ALIGNMENT = 16,    /* real kernels count on it, whatever they declare */
    VARIABLE_GAP = 1024,
    CALL_BYTES = 16,     /* of stack, for a call itself */
    UNSIZED_BYTES = 1024 /* for a last parameter that is declared with `[]` */
};

static _Noreturn void refuse(const exec_lowering *lowering, const char *what)
{
    exec_set_error(lowering->module->device,
                   "the %s of '%s' are past the limit of %d MiB for a thread", what,
                   lowering->function->name, MAX_THREAD_BYTES >> 20);
    arena_fail(lowering->memory, PTX_ERROR_LIMIT);
}

static exec_slot add_slots(exec_lowering *lowering, exec_cell cell, uint64_t count)
{
    exec_function *function = lowering->function;
    const uint64_t start = cell == EXEC_PREDICATE
                               ? function->register_bytes
                               : exec_align(function->register_bytes, SLOT_ALIGNMENT);

    if (!exec_fits(start, count * exec_slot_bytes(cell), (uint64_t)MAX_THREAD_BYTES * EXEC_LANES))
        refuse(lowering, "registers and constants");
    function->register_bytes = (uint32_t)(start + count * exec_slot_bytes(cell));
    return (exec_slot)start;
}

exec_slot exec_constant_slot(exec_lowering *lowering, exec_cell cell, uint64_t value)
{
    if (cell != EXEC_LONG)
        value = cell == EXEC_WORD ? (uint32_t)value : value != 0;

    uint32_t *known = map_slot(lowering->scratch, &lowering->constants[cell / 4], value);

    if (!*known) {
        *known = 1 + add_slots(lowering, cell, 1);
        VECTOR_PUSH(lowering->memory, &lowering->function->constants,
                    (exec_constant){*known - 1, cell, value});
    }
    return *known - 1;
}

/* Lanes can be at different instructions, so only slots of one cell may overlap. */
exec_slot exec_temporary_slot(exec_lowering *lowering, exec_cell cell)
{
    index_list *slots = &lowering->temporaries[cell / 4];
    const uint32_t index = lowering->temporaries_used[cell / 4]++;

    if (index == slots->count)
        VECTOR_PUSH(lowering->scratch, slots, add_slots(lowering, cell, 1));
    return slots->items[index];
}

/* Predicates come first, so that they share lines of the host's cache. */
static void place_registers(exec_lowering *lowering)
{
    const ir_function *code = lowering->function->code;
    exec_slot *slots = ARENA_ARRAY(lowering->memory, exec_slot, code->register_count);

    exec_constant_slot(lowering, EXEC_PREDICATE, true); /* EXEC_TRUE_SLOT */
    slots[IR_CARRY] = add_slots(lowering, EXEC_PREDICATE, 1);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t reg = IR_CARRY + 1; reg < code->register_count; reg++) {
            const exec_carrier shape =
                exec_carrier_for(lowering->function, code->registers[reg], 0);

            if ((shape.cell == EXEC_PREDICATE) == (pass == 0))
                slots[reg] = add_slots(lowering, shape.cell, shape.size / shape.element_size);
        }
    }
    lowering->function->register_slots = slots;
}

static void place_variable(exec_lowering *lowering, const symbol_entry *symbol)
{
    const ptx_symbols *symbols = lowering->module->symbols;
    const symbol_facts *declared = symbol->declared;
    exec_function *function = lowering->function;
    const uint64_t alignment = exec_max(declared->alignment, VARIABLE_ALIGNMENT);
    const uint64_t size = declared->size ? declared->size : UNSIZED_BYTES;
    const uint64_t start = exec_align(function->local_span, alignment);

    if (!exec_fits(function->local_bytes, size, MAX_THREAD_BYTES) || start > EXEC_WINDOW_SIZE / 4)
        refuse(lowering, "variables");
    VECTOR_PUSH(lowering->memory, &function->variables,
                (exec_region){.start = start,
                              .size = size,
                              .offset = function->local_bytes,
                              .space = declared->space,
                              .name = symbol_name(symbols, symbol)});
    *map_slot(lowering->memory, &function->variable_numbers, symbol_id(symbols, symbol)) =
        (uint32_t)function->variables.count;
    function->local_span = start + 2 * size + VARIABLE_GAP;
    function->local_alignment = exec_max(function->local_alignment, alignment);
    function->local_bytes += (uint32_t)exec_align(size, VARIABLE_ALIGNMENT);
    function->stack_bytes += declared->space == ISA_SPACE_LOCAL ? (uint32_t)size : 0;
}

static exec_carrier formal_carrier(const exec_function *function, const symbol_entry *symbol)
{
    const ir_function *code = function->code;
    const uint32_t reg = code->program->numbers[symbol_id(code->program->symbols, symbol)];

    if (!symbol_is_register(symbol))
        return exec_carrier_for(function, symbol, 0);
    if (reg < code->register_count && code->registers[reg] == symbol)
        return exec_carrier_for(function, symbol, function->register_slots[reg]);
    return (exec_carrier){.is_register = true};
}

void exec_lay_out_frame(exec_lowering *lowering)
{
    const ptx_symbols *symbols = lowering->module->symbols;
    exec_function *function = lowering->function;
    const symbol_entry *owner = function->code->symbol;
    const bool is_kernel = owner->declared->kind == PTX_SYMBOL_KERNEL;

    function->local_span = VARIABLE_GAP;
    function->local_alignment = VARIABLE_ALIGNMENT;
    function->stack_bytes = is_kernel ? 0 : CALL_BYTES;
    place_registers(lowering);
    FOR_EACH_TARGET(id, &lowering->module->declared_in, symbol_id(symbols, owner)) {
        const symbol_entry *symbol = symbol_at(symbols, *id);
        const ptx_area area = symbol_area(symbols, symbol);

        if (area == PTX_AREA_LOCAL || area == PTX_AREA_CALL_PARAMETER)
            place_variable(lowering, symbol);
        if (symbol->declared->kind == PTX_SYMBOL_PARAMETER && !is_kernel)
            VECTOR_PUSH(lowering->memory, &function->parameters, formal_carrier(function, symbol));
        else if (symbol->declared->kind == PTX_SYMBOL_RESULT)
            VECTOR_PUSH(lowering->memory, &function->results, formal_carrier(function, symbol));
    }
}
