/* Any bytes can be parsed, checked and linted, and what is found lies in the text. */
#include <string.h>

#include "support/fuzz.h"

static void require_sound(const ptx_diagnostics *findings, size_t size)
{
    uint32_t last_start = 0;

    for (size_t index = 0; index < ptx_diagnostics_count(findings); index++) {
        const ptx_diagnostic *finding = ptx_diagnostics_at(findings, index);
        REQUIRE(ptx_diagnostic_span(finding).start >= last_start);
        last_start = ptx_diagnostic_span(finding).start;
        for (; finding; finding = ptx_diagnostic_next_note(finding)) {
            const ptx_span span = ptx_diagnostic_span(finding);
            REQUIRE(span.start <= span.end && span.end <= size);
        }
    }
    fuzz_render(findings);
}

static ptx_diagnostics *check(const ptx_module *module, const ptx_check_options *options,
                              size_t *errors)
{
    ptx_diagnostics *findings;

    REQUIRE(ptx_check(module, options, &findings, errors) == PTX_OK);
    *errors += ptx_diagnostics_error_count(findings);
    return findings;
}

static ptx_diagnostics *lint_with_every_rule(const ptx_module *module)
{
    ptx_rule_set *rules;
    ptx_diagnostics *findings;

    REQUIRE(ptx_rule_set_new(NULL, &rules) == PTX_OK);
    REQUIRE(ptx_rule_set_change(rules, "all", PTX_RULE_WARN) == PTX_OK);
    REQUIRE(ptx_lint(module, NULL, rules, &findings, NULL) == PTX_OK);
    ptx_rule_set_free(rules);
    return findings;
}

static bool blames_a_dot(const ptx_diagnostics *findings)
{
    for (size_t index = 0; index < ptx_diagnostics_count(findings); index++) {
        if (strstr(ptx_diagnostic_message(ptx_diagnostics_at(findings, index)),
                   "cannot hold a dot"))
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const ptx_check_options capped = {.size = sizeof capped, .max_errors = 1};
    const ptx_check_options older = {sizeof older, "sm_70", "6.3", .optix = true};
    ptx_module *module = fuzz_parse(data, size);
    size_t errors, older_errors;
    ptx_diagnostics *const lists[] = {lint_with_every_rule(module), check(module, &capped, &errors),
                                      check(module, &older, &older_errors)};

    ptx_module_free(module);
    /* Neither the cap nor the rules change the count of errors. But those that a name with a dot
     * causes become one, and past the cap they do not. */
    const size_t uncapped = ptx_diagnostics_error_count(lists[0]);

    REQUIRE(uncapped == errors || (uncapped < errors && blames_a_dot(lists[0])));
    for (size_t index = 0; index < sizeof lists / sizeof(ptx_diagnostics *); index++) {
        require_sound(lists[index], size);
        ptx_diagnostics_free(lists[index]);
    }
    return 0;
}
