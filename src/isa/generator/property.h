/* The names and values in a `has` clause. */
#ifndef PTX_ISA_GENERATOR_PROPERTY_H
#define PTX_ISA_GENERATOR_PROPERTY_H

#include "isa/generator/expression.h"
#include "isa/property.h"

typedef struct {
    isa_property property;
    const expr *value;
} setting;

/* Reads "NAME VALUE", for a property of an operand or else of the spelling. */
setting read_setting(cursor *in, const form *scope, bool is_of_operand);

#endif
