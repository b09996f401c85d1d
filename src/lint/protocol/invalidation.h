/* The part of uninit-mbarrier that is about `mbarrier.inval`. */
#ifndef PTX_LINT_PROTOCOL_INVALIDATION_H
#define PTX_LINT_PROTOCOL_INVALIDATION_H

#include "lint/lint.h"

/* Reports the first use of an mbarrier after each instruction that invalidates it. */
void lint_check_invalidations(lint_context *lint);

#endif
