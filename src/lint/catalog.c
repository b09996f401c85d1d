#include "lint/catalog.h"

#include <string.h>

#include "support/suggest.h"

const lint_rule *const lint_rules[LINT_RULE_COUNT] = {
#define RULE(name) &lint_##name,
#include "lint/rules.def"
#undef RULE
};

static const char every_rule[] = "all";

size_t ptx_rule_count(void)
{
    return LINT_RULE_COUNT;
}

const ptx_rule *ptx_rule_at(size_t index)
{
    return index < LINT_RULE_COUNT ? lint_rules[index] : NULL;
}

const ptx_rule *ptx_rule_find(const char *name)
{
    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        if (strcmp(lint_rules[index]->name, name) == 0)
            return lint_rules[index];
    }
    return NULL;
}

const char *ptx_rule_name(const ptx_rule *rule)
{
    return rule->name;
}

const char *ptx_rule_group(const ptx_rule *rule)
{
    static const char *const names[] = {[LINT_CORRECTNESS] = "correctness",
                                        [LINT_DEBUG_INFO] = "debug-info",
                                        [LINT_PERFORMANCE] = "performance",
                                        [LINT_TIDINESS] = "tidiness"};

    return names[rule->group];
}

ptx_rule_level ptx_rule_default_level(const ptx_rule *rule)
{
    return rule->is_default ? PTX_RULE_WARN : PTX_RULE_OFF;
}

const char *ptx_rule_summary(const ptx_rule *rule)
{
    return rule->summary;
}

const char *ptx_rule_explanation(const ptx_rule *rule)
{
    return rule->explanation;
}

const char *ptx_rule_bad_example(const ptx_rule *rule)
{
    return rule->bad_example;
}

const char *ptx_rule_good_example(const ptx_rule *rule)
{
    return rule->good_example;
}

static bool spells(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}

lint_mask lint_select(const char *selector, size_t length)
{
    lint_mask selected = 0;

    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        if (spells(selector, length, every_rule) ||
            spells(selector, length, lint_rules[index]->name) ||
            spells(selector, length, ptx_rule_group(lint_rules[index])))
            selected |= lint_bit(index);
    }
    return selected;
}

const char *lint_nearest_selector(const char *word, size_t length)
{
    suggestion search = suggestion_for(word, length);

    (void)suggestion_offer(&search, every_rule);
    for (size_t index = 0; index < LINT_RULE_COUNT; index++) {
        (void)suggestion_offer(&search, lint_rules[index]->name);
        (void)suggestion_offer(&search, ptx_rule_group(lint_rules[index]));
    }
    return search.best;
}

const char *ptx_rule_nearest_selector(const char *word)
{
    return lint_nearest_selector(word, strlen(word));
}

lint_mask lint_default_rules(void)
{
    lint_mask selected = 0;

    for (size_t index = 0; index < LINT_RULE_COUNT; index++)
        selected |= lint_rules[index]->is_default ? lint_bit(index) : 0;
    return selected;
}

static void build_set(arena *memory, void *out)
{
    ptx_rule_set *set = ARENA_NEW(memory, ptx_rule_set);

    *set = (ptx_rule_set){.memory = memory, .enabled = lint_default_rules()};
    *(ptx_rule_set **)out = set;
}

ptx_status ptx_rule_set_new(const ptx_allocator *allocator, ptx_rule_set **out)
{
    *out = NULL;
    return arena_build(allocator, build_set, out);
}

void ptx_rule_set_free(ptx_rule_set *set)
{
    if (set)
        arena_free(set->memory);
}

ptx_status ptx_rule_set_change(ptx_rule_set *set, const char *selector, ptx_rule_level level)
{
    const lint_mask selected = lint_select(selector, strlen(selector));

    if (level != PTX_RULE_OFF && level != PTX_RULE_WARN && level != PTX_RULE_DENY)
        return PTX_ERROR_ARGUMENT;
    if (!selected)
        return PTX_ERROR_NOT_FOUND;
    set->enabled = level != PTX_RULE_OFF ? set->enabled | selected : set->enabled & ~selected;
    set->denied = level == PTX_RULE_DENY ? set->denied | selected : set->denied & ~selected;
    return PTX_OK;
}

ptx_rule_level ptx_rule_set_level(const ptx_rule_set *set, const ptx_rule *rule)
{
    const lint_mask bit = lint_select(rule->name, strlen(rule->name));

    return set->denied & bit ? PTX_RULE_DENY : set->enabled & bit ? PTX_RULE_WARN : PTX_RULE_OFF;
}
