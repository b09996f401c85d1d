/* The options that decide what is checked, which a `.ptx-lint` file can hold too. */
#ifndef TOOLS_SETTINGS_H
#define TOOLS_SETTINGS_H

#include "tools/common/options.h"
#include "tools/common/report/finding.h"

typedef enum setting_kind {
    SETTING_ENABLE = CLI_FIRST_OPTION,
    SETTING_DISABLE,
    SETTING_DENY,
    SETTING_FAIL_ON,
    SETTING_TARGET,
    SETTING_ARCH,
    SETTING_PTX_VERSION,
    SETTING_OPTIX,
    SETTING_EXCLUDE,
    SETTING_LIMIT
} setting_kind;

typedef struct setting {
    setting_kind kind;
    const char *value;  /* must outlive the settings that it is applied to */
    const char *folder; /* of the `.ptx-lint` that holds it, from the root; else NULL */
} setting;

typedef struct settings {
    ptx_check_options check;
    ptx_rule_set *rules;
    char **excluded; /* patterns for path_matches() */
    size_t excluded_count;
} settings;

typedef struct complaint {
    char text[256];
} complaint;

settings settings_new(void);
void settings_free(settings *chosen);

/* Returns false, and fills `why`, if the value is not one that the option takes. */
bool settings_apply(settings *chosen, setting change, complaint *why);

/* Whether the path of an input or of a source file is excluded. */
bool settings_exclude(const settings *chosen, const char *path);

/* Whether a finding lies in an excluded source file, or a comment in its source suppresses it. */
bool settings_hide(const settings *chosen, const finding *found);

/* Whether `selector` is the rule's name, its group or "all". */
bool selects_rule(const char *selector, const ptx_rule *rule);

/* Returns false, and fills `why`, if it selects no rule. */
bool check_selector(const char *selector, complaint *why);

#endif
