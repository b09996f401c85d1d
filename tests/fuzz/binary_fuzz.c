/* Any bytes give their modules, or are refused with a message. */
#include <ptx/binary.h>
#include <string.h>

#include "support/fuzz.h"

/* Returns whether the module could be unpacked. */
static bool read_module(ptx_binary *binary, size_t index, ptx_diagnostics *list)
{
    const ptx_binary_module *module = ptx_binary_module_at(binary, index);
    const char *text;
    size_t length;
    const ptx_status status = ptx_binary_module_text(binary, index, list, &text, &length);

    REQUIRE(strncmp(module->architecture, "sm_", strlen("sm_")) == 0);
    REQUIRE(status == (text ? PTX_OK : PTX_ERROR_INPUT));
    REQUIRE(!text || text[length] == '\0');
    return text != NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ptx_diagnostics *list;
    ptx_binary *binary;

    REQUIRE(ptx_diagnostics_new(NULL, &list) == PTX_OK);
    const ptx_status status = ptx_binary_open_memory(data, size, NULL, list, &binary);
    size_t failures = status != PTX_OK;
    REQUIRE(binary ? status == PTX_OK : status == PTX_ERROR_INPUT || status == PTX_ERROR_LIMIT);
    for (size_t index = 0; binary && index < ptx_binary_module_count(binary); index++)
        failures += !read_module(binary, index, list);
    REQUIRE(ptx_diagnostics_error_count(list) == failures);
    fuzz_render(list);
    ptx_binary_free(binary);
    ptx_diagnostics_free(list);
    return 0;
}
