/* Modifiers, and the named sets of them. */
#ifndef PTX_ISA_GENERATOR_MODIFIER_H
#define PTX_ISA_GENERATOR_MODIFIER_H

#include "isa/generator/reader.h"

typedef struct {
    const char *text;
    unsigned order;
    unsigned flags;
} modifier;

typedef struct {
    const char *name;
    list items;
} definition;

enum {
    ORDER_OF_TYPES = 1,
    ORDER_OF_SPACES,
    FIRST_DECLARED_ORDER
};

extern list all_modifiers;
extern list sets;

modifier *modifier_named(const char *text);
const definition *find_definition(list definitions, const char *name);
list read_alternatives(cursor *in);
list read_members(cursor *in);

#endif
