/* Any modules can be linked, or are refused with a reason, and valid ones give a valid one. A line
 * `//--` parts two modules; one alone is linked with itself. */
#include <string.h>

#include "support/fuzz.h"

static bool has_sound_debug_data(const ptx_module *module)
{
    ptx_diagnostics *found;

    REQUIRE(ptx_diagnostics_new(NULL, &found) == PTX_OK);
    const bool is_sound = ptx_debug_check(module, found) == PTX_OK;
    ptx_diagnostics_free(found);
    return is_sound;
}

/* The header that a module got from the linker may forbid what its own allowed. */
static ptx_check_options with_header_of(const ptx_module *linked)
{
    const ptx_node version = ptx_node_first_child(linked, ptx_module_root(linked));
    const ptx_node target = ptx_node_next_sibling(linked, version);

    return (ptx_check_options){
        .size = sizeof(ptx_check_options),
        .ptx_version = ptx_node_text(linked, ptx_node_first_child(linked, version)),
        .target = ptx_node_text(linked, ptx_node_first_child(linked, target))};
}

/* Errors about a number of bytes do not count: the whole may pass a limit that its parts keep to.
 */
static bool is_valid(const ptx_module *module, const ptx_check_options *options, bool is_whole)
{
    ptx_diagnostics *found;
    bool valid = ptx_check(module, options, &found, NULL) == PTX_OK;

    for (size_t index = 0; valid && index < ptx_diagnostics_count(found); index++) {
        const ptx_diagnostic *each = ptx_diagnostics_at(found, index);

        valid = ptx_diagnostic_severity(each) != PTX_ERROR ||
                (is_whole && strstr(ptx_diagnostic_message(each), "bytes"));
    }
    ptx_diagnostics_free(found);
    return valid;
}

static void require_no_new_fault(const ptx_link_input *inputs, size_t count,
                                 const ptx_module *linked)
{
    const ptx_check_options header = with_header_of(linked);
    bool is_debug_data_sound = true;

    for (size_t index = 0; index < count; index++) {
        const ptx_module *module = inputs[index].module;

        if (!is_valid(module, NULL, false) || !is_valid(module, &header, false))
            return;
        is_debug_data_sound = is_debug_data_sound && has_sound_debug_data(module);
    }
    REQUIRE(is_valid(linked, NULL, true));
    REQUIRE(!is_debug_data_sound || has_sound_debug_data(linked));
}

static void try_link(const ptx_link_input *inputs, size_t count, const char *only)
{
    const ptx_link_options options = {sizeof options, &only, only ? 1 : 0};
    ptx_module *linked;
    ptx_diagnostics *errors;
    const ptx_status status = ptx_link(inputs, count, &options, &linked, &errors);

    REQUIRE(status == PTX_ERROR_LIMIT ||
            (status == PTX_OK) == (ptx_diagnostics_count(errors) == 0));
    if (linked) {
        REQUIRE(ptx_diagnostics_count(ptx_module_syntax_errors(linked)) == 0);
        require_no_new_fault(inputs, count, linked);
    }
    fuzz_render(errors);
    ptx_diagnostics_free(errors);
    ptx_module_free(linked);
}

/* NULL if there is none. */
static const char *last_function(const ptx_module *module)
{
    const char *name = NULL;

    PTX_FOR_EACH(statement, module, ptx_module_root(module), PTX_FIELD_STATEMENT) {
        if (ptx_node_child(module, statement, PTX_FIELD_BODY).id)
            name = ptx_node_name(module, statement);
    }
    return name;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const size_t length = fuzz_first_part_length(data, size);
    ptx_module *first = fuzz_parse(data, length);
    ptx_module *second = length < size ? fuzz_parse(data + length, size - length) : NULL;
    const ptx_link_input inputs[] = {{first, "a"}, {second ? second : first, "b"}};

    try_link(inputs, 2, NULL);
    try_link(inputs, second ? 2 : 1, last_function(first));
    ptx_module_free(first);
    ptx_module_free(second);
    return 0;
}
