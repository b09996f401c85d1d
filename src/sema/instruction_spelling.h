/* Errors about an instruction's opcode and modifiers, placed on the word at fault. */
#ifndef PTX_SEMA_INSTRUCTION_SPELLING_H
#define PTX_SEMA_INSTRUCTION_SPELLING_H

#include "sema/instruction.h"

/* For a spelling that fits no form, and for one that takes another number of operands. */
void instruction_report_spelling(const sema_instruction *instruction);
void instruction_report_count(const sema_instruction *instruction);

/* Narrows the latest error from the whole instruction to its opcode. */
void instruction_point_at_opcode(const sema_instruction *instruction);

#endif
