/* Any bytes in the debug sections give DIEs or an error, and writing the DIEs anew changes none.
 *
 * The input is the contents of the sections. NEXT_SECTION ends one, and ADDRESS with the byte after
 * it stands for a name in the module. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/fuzz.h"

enum {
    NEXT_SECTION = 0xfe,
    ADDRESS = 0xfd
};

static ptx_module *module_with(const uint8_t *data, size_t size)
{
    static const char *const sections[] = {"abbrev",      "info",   "str",      "line_str",
                                           "str_offsets", "addr",   "rnglists", "loclists",
                                           "loc",         "ranges", "pubnames"};
    static const char *const names[] = {"total",  "$L_begin", "$L_inner", "$L_after",
                                        "$L_end", "f",        "slot"};
    const uint8_t *const end = data + size;
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);

    fputs(".version 8.0\n.target sm_80\n.file 1 \"a\"\n.global .u32 total;\n.func f() { ret; }\n"
          ".entry k() { .reg .b32 %r<3>; .local .u32 slot;\n"
          "$L_begin: ret; $L_inner: ret; $L_after: ret; ret; $L_end: }\n",
          out);
    for (size_t index = 0; index < sizeof sections / sizeof *sections && data < end; index++) {
        fprintf(out, ".section .debug_%s {\n", sections[index]);
        for (uint8_t byte; data < end && (byte = *data++) != NEXT_SECTION;) {
            if (byte == ADDRESS && data < end)
                fprintf(out, ".b64 %s\n", names[*data++ % (sizeof names / sizeof *names)]);
            else
                fprintf(out, ".b8 %u\n", byte);
        }
        fputs("}\n", out);
    }
    fclose(out);

    ptx_module *module = fuzz_parse(text, length);
    free(text);
    return module;
}

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

/* NULL if they cannot be read. */
static char *dies_of(const ptx_module *module)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    const ptx_status status = ptx_debug_print(module, NULL, write_to, out);

    fclose(out);
    REQUIRE(status == PTX_OK || status == PTX_ERROR_INPUT || status == PTX_ERROR_LIMIT);
    if (status == PTX_OK)
        return text;
    free(text);
    return NULL;
}

static void rewrite(ptx_module *module, const char *before)
{
    const ptx_node root = ptx_module_root(module);
    ptx_node range = root;

    while (strcmp(ptx_node_text(module, range), "%r") != 0)
        range = ptx_walk_next(module, root, range);
    /* The second renaming would also take any register that had the new name all along. */
    if (strstr(before, "%fresh") || ptx_rename(module, range, "%fresh") != PTX_OK)
        return;
    REQUIRE(ptx_rename(module, range, "%r") == PTX_OK);

    char *after = dies_of(module);
    REQUIRE(after && strcmp(before, after) == 0);
    free(after);
    REQUIRE(ptx_keep_only(module, "k") == PTX_OK);
    after = dies_of(module);
    REQUIRE(after);
    free(after);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ptx_module *module = module_with(data, size);
    char *dies = dies_of(module);
    ptx_diagnostics *list;

    REQUIRE(ptx_diagnostics_new(NULL, &list) == PTX_OK);
    const ptx_status status = ptx_debug_check(module, list);
    REQUIRE((status == PTX_OK) == (ptx_diagnostics_error_count(list) == 0));
    fuzz_render(list);
    if (dies)
        rewrite(module, dies);
    free(dies);
    ptx_diagnostics_free(list);
    ptx_module_free(module);
    return 0;
}
