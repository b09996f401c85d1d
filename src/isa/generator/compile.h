/* From a `form` statement and its clauses to rows of the tables. */
#ifndef PTX_ISA_GENERATOR_COMPILE_H
#define PTX_ISA_GENERATOR_COMPILE_H

#include "isa/generator/reader.h"

void compile_form(cursor in, const char *work_class, list shared_clauses, list own_clauses);

#endif
