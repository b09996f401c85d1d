/* Finding the name that a typo meant. */
#ifndef PTX_SUPPORT_SUGGEST_H
#define PTX_SUPPORT_SUGGEST_H

#include <ptx/core.h>

/* Edits (insert, delete, replace, swap) from one word to the other; `limit + 1` if that is more
 * than `limit`, which is at most 8. Linear in the length of the words. */
unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length,
                       unsigned limit);

typedef struct suggestion {
    const char *typo;
    size_t typo_length;
    unsigned limit;   /* the greatest distance that would improve on `best` */
    const char *best; /* NULL until a candidate is near enough */
} suggestion;

suggestion suggestion_for(const char *typo, size_t length);

/* Keeps the candidate, a NUL-terminated word, if it is the nearest so far, and says so. */
bool suggestion_offer(suggestion *search, const char *candidate);

#endif
