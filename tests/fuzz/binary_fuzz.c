/* Any bytes give their modules, or are refused with a message, in memory and in a file alike. */
#include <ptx/binary.h>
#include <stdio.h>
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

/* A file is read piece by piece. A thin archive would open whatever paths the bytes spell. */
static void require_same_from_file(const uint8_t *data, size_t size, const ptx_binary *in_memory)
{
    static const char thin[] = "!<thin>";
    char path[sizeof "/dev/fd/2147483647"];
    ptx_binary *binary;

    if (size == 0 || (size >= strlen(thin) && memcmp(data, thin, strlen(thin)) == 0))
        return;

    FILE *file = tmpfile();

    REQUIRE(file && fwrite(data, 1, size, file) == size && fflush(file) == 0);
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(file));
    REQUIRE((ptx_binary_open(path, NULL, NULL, &binary) == PTX_OK) == (in_memory != NULL));
    REQUIRE(!binary || ptx_binary_module_count(binary) == ptx_binary_module_count(in_memory));
    for (size_t index = 0; binary && index < ptx_binary_module_count(binary); index++)
        read_module(binary, index, NULL);
    ptx_binary_free(binary);
    fclose(file);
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
    require_same_from_file(data, size, binary);
    ptx_binary_free(binary);
    ptx_diagnostics_free(list);
    return 0;
}
