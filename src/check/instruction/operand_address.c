#include "check/instruction/operand_address.h"

#include <string.h>

#include "check/instruction/operand_message.h"

static bool is_address_type(isa_type type)
{
    return isa_type_is_integer(type) && isa_type_bits(type) <= 64;
}

/* ptxas finds this one only while it generates code. */
static bool is_too_narrow(const operand_check *check, const ir_operand *base)
{
    const isa_space space = check->operand->space;

    return isa_type_bits(base->type) == 32 && check->checker->address_size == 64 &&
           (space == ISA_SPACE_GLOBAL || space == ISA_SPACE_GENERIC) &&
           isa_operand_is(check->operand, ISA_ATTRIBUTE_pointer);
}

static bool check_width(const operand_check *check, const ir_operand *base)
{
    const isa_operand *operand = check->operand;
    const unsigned bits = isa_type_bits(base->type);
    const bool needs_32 =
        isa_operand_is(operand, ISA_ATTRIBUTE_base32) ||
        (isa_operand_is(operand, ISA_ATTRIBUTE_generic32) && operand->space == ISA_SPACE_GENERIC);

    if (operand->space == ISA_SPACE_TMEM && bits != 32)
        return operand_mismatch(check, base, "based on a 32-bit register");
    if (needs_32 && bits < 32)
        return operand_mismatch(check, base, "based on a 32-bit or 64-bit register");
    if (is_too_narrow(check, base) || (isa_operand_is(operand, ISA_ATTRIBUTE_base64) && bits < 64))
        return operand_mismatch(check, base, "based on a 64-bit register");
    return true;
}

static bool check_register(const operand_check *check, const ir_operand *base)
{
    if (!is_address_type(base->type) || base->is_vector)
        return operand_mismatch(check, base, "based on an integer or untyped scalar register");
    if (isa_operand_is(check->operand, ISA_ATTRIBUTE_untyped) &&
        isa_type_kind_of(base->type) != ISA_KIND_BITS)
        return operand_mismatch(check, base, "based on an untyped register");
    return check_width(check, base);
}

static bool is_in_reach(isa_space wanted, isa_space space)
{
    if (wanted != ISA_SPACE_GENERIC)
        return space == wanted;
    return space == ISA_SPACE_GLOBAL || space == ISA_SPACE_LOCAL || space == ISA_SPACE_SHARED;
}

static bool check_variable(const operand_check *check, const ir_operand *base)
{
    const isa_space wanted = check->operand->space;

    if (isa_type_kind_of(base->type) == ISA_KIND_OPAQUE && check->operand->role != ISA_ROLE_IN)
        return operand_mismatch(check, base, "the address of data");
    if (is_in_reach(wanted, facts_of(check->instruction, base)->space))
        return true;
    if (wanted == ISA_SPACE_GENERIC)
        return operand_mismatch(check, base, "a generic address");
    return operand_mismatch(check, base, NULL);
}

static bool check_base(const operand_check *check, const ir_operand *base)
{
    if (base->kind == IR_REGISTER || base->kind == IR_SPECIAL)
        return check_register(check, base);
    if (base->kind == IR_VARIABLE)
        return check_variable(check, base);
    if (base->kind != IR_INTEGER)
        return operand_mismatch(check, base, "based on a register or a variable");
    if (check->operand->space == ISA_SPACE_LOCAL ||
        isa_operand_is(check->operand, ISA_ATTRIBUTE_absolute))
        return true;
    return operand_error(check, base->node,
                         "cannot be a constant address; only '.local' has those");
}

bool check_index(const operand_check *check, const ir_operand *array)
{
    const ir_operand *index = ir_parts(array);

    if (index->kind == IR_INTEGER ||
        (ir_is_name(index) && is_address_type(index->type) && !index->is_vector))
        return true;
    return operand_mismatch(check, index, "indexed by an integer");
}

static bool check_element_of_array(const operand_check *check, const ir_operand *array)
{
    if (array->kind != IR_VARIABLE || !facts_of(check->instruction, array)->is_array)
        return operand_mismatch(check, array, "an element of an array");
    return check_index(check, array) && check_variable(check, array);
}

static bool check_address_suffix(const operand_check *check, const ir_operand *address)
{
    const char *suffix = node_text(check->checker->module, address->node);
    const isa_space space = check->operand->space;

    if (strcmp(suffix, ".unified") == 0 && isa_operand_is(check->operand, ISA_ATTRIBUTE_unified) &&
        (space == ISA_SPACE_GENERIC || space == ISA_SPACE_GLOBAL))
        return true;
    return operand_error(check, address->node, "cannot have '%s'", suffix);
}

bool check_address(const operand_check *check, const ir_operand *address)
{
    if (address->has_index && operand_has(check, ISA_ATTRIBUTE_subscript))
        return check_element_of_array(check, address);
    if (address->kind != IR_ADDRESS)
        return operand_mismatch(check, address, "an address in brackets");
    if (address->has_suffix && !check_address_suffix(check, address))
        return false;
    if (address->count > 1)
        return operand_error(check, ir_parts(address)[1].node,
                             "must have only an address in its brackets");
    return check_base(check, ir_base(address));
}
