/* The integer and predicate arithmetic that a form does, where it is simple enough to reason about.
 */
#ifndef PTX_IR_OPERATION_H
#define PTX_IR_OPERATION_H

#include "isa/spelling.h"

enum {
    IR_MAX_SOURCES = 3
};

typedef struct ir_scalar {
    uint8_t width; /* in bits, up to 64; 1 for a predicate */
    bool is_signed;
} ir_scalar;

/* How a form makes its first operand from the others, its sources. */
typedef struct ir_operation {
    /* ISA_OPERATION_NONE for all that has floats or packed types, saturates, or is not arithmetic.
     * A conversion between integers is a copy. */
    isa_operation op;
    ir_scalar result;
    uint8_t source_count;
    ir_scalar types[IR_MAX_SOURCES];
    unsigned outcomes;      /* isa_outcome, of a comparison */
    isa_operation combiner; /* of a comparison with a third source */
} ir_operation;

/* Whether the results depend on the thread's own operands alone: not on memory, on other threads or
 * on a callee. */
bool ir_is_arithmetic(const isa_spelling *spelling);

ir_operation ir_operation_of(const isa_spelling *spelling, const isa_signature *signature);

#endif
