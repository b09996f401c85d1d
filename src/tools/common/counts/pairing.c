#include "tools/common/counts/pairing.h"

#include "tools/common/counts/counts.h"
#include "tools/common/demangle.h"

typedef struct pairing {
    const baseline *earlier;
    const list *old, *new;
    list *memory;
    bool has_targets; /* the baselines of the first release have none */
} pairing;

static function_record *record_of(identity *own)
{
    return (function_record *)own;
}

static void identify(const pairing *job, const list *side)
{
    for (size_t index = 0; index < side->count; index++) {
        function_record *record = side->items[index];
        hash *traits = record->id.traits;

        traits[TRAIT_NAME] = hash_text(0, record->stable_name);
        traits[TRAIT_KIND] = record->is_kernel;
        traits[TRAIT_TARGET] = job->has_targets ? hash_text(0, record->target) : 0;
        identify_file(&record->id, record->file);
        for (size_t at = 0; at < record->counts->count; at++) {
            const struct packed_count *count = &record->counts->items[at];

            if (job->earlier->has_counter[count->index])
                traits[TRAIT_CONTENT] =
                    hash_number(hash_number(traits[TRAIT_CONTENT], count->index), count->value);
        }
    }
}

static void identify_families(const list *side)
{
    for (size_t index = 0; index < side->count; index++) {
        function_record *record = side->items[index];

        if (record->id.partner)
            continue;
        char *family = demangled_without_parameters(record->stable_name);
        record->id.traits[TRAIT_FAMILY] = hash_text(0, family);
        free(family);
    }
}

static const packed_counts *least_counts(const pairing *job, const group *alike)
{
    if (alike->old_count == 1)
        return record_of(alike->old[0])->counts;
    uint64_t *least = counts_new(), *counts = counts_new();

    for (size_t member = 0; member < alike->old_count; member++) {
        counts_unpack(record_of(alike->old[member])->counts, counts);
        for (size_t index = 0; index < counter_count(); index++)
            least[index] =
                member == 0 || counts[index] < least[index] ? counts[index] : least[index];
    }
    const packed_counts *packed = list_add(job->memory, counts_pack(least));
    free(least);
    free(counts);
    return packed;
}

/* Where nothing tells which is which, a function must be within its limits as any of them. */
static void pair_all(void *context, const group *alike)
{
    const packed_counts *least = least_counts(context, alike);

    for (size_t index = 0; index < alike->new_count; index++) {
        function_record *record = record_of(alike->new[index]);

        record->id.partner = alike->old[0];
        record->before = least;
        record->namesakes = alike->old_count;
    }
    for (size_t index = 0; index < alike->old_count; index++)
        alike->old[index]->partner = alike->new[0];
}

/* What has not changed is paired first, which leaves fewer to confuse. */
static void pair_by(pairing *job, unsigned traits)
{
    pair_in_order(job->old, job->new, traits | BY(CONTENT));
    for_each_group(job->old, job->new, traits, false, pair_all, job);
}

static void doubt(void *context, const group *alike)
{
    (void)context;
    for (size_t index = 0; index < alike->new_count; index++) {
        record_of(alike->new[index])->lineage = IS_DOUBTFUL;
        record_of(alike->new[index])->earlier = record_of(alike->old[0]);
    }
}

/* Gives the lineage to those that found a partner since the last call. */
static void settle(const pairing *job, lineage found)
{
    for (size_t index = 0; index < job->new->count; index++) {
        function_record *record = job->new->items[index];

        if (!record->id.partner || record->earlier)
            continue;
        record->lineage = found;
        record->earlier = record_of(record->id.partner);
        record->before = record->before ? record->before : record->earlier->counts;
    }
}

static void keep_old_of_swapped(void *context, const group *swapped)
{
    (void)context;
    for (size_t index = 0; index < swapped->new_count; index++)
        swapped->new[index]->partner = swapped->old[0];
}

/* A function of the baseline is not gone if one of the build agrees with it in the traits. */
static void keep_old_like_any_new(const pairing *job, unsigned traits)
{
    for_each_group(job->new, job->old, traits, true, keep_old_of_swapped, NULL);
}

void pair_with_baseline(const baseline *earlier, const list *functions, list *memory)
{
    pairing job = {earlier, &earlier->functions, functions, memory, false};

    for (size_t index = 0; index < job.old->count; index++)
        job.has_targets |= record_of(job.old->items[index])->target != NULL;
    identify(&job, job.old);
    identify(&job, job.new);

    pair_by(&job, BY(NAME) | BY(TARGET) | BY(FILE));
    pair_by(&job, BY(NAME) | BY(TARGET) | BY(FILE_NAME));
    pair_by(&job, BY(NAME) | BY(TARGET));
    /* One more copy of a function that the baseline has. */
    for_each_group(job.old, job.new, BY(NAME) | BY(TARGET), true, pair_all, &job);
    pair_by(&job, BY(NAME));
    keep_old_like_any_new(&job, BY(NAME) | BY(TARGET) | BY(CONTENT));

    identify_families(job.old);
    identify_families(job.new);
    pair_by(&job, BY(FAMILY) | BY(TARGET));
    pair_by(&job, BY(FAMILY));
    settle(&job, IS_KNOWN);

    pair_in_order(job.old, job.new, BY(KIND) | BY(TARGET) | BY(CONTENT));
    settle(&job, IS_RENAMED);
    for_each_group(job.old, job.new, BY(KIND) | BY(TARGET), false, doubt, NULL);
    /* An architecture that is no longer built raises no doubt. */
    keep_old_like_any_new(&job, BY(NAME));
    for_each_group(job.old, job.new, BY(KIND), false, doubt, NULL);
}
