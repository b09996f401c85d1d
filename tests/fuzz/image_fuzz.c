/* Any text gives images or an error. The images read back, and come out the same each time. */
#include <ptx/elf_gdb.h>
#include <string.h>

#include "support/fuzz.h"

enum {
    LARGEST_ARRAY = 1 << 20
};

/* A short text can ask for an image of a gigabyte, which is within the limit but slow. */
static bool has_large_variable(const ptx_module *module)
{
    ptx_symbols *symbols;
    bool found = false;

    if (ptx_symbols_new(module, &symbols) != PTX_OK)
        return true;
    for (ptx_symbol symbol = {1}; symbol.id <= ptx_symbols_count(symbols); symbol.id++) {
        const uint64_t size = ptx_symbol_size(symbols, symbol),
                       alignment = ptx_symbol_alignment(symbols, symbol);
        found |= (size > LARGEST_ARRAY && size <= PTX_MAX_IMAGE_SIZE) ||
                 (alignment > LARGEST_ARRAY && alignment <= PTX_MAX_IMAGE_SIZE);
    }
    ptx_symbols_free(symbols);
    return found;
}

static bool mentions_lines(const ptx_module *module)
{
    const ptx_node root = ptx_module_root(module);
    ptx_node node = root;

    while (node.id != 0 && strcmp(ptx_node_text(module, node), ".debug_line") != 0)
        node = ptx_walk_next(module, root, node);
    return node.id != 0;
}

static void check_images(const ptx_module *module, const ptx_images *images, ptx_diagnostics *list)
{
    const void *relocated, *nonrelocated, *again;
    uint32_t size;
    ptx_images *others;
    ptx_lookup *lookup;
    ptx_gdb_image *for_gdb;

    ptx_images_get(images, &relocated, &nonrelocated, &size);
    REQUIRE(ptx_images_build(module, NULL, NULL, &others) == PTX_OK);
    ptx_images_get(others, &again, NULL, NULL);
    REQUIRE(ptx_images_size(others) == size && memcmp(again, relocated, size) == 0);
    ptx_images_free(others);
    REQUIRE(ptx_gdb_image_new(module, images, NULL, &for_gdb) == PTX_OK);
    ptx_gdb_image_free(for_gdb);

    /* Only a .debug_line of the module's own can be refused. */
    if (ptx_lookup_new(nonrelocated, size, NULL, list, &lookup) != PTX_OK)
        REQUIRE(mentions_lines(module));
    ptx_lookup_free(lookup);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ptx_module *module = fuzz_parse(data, size);
    ptx_diagnostics *list;
    ptx_images *images;

    REQUIRE(ptx_diagnostics_new(NULL, &list) == PTX_OK);
    if (!has_large_variable(module)) {
        const ptx_status built = ptx_images_build(module, NULL, list, &images);
        REQUIRE(built == PTX_OK || built == PTX_ERROR_SYNTAX || built == PTX_ERROR_INPUT ||
                built == PTX_ERROR_LIMIT);
        REQUIRE(built == PTX_ERROR_SYNTAX ||
                (built == PTX_OK) == (ptx_diagnostics_error_count(list) == 0));
        if (images)
            check_images(module, images, list);
        ptx_images_free(images);
        const ptx_status checked = ptx_check_dwarf(module, list);
        REQUIRE(checked == built || checked == PTX_ERROR_INPUT || checked == PTX_ERROR_LIMIT);
    }
    fuzz_render(list);
    ptx_diagnostics_free(list);
    ptx_module_free(module);
    return 0;
}
