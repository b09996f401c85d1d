/* The PTX that tries instructions. Each thread has a record for each of them. */
#ifndef TESTS_ARITHMETIC_KERNEL_H
#define TESTS_ARITHMETIC_KERNEL_H

#include "../support/spellings.h"
#include "reference.h"
#include "support/buffer.h"

typedef struct {
    uint64_t in[MAX_INPUTS]; /* a wider register gets the bits above the type too */
    uint64_t d;              /* before and after */
    uint32_t second;         /* likewise: the predicate after `|`, and the carry */
    uint32_t is_active;      /* the instruction's guard */
} record;

/* A trial as it is written. */
typedef struct {
    trial trial;
    const char *instruction;
    unsigned input_bits[MAX_INPUTS]; /* of the registers; 0 for a constant */
    uint64_t constant;
    bool is_inverted[MAX_INPUTS];
    bool is_in_place; /* the result goes to the first input's register */
    bool has_second;
} written_trial;

/* Draws what the spelling leaves open: selectors, negations and the widths of registers. */
written_trial write_trial(arena *memory, spelled_form form, uint64_t *state);

/* A module whose kernel `k` takes the address of the records: a thread's are side by side. */
const char *write_module(arena *memory, const char *target, const written_trial *trials,
                         size_t count);

#endif
