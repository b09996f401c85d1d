/* The token stream, a token a line. */
#include "tools/ptx-inspect/command.h"
#include "tools/ptx-inspect/place.h"

typedef struct listing {
    const ptx_module *module;
    place_columns columns;
} listing;

static bool write_token(void *context, ptx_token_kind kind, const char *text, size_t length,
                        size_t offset)
{
    const listing *to = context;

    write_place(&to->columns, to->module,
                (ptx_span){(uint32_t)offset, (uint32_t)(offset + length)});
    printf("%-11s  ", ptx_token_kind_name(kind));
    ptx_print_escaped(text, length, cli_write, stdout);
    putchar('\n');
    return !ferror(stdout);
}

exit_status run_tokens(const request *asked, const input *file)
{
    const ptx_print_options exact = {.size = sizeof exact, .style = PTX_PRINT_EXACT};
    listing to = {file->module, place_columns_for(file)};

    (void)asked;
    return cli_status(
        stderr, file->name,
        ptx_print_tokens(file->module, ptx_module_root(file->module), &exact, write_token, &to));
}
