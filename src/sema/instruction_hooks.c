/* The hooks of the moves, the memory accesses and the branches. */
#include "sema/operand.h"
#include "support/buffer.h"

static sema_term operand_at(const sema_instruction *instruction, size_t index)
{
    return sema_term_of(instruction->checker, instruction->operands.nodes[index]);
}

static void reject_symbol(const sema_instruction *instruction, const sema_term *term,
                          const char *before, const char *after)
{
    sema_checker *checker = instruction->checker;

    sema_error(checker, term->node, "%s '%s'%s", before, node_text(checker->module, term->core),
               after);
    sema_note_declaration(checker, term->symbol);
}

/* A `.param` variable of a body, through which a call passes an argument or a result. */
static bool is_call_parameter(const sema_term *term)
{
    return term->kind == TERM_VARIABLE && term->symbol->declared->space == ISA_SPACE_PARAM &&
           term->symbol->declared->kind == PTX_SYMBOL_VARIABLE && term->symbol->declared->function;
}

static bool check_address_taken(const sema_instruction *instruction, const sema_term *from)
{
    if (!is_call_parameter(from))
        return true;
    reject_symbol(instruction, from, "cannot take the address of", ", a parameter of a call");
    return false;
}

static bool is_vector(const sema_term *term)
{
    return term->kind == TERM_VECTOR || (term->kind != TERM_VARIABLE && term->vector_length);
}

void sema_hook_mov(const sema_instruction *instruction)
{
    static const isa_gate kernel_address = ISA_GATE(31, 35);
    const sema_term from = operand_at(instruction, 1);

    if (is_vector(&from)) {
        const sema_term destination = operand_at(instruction, 0);

        if (is_vector(&destination))
            sema_error(instruction->checker, instruction->node,
                       "'%s' packs or unpacks a vector, so only one operand can be a vector",
                       instruction->operands.spelling->text);
    } else if (from.symbol && from.symbol->declared->kind == PTX_SYMBOL_KERNEL) {
        sema_require(instruction->checker, from.node, &kernel_address,
                     "taking the address of a kernel");
    } else {
        check_address_taken(instruction, &from);
    }
}

void sema_hook_cvta(const sema_instruction *instruction)
{
    const isa_spelling *spelling = instruction->operands.spelling;
    const sema_term from = operand_at(instruction, 1);
    const operand_check check = {.instruction = instruction,
                                 .checker = instruction->checker,
                                 .index = 1,
                                 .operand = &instruction->operands.signature->operands[1]};

    if (from.kind == TERM_FUNCTION || from.kind == TERM_SPECIAL ||
        (from.kind == TERM_VARIABLE && from.symbol->declared->space != spelling->spaces[0]))
        operand_mismatch(&check, &from,
                         arena_format(instruction->checker->memory, "an address in %s",
                                      isa_space_name(spelling->spaces[0])));
    else
        check_address_taken(instruction, &from);
}

static void check_parameter(const sema_instruction *instruction, const sema_term *base)
{
    const sema_checker *checker = instruction->checker;
    const isa_spelling *spelling = instruction->operands.spelling;
    const bool is_store = spelling->opcode == ISA_OP_st;
    const bool is_of_kernel = sema_is_kernel_parameter(checker->symbols, base->symbol);
    const ptx_symbol_kind kind = base->symbol->declared->kind;

    if (is_store && kind == PTX_SYMBOL_PARAMETER)
        reject_symbol(instruction, base, "cannot write to the input parameter", "");
    else if (!is_store && kind == PTX_SYMBOL_RESULT)
        reject_symbol(instruction, base, "cannot read the return parameter", "");
    else if (is_of_kernel && isa_has(spelling, ISA_MOD_param_func))
        reject_symbol(instruction, base, "'.param::func' cannot reach",
                      ", a parameter of a kernel");
    else if (is_call_parameter(base) && isa_has(spelling, ISA_MOD_param_entry))
        reject_symbol(instruction, base, "'.param::entry' cannot reach", ", a parameter of a call");
    else if (is_call_parameter(base) &&
             node_child(checker->module, instruction->node, PTX_FIELD_GUARD).id)
        reject_symbol(instruction, base, "an access to",
                      ", a parameter of a call, cannot have a guard");
}

void sema_hook_access(const sema_instruction *instruction)
{
    const sema_checker *checker = instruction->checker;
    const isa_spelling *spelling = instruction->operands.spelling;
    const ptx_node operand = instruction->operands.nodes[spelling->opcode == ISA_OP_st ? 0 : 1];

    if (spelling->spaces[0] != ISA_SPACE_PARAM &&
        node_kind(checker->module, operand) != PTX_NODE_MEMBER)
        return;

    const sema_term address = sema_term_of(checker, operand);
    const sema_term base =
        address.index.id ? address
                         : sema_term_of(checker, node_first_child(checker->module, address.core));

    if (base.kind != TERM_VARIABLE)
        return;
    if (!address.suffix.id)
        check_parameter(instruction, &base);
    else if (!base.symbol->declared->is_unified)
        reject_symbol(instruction, &base, "'.unified' cannot be used on",
                      ", which lacks that attribute");
}

void sema_hook_branch_table(const sema_instruction *instruction)
{
    const sema_term table = operand_at(instruction, 1);
    const operand_check check = {.instruction = instruction,
                                 .checker = instruction->checker,
                                 .index = 1,
                                 .operand = &instruction->operands.signature->operands[1]};

    if (!table.symbol || table.core.id != table.node.id ||
        table.symbol->declared->kind != PTX_SYMBOL_BRANCH_TARGETS)
        operand_mismatch(&check, &table, "the name of a '.branchtargets' list");
}
