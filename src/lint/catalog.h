/* The table of rules, and the words that select them. */
#ifndef PTX_LINT_CATALOG_H
#define PTX_LINT_CATALOG_H

#include "lint/lint.h"
#include "lint/mask.h"

extern const lint_rule *const lint_rules[LINT_RULE_COUNT];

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
