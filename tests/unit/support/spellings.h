/* The spellings that the description allows. */
#ifndef TESTS_SPELLINGS_H
#define TESTS_SPELLINGS_H

#include "isa/spelling.h"

/* A spelling, with one of its lists of operands. */
typedef struct {
    const isa_spelling *spelling;
    const isa_signature *signature;
} spelled_form;

typedef VECTOR(spelled_form) spelled_forms;

/* Every way to write a name's forms. Of a form whose modifiers have more than `limit` combinations
 * it tries that many, which are the same in every run. */
spelled_forms spellings_of(arena *memory, const isa_name_row *name, size_t limit);

#endif
