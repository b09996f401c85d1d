/* Sets of rules. A rule's index is its place in rules.def. */
#ifndef PTX_LINT_MASK_H
#define PTX_LINT_MASK_H

#include <stddef.h>
#include <stdint.h>

enum {
#define RULE(name) LINT_INDEX_##name,
#include "lint/rules.def"
#undef RULE
    LINT_RULE_COUNT
};

/* Bit i stands for the rule of index i. */
typedef uint64_t lint_mask;

_Static_assert(LINT_RULE_COUNT < 64, "a lint_mask has a bit for each rule, and one to spare");

static inline lint_mask lint_bit(size_t index)
{
    return (lint_mask)1 << index;
}

#endif
