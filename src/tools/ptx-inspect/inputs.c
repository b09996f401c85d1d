#include "tools/ptx-inspect/inputs.h"

#include <string.h>

#include "tools/common/paths.h"

static exit_status visit_module(const module_visitor *visitor, const input_module *module)
{
    const ptx_diagnostics *errors = ptx_module_syntax_errors(module->file.module);
    const exit_status status = ptx_diagnostics_count(errors) > 0 ? EXIT_FAULT : EXIT_CLEAN;

    cli_show_diagnostics(stderr, module->file.name, errors);
    if (status != EXIT_CLEAN && !visitor->takes_syntax_errors)
        return status;
    return worse(status, visitor->visit(visitor->context, module));
}

exit_status visit_modules(const request *asked, char *const *paths, size_t count,
                          const module_visitor *visitor)
{
    const path_search search = {modules_are_in, (const char *const *)asked->excluded.items,
                                asked->excluded.count};
    hash_table seen = {0};
    kept_modules *kept = visitor->kept;
    path_list found;
    exit_status status = paths_search(&found, paths, count, &search);

    if (status == EXIT_CLEAN && found.count == 0) {
        cli_error(stderr, "--exclude leaves nothing to read");
        status = EXIT_TROUBLE;
    }
    for (size_t index = 0; index < found.count; index++) {
        const char *path =
            kept ? list_add(&kept->paths, strdup(found.paths[index])) : found.paths[index];
        module_reader *reader = modules_open(path, asked->stdin_name, stderr);

        for (const input_module *each; (each = modules_next(reader));) {
            if (!visitor->takes_copies && module_is_copy(&seen, each))
                continue;
            if (kept)
                modules_keep(reader);
            status = worse(status, visit_module(visitor, each));
        }
        if (kept)
            list_add(&kept->readers, reader);
        else
            status = worse(status, modules_close(reader));
    }
    paths_free(&found);
    hash_table_free(&seen);
    return status;
}

exit_status release_modules(kept_modules *kept)
{
    exit_status status = EXIT_CLEAN;

    for (size_t index = 0; index < kept->readers.count; index++)
        status = worse(status, modules_close(kept->readers.items[index]));
    list_free(&kept->readers);
    list_free_all(&kept->paths);
    return status;
}

const char *shown_name(const request *asked, const char *path)
{
    return input_name(path, asked->stdin_name);
}

char *holder_of(const input_module *module)
{
    return module->member ? cli_format("%s(%s)", module->path, module->member)
                          : cli_format("%s", module->path);
}
