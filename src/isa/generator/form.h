/* What has been read so far of one form, under one of its names. */
#ifndef PTX_ISA_GENERATOR_FORM_H
#define PTX_ISA_GENERATOR_FORM_H

#include "isa/generator/pool.h"

typedef struct {
    const char *name;
    list members;
    bool optional;
} slot;

typedef struct {
    const char *name;
    list possible; /* every modifier that a spelling of it can have */
    list slots;
    list operand_names;
    list accessed; /* the names of the addresses at which it loads or stores */
    list sized;    /* the names of the operands whose size a clause always states */
    list lets;
    list rules;
    unsigned effects;
    const char *hook;
    bool lenient; /* reading a shared clause, which may name what this form lacks */
} form;

/* The index of the slot with that name, or -1. */
int find_slot(const form *in, const char *name);

#endif
