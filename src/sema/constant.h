/* Constant expressions, and the `name + constant` of addresses. */
#ifndef PTX_SEMA_CONSTANT_H
#define PTX_SEMA_CONSTANT_H

#include <ptx/symbols.h>

#include "ast/node.h"

typedef enum sema_fault {
    SEMA_NO_FAULT,
    SEMA_NOT_CONSTANT,     /* a name, or anything else that has no value */
    SEMA_MINUS_OFFSET,     /* `name - 4` */
    SEMA_LITERAL_OVERFLOW, /* too large for 64 bits */
    SEMA_EXACT_FLOAT,      /* an operator on a bare 0f literal */
    SEMA_NEEDS_INTEGER,    /* an operator that takes no floats */
    SEMA_MIXED_TYPES,      /* an integer and a float */
    SEMA_DIVISION_BY_ZERO,
    SEMA_DIVISION_OVERFLOW, /* INT64_MIN / -1 */
    SEMA_BAD_CAST
} sema_fault;

typedef struct sema_value {
    ptx_constant_kind kind;
    uint64_t bits; /* two's complement or IEEE 754 */
    /* In `base` or `base + constant`: the NAME, MEMBER, SUBSCRIPT or APPLY. `bits` is the offset.
     * None for a constant. */
    ptx_node base;
    sema_fault fault;
    ptx_node culprit; /* where the fault lies */
} sema_value;

/* Evaluates `constant`, `base` or `base + constant`. As in ptxas, all that follows the `+` is the
 * constant: `a + 1 << 2` is `a + 4`. Only a deep expression allocates, and releases it again. */
sema_value sema_evaluate(arena *memory, const ptx_module *module, ptx_node expression);

static inline bool sema_is_constant(sema_value value)
{
    return value.fault == SEMA_NO_FAULT && !value.base.id;
}

static inline bool sema_is_integer(sema_value value)
{
    return value.kind == PTX_CONSTANT_S64 || value.kind == PTX_CONSTANT_U64;
}

/* The value of a PTX_CONSTANT_F32 or PTX_CONSTANT_F64. */
double sema_float_value(sema_value value);

#endif
