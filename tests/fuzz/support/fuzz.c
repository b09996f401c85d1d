#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fuzz_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, condition);
    abort();
}

ptx_module *fuzz_parse(const void *text, size_t length)
{
    ptx_module *module;

    REQUIRE(ptx_parse(text, length, NULL, &module) == PTX_OK);
    return module;
}

size_t fuzz_first_part_length(const uint8_t *data, size_t size)
{
    static const char divider[] = "//--";
    size_t length = 0;

    while (length + strlen(divider) <= size && memcmp(data + length, divider, strlen(divider)) != 0)
        length++;
    return length + strlen(divider) <= size ? length : size;
}

static bool is_plain_text(void *context, const char *bytes, size_t length)
{
    (void)context;
    for (size_t at = 0; at < length; at++) {
        const unsigned char byte = (unsigned char)bytes[at];
        if ((byte < ' ' && byte != '\n' && byte != '\t') || byte == 0x7f)
            return false;
    }
    return true;
}

void fuzz_render(const ptx_diagnostics *list)
{
    for (size_t index = 0; index < ptx_diagnostics_count(list); index++) {
        const ptx_diagnostic *diagnostic = ptx_diagnostics_at(list, index);
        REQUIRE(ptx_diagnostic_message(diagnostic)[0] != '\0');
        REQUIRE(ptx_diagnostic_render(diagnostic, NULL, is_plain_text, NULL) == PTX_OK);
    }
}
