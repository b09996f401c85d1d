/* The hooks of the moves, the memory accesses and the branches. */
#include <inttypes.h>

#include "check/instruction/hooks.h"
#include "check/instruction/operand_message.h"
#include "resolve/declaration.h"
#include "support/buffer.h"

static void reject_symbol(const instruction_check *instruction, const ir_operand *term,
                          const char *before, const char *after)
{
    check_context *checker = instruction->checker;

    check_error(checker, CODE_BAD_OPERAND, term->node, "%s '%s'%s", before,
                name_text(checker, term), after);
    check_note_declaration(checker, ir_symbol(instruction->code, term));
}

static bool is_variable_in(const instruction_check *instruction, const ir_operand *term,
                           isa_space space)
{
    return term->kind == IR_VARIABLE && facts_of(instruction, term)->space == space;
}

/* A `.param` variable of a body, through which a call passes an argument or a result. */
static bool is_call_parameter(const instruction_check *instruction, const ir_operand *term)
{
    return is_variable_in(instruction, term, ISA_SPACE_PARAM) &&
           facts_of(instruction, term)->kind == PTX_SYMBOL_VARIABLE &&
           facts_of(instruction, term)->function;
}

static bool check_address_taken(const instruction_check *instruction, const ir_operand *from)
{
    if (!is_call_parameter(instruction, from))
        return true;
    reject_symbol(instruction, from, "cannot take the address of", ", a parameter of a call");
    return false;
}

static bool is_vector(const ir_operand *term)
{
    return term->kind == IR_VECTOR || (term->kind != IR_VARIABLE && term->is_vector);
}

/* ptxas finds this one only while it generates code, and not at all if there is an offset. */
static bool cuts_global_address(const instruction_check *instruction, const ir_operand *from)
{
    return is_variable_in(instruction, from, ISA_SPACE_GLOBAL) && !from->has_offset &&
           instruction->checker->address_size == 64 &&
           isa_type_bits(instruction->spelling->types[0]) == 32;
}

/* A kernel has no memory of its own for each CTA unless it asks for some. */
static bool lacks_per_cta_memory(const instruction_check *instruction, const ir_operand *from)
{
    const check_context *checker = instruction->checker;

    return from->kind == IR_SPECIAL && checker->function->declared->kind == PTX_SYMBOL_KERNEL &&
           strstr(facts_of(instruction, from)->special->name, "%perctamemory") &&
           !function_directive(checker->module, checker->function, ".minperctamemory").id;
}

void check_hook_mov(const instruction_check *instruction)
{
    static const isa_gate kernel_address = ISA_GATE(31, 35);
    const ir_operand *from = &instruction->operands[1];

    if (is_vector(from)) {
        const ir_operand *destination = &instruction->operands[0];

        if (is_vector(destination))
            check_error(instruction->checker, CODE_BAD_OPERAND, instruction->node,
                        "'%s' packs or unpacks a vector, so only one operand can be a vector",
                        instruction->spelling->text);
    } else if (from->kind == IR_FUNCTION &&
               facts_of(instruction, from)->kind == PTX_SYMBOL_KERNEL) {
        check_require(instruction->checker, from->node, &kernel_address,
                      "taking the address of a kernel");
    } else if (lacks_per_cta_memory(instruction, from)) {
        check_error(instruction->checker, CODE_BAD_OPERAND, from->node,
                    "'%s' can be read only in a kernel that has '.minperctamemory'",
                    facts_of(instruction, from)->special->name);
    } else if (cuts_global_address(instruction, from)) {
        check_error(instruction->checker, CODE_BAD_OPERAND, from->node,
                    "'%s' moves 32 bits, but the address of a .global variable has 64",
                    instruction->spelling->text);
    } else {
        check_address_taken(instruction, from);
    }
}

static void check_address_in(const instruction_check *instruction, isa_space space)
{
    const ir_operand *from = &instruction->operands[1];
    const operand_check check = operand_check_of(instruction, 1);

    if (from->kind == IR_FUNCTION || from->kind == IR_SPECIAL ||
        (from->kind == IR_VARIABLE && facts_of(instruction, from)->space != space))
        operand_mismatch(
            &check, from,
            arena_format(instruction->checker->memory, "an address in %s", isa_space_name(space)));
    else
        check_address_taken(instruction, from);
}

