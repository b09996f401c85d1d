#include "tools/common/counts/identity.h"

#include <string.h>

void identify_file(identity *own, const char *file)
{
    const char *slash = file ? strrchr(file, '/') : NULL;

    own->traits[TRAIT_FILE] = hash_text(0, file);
    own->traits[TRAIT_FILE_NAME] = hash_text(0, slash ? slash + 1 : file);
}

typedef struct candidate {
    hash key;
    size_t order; /* the old ones, then the new ones */
    identity *own;
} candidate;

static int compare_candidates(const void *left, const void *right)
{
    const candidate *a = left, *b = right;

    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Appends to the `count` candidates, and returns how many there are then. */
static size_t add_candidates(candidate *all, size_t count, const list *side, unsigned traits,
                             bool takes_paired)
{
    for (size_t index = 0; index < side->count; index++) {
        identity *own = side->items[index];
        hash key = 0;

        if (own->partner && !takes_paired)
            continue;
        for (unsigned each = 0; each < TRAIT_COUNT; each++)
            key = traits >> each & 1 ? hash_number(key, own->traits[each]) : key;
        all[count] = (candidate){key, count, own};
        count++;
    }
    return count;
}

void for_each_group(const list *old, const list *new, unsigned traits, bool reuses_old,
                    group_fn *visit, void *context)
{
    const size_t room = old->count + new->count + 1;
    candidate *all = cli_allocated(malloc(room * sizeof *all));
    identity **members = cli_allocated(malloc(room * sizeof(identity *)));
    const size_t old_count = add_candidates(all, 0, old, traits, reuses_old);
    const size_t count = add_candidates(all, old_count, new, traits, false);

    qsort(all, count, sizeof *all, compare_candidates);
    for (size_t first = 0, end; first < count; first = end) {
        group alike = {.old = members};

        for (end = first; end < count && all[end].key == all[first].key; end++) {
            members[end - first] = all[end].own;
            alike.old_count += all[end].order < old_count;
        }
        alike.new = members + alike.old_count;
        alike.new_count = end - first - alike.old_count;
        if (alike.old_count > 0 && alike.new_count > 0)
            visit(context, &alike);
    }
    free(members);
    free(all);
}

static void pair_group_in_order(void *context, const group *alike)
{
    size_t *pair_count = context;

    for (size_t index = 0; index < alike->old_count && index < alike->new_count; index++) {
        alike->old[index]->partner = alike->new[index];
        alike->new[index]->partner = alike->old[index];
        ++*pair_count;
    }
}

size_t pair_in_order(const list *old, const list *new, unsigned traits)
{
    size_t pair_count = 0;

    for_each_group(old, new, traits, false, pair_group_in_order, &pair_count);
    return pair_count;
}
