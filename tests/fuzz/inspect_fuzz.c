/* Any module can be counted, compared and given a header. A line `//--` parts two modules. */
#include <stdlib.h>

#include "support/fuzz.h"

static void count(const ptx_module *module)
{
    const ptx_counter *instructions = ptx_counter_find("instructions");
    ptx_counter_session *session;

    if (ptx_counter_session_new(module, &session) != PTX_OK)
        return;
    PTX_FOR_EACH(function, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        const ptx_node body = ptx_node_child(module, function, PTX_FIELD_BODY);

        ptx_counter_session_reset(session);
        REQUIRE((ptx_counter_session_sample(session, function) == PTX_OK) == (body.id != 0));
        const uint64_t whole = ptx_counter_session_read(session, instructions);
        ptx_counter_session_reset(session);
        PTX_FOR_EACH(statement, module, body, PTX_FIELD_STATEMENT)
            REQUIRE(ptx_counter_session_sample_range(session, statement, statement) == PTX_OK);
        REQUIRE(ptx_counter_session_read(session, instructions) == whole);
    }
    ptx_counter_session_free(session);
}

/* SIZE_MAX if they cannot be compared. */
static size_t differing_parts(const ptx_module *old, const ptx_module *new)
{
    ptx_diff *diff;
    const size_t parts =
        ptx_diff_new(old, new, &diff) == PTX_OK ? ptx_diff_part_count(diff) : SIZE_MAX;

    ptx_diff_free(diff);
    return parts;
}

static void require_format_is_no_difference(const ptx_module *module)
{
    char *text;
    size_t length;

    if (differing_parts(module, module) == SIZE_MAX)
        return;
    REQUIRE(ptx_print_string(module, ptx_module_root(module), NULL, &text, &length) == PTX_OK);
    ptx_module *formatted = fuzz_parse(text, length);
    REQUIRE(differing_parts(module, formatted) == 0);
    ptx_module_free(formatted);
    free(text);
}

static bool is_newer(const ptx_module *module)
{
    const ptx_node first = ptx_node_first_child(module, ptx_module_root(module));

    return ptx_node_kind_of(module, first) == PTX_NODE_VERSION &&
           !ptx_version_is_known(ptx_node_text(module, ptx_node_first_child(module, first)));
}

static void require_header_is_valid(const ptx_module *module)
{
    ptx_requirements *needs;
    ptx_diagnostics *errors;

    if (ptx_requirements_new(module, NULL, &needs) != PTX_OK)
        return;
    /* With no answer, every known version must fail. The module's own may be a newer one. */
    const char *version = ptx_requirement_value(needs, PTX_REQUIRED_VERSION);
    const ptx_check_options options = {.size = sizeof options,
                                       .target = ptx_requirement_value(needs, PTX_REQUIRED_TARGET),
                                       .ptx_version =
                                           version || !is_newer(module) ? version : "9.2"};

    fuzz_render(ptx_requirements_errors(needs));
    REQUIRE(ptx_check(module, &options, &errors, NULL) == PTX_OK);
    REQUIRE((ptx_diagnostics_error_count(errors) == 0) == (options.target != NULL));
    ptx_diagnostics_free(errors);
    ptx_requirements_free(needs);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t length = fuzz_first_part_length(data, size);
    ptx_module *first = fuzz_parse(data, length),
               *second = fuzz_parse(data + length, size - length);

    count(first);
    require_format_is_no_difference(first);
    require_header_is_valid(first);
    REQUIRE((differing_parts(first, second) == 0) == (differing_parts(second, first) == 0));
    ptx_module_free(first);
    ptx_module_free(second);
    return 0;
}
