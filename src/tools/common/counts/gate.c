#include "tools/common/counts/gate.h"

#include "tools/common/counts/pairing.h"
#include "tools/common/demangle.h"

/* Whether the limit holds for some function, and the baseline has none of those. */
static bool meets_only_strangers(const survey *build, const limit *rule)
{
    bool meets_any = false;

    for (size_t index = 0; index < build->functions.count; index++) {
        const function_record *record = build->functions.items[index];

        for (const check *each = record->checks; each; each = each->next) {
            if (each->rule == rule && record->lineage == IS_KNOWN)
                return false;
            meets_any |= each->rule == rule;
        }
    }
    return meets_any;
}

static bool has_checks(const survey *build)
{
    for (size_t index = 0; index < build->functions.count; index++) {
        if (((const function_record *)build->functions.items[index])->checks)
            return true;
    }
    return false;
}

/* Why a limit would check nothing, for the first that is so; else NULL. To free(). */
static char *find_idle_limit(const survey *build, const baseline *earlier)
{
    for (size_t index = 0; index < build->limits.count; index++) {
        const limit *rule = build->limits.items[index];

        if (!build->is_matched[index])
            return cli_format("%s: no kernel or function matches '%s'", rule->name, rule->pattern);
        if (!earlier || !limits_growth(rule))
            continue;
        if (!earlier->has_counter[rule->counter])
            return cli_format("%s: the baseline has no '%s', which %s needs", earlier->name,
                              counter_name(rule->counter), rule->name);
        if (meets_only_strangers(build, rule))
            return cli_format("%s: the baseline has none of the functions that %s is for; is it "
                              "another program's?",
                              earlier->name, rule->name);
    }
    if (build->limits.count > 0 && !has_checks(build))
        return cli_format("there is no kernel or function for the limits to check");
    return NULL;
}

static const char *describe_doubt(survey *build, const function_record *record, const limit *rule)
{
    char *gone = demangled(record->earlier->name);
    char *text = cli_format("the baseline lacks it, but has %s, which is gone and may be its old "
                            "name; write the baseline again, or add --limit='%s:%s=any'",
                            gone, record->stable_name, counter_name(rule->counter));

    free(gone);
    return list_add(&build->memory, text);
}

/* False if the function passes. */
static bool judge(survey *build, const function_record *record, const check *asked,
                  limit_finding *found)
{
    const limit *rule = asked->rule;
    const size_t counter = rule->counter;

    *found = (limit_finding){record, rule, .value = packed_count_at(record->counts, counter)};
    if (limits_growth(rule) && record->lineage == IS_NEW)
        return false;
    if (limits_growth(rule) && record->lineage == IS_DOUBTFUL) {
        found->obstacle = describe_doubt(build, record, rule);
        return true;
    }
    found->ceiling =
        limit_ceiling(rule, record->before ? packed_count_at(record->before, counter) : 0);
    if (found->value > found->ceiling)
        return true;
    found->obstacle = asked->gap;
    return asked->gap != NULL;
}

exit_status gate_judge(survey *build, const baseline *earlier, list *findings)
{
    if (earlier)
        pair_with_baseline(earlier, &build->functions, &build->memory);

    char *mistake = find_idle_limit(build, earlier);

    if (mistake) {
        cli_error(stderr, "%s", mistake);
        free(mistake);
        return EXIT_TROUBLE;
    }
    for (size_t index = 0; index < build->functions.count; index++) {
        const function_record *record = build->functions.items[index];
        limit_finding found;

        for (const check *each = record->checks; each; each = each->next) {
            if (judge(build, record, each, &found))
                *(limit_finding *)list_add(findings,
                                           list_add(&build->memory, malloc(sizeof found))) = found;
        }
    }
    return EXIT_CLEAN;
}
