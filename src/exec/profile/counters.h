/* The counters of a run: first libptx's counters of instructions, by their own indexes, and then
 * those that only a run has. */
#ifndef PTX_EXEC_PROFILE_COUNTERS_H
#define PTX_EXEC_PROFILE_COUNTERS_H

#include <ptx/run_profile.h>

#include "inspect/counters/counters.h"

typedef enum run_counter_id {
#define COUNTER(id, name, unit, description) RUN_##id,
#include "exec/profile/counters.def"
#undef COUNTER
    RUN_COUNTER_COUNT
} run_counter_id;

enum {
    PROFILE_COUNTER_COUNT = INSTRUCTION_COUNTER_COUNT + RUN_COUNTER_COUNT
};

#endif
