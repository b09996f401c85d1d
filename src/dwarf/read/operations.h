/* The operations of a DWARF expression, one at a time. */
#ifndef PTX_DWARF_READ_OPERATIONS_H
#define PTX_DWARF_READ_OPERATIONS_H

#include "dwarf/read/dies.h"

typedef struct encoded_operand {
    /* With its sign extended, and its index followed. For a DIE, the offset in .debug_info, or 0;
     * for a jump or a nested expression, the offset in the section that it leads to. */
    placed_number number;
    cursor bytes; /* of a block or a register */
} encoded_operand;

typedef struct encoded_operation {
    unsigned opcode;
    byte_place place;
    /* NULL for a vendor's operation. Its first operand then has the rest of the expression. */
    const operation_shape *shape;
    encoded_operand operands[2];
} encoded_operation;

/* `in` lies in `section`, and belongs to the current DIE. False at its end, and after a fault. */
bool operation_next(const die_reader *dies, dwarf_section section, cursor *in,
                    encoded_operation *out);

#endif
