/* The indented lines below a statement. */
#ifndef PTX_ISA_GENERATOR_CLAUSE_H
#define PTX_ISA_GENERATOR_CLAUSE_H

#include "isa/generator/form.h"
#include "isa/generator/reader.h"

extern list rule_sets; /* the definitions of `rules` statements */

/* The first reads only a `let`, and the second any other clause. */
void read_let(line *clause, form *owner);
void read_clause(line *clause, form *owner);

#endif
