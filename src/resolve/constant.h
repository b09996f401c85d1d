/* Constant expressions, and the `name + constant` of addresses. */
#ifndef PTX_RESOLVE_CONSTANT_H
#define PTX_RESOLVE_CONSTANT_H

#include "resolve/constant_value.h"

/* Evaluates `constant`, `base` or `base + constant`. As in ptxas, all that follows the `+` is the
 * constant: `a + 1 << 2` is `a + 4`. Only a deep expression allocates, and releases it again. */
constant_value constant_evaluate(arena *memory, const ptx_module *module, ptx_node expression);

static inline bool constant_is_plain(constant_value value)
{
    return value.fault == CONSTANT_VALID && !value.base.id;
}

static inline bool constant_is_integer(constant_value value)
{
    return value.kind == PTX_CONSTANT_S64 || value.kind == PTX_CONSTANT_U64;
}

/* The value of a PTX_CONSTANT_F32 or PTX_CONSTANT_F64. */
double constant_as_double(constant_value value);

#endif
