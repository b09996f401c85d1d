/* An address as some run-time value plus a constant. Two with one origin lie a known distance
 * apart, even if nothing else is known of them. */
#ifndef PTX_LINT_PROTOCOL_ORIGIN_H
#define PTX_LINT_PROTOCOL_ORIGIN_H

#include "analysis/definitions.h"

typedef struct lint_origin {
    uint64_t value; /* equal only for the same run-time value; 0 if there is none to name */
    int64_t offset;
    bool is_steady; /* the value is made outside all loops */
} lint_origin;

/* `address` is an operand of the instruction, with or without brackets. */
lint_origin lint_origin_of(flow_function *flow, uint32_t instruction, const ir_operand *address);

static inline bool lint_share_origin(lint_origin a, lint_origin b)
{
    return a.value != 0 && a.value == b.value;
}

#endif
