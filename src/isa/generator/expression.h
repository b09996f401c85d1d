/* Expressions: reading them, and adding them to the tables. */
#ifndef PTX_ISA_GENERATOR_EXPRESSION_H
#define PTX_ISA_GENERATOR_EXPRESSION_H

#include "isa/generator/form.h"
#include "isa/generator/reader.h"
#include "isa/schema.h"

enum {
    MAX_ARGUMENTS = 3
};

typedef struct expr {
    isa_operator op;
    long a, b;
    list members;
    const struct expr *arguments[MAX_ARGUMENTS];
} expr;

const expr *number(long value);

/* For a name that the form lacks: an error in the form's own clause, and 0 in a shared one. */
const expr *absent(cursor *in, const form *scope, const char *name);

const expr *read_expression(cursor *in, const form *scope);
const expr *read_condition(cursor *in, const form *scope);
const expr *read_primary(cursor *in, const form *scope);
const expr *read_type(cursor *in, const form *scope);
const expr *read_space(cursor *in, const form *scope);
bool is_false(const expr *tree);
bool is_true(const expr *tree);
bool is_per_use(const expr *tree);
size_t add_expression(const expr *tree);

#endif
