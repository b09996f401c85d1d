#include "ir/access.h"

static isa_space space_of(const isa_operand *description)
{
    const isa_proxy proxy = description->access.proxy;

    if (description->shape == ISA_SHAPE_ADDRESS)
        return description->space;
    /* Any other handle is a tensor map, and tensors lie in global memory. */
    return proxy == ISA_PROXY_texture || proxy == ISA_PROXY_surface ? ISA_SPACE_TEX
                                                                    : ISA_SPACE_GLOBAL;
}

static ir_access access_at(const ir_function *code, uint32_t instruction, size_t index)
{
    const isa_operand *description = &ir_signature(code, instruction)->operands[index];
    const isa_access *how = &description->access;
    ir_access access = {.operand = &ir_operands(code, instruction)[index],
                        .description = description,
                        .space = space_of(description),
                        .bytes = how->bytes};

    if (how->size_operand)
        access.size = ir_operand_named(code, instruction, how->size_operand);
    if (how->alignment_operand)
        access.alignment = ir_operand_named(code, instruction, how->alignment_operand);
    if (access.size && access.size->kind == IR_INTEGER && access.size->bits <= UINT32_MAX)
        access.bytes = (uint32_t)access.size->bits;
    return access;
}

size_t ir_accesses_of(const ir_function *code, uint32_t instruction,
                      ir_access accesses[IR_MAX_ACCESSES])
{
    const isa_signature *signature = ir_signature(code, instruction);
    size_t count = 0;

    for (size_t i = 0; signature && i < signature->operand_count && count < IR_MAX_ACCESSES; i++) {
        const isa_shape shape = signature->operands[i].shape;

        if (shape == ISA_SHAPE_ADDRESS || shape == ISA_SHAPE_LIST)
            accesses[count++] = access_at(code, instruction, i);
    }
    return count;
}
