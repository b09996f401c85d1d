/* The addresses that a function's instructions use, with what is known of their values. */
#ifndef PTX_ANALYSIS_ACCESSES_H
#define PTX_ANALYSIS_ACCESSES_H

#include "analysis/values/values.h"
#include "ir/access.h"

/* One operand in brackets. A variable that is named in a generic one has its generic address. */
typedef struct flow_access {
    flow_value address;
    const ir_operand *operand;
    uint32_t instruction;
    uint32_t size;      /* the bytes that it surely touches; 0 if that is not known */
    uint16_t alignment; /* that it needs; at least 1 */
    uint8_t lanes;      /* only this many first lanes give an address; 0 if all do */
    uint8_t role;       /* isa_role */
    uint8_t space;      /* isa_space: what the instruction expects */
} flow_access;

typedef struct flow_accesses {
    const flow_access *items; /* of the instructions that can run, in source order */
    size_t count;
} flow_accesses;

const flow_accesses *flow_accesses_of(flow_function *flow);

/* For a tensor map, that of the whole list. */
static inline const isa_operand *flow_description_of(const flow_function *flow,
                                                     const flow_access *access)
{
    const ir_operand *operands = ir_operands(flow->code, access->instruction);

    return &ir_signature(flow->code, access->instruction)->operands[access->operand - operands];
}

/* From the address to the end of the last byte that it surely touches. Unlike `size`, this spans
 * the rows of a matrix and the gaps between them. */
uint64_t flow_extent_of(flow_function *flow, const flow_access *access);

/* The access stays within its variable at the offsets from 0 up to this one, which is UINT64_MAX if
 * no size is known. A load that a compiler widened may take in the padding that alignment gives. */
uint64_t flow_valid_starts(flow_function *flow, const flow_access *access);

/* Whether a load may be one that a compiler widened or moved out of a branch: some of its result is
 * unused, or is only a choice of a `selp`. */
bool flow_may_discard(flow_function *flow, const flow_access *load);

#endif
