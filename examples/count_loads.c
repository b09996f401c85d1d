/* An instrumentation pass. Usage: count_loads FILE
 *
 * It prints the module with a variable, `global_loads`, that counts each thread's reads of
 * `.global` memory as the kernels run. Every other byte of the file stays as it was.
 *
 *     cc count_loads.c $(pkg-config --cflags --libs ptx) -o count_loads
 */
#include <ptx/ptx.h>
#include <stdio.h>
#include <stdlib.h>

static void require(ptx_status status)
{
    if (status != PTX_OK) {
        fprintf(stderr, "count_loads: %s\n", ptx_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static bool loads_global(const ptx_effects *effects, ptx_node node)
{
    size_t count;
    const ptx_node *addresses = ptx_instruction_addresses(effects, node, &count);

    for (size_t index = 0; index < count; index++) {
        if (ptx_operand_access(effects, addresses[index]) == PTX_ACCESS_READ &&
            ptx_address_space(effects, addresses[index]) == PTX_SPACE_GLOBAL)
            return true;
    }
    return false;
}

/* A load under a guard counts only when it happens. */
static void count_before(ptx_module *module, ptx_node load)
{
    ptx_node guard = ptx_node_child(module, load, PTX_FIELD_GUARD), increment;

    require(ptx_insert_text(module, ptx_place_before(module, load),
                            "red.global.add.u64 [global_loads], 1;", &increment));
    if (guard.id != 0) {
        require(ptx_clone(module, module, guard, &guard));
        require(ptx_insert(module, ptx_place_first(module, increment, PTX_FIELD_GUARD), guard));
    }
}

static void instrument(ptx_module *module)
{
    const ptx_node root = ptx_module_root(module);
    ptx_place first_function = ptx_place_first(module, root, PTX_FIELD_STATEMENT);
    ptx_symbols *symbols;
    ptx_effects *effects;

    require(ptx_symbols_new(module, &symbols));
    require(ptx_symbols_find(symbols, (ptx_symbol){0}, "global_loads").id ? PTX_ERROR_CONFLICT
                                                                          : PTX_OK);
    require(ptx_effects_new(symbols, &effects));
    for (ptx_node node = root; node.id != 0; node = ptx_walk_next(module, root, node)) {
        if (loads_global(effects, node))
            count_before(module, node);
    }
    ptx_effects_free(effects);
    ptx_symbols_free(symbols);

    while (first_function.before.id != 0 &&
           ptx_node_kind_of(module, first_function.before) != PTX_NODE_FUNCTION)
        first_function = ptx_place_after(module, first_function.before);
    require(ptx_insert_text(module, first_function, ".visible .global .u64 global_loads;", NULL));
}

static ptx_module *parse_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    const long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    char *text = length >= 0 && fseek(file, 0, SEEK_SET) == 0 ? malloc((size_t)length + 1) : NULL;
    ptx_module *module;

    if (!text || fread(text, 1, (size_t)length, file) != (size_t)length) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    require(ptx_parse(text, (size_t)length, NULL, &module));
    free(text);
    fclose(file);
    return module;
}

static bool write_to(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

int main(int argc, char **argv)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};

    if (argc != 2) {
        fputs("Usage: count_loads FILE\n", stderr);
        return EXIT_FAILURE;
    }
    ptx_module *module = parse_file(argv[1]);

    instrument(module);
    require(ptx_print(module, ptx_module_root(module), &exact, write_to, stdout));
    ptx_module_free(module);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
