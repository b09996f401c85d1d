#include "ir/decode.h"

#include "ir/decode_operand.h"
#include "ir/decode_plain.h"

/* How well an operand suits its description. Its shape counts for more than whether it is a
 * predicate, which is all that tells some forms apart. */
static unsigned likeness(const ptx_symbols *symbols, const isa_operand *description, ptx_node node)
{
    const ptx_node_kind kind = node_kind(symbols->module, node);
    const ptx_node name = kind == PTX_NODE_UNARY ? node_first_child(symbols->module, node) : node;
    const symbol_entry *symbol = symbol_of(symbols, name);
    const bool is_predicate = symbol && symbol->declared->type == ISA_TYPE_pred;
    bool has_shape = kind != PTX_NODE_ADDRESS && kind != PTX_NODE_VECTOR;

    if (description->shape == ISA_SHAPE_ADDRESS || description->shape == ISA_SHAPE_LIST)
        has_shape = kind == PTX_NODE_ADDRESS;
    else if (description->length > 0 || description->shape == ISA_SHAPE_TUPLE)
        has_shape = kind == PTX_NODE_VECTOR;
    return (ISA_MAX_OPERANDS + 1U) * has_shape +
           (is_predicate == (description->types[0] == ISA_TYPE_pred));
}

static unsigned total_likeness(const ptx_symbols *symbols, const ir_form *form, ptx_node operand)
{
    unsigned total = 0;

    for (size_t i = 0; operand.id; i++, operand = node_next_sibling(symbols->module, operand))
        total += likeness(symbols, &form->signature->operands[i], operand);
    return total;
}

static const ir_form *choose_form(ir_program *program, ptx_node instruction, ptx_node first_operand,
                                  uint32_t operand_count)
{
    const ir_form *const forms = ir_forms_of(program, instruction);
    const ir_form *best = forms;

    for (const ir_form *form = forms + 1; form <= forms + forms->spelling->signature_count;
         form++) {
        if (form->signature->operand_count == operand_count &&
            (!best->signature || total_likeness(program->symbols, form, first_operand) >
                                     total_likeness(program->symbols, best, first_operand)))
            best = form;
    }
    return best;
}

static isa_role role_of(const ir_decoder *decoder, const ir_form *form, uint32_t index,
                        ptx_node operand)
{
    if (!form->signature)
        return ISA_ROLE_INOUT;
    /* In a call, a list before the function holds the results. */
    if (decoder->takes_lists)
        return index == 0 && node_kind(decoder->program->module, operand) == PTX_NODE_LIST
                   ? ISA_ROLE_OUT
                   : ISA_ROLE_IN;
    return form->signature->operands[index].role;
}

static void add_carry(ir_decoder *decoder, const ir_form *form)
{
    const bool reads = isa_has_effect(form->spelling, ISA_EFFECT_reads_carry);
    const bool writes = isa_has_effect(form->spelling, ISA_EFFECT_writes_carry) || !form->signature;

    if (reads || writes)
        VECTOR_PUSH(decoder->memory, &decoder->operands,
                    (ir_operand){.kind = IR_REGISTER,
                                 .reg = IR_CARRY,
                                 .is_read = reads,
                                 .is_written = writes,
                                 .is_partial = writes && decoder->is_guarded});
}

static ir_instruction decode_instruction(ir_decoder *decoder, ptx_node node)
{
    const ptx_module *module = decoder->program->module;
    const ptx_node first = node_first_child(module, node);
    const bool is_guarded = node_field(module, first) == PTX_FIELD_GUARD;
    ptx_node operand = is_guarded ? node_next_sibling(module, first) : first;
    uint32_t count = 0;

    for (ptx_node at = operand; at.id; at = node_next_sibling(module, at))
        count++;

    const ir_form *form = choose_form(decoder->program, node, operand, count);
    const uint32_t start = ir_add_operands(decoder, is_guarded + count);

    decoder->is_guarded = is_guarded;
    /* An unknown opcode may be a slip for `call`. */
    decoder->takes_lists =
        form->spelling->opcode == ISA_OP_call || form->spelling->opcode == ISA_OP_NONE;
    decoder->is_malformed = false;
    if (is_guarded)
        ir_decode_guard(decoder, start, first);
    for (uint32_t i = 0; i < count; i++, operand = node_next_sibling(module, operand))
        ir_decode_operand(decoder, start + is_guarded + i, operand,
                          role_of(decoder, form, i, operand));
    add_carry(decoder, form);
    return (ir_instruction){.form = form,
                            .node = node,
                            .start = start,
                            .operand_count = count & (PTX_MAX_TEXT_LENGTH - 1),
                            .is_guarded = is_guarded,
                            .is_malformed = decoder->is_malformed};
}

static void decode_body(ir_decoder *decoder, ptx_node body)
{
    const ptx_module *module = decoder->program->module;
    const ptx_span text = node_span(module, body);

    /* Room for a compiler's output, which spares copying the arrays as they grow. */
    VECTOR_RESERVE(decoder->memory, &decoder->instructions, (text.end - text.start) / 28);
    VECTOR_RESERVE(decoder->memory, &decoder->operands, (text.end - text.start) / 10 + 1);
    for (ptx_node node = body; node.id; node = walk_statements(module, body, node)) {
        if (!decoder->program->takes_no_shortcut && ir_decode_plain(decoder, &node))
            continue;

        const ptx_node_kind kind = node_kind(module, node);

        if (kind == PTX_NODE_INSTRUCTION)
            VECTOR_PUSH(decoder->memory, &decoder->instructions, decode_instruction(decoder, node));
        else if (kind != PTX_NODE_BLOCK)
            ir_add_statement(decoder, node);
    }
    VECTOR_PUSH(decoder->memory, &decoder->instructions,
                (ir_instruction){.start = (uint32_t)decoder->operands.count});
    VECTOR_TRIM(decoder->memory, &decoder->instructions);
    VECTOR_TRIM(decoder->memory, &decoder->operands);
}

ir_function *ir_decode(arena *memory, ir_program *program, ptx_node function)
{
    ir_function *code = ARENA_NEW(memory, ir_function);
    ir_decoder decoder = {.memory = memory,
                          .program = program,
                          .bindings = program->symbols->bindings,
                          .symbols = program->symbols->symbols.items,
                          .numbers = program->numbers};

    VECTOR_PUSH(memory, &decoder.registers, NULL); /* IR_CARRY */
    decode_body(&decoder, node_last_child(program->module, function));
    *code = (ir_function){.memory = memory,
                          .program = program,
                          .symbol = symbol_of(program->symbols, function),
                          .node = function,
                          .instructions = decoder.instructions.items,
                          .operands = decoder.operands.items,
                          .registers = decoder.registers.items,
                          .statements = decoder.statements.items,
                          .statement_count = (uint32_t)decoder.statements.count,
                          .instruction_count = (uint32_t)decoder.instructions.count - 1,
                          .operand_count = (uint32_t)decoder.operands.count,
                          .register_count = (uint32_t)decoder.registers.count};
    return code;
}