void check_hook_cvta(const instruction_check *instruction)
{
    const isa_spelling *spelling = instruction->spelling;

    /* ptxas finds this one only while it generates code. */
    if (spelling->types[0] == ISA_TYPE_u32 && instruction->checker->address_size == 64)
        check_error(instruction->checker, CODE_BAD_OPERAND, instruction->node,
                    "'%s' is for 32-bit generic addresses, but the module has .address_size 64",
                    spelling->text);
    else if (spelling->operation == ISA_OPERATION_to_generic)
        check_address_in(instruction, spelling->spaces[0]);
}

void check_hook_shared_address(const instruction_check *instruction)
{
    check_address_in(instruction, ISA_SPACE_SHARED);
}

static void check_parameter(const instruction_check *instruction, const ir_operand *base)
{
    const check_context *checker = instruction->checker;
    const isa_spelling *spelling = instruction->spelling;
    const bool is_store = spelling->operation == ISA_OPERATION_store;
    const bool is_of_kernel =
        symbol_is_kernel_parameter(checker->symbols, ir_symbol(instruction->code, base));
    const ptx_symbol_kind kind = facts_of(instruction, base)->kind;

    if (is_store && kind == PTX_SYMBOL_PARAMETER)
        reject_symbol(instruction, base, "cannot write to the input parameter", "");
    else if (!is_store && kind == PTX_SYMBOL_RESULT)
        reject_symbol(instruction, base, "cannot read the return parameter", "");
    else if (is_of_kernel && isa_has(spelling, ISA_MOD_param_func))
        reject_symbol(instruction, base, "'.param::func' cannot reach",
                      ", a parameter of a kernel");
    else if (is_call_parameter(instruction, base) && isa_has(spelling, ISA_MOD_param_entry))
        reject_symbol(instruction, base, "'.param::entry' cannot reach", ", a parameter of a call");
    else if (is_call_parameter(instruction, base) &&
             ir_guard(instruction->code, instruction->index))
        reject_symbol(instruction, base, "an access to",
                      ", a parameter of a call, cannot have a guard");
}

void check_hook_access(const instruction_check *instruction)
{
    const isa_spelling *spelling = instruction->spelling;
    const size_t index = spelling->operation == ISA_OPERATION_store ? 0 : 1;
    const bool is_unified = instruction->operands[index].has_suffix;

    if (spelling->spaces[0] != ISA_SPACE_PARAM && !is_unified)
        return;

    const ir_operand *base = ir_base(&instruction->operands[index]);
    const operand_check check = operand_check_of(instruction, index);

    if (base->kind != IR_VARIABLE) {
        if (isa_has(spelling, ISA_MOD_param_func))
            operand_mismatch(&check, base, "based on the name of a parameter");
    } else if (!is_unified) {
        check_parameter(instruction, base);
    } else if (!facts_of(instruction, base)->is_unified) {
        reject_symbol(instruction, base, "'.unified' cannot be used on",
                      ", which lacks that attribute");
    }
}

void check_hook_prefetchu(const instruction_check *instruction)
{
    const ir_operand *base = ir_base(&instruction->operands[0]);
    const operand_check check = operand_check_of(instruction, 0);

    if (base->kind == IR_VARIABLE && facts_of(instruction, base)->space != ISA_SPACE_GLOBAL)
        operand_mismatch(&check, base, "a generic address");
}

void check_hook_policy_range(const instruction_check *instruction)
{
    const ir_operand *primary = &instruction->operands[2];
    const ir_operand *total = &instruction->operands[3];
    const operand_check check = operand_check_of(instruction, 2);

    if (primary->kind == IR_INTEGER && total->kind == IR_INTEGER &&
        (uint32_t)primary->bits > (uint32_t)total->bits)
        operand_error(&check, primary->node, "cannot be more than the total size, %" PRIu32,
                      (uint32_t)total->bits);
}

void check_hook_policy_fraction(const instruction_check *instruction)
{
    if (instruction->operand_count < 2)
        return;

    const ir_operand *fraction = &instruction->operands[1];
    const operand_check check = operand_check_of(instruction, 1);

    if (fraction->kind == IR_FLOAT && (ir_as_double(fraction) <= 0 || ir_as_double(fraction) > 1))
        operand_error(&check, fraction->node, "must be more than 0.0 and at most 1.0");
}

void check_hook_branch_table(const instruction_check *instruction)
{
    const ir_operand *table = &instruction->operands[1];
    const operand_check check = operand_check_of(instruction, 1);

    if (!ir_is_bare(table) || facts_of(instruction, table)->kind != PTX_SYMBOL_BRANCH_TARGETS)
        operand_mismatch(&check, table, "the name of a '.branchtargets' list");
}
