#include "ir/operand.h"

#include <string.h>

#include "resolve/constant.h"

double ir_as_double(const ir_operand *constant)
{
    return constant_as_double((constant_value){
        .kind = constant->type == ISA_TYPE_f32 ? PTX_CONSTANT_F32 : PTX_CONSTANT_F64,
        .bits = constant->bits});
}

static bool is_optional(const isa_operand *description)
{
    return isa_operand_is(description, ISA_ATTRIBUTE_optional);
}

bool ir_split(const isa_operand *description, const ir_operand *operand,
              const ir_operand *parts[ISA_MAX_OPERANDS])
{
    if (description->shape == ISA_SHAPE_PAIR) {
        const bool is_pair = operand->kind == IR_PAIR;

        parts[0] = is_pair ? ir_parts(operand) : operand;
        parts[1] = is_pair ? ir_parts(operand) + 1 : NULL;
        return is_pair || is_optional(&description->parts[1]);
    }
    if (operand->kind != (description->shape == ISA_SHAPE_LIST ? IR_ADDRESS : IR_VECTOR) ||
        operand->has_suffix)
        return false;

    const bool is_full = operand->count >= description->part_count;
    uint32_t used = 0;

    for (size_t i = 0; i < description->part_count; i++) {
        parts[i] = NULL;
        if (!is_full && is_optional(&description->parts[i]))
            continue;
        if (used == operand->count)
            return false;
        parts[i] = ir_parts(operand) + used++;
    }
    return used == operand->count;
}

/* NOLINTBEGIN(misc-no-recursion): the description bounds the depth. */
static const ir_operand *find_within(const isa_operand *description, const ir_operand *operand,
                                     const char *name)
{
    const ir_operand *parts[ISA_MAX_OPERANDS] = {0};

    if (!operand)
        return NULL;
    if (description->part_count > 0 && ir_split(description, operand, parts)) {
        for (size_t i = 0; i < description->part_count; i++) {
            const ir_operand *found = find_within(&description->parts[i], parts[i], name);

            if (found)
                return found;
        }
    }
    return strcmp(description->name, name) == 0 ? operand : NULL;
}
/* NOLINTEND(misc-no-recursion) */

const ir_operand *ir_find_operand(const isa_signature *signature, const ir_operand *operands,
                                  const char *name)
{
    const ir_operand *found = NULL;

    for (size_t i = 0; signature && i < signature->operand_count && !found; i++)
        found = find_within(&signature->operands[i], &operands[i], name);
    return found;
}
