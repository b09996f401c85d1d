/* The bytes of shared memory that instructions touch, and whether two of them touch the same. */
#ifndef PTX_LINT_PROTOCOL_PLACES_H
#define PTX_LINT_PROTOCOL_PLACES_H

#include "analysis/values/accesses.h"
#include "lint/protocol/origin.h"

/* Offsets in a variable, from `lowest` to `highest`. */
typedef struct lint_offsets {
    int32_t lowest, highest;
} lint_offsets;

typedef struct lint_place {
    const flow_access *access;
    const isa_operand *description;
    const symbol_entry *variable; /* NULL if it is not known */
    uint32_t variable_key;
    lint_origin origin;
    lint_offsets bounds; /* in any thread and at any time; very wide if they are not known */

    /* Unlike bounds, these are offsets that do occur: on the first turn of the loops around it. */
    bool has_first;
    lint_offsets first;
    uint32_t loop; /* the outermost one with whose turns the address changes, or NO_INDEX */
} lint_place;

typedef struct lint_places {
    flow_function *flow;
    VECTOR(lint_place) all;   /* in source order */
    const uint32_t *first_of; /* by instruction: an index in `all`, or NO_INDEX */

    /* These belong to places.c. */
    map variables, origins;
} lint_places;

typedef bool lint_place_filter(const isa_spelling *spelling, const isa_operand *description);

/* Whether the filter chooses an operand of the spelling. For a rule's `concerns`. */
bool lint_has_operand(const isa_spelling *spelling, lint_place_filter *is_wanted);

/* Two filters: all writes but those of an mbarrier; and `ld`, `ldmatrix` and their like. */
lint_place_filter lint_writes_data, lint_loads_data;

/* The accesses that the filter chooses, less those that are shown not to be of shared memory. */
lint_places lint_find_places(flow_function *flow, lint_place_filter *is_wanted);

/* The instruction's first; NULL if it has none. */
static inline const lint_place *lint_place_at(const lint_places *places, uint32_t instruction)
{
    const uint32_t index = places->first_of[instruction];

    return index == NO_INDEX ? NULL : &places->all.items[index];
}

/* The same as a test for a path_query, whose context is the lint_places. */
bool lint_has_place(const void *places, uint32_t instruction);

index_list lint_instructions_of(const lint_places *places);

#define FOR_EACH_PLACE(place, places)                                                              \
    for (const lint_place *(place) = (places)->all.items;                                          \
         (place) && (place) < (places)->all.items + (places)->all.count; (place)++)

static inline uint32_t lint_place_instruction(const lint_place *place)
{
    return place->access->instruction;
}

/* A number for the variable of an address; 0 if that is not known. All `.extern .shared` arrays
 * start at one address, and have the same. */
uint32_t lint_variable_key(const flow_function *flow, const flow_value *address);

/* How many bytes from its address on it is sure to touch. */
int64_t lint_fewest_bytes(const lint_place *place);

/* Both are known, and are one. */
bool lint_share_variable(const lint_place *a, const lint_place *b);

/* False if they are shown to have no byte in common, whichever threads run them. */
bool lint_may_meet(const lint_place *a, const lint_place *b);

/* False if none of the places can be shown to meet this one, in constant time. It saves searches.
 */
bool lint_may_meet_any(const lint_places *places, const lint_place *place);

/* Whether they are shown to have a byte in common on the first turn of the loops around them. */
bool lint_meet_at_first(const lint_place *a, const lint_place *b);

/* Whether `later` is shown to touch a byte of the latest run of `earlier` before it. That excludes
 * the stages of a pipeline, which are for stages.h. */
bool lint_meets_latest(flow_function *flow, const lint_place *earlier, const lint_place *later);

/* A thread that does not run `copy`, and whose access at `place` is shown to touch its bytes; else
 * NO_INDEX. */
uint32_t lint_find_intruder(flow_function *flow, const lint_place *copy, const lint_place *place);

/* Whether `later`, in a loop with `earlier`, may be for some of its turns only, as under
 * `if (i == 0)`. It then need not ever follow `earlier`. */
bool lint_may_skip_turns(flow_function *flow, uint32_t earlier, uint32_t later);

/* "'tile'", or "shared memory" if the variable is not known. */
const char *lint_place_name(const flow_function *flow, const lint_place *place);

#endif
