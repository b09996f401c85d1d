/* Finding which function or module of an old build is which of a new one. */
#ifndef TOOLS_COUNTS_IDENTITY_H
#define TOOLS_COUNTS_IDENTITY_H

#include "tools/common/hash.h"
#include "tools/common/list.h"

typedef enum trait {
    TRAIT_NAME,
    TRAIT_FAMILY, /* what remains of the name through small changes */
    TRAIT_KIND,
    TRAIT_TARGET,
    TRAIT_FILE,
    TRAIT_FILE_NAME, /* without its folders */
    TRAIT_CONTENT,
    TRAIT_COUNT
} trait;

/* A set of traits is written BY(NAME) | BY(TARGET). */
#define BY(name) (1u << TRAIT_##name)

/* The first member of whatever is paired, so a list of those is a list of identities. */
typedef struct identity {
    hash traits[TRAIT_COUNT];
    struct identity *partner; /* on the other side; NULL while there is none */
} identity;

/* Sets the two traits of the file, which is as holder_of() gives it, or NULL. */
void identify_file(identity *own, const char *file);

/* What agrees in some traits. Each side has at least one, in the order of its list. */
typedef struct group {
    identity **old, **new;
    size_t old_count, new_count;
} group;

typedef void group_fn(void *context, const group *alike);

/* Groups what has no partner yet. With `reuses_old`, old ones that have one take part too. */
void for_each_group(const list *old, const list *new, unsigned traits, bool reuses_old,
                    group_fn *visit, void *context);

/* Pairs what has no partner yet and agrees in the traits, first with first. Returns how many
 * pairs that made. */
size_t pair_in_order(const list *old, const list *new, unsigned traits);

#endif
