/* What the rules about the memory that a warp touches share. */
#ifndef PTX_LINT_FOOTPRINTS_H
#define PTX_LINT_FOOTPRINTS_H

#include "analysis/threads/footprint.h"
#include "lint/lint.h"

typedef bool lint_access_filter(const isa_spelling *spelling, const flow_access *access);

/* The message for a footprint that costs too much; else NULL. */
typedef const char *lint_footprint_judge(arena *memory, const isa_spelling *spelling,
                                         const flow_footprint *footprint);

/* Judges the chosen accesses whose address is a known function of the lane. Those at constant
 * distances from one address are one mistake. */
void lint_check_footprints(lint_context *lint, lint_access_filter *is_wanted,
                           lint_footprint_judge *judge);

#endif
