/* Which spellings a row of a table implements. */
#ifndef PTX_EXEC_INSTRUCTIONS_ARITHMETIC_SYNTAX_H
#define PTX_EXEC_INSTRUCTIONS_ARITHMETIC_SYNTAX_H

#include "isa/spelling.h"

/* `syntax` is written like a form of the description, as in "add|sub {.rn} .f32|.f64", with its
 * slots in the form's order. It must account for every modifier, so none can be overlooked. */
bool syntax_covers(const char *syntax, const isa_spelling *spelling,
                   const isa_signature *signature);

#endif
