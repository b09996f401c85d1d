/* Errors about an instruction's opcode and modifiers, placed on the word at fault. */
#ifndef PTX_CHECK_INSTRUCTION_SPELLING_H
#define PTX_CHECK_INSTRUCTION_SPELLING_H

#include "check/instruction/site.h"

/* For a spelling that fits no form, and for one that takes another number of operands. */
void instruction_report_spelling(const instruction_check *instruction);
void instruction_report_count(const instruction_check *instruction);

/* Narrows the latest error from the whole instruction to its opcode. */
void instruction_point_at_opcode(const instruction_check *instruction);

#endif
