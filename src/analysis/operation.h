/* The integer and predicate arithmetic that the analyses can work out. */
#ifndef PTX_ANALYSIS_OPERATION_H
#define PTX_ANALYSIS_OPERATION_H

#include "analysis/bits.h"
#include "analysis/definitions.h"

typedef enum flow_operator {
    FLOW_OPAQUE,     /* the result comes from memory, from other threads or from a call */
    FLOW_UNMODELLED, /* it is computed from the operands alone, in some other way */
    FLOW_COPY,       /* mov and cvt */
    FLOW_ADD,
    FLOW_SUBTRACT,
    FLOW_NEGATE,
    FLOW_MULTIPLY, /* mul and mad, `.lo` or `.wide` */
    FLOW_MULTIPLY_HIGH,
    FLOW_DIVIDE,
    FLOW_REMAINDER,
    FLOW_MINIMUM,
    FLOW_MAXIMUM,
    FLOW_AND,
    FLOW_OR,
    FLOW_XOR,
    FLOW_NOT,
    FLOW_SHIFT_LEFT,
    FLOW_SHIFT_RIGHT,
    FLOW_EXTRACT,
    FLOW_COMPARE,
    FLOW_SELECT
} flow_operator;

/* The outcomes of a comparison that make it true. */
enum {
    FLOW_LESS = 1 << 0,
    FLOW_EQUAL = 1 << 1,
    FLOW_GREATER = 1 << 2
};

enum {
    FLOW_MAX_SOURCES = 3
};

typedef struct flow_type {
    uint8_t width; /* 1 for a predicate */
    bool is_signed;
} flow_type;

/* How an instruction makes one of its results. Only `op` is set for the first two operators. */
typedef struct flow_operation {
    flow_operator op;
    flow_type result;
    size_t source_count;
    ptx_node sources[FLOW_MAX_SOURCES];
    flow_type types[FLOW_MAX_SOURCES];
    unsigned outcomes;      /* of FLOW_COMPARE */
    flow_operator combiner; /* of FLOW_COMPARE with a third source */
} flow_operation;

bool flow_is_arithmetic(const isa_spelling *spelling);

flow_operation flow_operation_of(const flow_function *flow, const flow_definition *write);

/* Works out the result from the low bits of each source; the rest are 0. False for a division by
 * zero and for what is not modelled. */
bool flow_fold(const flow_operation *operation, const uint64_t sources[FLOW_MAX_SOURCES],
               uint64_t *result);

#endif
