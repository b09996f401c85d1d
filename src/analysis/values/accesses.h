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
    uint8_t role;       /* isa_role */
    uint8_t space;      /* isa_space: what the instruction expects */
} flow_access;

typedef struct flow_accesses {
    const flow_access *items; /* of the instructions that can run, in source order */
    size_t count;
} flow_accesses;

const flow_accesses *flow_accesses_of(flow_function *flow);

/* Whether it is shown to touch a byte outside its variable. */
bool flow_is_out_of_bounds(const flow_function *flow, const flow_access *access);

#endif
