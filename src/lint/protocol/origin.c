#include "lint/protocol/origin.h"

#include "analysis/loops.h"
#include "analysis/values/values.h"

enum {
    LONGEST_CHAIN = 32
};

/* The source that an instruction passes on, after adding a constant to `*offset`; else NULL. */
static const ir_operand *passed_on(flow_function *flow, uint32_t instruction, uint64_t *offset)
{
    const ir_form *form = flow->code->instructions[instruction].form;
    const ir_operand *operands = ir_operands(flow->code, instruction);

    if (!form->is_arithmetic || operands[0].kind != IR_REGISTER)
        return NULL;
    if ((form->operation.op == ISA_OPERATION_copy && form->operation.result.width >= 32 &&
         form->operation.types[0].width >= 32) ||
        form->spelling->operation == ISA_OPERATION_to_generic ||
        form->spelling->operation == ISA_OPERATION_from_generic)
        return &operands[1];
    for (size_t i = 1; form->operation.op == ISA_OPERATION_add && i <= 2; i++) {
        const flow_value addend = flow_operand_value(flow, instruction, &operands[i]);

        if (flow_is_constant(&addend)) {
            *offset += addend.bits;
            return &operands[3 - i];
        }
    }
    return NULL;
}

/* The address of tensor memory is put into a shared variable once, and compilers load it again for
 * each use. So loads of one whole shared variable count as one value. */
static uint64_t name_value(flow_function *flow, uint32_t definition, uint32_t writer)
{
    if (writer == NO_INDEX || !ir_signature(flow->code, writer) ||
        ir_spelling(flow->code, writer)->operation != ISA_OPERATION_load)
        return definition;

    const ir_operand *operands = ir_operands(flow->code, writer);
    const flow_value address = flow_operand_value(flow, writer, ir_base(&operands[1]));
    const symbol_entry *variable = flow_variable_of(flow, &address);

    return variable && variable->declared->space == ISA_SPACE_SHARED &&
                   variable->declared->size == sizeof(uint32_t)
               ? map_pair(address.base, 0)
               : definition;
}

static bool is_outside_loops(flow_function *flow, const flow_definition *definition)
{
    const uint32_t block = definition->instruction == NO_INDEX
                               ? definition->block
                               : flow_block_of(flow, definition->instruction);

    return block != NO_INDEX && flow_loops_of(flow)->innermost[block] == NO_INDEX;
}

lint_origin lint_origin_of(flow_function *flow, uint32_t instruction, const ir_operand *address)
{
    const flow_definitions *all = flow_definitions_of(flow);
    const ir_operand *operand = ir_base(address);
    lint_origin origin = {0};
    uint64_t offset = 0;

    for (size_t length = 0; operand && length < LONGEST_CHAIN; length++) {
        if (operand->kind != IR_REGISTER || operand->component || operand->has_index)
            break;

        const uint32_t definition = flow_definition_read(flow, operand);

        offset += ir_offset(operand);
        origin.offset = (int32_t)offset;
        /* The registers that a function is given share one definition. */
        if (definition < FLOW_FIRST_DEFINITION) {
            const bool is_given =
                ir_symbol(flow->code, operand)->declared->kind == PTX_SYMBOL_PARAMETER;

            origin.value = is_given ? map_pair(UINT32_MAX, operand->reg) : 0;
            origin.is_steady = true;
            break;
        }
        instruction = all->items[definition].instruction;
        origin.value = name_value(flow, definition, instruction);
        origin.is_steady = is_outside_loops(flow, &all->items[definition]);
        operand = instruction == NO_INDEX ? NULL : passed_on(flow, instruction, &offset);
    }
    return origin;
}
