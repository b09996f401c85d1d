/* What ptxas refuses only when it comes to make a function's machine code. */
#ifndef PTX_CHECK_MODULE_ASSEMBLY_H
#define PTX_CHECK_MODULE_ASSEMBLY_H

#include "check/context.h"

/* For a function whose instructions are each valid. */
void check_assembly(check_context *checker, const ir_function *code,
                    const index_list *instructions);

/* Those `instructions` are all of the function's for which this holds. */
static inline bool concerns_assembly(const isa_spelling *spelling)
{
    return (spelling->operation == ISA_OPERATION_load && spelling->spaces[0] == ISA_SPACE_PARAM) ||
           isa_has_effect(spelling, ISA_EFFECT_calls) ||
           spelling->issues == ISA_COMPLETION_wgmma_group;
}

#endif
