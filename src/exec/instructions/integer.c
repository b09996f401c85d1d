#include "exec/instructions/integer.h"

#include "exec/instructions/lanewise.h"

/* PTX ISA, "Integer Arithmetic Instructions: add" */
LANEWISE2(add_32, u32, u32, u32, a + b)
LANEWISE2(add_64, u64, u64, u64, a + b)

LANEWISE3(mad_32, u32, u32, u32, u32, a *b + c)
LANEWISE3(mad_wide_u32, u64, u32, u32, u64, (uint64_t)a *b + c)

exec_binding exec_bind_integer(const ir_form *form)
{
    const ir_operation *operation = &form->operation;

    if (strcmp(form->spelling->text, "mad.lo.u32") == 0)
        return (exec_binding){.routine = &mad_32};
    if (strcmp(form->spelling->text, "mad.wide.u32") == 0)
        return (exec_binding){.routine = &mad_wide_u32};
    if (operation->op != ISA_OPERATION_add || isa_has(form->spelling, ISA_MOD_cc))
        return (exec_binding){0};
    return (exec_binding){.routine = operation->result.width == 64 ? &add_64 : &add_32};
}
