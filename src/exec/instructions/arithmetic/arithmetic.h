/* All that computes in a thread's own registers: numbers, logic, comparisons and conversions. */
#ifndef PTX_EXEC_INSTRUCTIONS_ARITHMETIC_ARITHMETIC_H
#define PTX_EXEC_INSTRUCTIONS_ARITHMETIC_ARITHMETIC_H

#include "exec/instructions/binding.h"

exec_binding exec_bind_arithmetic(const ir_form *form);

#endif
