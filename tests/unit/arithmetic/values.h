/* Inputs for an instruction: edge values, and seeded random ones. */
#ifndef TESTS_ARITHMETIC_VALUES_H
#define TESTS_ARITHMETIC_VALUES_H

#include "reference.h"

uint64_t random_bits(uint64_t *state);
question draw_question(uint64_t *state, const trial *it);

#endif
