#include "exec/instructions/arithmetic/arithmetic.h"

#include "exec/instructions/arithmetic/families.h"
#include "exec/instructions/arithmetic/lane.h"
#include "exec/instructions/arithmetic/syntax.h"

/* The first row that covers a form runs it, so the common cases of floats precede the general. */
static const arithmetic_row *const families[] = {
    arithmetic_integer, arithmetic_logic, arithmetic_compare, arithmetic_single,  arithmetic_double,
    arithmetic_half,    arithmetic_float, arithmetic_bits,    arithmetic_convert, arithmetic_video,
};

static const arithmetic_row *find_row(const ir_form *form)
{
    for (size_t i = 0; i < COUNT_OF(families); i++)
        for (const arithmetic_row *row = families[i]; row->syntax; row++)
            if (syntax_covers(row->syntax, form->spelling, form->signature) &&
                (!row->operand_count || row->operand_count == form->signature->operand_count))
                return row;
    return NULL;
}

static uint32_t mode_of(const isa_spelling *spelling)
{
    return number_rounding_of(spelling->rounding) |
           (isa_has(spelling, ISA_MOD_ftz) ? MODE_FTZ : 0) |
           spelling->outcomes << MODE_OUTCOMES_SHIFT | spelling->combiner << MODE_COMBINER_SHIFT;
}

exec_binding exec_bind_arithmetic(const ir_form *form)
{
    const arithmetic_row *row = find_row(form);

    if (!row)
        return (exec_binding){0};
    if (row->routine)
        return (exec_binding){
            .routine = row->routine, .mode = mode_of(form->spelling), .prepare = row->prepare};
    return arithmetic_bind_lanes(row);
}
