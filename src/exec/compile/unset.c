#include "exec/compile/unset.h"

#include "analysis/liveness.h"

void exec_find_unset_registers(arena *memory, arena *scratch, exec_function *function)
{
    live_batches job = live_batches_new(scratch, function->code, NULL);

    while (live_next_batch(&job)) {
        const live_block *entry = &job.blocks[IR_ENTRY];
        const uint64_t unset = entry->leaving[LIVE_BACKWARD] & ~entry->leaving[LIVE_FORWARD];

        for (size_t i = job.first; i < job.end; i++) {
            const live_mention *mention = &job.mentions.items[i];

            if (!(unset >> mention->bit & 1) || mention->reg == IR_CARRY)
                continue;
            if (i == job.first || mention[-1].reg != mention->reg)
                VECTOR_PUSH(memory, &function->unset_registers,
                            (exec_unset_register){mention->reg, true});
            VECTOR_LAST(&function->unset_registers).is_never_written &= !mention->writes;
        }
    }
}
