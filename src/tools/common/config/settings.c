#include "tools/common/config/settings.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "tools/common/array.h"
#include "tools/common/paths.h"
#include "tools/common/source_path.h"
#include "tools/common/text_stream.h"

settings settings_new(void)
{
    settings chosen = {.check.size = sizeof chosen.check};

    (void)ptx_rule_set_new(NULL, &chosen.rules);
    (void)cli_allocated(chosen.rules);
    return chosen;
}

void settings_free(settings *chosen)
{
    for (size_t index = 0; index < chosen->excluded_count; index++)
        free(chosen->excluded[index]);
    free(chosen->excluded);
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
static ptx_rule_level changed_level(ptx_rule_level level, setting_kind change)
{
    if (change == SETTING_DISABLE || (change == SETTING_FAIL_ON && level == PTX_RULE_OFF))
        return PTX_RULE_OFF;
    return change == SETTING_ENABLE && level != PTX_RULE_DENY ? PTX_RULE_WARN : PTX_RULE_DENY;
}

static void set_level(ptx_rule_set *rules, const char *selector, setting_kind change)
{
    for (size_t index = 0; index < ptx_rule_count(); index++) {
        const ptx_rule *rule = ptx_rule_at(index);

        if (selects_rule(selector, rule))
            (void)ptx_rule_set_change(rules, ptx_rule_name(rule),
                                      changed_level(ptx_rule_set_level(rules, rule), change));
    }
}

static bool set_levels(ptx_rule_set *rules, const char *list, setting_kind change, complaint *why)
{
    bool is_known;

    do {
        list += strspn(list, " \t");

        char *selector = cli_allocated(strndup(list, strcspn(list, ",")));

        list += strlen(selector);
        is_known = check_selector(selector, why);
        set_level(rules, selector, change);
        free(selector);
    } while (is_known && *list++ == ',');
    return is_known;
}

/* A pattern that starts in `folder`, whose name stands for itself. To free(). */
static char *pattern_under(const char *folder, const char *between, const char *pattern)
{
    text_stream joined;
    FILE *out = text_stream_open(&joined);

    for (; *folder; folder++)
        fprintf(out, strchr("*?[\\", *folder) ? "\\%c" : "%c", *folder);
    fprintf(out, "%s%s", between, pattern);
    return text_stream_close(&joined);
}

/* A `.ptx-lint` speaks of what is under its own folder, wherever that is and the tool runs. */
static void add_exclusion(settings *chosen, const char *pattern, const char *folder)
{
    if (!folder || *pattern == '/') {
        ARRAY_PUSH(chosen->excluded, chosen->excluded_count, cli_format("%s", pattern));
        return;
    }
    ARRAY_PUSH(chosen->excluded, chosen->excluded_count, pattern_under(folder, "/", pattern));
    if (strncmp(pattern, "./", 2) != 0 && strncmp(pattern, "../", 3) != 0)
        ARRAY_PUSH(chosen->excluded, chosen->excluded_count, pattern_under(folder, "/*/", pattern));
}

bool settings_exclude(const settings *chosen, const char *path)
{
    char *real = chosen->excluded_count > 0 ? project_path(path) : NULL;
    bool is_excluded = false;

    for (size_t index = 0; index < chosen->excluded_count && !is_excluded; index++)
        is_excluded = path_matches(chosen->excluded[index], real);
    free(real);
    return is_excluded;
}

bool settings_hide(const settings *chosen, const finding *found)
{
    const ptx_rule *rule = found->rule ? ptx_rule_find(found->rule) : NULL;

    if (rule && finding_is_suppressed(found, ptx_rule_group(rule)))
        return true;
    return found->head.source.file &&
           settings_exclude(chosen, source_file_path(found->head.source.file));
}

static bool check_architecture(const char *option, const char *value, complaint *why)
{
    return ptx_target_is_known(value) ||
           complain(why, "%s takes a known architecture such as sm_90a, not '%.64s'", option,
                    value);
}

bool settings_apply(settings *chosen, setting change, complaint *why)
{
    switch (change.kind) {
    case SETTING_ENABLE:
    case SETTING_DISABLE:
    case SETTING_DENY:
    case SETTING_FAIL_ON:
        return set_levels(chosen->rules, change.value, change.kind, why);
    case SETTING_TARGET:
        chosen->check.target = change.value;
        return check_architecture("--target", change.value, why);
    case SETTING_ARCH:
        chosen->check.arch = change.value;
        return check_architecture("--arch", change.value, why);
    case SETTING_EXCLUDE:
        add_exclusion(chosen, change.value, change.folder);
        return *change.value || complain(why, "--exclude takes a pattern");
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
