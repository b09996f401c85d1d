#include "exec/machine/code.h"

#include "resolve/declaration.h"

exec_carrier exec_carrier_for(const exec_function *function, const symbol_entry *symbol,
                              exec_slot slot)
{
    const symbol_facts *declared = symbol->declared;
    const uint32_t number =
        map_get(&function->variable_numbers, symbol_id(function->code->program->symbols, symbol));

    if (symbol_is_register(symbol))
        return (exec_carrier){.is_register = true,
                              .start = slot,
                              .size = (uint32_t)exec_min(declared->size, UINT32_MAX),
                              .cell = exec_cell_for(isa_type_bits(declared->type)),
                              .element_size = (uint32_t)exec_min(scalar_size(declared->type), 8)};
    if (!number)
        return (exec_carrier){0};
    return (exec_carrier){.start = function->variables.items[number - 1].offset,
                          .size = (uint32_t)function->variables.items[number - 1].size};
}

uint32_t exec_element_size(const symbol_entry *array)
{
    return scalar_size(array->declared->type) *
           (uint32_t)exec_max(array->declared->vector_length, 1);
}

const exec_operand *exec_operand_named(const exec_op *op, const char *name)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (strcmp(op->operands[i].description->name, name) == 0)
            return &op->operands[i];
    }
    return NULL;
}

const exec_operand *exec_operand_for(const exec_op *op, isa_purpose purpose)
{
    for (uint32_t i = 0; i < op->operand_count; i++) {
        if (op->operands[i].description->purpose == purpose)
            return &op->operands[i];
    }
    return NULL;
}
