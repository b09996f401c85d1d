/* The table of rules, and sets of them. */
#ifndef PTX_LINT_CATALOG_H
#define PTX_LINT_CATALOG_H

#include "lint/lint.h"

enum {
#define RULE(name) LINT_INDEX_##name,
#include "lint/rules.def"
#undef RULE
    LINT_RULE_COUNT
};

extern const lint_rule *const lint_rules[LINT_RULE_COUNT];

/* Bit i stands for lint_rules[i]. */
typedef uint64_t lint_mask;

_Static_assert(LINT_RULE_COUNT < 64, "a lint_mask has a bit for each rule, and one to spare");

static inline lint_mask lint_bit(size_t index)
{
    return (lint_mask)1 << index;
}

/* The rules that a name, a group or "all" selects; none for any other word. */
lint_mask lint_select(const char *selector, size_t length);

/* The selector that the word is a slip for, or NULL. */
const char *lint_nearest_selector(const char *word, size_t length);

lint_mask lint_default_rules(void);

struct ptx_rule_set {
    arena *memory;
    lint_mask enabled;
    lint_mask denied; /* among the enabled */
};

#endif
