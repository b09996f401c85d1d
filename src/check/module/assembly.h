/* What ptxas refuses only when it comes to make a function's machine code. */
#ifndef PTX_CHECK_MODULE_ASSEMBLY_H
#define PTX_CHECK_MODULE_ASSEMBLY_H

#include "check/context.h"

/* For a function whose instructions are each valid. */
void check_assembly(check_context *checker, const ir_function *code);

#endif
