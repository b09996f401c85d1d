/* The counters by index, and what an instruction adds to them. */
#ifndef PTX_INSPECT_COUNTERS_H
#define PTX_INSPECT_COUNTERS_H

#include <ptx/counters.h>

#include "isa/spelling.h"

typedef enum counter_id {
#define COUNTER(id, name, unit, description) COUNTER_##id,
#include "inspect/counters/counters.def"
#undef COUNTER
    COUNTER_COUNT,
    INSTRUCTION_COUNTER_COUNT = COUNTER_BLOCKS /* the first after instructions.def */
} counter_id;

/* Adds all that follows from the opcode and its modifiers. */
void count_instruction(const isa_spelling *spelling, uint64_t values[COUNTER_COUNT]);

#endif
