/* When two findings are one fault: in another instance of a template, architecture, unrolled copy
 * or container. docs/ptx-lint.md states the rules. */
#ifndef PTX_LINT_IDENTITY_H
#define PTX_LINT_IDENTITY_H

#include "tools/common/report/finding.h"

enum {
    MAX_IDENTITY_KEYS = 2
};

/* Findings that share a key are one fault. One in PTX written by hand has no key. */
typedef struct identity {
    hash keys[MAX_IDENTITY_KEYS];
    size_t key_count;
} identity;

/* `earlier` starts empty for each module, and tells apart the findings in it that are alike but
 * cannot be copies of each other. */
identity identity_of(const finding *found, hash_table *earlier);

/* What a finding shares with its copy in a module that has no source lines. */
hash key_by_function(const finding *found);

/* Makes `key` differ from that of each earlier finding that is alike and in the same `place`. */
hash numbered_within(hash_table *earlier, hash key, hash place);

#endif
