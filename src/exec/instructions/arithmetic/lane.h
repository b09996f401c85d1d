/* Runs the rows that have a function for one lane. */
#ifndef PTX_EXEC_INSTRUCTIONS_ARITHMETIC_LANE_H
#define PTX_EXEC_INSTRUCTIONS_ARITHMETIC_LANE_H

#include "exec/instructions/arithmetic/operation.h"

exec_binding arithmetic_bind_lanes(const arithmetic_row *row);

#endif
