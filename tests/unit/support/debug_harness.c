#include "debug_harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *dies_of(const ptx_module *module)
{
    char *text;
    size_t length;
    FILE *stream = open_memstream(&text, &length);
    ptx_diagnostics *faults;

    assert_ok(ptx_diagnostics_new(NULL, &faults));
    const ptx_status status = ptx_debug_print(module, faults, write_to_stream, stream);
    ck_assert_msg(status == PTX_OK, "%.500s", render_diagnostics(faults));
    ptx_diagnostics_free(faults);
    fclose(stream);
    return text;
}

void assert_dies_have(const ptx_module *module, const char *part)
{
    char *dies = dies_of(module);

    ck_assert_msg(strstr(dies, part), "no %s in %.3000s", part, dies);
    free(dies);
}

void assert_sound(const ptx_module *module)
{
    ptx_diagnostics *faults;

    assert_ok(ptx_check(module, NULL, &faults, NULL));
    const ptx_status status = ptx_debug_check(module, faults);
    ck_assert_msg(ptx_diagnostics_count(faults) == 0, "%.1000s", render_diagnostics(faults));
    assert_ok(status);
    ptx_diagnostics_free(faults);
}
