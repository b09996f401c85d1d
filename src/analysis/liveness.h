/* Which registers are live where.
 *
 * Registers go through the dataflow in batches of up to 64, a bit each, and visit only the blocks
 * in which one of them is live. So no block needs a set of all registers. A client takes what it
 * needs from each batch before it asks for the next. */
#ifndef PTX_ANALYSIS_LIVENESS_H
#define PTX_ANALYSIS_LIVENESS_H

#include "ir/function.h"

/* All that one instruction does to one register. */
typedef struct live_mention {
    uint32_t reg, instruction;
    uint32_t group;
    uint8_t bit; /* the register's place in the sets of its batch */
    bool reads, writes;
    bool kills; /* it writes all of the register, whatever the guard */
    bool is_live_after;
} live_mention;

typedef enum live_direction {
    LIVE_BACKWARD, /* the registers for which a read may lie ahead */
    LIVE_FORWARD   /* those of them for which a write may lie behind too */
} live_direction;

/* Going backward, a set arrives at the block's end and leaves its start. */
typedef struct live_block {
    uint64_t kills;
    uint64_t arriving[2], leaving[2]; /* by live_direction */
    bool is_touched, is_waiting;
} live_block;

typedef struct live_batches {
    arena *memory;
    const ir_function *code;
    VECTOR(live_mention) mentions; /* by group, register and instruction */

    /* The current batch: its mentions, and the blocks whose sets are not empty. */
    size_t first, end;
    index_list touched;
    live_block *blocks;

    index_list waiting;
    size_t visits;
} live_batches;

/* `groups` has a number for each register: a batch holds those of one group, and NO_INDEX leaves a
 * register out. NULL puts all in one group. The function must have its blocks. */
live_batches live_batches_new(arena *memory, const ir_function *code, const uint32_t *groups);

/* False after the last batch, and also past a limit on the work: mentions then remain from `end`
 * on. */
bool live_next_batch(live_batches *job);

static inline uint32_t live_block_of(const live_batches *job, const live_mention *mention)
{
    return job->code->instructions[mention->instruction].block;
}

#endif
