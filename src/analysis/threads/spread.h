/* How a value differs among the threads of a block, and arithmetic on such values. */
#ifndef PTX_ANALYSIS_SPREAD_H
#define PTX_ANALYSIS_SPREAD_H

#include "analysis/values/fold.h"

typedef enum spread_kind {
    SPREAD_UNKNOWN,
    SPREAD_VARIES, /* it differs, in a way that depends on run-time values */
    SPREAD_KNOWN   /* a known part for each thread, plus a run-time part that they all share */
} spread_kind;

typedef struct spread {
    spread_kind kind;
    unsigned zeros;        /* the shared part is a multiple of 2^zeros; 0 with FLOW_ALL_BITS */
    const uint64_t *parts; /* by thread; NULL if they are all the same */
    uint64_t common;       /* in that case */

    ptx_node source;     /* a special register or `elect` that makes it differ */
    bool is_conditional; /* it differs only if some predicate that all threads share allows it */
} spread;

typedef struct spread_context {
    arena *memory;
    uint32_t threads;
} spread_context;

static inline bool spread_is_uniform(const spread *value)
{
    return value->kind == SPREAD_KNOWN && !value->parts;
}

static inline bool spread_varies(const spread *value)
{
    return value->kind == SPREAD_VARIES || value->parts;
}

static inline bool spread_is_exact(const spread *value)
{
    return value->kind == SPREAD_KNOWN && value->zeros == FLOW_ALL_BITS;
}

/* The same in all threads: `bits` plus a multiple of 2^zeros. */
static inline spread spread_shared(uint64_t bits, unsigned zeros)
{
    return (spread){.kind = SPREAD_KNOWN, .zeros = zeros, .common = bits};
}

static inline spread spread_constant(uint64_t bits)
{
    return spread_shared(bits, FLOW_ALL_BITS);
}

/* Records that `result` is made from `input`. */
static inline void spread_inherit(spread *result, const spread *input)
{
    if (!spread_varies(input))
        return;
    result->is_conditional |= input->is_conditional;
    if (!result->source.id)
        result->source = input->source;
}

spread spread_of_parts(const spread_context *context, const uint64_t *parts, unsigned zeros);

/* Sources that the operation lacks must be the constant 0. */
spread spread_apply(const spread_context *context, const ir_operation *operation,
                    const spread sources[IR_MAX_SOURCES]);

#endif
