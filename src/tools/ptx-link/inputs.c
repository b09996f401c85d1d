#include "tools/ptx-link/inputs.h"

#include <string.h>

#include "tools/common/array.h"

exit_status require_valid(const ptx_module *module, const char *name)
{
    const ptx_check_options options = {
        .size = sizeof options, .optix = true, .max_errors = PTX_KEPT_SYNTAX_ERRORS};
    ptx_diagnostics *found;
    const ptx_status status = ptx_check(module, &options, &found, NULL);

    if (status != PTX_OK)
        return cli_status(stderr, name, status);

    const bool is_valid = ptx_diagnostics_error_count(found) == 0;

    if (!is_valid)
        cli_show_diagnostics(stderr, name, found);
    ptx_diagnostics_free(found);
    return is_valid ? EXIT_CLEAN : EXIT_FAULT;
}

static exit_status read_file(link_inputs *inputs, module_reader *reader, hash_table *seen)
{
    const char *chosen = inputs->arch, *path = NULL;
    bool has_chosen = false;
    exit_status status = EXIT_CLEAN;

    for (const input_module *each; (each = modules_next(reader));) {
        const bool is_other =
            each->architecture && chosen && strcmp(each->architecture, chosen) != 0;

        path = each->path;
        if (is_other && !inputs->arch) {
            cli_error(stderr, "%s holds PTX for both %s and %s; choose with --arch", path, chosen,
                      each->architecture);
            return EXIT_TROUBLE;
        }
        if (is_other)
            continue;
        modules_keep(reader);
        has_chosen = true;
        chosen = chosen ? chosen : each->architecture;
        if (module_is_copy(seen, each))
            continue;
        status = worse(status, require_valid(each->file.module, each->file.name));
        ARRAY_PUSH(inputs->modules, inputs->count,
                   (ptx_link_input){each->file.module, each->file.name});
    }
    if (path && !has_chosen) {
        cli_error(stderr, "%s holds no PTX for %s", path, chosen);
        return EXIT_FAULT;
    }
    return status;
}

exit_status inputs_read(link_inputs *inputs, char *const *paths, size_t count)
{
    const path_search search = {.is_wanted = modules_are_in};
    exit_status status = paths_search(&inputs->files, paths, count, &search);
    hash_table seen = {0};

    inputs->readers = cli_allocated(calloc(inputs->files.count + 1, sizeof(module_reader *)));
    for (size_t index = 0; index < inputs->files.count; index++) {
        module_reader *reader = inputs->readers[index] =
            modules_open(inputs->files.paths[index], inputs->stdin_name, stderr);

        status = worse(status, read_file(inputs, reader, &seen));
        status = worse(status, modules_status(reader));
    }
    hash_table_free(&seen);
    return status;
}

void inputs_close(link_inputs *inputs)
{
    for (size_t index = 0; index < inputs->files.count; index++)
        modules_close(inputs->readers[index]);
    free(inputs->readers);
    free(inputs->modules);
    paths_free(&inputs->files);
}
