/* The differential tester: draws instructions from the description and asks ptxas about them. */
#ifndef CONFORMANCE_H
#define CONFORMANCE_H

#include "isa/match.h"
#include "support/buffer.h"
#include "support/vector.h"

typedef struct sample {
    const char *kind; /* "valid", or the name of the mistake that was made on purpose */
    const char *instruction;
    const char *ptxas_error; /* NULL if it accepts */
} sample;

/* What the first lines of a module say. */
typedef struct setting {
    isa_header header;
    bool is_independent; /* texmode_independent */
} setting;

/* module.c */

enum {
    REGISTERS_OF_EACH_TYPE = 300
};

/* Whether a module can declare registers of the type. They are named as in %u32_7 and %v2u32. */
bool has_registers(isa_header header, isa_type type);

/* A module with a line for each sample. `first_line` receives the number of the first. */
const char *module_text(arena *memory, setting where, const sample *samples, size_t count,
                        size_t *first_line);

/* The first error that libptx finds, or NULL. */
const char *our_error(arena *memory, setting where, const sample *one);

/* ptxas.c */

/* Sets each sample's `ptxas_error`. With `generates_code`, ptxas also finds its late errors.
 * `stand_in`, unless it is NULL, is a program to run in its place, which always generates code. */
void ask_ptxas(arena *memory, const char *stand_in, setting where, sample *samples, size_t count,
               bool generates_code);

/* draw.c and mistake.c */

typedef VECTOR(const char *) word_list;

typedef struct drawing {
    arena *memory;
    uint64_t *random;
    setting where;
    const isa_name_row *name;
    word_list modifiers; /* after the name */
    word_list operands;
} drawing;

size_t random_below(uint64_t *state, size_t limit);
#define RANDOM_ITEM(state, array) ((array)[random_below(state, COUNT_OF(array))])

const char *draw_register(drawing *it, isa_type type);
isa_type draw_declarable_type(drawing *it);

/* Draws a use of one of the name's forms, with a mistake in it if `is_near_miss`. */
sample draw_sample(drawing it, bool is_near_miss);

/* Changes the modifiers or the operands, and returns the name of the mistake. */
const char *make_mistake(drawing *it);

#endif
