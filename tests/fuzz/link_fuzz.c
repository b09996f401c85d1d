/* Any module can be linked, alone or with itself, or is refused with a reason. */
#include "support/fuzz.h"

static void try_link(const ptx_module *module, size_t copies)
{
    const ptx_link_input inputs[] = {{module, "a"}, {module, "b"}};
    ptx_module *linked;
    ptx_diagnostics *errors;
    const ptx_status status = ptx_link(inputs, copies, NULL, &linked, &errors);

    REQUIRE(status == PTX_ERROR_LIMIT ||
            (status == PTX_OK) == (ptx_diagnostics_count(errors) == 0));
    REQUIRE(!linked || ptx_diagnostics_count(ptx_module_syntax_errors(linked)) == 0);
    fuzz_render(errors);
    ptx_diagnostics_free(errors);
    ptx_module_free(linked);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ptx_module *module = fuzz_parse(data, size);

    try_link(module, 1);
    try_link(module, 2);
    ptx_module_free(module);
    return 0;
}
