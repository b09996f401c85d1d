#include "tools/common/counts/survey.h"

#include "tools/common/demangle.h"

survey survey_open(const gate_request *asked)
{
    survey build = {.asked = asked};

    limits_read(asked, &build.limits, &build.memory);
    build.is_matched = list_add(&build.memory, calloc(build.limits.count + 1, sizeof(bool)));
    return build;
}

void survey_free(survey *build)
{
    list_free(&build->functions);
    list_free(&build->limits);
    list_free_all(&build->memory);
}

/* Whether each word of the pattern is somewhere in the text. */
static bool has_words_of(const char *pattern, const char *text)
{
    static const char separators[] = " *?&:,.<>()[]{}";

    while (*(pattern += strspn(pattern, separators))) {
        const size_t length = strcspn(pattern, separators);
        const char *at = text;

        while ((at = strchr(at, *pattern)) && strncmp(at, pattern, length) != 0)
            at++;
        if (!at)
            return false;
        pattern += length;
    }
    return true;
}

/* A file can have a limit for each of thousands of kernels, and matching demangles the name anew.
 * So most are ruled out by their words. */
bool is_named_by(survey *build, function_record *record, const char *pattern)
{
    if (!record->readable_name)
        record->readable_name = list_add(&build->memory, demangled(record->name));
    return strcmp(pattern, record->name) == 0 || ((has_words_of(pattern, record->readable_name) ||
                                                   has_words_of(pattern, record->stable_name)) &&
                                                  function_name_matches(pattern, record->name));
}

/* A limit that names a function takes the place of the general ones of its kind. */
static bool holds(const list *limits, size_t limit_index, const uint8_t *coverages, size_t stride)
{
    const limit *rule = limits->items[limit_index];
    const coverage own = coverages[limit_index * stride];

    for (size_t index = 0; own != NOT_COVERED && index < limits->count; index++) {
        const limit *other = limits->items[index];

        if (other->counter == rule->counter && coverages[index * stride] == NAMED &&
            (other->kind == LIMIT_ANY ||
             (own == INCLUDED && limits_growth(other) == limits_growth(rule))))
            return false;
    }
    return own != NOT_COVERED && rule->kind != LIMIT_ANY;
}

void add_checks(survey *build, function_record *record, const uint8_t *coverages, size_t stride,
                gap_fn *find_gap, void *context)
{
    for (size_t index = build->limits.count; index-- > 0;) {
        const limit *rule = build->limits.items[index];

        if (!holds(&build->limits, index, coverages, stride))
            continue;
        check *added = list_add(&build->memory, malloc(sizeof *added));
        *added = (check){rule, find_gap(context, rule), record->checks};
        record->checks = added;
    }
}
