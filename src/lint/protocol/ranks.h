/* What one block of a cluster computes from its rank, and where that lets it go. */
#ifndef PTX_LINT_PROTOCOL_RANKS_H
#define PTX_LINT_PROTOCOL_RANKS_H

#include "analysis/function.h"

typedef struct lint_cluster {
    uint32_t size; /* in blocks */
    bool lies_along_x;
} lint_cluster;

/* Its size is 0 if no directive says. */
lint_cluster lint_declared_cluster(const flow_function *flow);

typedef struct lint_rank lint_rank;

/* In the first cluster of the grid. */
const lint_rank *lint_rank_new(flow_function *flow, lint_cluster cluster, uint32_t rank);

/* False unless the operand is made from constants and the rank alone. */
bool lint_rank_reads(const lint_rank *block, uint32_t instruction, const ir_operand *operand,
                     uint64_t *value);

/* Whether the instruction's guard is known to be `outcome`. False if it has none. */
bool lint_rank_guard_is(const lint_rank *block, uint32_t instruction, bool outcome);

/* False if the guard at the end of `from` sends this block elsewhere. */
bool lint_rank_can_take(const lint_rank *block, uint32_t from, uint32_t to);

#endif
