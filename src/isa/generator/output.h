/* The tables, collected as rows of C text and then written. */
#ifndef PTX_ISA_GENERATOR_OUTPUT_H
#define PTX_ISA_GENERATOR_OUTPUT_H

#include "isa/generator/pool.h"

#include <stdio.h>

typedef enum {
    SLOTS,
    MEMBERS,
    OPERANDS,
    BOUNDS,
    RULES,
    EXPRS,
    GATES,
    STRINGS,
    TABLE_COUNT
} table;

size_t add_row(table to, const char *row);
size_t add_rows(table to, list rows);
const char *add_run(table to, list rows);
size_t add_members(list modifiers);
size_t add_string(const char *text);
void add_hook(const char *name);
void add_form(const char *name, const char *row);
void write_words(FILE *out);
void write_tables(FILE *out);

#endif
