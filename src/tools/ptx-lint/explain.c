#include "tools/ptx-lint/explain.h"

#include <string.h>

#include "tools/common/array.h"
#include "tools/common/config/settings.h"
#include "tools/ptx-lint/explain_isa.h"

enum {
    TEXT_WIDTH = 80
};

/* Viewers group results by rule, so the checker's own findings need one too. */
static const sarif_rule checker_rule = {
    .id = "check",
    .summary = "The module must be valid PTX for its version and target.",
    .help = "ptxas would refuse the module, or warn of it. The message says why."};

sarif_rule *describe_rules(size_t *count)
{
    sarif_rule *rules = NULL;
    const ptx_rule *rule;

    *count = 0;
    ARRAY_PUSH(rules, *count, checker_rule);
    for (size_t index = 0; (rule = ptx_rule_at(index)); index++)
        ARRAY_PUSH(rules, *count,
                   (sarif_rule){ptx_rule_name(rule), ptx_rule_summary(rule),
                                ptx_rule_explanation(rule), ptx_rule_group(rule)});
    return rules;
}

void list_rules(FILE *out, const ptx_rule_set *rules)
{
    static const char *const levels[] = {
        [PTX_RULE_OFF] = "off", [PTX_RULE_WARN] = "warn", [PTX_RULE_DENY] = "deny"};
    int name_width = 0, group_width = 0;
    const ptx_rule *rule;

    for (size_t index = 0; (rule = ptx_rule_at(index)); index++) {
        const int name = (int)strlen(ptx_rule_name(rule));
        const int group = (int)strlen(ptx_rule_group(rule));

        name_width = name > name_width ? name : name_width;
        group_width = group > group_width ? group : group_width;
    }
    for (size_t index = 0; (rule = ptx_rule_at(index)); index++)
        fprintf(out, "%-*s  %-*s  %-4s  %s\n", name_width, ptx_rule_name(rule), group_width,
                ptx_rule_group(rule), levels[ptx_rule_set_level(rules, rule)],
                ptx_rule_summary(rule));
}

static void write_wrapped(FILE *out, const char *text)
{
    for (size_t column = 0; *text;) {
        const size_t length = strcspn(text, " \n");

        if (column > 0 && column + 1 + length > TEXT_WIDTH) {
            fputc('\n', out);
            column = 0;
        }
        column += (size_t)fprintf(out, "%s%.*s", column > 0 ? " " : "", (int)length, text);
        text += length;
        if (*text == '\n') {
            fputc('\n', out);
            column = 0;
        }
        text += *text != '\0';
    }
    fputc('\n', out);
}

static void write_example(FILE *out, const char *title, const char *code)
{
    fprintf(out, "\n%s:\n\n", title);
    while (*code) {
        const size_t length = strcspn(code, "\n");

        fprintf(out, "%s%.*s\n", length > 0 ? "    " : "", (int)length, code);
        code += length + (code[length] == '\n');
    }
}

static void explain_rules(FILE *out, const char *selector)
{
    const char *separator = "";
    const ptx_rule *rule;

    for (size_t index = 0; (rule = ptx_rule_at(index)); index++) {
        if (!selects_rule(selector, rule))
            continue;
        fprintf(out, "%s## %s\n\n%s.\nIn the group %s, and %s by default.\n\n", separator,
                ptx_rule_name(rule), ptx_rule_summary(rule), ptx_rule_group(rule),
                ptx_rule_default_level(rule) == PTX_RULE_OFF ? "off" : "on");
        write_wrapped(out, ptx_rule_explanation(rule));
        write_example(out, "Bad", ptx_rule_bad_example(rule));
        write_example(out, "Good", ptx_rule_good_example(rule));
        separator = "\n";
    }
}

exit_status explain(FILE *out, const char *topic)
{
    complaint why;

    if (!check_selector(topic, &why))
        return explain_instruction(out, topic, why.text);
    explain_rules(out, topic);
    return EXIT_CLEAN;
}
