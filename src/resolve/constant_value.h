/* What a constant expression comes to, or why it has no value. */
#ifndef PTX_RESOLVE_CONSTANT_VALUE_H
#define PTX_RESOLVE_CONSTANT_VALUE_H

#include <ptx/symbols.h>

#include "ast/node.h"

typedef enum constant_fault {
    CONSTANT_VALID,
    CONSTANT_NO_VALUE,         /* a name, or anything else that has no value */
    CONSTANT_MINUS_OFFSET,     /* `name - 4` */
    CONSTANT_LITERAL_OVERFLOW, /* too large for 64 bits */
    CONSTANT_EXACT_FLOAT,      /* an operator on a bare 0f literal */
    CONSTANT_NEEDS_INTEGER,    /* an operator that takes no floats */
    CONSTANT_MIXED_TYPES,      /* an integer and a float */
    CONSTANT_DIVISION_BY_ZERO,
    CONSTANT_DIVISION_OVERFLOW, /* INT64_MIN / -1 */
    CONSTANT_BAD_CAST
} constant_fault;

typedef struct constant_value {
    ptx_constant_kind kind;
    uint64_t bits; /* two's complement or IEEE 754 */
    /* In `base` or `base + constant`: the NAME, MEMBER, SUBSCRIPT or APPLY. `bits` is the offset.
     * None for a constant. */
    ptx_node base;
    constant_fault fault;
    ptx_node culprit; /* where the fault lies */
} constant_value;

#endif
