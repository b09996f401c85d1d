/* One pass over a module, in the order of the text, that hands each statement to its check. */
#ifndef PTX_CHECK_CHECK_H
#define PTX_CHECK_CHECK_H

#include "check/context.h"

/* Fills `*known` from the caller's options. Fails with PTX_ERROR_ARGUMENT. */
ptx_status check_read_options(ptx_check_options *known, const ptx_check_options *given);

/* Adds the module's syntax errors, and the faults of the statements that did parse. */
void check_run(check_context *checker);

#endif
