/* Where an instruction touches memory, or names a place in it. */
#ifndef PTX_IR_ACCESS_H
#define PTX_IR_ACCESS_H

#include "ir/function.h"

enum {
    IR_MAX_ACCESSES = 8
};

typedef struct ir_access {
    const ir_operand *operand; /* in brackets, or `array[index]` */
    /* Its role gives the direction, and is ISA_ROLE_IN for a prefetch. Its `access` gives the
     * proxy, what completes it, and the alignment that the spelling demands. */
    const isa_operand *description;
    isa_space space; /* ISA_SPACE_TEX for a texture or a surface */
    uint32_t bytes;  /* that one thread touches; 0 unless the form or a constant operand tells */
    /* The operand that holds the number of bytes, and one that the address must also be a multiple
     * of. Each is NULL if there is none. */
    const ir_operand *size, *alignment;
} ir_access;

/* Lists an instruction's accesses in the order of its operands, and returns how many it has. */
size_t ir_accesses_of(const ir_function *code, uint32_t instruction,
                      ir_access accesses[IR_MAX_ACCESSES]);

/* Whether the operand gives one address, and not a handle with coordinates. */
static inline bool ir_access_is_plain(const ir_access *access)
{
    return access->description->shape == ISA_SHAPE_ADDRESS;
}

#endif
