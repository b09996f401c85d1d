/* The types of scalars on the command line, and of the elements of buffers. */
#ifndef PTX_RUN_ELEMENTS_H
#define PTX_RUN_ELEMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

typedef struct element_type {
    const char *name; /* as in PTX, without the dot */
    char kind;        /* as in NumPy: 'u', 'i' or 'f'; or 'b' for bits that take any number */
    size_t size;
} element_type;

/* NULL if there is none of that name. */
const element_type *element_type_named(const char *name, size_t length);

/* False unless all of `text` is a number that the type holds. For bits, a number with a point or an
 * exponent is a float. */
bool element_parse(const element_type *type, const char *text, void *out);

void element_from_index(const element_type *type, size_t index, void *out);

/* With enough digits to tell it from its neighbours. */
void element_print(const element_type *type, const void *element, FILE *out);

#endif
