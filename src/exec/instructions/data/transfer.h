/* Loads and stores have three ways. Each passes on to the next what it cannot do:
 *
 *     runs.c        lanes that touch neighbouring values, in the region that the op touched last
 *     scattered.c   lanes that touch one region
 *     memory.c      anything, lane by lane; only this one reports faults
 */
#ifndef PTX_EXEC_INSTRUCTIONS_DATA_TRANSFER_H
#define PTX_EXEC_INSTRUCTIONS_DATA_TRANSFER_H

#include "exec/instructions/lanewise.h"
#include "exec/machine/access.h"

typedef uint32_t exec_group __attribute__((vector_size(EXEC_GROUP * 4), may_alias, aligned(4)));

/* The `data` of a load or a store. */
typedef struct exec_transfer_plan {
    const exec_operand *address, *values;
    exec_access access;
    uint32_t element_bytes; /* for each slot of the values */
    bool is_signed;
    bool is_strong; /* other threads may touch the bytes meanwhile */
    exec_fn *scattered, *lane_by_lane;
} exec_transfer_plan;

EXEC_INLINE uint64_t exec_read_element(const uint8_t *at, unsigned bytes, bool is_signed)
{
    const unsigned rest = 64 - 8 * bytes;
    uint64_t value = 0;

    memcpy(&value, at, bytes);
    return is_signed ? (uint64_t)((int64_t)(value << rest) >> rest) : value;
}

EXEC_INLINE bool exec_is_zero(const exec_group *group)
{
    typedef uint64_t half __attribute__((vector_size(sizeof *group / 2)));
    half halves[2];

    memcpy(halves, group, sizeof halves);
    halves[0] |= halves[1];
    return !(halves[0][0] | halves[0][1]);
}

#endif
