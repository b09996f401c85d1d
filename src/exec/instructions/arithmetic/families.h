/* The tables of arithmetic. Each is in the file of its name. */
#ifndef PTX_EXEC_INSTRUCTIONS_ARITHMETIC_FAMILIES_H
#define PTX_EXEC_INSTRUCTIONS_ARITHMETIC_FAMILIES_H

#include "exec/instructions/arithmetic/operation.h"

extern const arithmetic_row arithmetic_integer[], arithmetic_bits[], arithmetic_logic[],
    arithmetic_compare[], arithmetic_single[], arithmetic_double[], arithmetic_half[],
    arithmetic_float[], arithmetic_convert[], arithmetic_video[];

#endif
