/* The hooks of the moves, the memory accesses and the branches. */
#include "check/instruction/operand.h"
#include "support/buffer.h"

#include <inttypes.h>

static sema_term operand_at(const instruction_check *instruction, size_t index)
{
    return sema_term_of(instruction->checker, instruction->operands.nodes[index]);
}

static void reject_symbol(const instruction_check *instruction, const sema_term *term,
                          const char *before, const char *after)
{
    check_context *checker = instruction->checker;

    check_error(checker, term->node, "%s '%s'%s", before, node_text(checker->module, term->core),
                after);
    check_note_declaration(checker, term->symbol);
}

/* A `.param` variable of a body, through which a call passes an argument or a result. */
static bool is_call_parameter(const sema_term *term)
{
    return term->symbol && term->symbol->declared->space == ISA_SPACE_PARAM &&
           term->symbol->declared->kind == PTX_SYMBOL_VARIABLE && term->symbol->declared->function;
}

static bool check_address_taken(const instruction_check *instruction, const sema_term *from)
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

/* ptxas finds this one only while it generates code, and not at all if there is an offset. */
static bool cuts_global_address(const instruction_check *instruction, const sema_term *from)
{
    return from->symbol && from->symbol->declared->space == ISA_SPACE_GLOBAL && !from->has_offset &&
           instruction->checker->address_size == 64 &&
           isa_type_bits(instruction->operands.spelling->types[0]) == 32;
}

void check_hook_mov(const instruction_check *instruction)
{
    static const isa_gate kernel_address = ISA_GATE(31, 35);
    const sema_term from = operand_at(instruction, 1);

    if (is_vector(&from)) {
        const sema_term destination = operand_at(instruction, 0);

        if (is_vector(&destination))
            check_error(instruction->checker, instruction->node,
                        "'%s' packs or unpacks a vector, so only one operand can be a vector",
                        instruction->operands.spelling->text);
    } else if (from.symbol && from.symbol->declared->kind == PTX_SYMBOL_KERNEL) {
        check_require(instruction->checker, from.node, &kernel_address,
                      "taking the address of a kernel");
    } else if (cuts_global_address(instruction, &from)) {
        check_error(instruction->checker, from.node,
                    "'%s' moves 32 bits, but the address of a .global variable has 64",
                    instruction->operands.spelling->text);
    } else {
        check_address_taken(instruction, &from);
    }
}

static void check_address_in(const instruction_check *instruction, isa_space space)
{
    const sema_term from = operand_at(instruction, 1);
    const operand_check check = operand_check_of(instruction, 1);

    if (from.kind == TERM_FUNCTION || from.kind == TERM_SPECIAL ||
        (from.kind == TERM_VARIABLE && from.symbol->declared->space != space))
        operand_mismatch(
            &check, &from,
            arena_format(instruction->checker->memory, "an address in %s", isa_space_name(space)));
    else
        check_address_taken(instruction, &from);
}

void check_hook_cvta(const instruction_check *instruction)
{
    const isa_spelling *spelling = instruction->operands.spelling;

    /* ptxas finds this one only while it generates code. */
    if (spelling->types[0] == ISA_TYPE_u32 && instruction->checker->address_size == 64)
        check_error(instruction->checker, instruction->node,
                    "'%s' is for 32-bit generic addresses, but the module has .address_size 64",
                    spelling->text);
    else if (!isa_has(spelling, ISA_MOD_to))
        check_address_in(instruction, spelling->spaces[0]);
}

void check_hook_shared_address(const instruction_check *instruction)
{
    check_address_in(instruction, ISA_SPACE_SHARED);
}

/* What the address in operand `index` is based on. */
static sema_term base_at(const instruction_check *instruction, size_t index)
{
    const check_context *checker = instruction->checker;
    const sema_term address = operand_at(instruction, index);

    return address.index.id
               ? address
               : sema_term_of(checker, node_first_child(checker->module, address.core));
}

static void check_parameter(const instruction_check *instruction, const sema_term *base)
{
    const check_context *checker = instruction->checker;
    const isa_spelling *spelling = instruction->operands.spelling;
    const bool is_store = spelling->opcode == ISA_OP_st;
    const bool is_of_kernel = symbol_is_kernel_parameter(checker->symbols, base->symbol);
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

void check_hook_access(const instruction_check *instruction)
{
    const isa_spelling *spelling = instruction->operands.spelling;
    const size_t index = spelling->opcode == ISA_OP_st ? 0 : 1;
    const bool is_unified = node_kind(instruction->checker->module,
                                      instruction->operands.nodes[index]) == PTX_NODE_MEMBER;

    if (spelling->spaces[0] != ISA_SPACE_PARAM && !is_unified)
        return;

    const sema_term base = base_at(instruction, index);
    const operand_check check = operand_check_of(instruction, index);

    if (base.kind != TERM_VARIABLE) {
        if (isa_has(spelling, ISA_MOD_param_func))
            operand_mismatch(&check, &base, "based on the name of a parameter");
    } else if (!is_unified) {
        check_parameter(instruction, &base);
    } else if (!base.symbol->declared->is_unified) {
        reject_symbol(instruction, &base, "'.unified' cannot be used on",
                      ", which lacks that attribute");
    }
}

void check_hook_prefetchu(const instruction_check *instruction)
{
    const sema_term base = base_at(instruction, 0);
    const operand_check check = operand_check_of(instruction, 0);

    if (base.kind == TERM_VARIABLE && base.symbol->declared->space != ISA_SPACE_GLOBAL)
        operand_mismatch(&check, &base, "a generic address");
}

void check_hook_policy_range(const instruction_check *instruction)
{
    const sema_term primary = operand_at(instruction, 2);
    const sema_term total = operand_at(instruction, 3);
    const operand_check check = operand_check_of(instruction, 2);

    if (primary.kind == TERM_INTEGER && total.kind == TERM_INTEGER &&
        (uint32_t)primary.value.bits > (uint32_t)total.value.bits)
        operand_error(&check, primary.node, "cannot be more than the total size, %" PRIu32,
                      (uint32_t)total.value.bits);
}

void check_hook_policy_fraction(const instruction_check *instruction)
{
    if (instruction->operands.count < 2)
        return;

    const sema_term fraction = operand_at(instruction, 1);
    const operand_check check = operand_check_of(instruction, 1);

    if (fraction.kind == TERM_FLOAT &&
        (constant_as_double(fraction.value) <= 0 || constant_as_double(fraction.value) > 1))
        operand_error(&check, fraction.node, "must be more than 0.0 and at most 1.0");
}

void check_hook_branch_table(const instruction_check *instruction)
{
    const sema_term table = operand_at(instruction, 1);
    const operand_check check = operand_check_of(instruction, 1);

    if (!table.symbol || table.core.id != table.node.id ||
        table.symbol->declared->kind != PTX_SYMBOL_BRANCH_TARGETS)
        operand_mismatch(&check, &table, "the name of a '.branchtargets' list");
}
