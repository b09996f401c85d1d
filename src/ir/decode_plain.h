/* A short way to decode what compilers mostly write: an instruction whose spelling has one form,
 * with declared names, `!name`, numbers, `{names}`, `[name]` and `[name+integer]` for operands. It
 * gives what the general code would, but for the plain labels and `.loc`s, which it passes over. */
#ifndef PTX_IR_DECODE_PLAIN_H
#define PTX_IR_DECODE_PLAIN_H

#include "ir/decode_operand.h"

/* Decodes `*statement` and its later siblings while they are plain. Leaves `*statement` at the last
 * that it looked at, and tells whether that is done too. */
bool ir_decode_plain(ir_decoder *decoder, ptx_node *statement);

#endif
