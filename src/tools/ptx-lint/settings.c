#include "tools/ptx-lint/settings.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

settings settings_new(void)
{
    settings chosen = {.check.size = sizeof chosen.check};

    (void)ptx_rule_set_new(NULL, &chosen.rules);
    (void)cli_allocated(chosen.rules);
    return chosen;
}

void settings_free(settings *chosen)
{
    ptx_rule_set_free(chosen->rules);
}

static bool CLI_PRINTF(2) complain(complaint *why, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(why->text, sizeof why->text, format, arguments);
    va_end(arguments);
    return false;
}

bool selects_rule(const char *selector, const ptx_rule *rule)
{
    return strcmp(selector, "all") == 0 || strcmp(selector, ptx_rule_name(rule)) == 0 ||
           strcmp(selector, ptx_rule_group(rule)) == 0;
}

bool check_selector(const char *selector, complaint *why)
{
    for (size_t index = 0; index < ptx_rule_count(); index++) {
        if (selects_rule(selector, ptx_rule_at(index)))
            return true;
    }

    const char *nearest = ptx_rule_nearest_selector(selector);

    return nearest ? complain(why, "no rule or group is named '%.64s'; did you mean '%s'?",
                              selector, nearest)
                   : complain(why, "no rule or group is named '%.64s'; --list-rules shows them",
                              selector);
}

/* Enabling leaves a denied rule denied, so that asking for more never weakens a gate. */
static void set_level(ptx_rule_set *rules, const char *selector, ptx_rule_level level)
{
    for (size_t index = 0; index < ptx_rule_count(); index++) {
        const ptx_rule *rule = ptx_rule_at(index);

        if (selects_rule(selector, rule) &&
            (level != PTX_RULE_WARN || ptx_rule_set_level(rules, rule) == PTX_RULE_OFF))
            (void)ptx_rule_set_change(rules, ptx_rule_name(rule), level);
    }
}

static bool set_levels(ptx_rule_set *rules, const char *list, ptx_rule_level level, complaint *why)
{
    bool is_known;

    do {
        list += strspn(list, " \t");

        char *selector = cli_allocated(strndup(list, strcspn(list, ",")));

        list += strlen(selector);
        is_known = check_selector(selector, why);
        set_level(rules, selector, level);
        free(selector);
    } while (is_known && *list++ == ',');
    return is_known;
}

bool settings_apply(settings *chosen, setting change, complaint *why)
{
    switch (change.kind) {
    case SETTING_ENABLE:
        return set_levels(chosen->rules, change.value, PTX_RULE_WARN, why);
    case SETTING_DISABLE:
        return set_levels(chosen->rules, change.value, PTX_RULE_OFF, why);
    case SETTING_DENY:
        return set_levels(chosen->rules, change.value, PTX_RULE_DENY, why);
    case SETTING_TARGET:
        chosen->check.target = change.value;
        return ptx_target_is_known(change.value) ||
               complain(why, "--target takes a known architecture such as sm_90a, not '%.64s'",
                        change.value);
    case SETTING_PTX_VERSION:
        chosen->check.ptx_version = change.value;
        return ptx_version_is_known(change.value) ||
               complain(why, "--ptx-version takes a known version such as 8.5, not '%.64s'",
                        change.value);
    default:
        chosen->check.optix = true;
        return true;
    }
}
