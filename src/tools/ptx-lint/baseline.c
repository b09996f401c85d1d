#include "tools/ptx-lint/baseline.h"

#include <string.h>

#include "tools/common/array.h"
#include "tools/common/source_path.h"
#include "tools/ptx-lint/earlier_report.h"
#include "tools/ptx-lint/identity.h"

enum hint {
    SAME_TEXT = 1 << 0,
    SAME_MESSAGE = 1 << 1,
    SAME_LINE = 1 << 2
};

/* The closest pairs are made first. */
static const unsigned passes[] = {SAME_TEXT | SAME_MESSAGE | SAME_LINE,
                                  SAME_TEXT | SAME_MESSAGE,
                                  SAME_TEXT,
                                  SAME_MESSAGE | SAME_LINE,
                                  SAME_MESSAGE,
                                  0};

/* A finding of the report has one for each pass. */
typedef struct listing {
    hash key;
    uint32_t fault;
    uint32_t used; /* in the first of a run with one key: how many of the run are known to be */
} listing;

typedef struct known_fault {
    uint32_t places; /* 0 if the report does not say */
    bool is_used;
} known_fault;

struct baseline {
    listing *listings; /* sorted by key */
    size_t listing_count;
    known_fault *faults;
    size_t fault_count;
    hash_table numbers, earlier; /* while the report is read */
};

/* Keys */

static hash key_for(const baseline_query *query, size_t scope, unsigned hints)
{
    hash key = hash_number(query->scopes[scope], hints);

    key = hash_number(key, hints & SAME_TEXT ? query->line_hash : 0);
    key = hash_number(key, hints & SAME_MESSAGE ? query->message : 0);
    return hash_number(key, hints & SAME_LINE ? query->line : 0);
}

static hash in_file(hash says, const char *path)
{
    return hash_text(says, path);
}

/* For a file outside the project, such as one of the checkout in which the report was made. */
static hash in_file_named_like(hash says, const char *path)
{
    const char *slash = strrchr(path, '/');

    return hash_text(hash_text(says, "/"), slash ? slash + 1 : path);
}

/* The same PTX turns up in an object, an archive and a program. */
static hash in_any_container(hash says)
{
    return in_file(says, "");
}

/* A function stays itself when it gains a parameter. */
static hash in_function(hash scope, const char *function)
{
    return hash_bare_name(scope, function, function ? strlen(function) : 0);
}

baseline_query baseline_query_for(const finding *found)
{
    const bool has_source = found->source_count > 0;
    const source_line outermost =
        has_source ? finding_source(found, found->source_count - 1) : (source_line){0};
    const char *path = has_source ? source_file_path(outermost.file) : found->module->path;
    const hash says = found->says.strict;
    const hash files[] = {in_file(says, path), in_file_named_like(says, path),
                          in_any_container(says)};
    baseline_query query = {.places = found->places,
                            .message = hash_text(0, found->head.text),
                            .line = has_source ? outermost.position.line : found->head.start.line,
                            .line_hash = found->line_hash};

    for (size_t index = 0; index < (has_source ? 2 : 3); index++) {
        query.scopes[query.scope_count++] = in_function(files[index], found->function);
        query.scopes[query.scope_count++] = files[index];
    }
    return query;
}

/* Reading */

/* The first release listed every copy of a fault, and they must not excuse a second fault. */
static uint32_t fault_of(baseline *known, const earlier_finding *found, gist says)
{
    size_t own = 0, *number = &own;

    if (!found->names_function && found->source_path) {
        const hash key = numbered_within(&known->earlier, hash_number(says.loose, found->calls),
                                         hash_number(hash_text(0, found->path), found->ptx_line));

        number = hash_table_slot(&known->numbers, key);
    }
    if (*number == 0) {
        ARRAY_PUSH(known->faults, known->fault_count, (known_fault){.places = found->places});
        *number = known->fault_count;
    }
    return (uint32_t)(*number - 1);
}

static void add_finding(void *context, const earlier_finding *found)
{
    baseline *known = context;
    char *message = with_readable_names(found->message);
    const gist says = gist_of(found->rule, message);
    const char *path = found->source_path ? found->source_path : found->path;
    const hash file = !found->source_path && found->is_in_container ? in_any_container(says.strict)
                      : is_in_project(path)                         ? in_file(says.strict, path)
                                            : in_file_named_like(says.strict, path);
    const baseline_query query = {
        .scopes = {found->names_function ? in_function(file, found->function) : file},
        .message = hash_text(0, message),
        .line = found->source_path ? found->source_line : found->ptx_line,
        .line_hash = found->line_hash};
    const uint32_t fault = fault_of(known, found, says);

    for (size_t pass = 0; pass < sizeof passes / sizeof *passes; pass++)
        ARRAY_PUSH(known->listings, known->listing_count,
                   (listing){key_for(&query, 0, passes[pass]), fault, 0});
    free(message);
}

static int compare_listings(const void *left, const void *right)
{
    const listing *a = left, *b = right;

    if (a->key != b->key)
        return a->key > b->key ? 1 : -1;
    return (a->fault > b->fault) - (a->fault < b->fault);
}

baseline *baseline_read(const char *path)
{
    baseline *known = cli_allocated(calloc(1, sizeof *known));

    earlier_report_read(path, add_finding, known);
    if (known->listings)
        qsort(known->listings, known->listing_count, sizeof(listing), compare_listings);
    hash_table_free(&known->numbers);
    hash_table_free(&known->earlier);
    return known;
}

void baseline_free(baseline *known)
{
    if (known) {
        free(known->listings);
        free(known->faults);
    }
    free(known);
}

/* Matching */

/* The index of the first listing with the key, or else the count. */
static size_t find_run(const baseline *known, hash key)
{
    size_t low = 0, high = known->listing_count;

    while (low < high) {
        const size_t middle = low + (high - low) / 2;

        if (known->listings[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < known->listing_count && known->listings[low].key == key ? low
                                                                         : known->listing_count;
}

bool baseline_has(const baseline *known, const baseline_query *query)
{
    for (size_t scope = 0; scope < query->scope_count; scope++) {
        if (find_run(known, key_for(query, scope, 0)) < known->listing_count)
            return true;
    }
    return false;
}

/* NULL if none with the key is left. */
static const known_fault *use_up(baseline *known, hash key)
{
    const size_t first = find_run(known, key);

    if (first == known->listing_count)
        return NULL;
    for (size_t at = first + known->listings[first].used;
         at < known->listing_count && known->listings[at].key == key; at++) {
        known_fault *fault = &known->faults[known->listings[at].fault];

        known->listings[first].used++;
        if (!fault->is_used) {
            fault->is_used = true;
            return fault;
        }
    }
    return NULL;
}

void baseline_match(baseline *known, const baseline_query *const *queries, size_t count,
                    bool *is_known)
{
    const known_fault **matches = cli_allocated(calloc(count + 1, sizeof(known_fault *)));

    for (size_t pass = 0; pass < sizeof passes / sizeof *passes; pass++) {
        for (size_t index = 0; index < count; index++) {
            const baseline_query *query = queries[index];

            /* A hash of 0 says that the line could not be read. */
            if ((passes[pass] & SAME_TEXT) && query->line_hash == 0)
                continue;
            for (size_t scope = 0; !matches[index] && scope < query->scope_count; scope++)
                matches[index] = use_up(known, key_for(query, scope, passes[pass]));
        }
    }
    for (size_t index = 0; index < count; index++) {
        const known_fault *match = matches[index];

        is_known[index] = match && (match->places == 0 || queries[index]->places <= match->places);
    }
    free(matches);
}
