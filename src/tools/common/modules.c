#include "tools/common/modules.h"

#include <stdlib.h>

struct module_reader {
    input_module only;
    exit_status status;
    bool is_done;
};

module_reader *modules_open(const char *path, const char *stdin_name, FILE *errors)
{
    module_reader *reader = cli_allocated(calloc(1, sizeof *reader));

    reader->status = input_parse(&reader->only.file, path, stdin_name, errors);
    reader->only.label = reader->only.path = reader->only.file.name;
    reader->is_done = reader->status != EXIT_CLEAN;
    return reader;
}

const input_module *modules_next(module_reader *reader)
{
    if (reader->is_done)
        return NULL;
    reader->is_done = true;
    return &reader->only;
}

void modules_keep(module_reader *reader)
{
    (void)reader;
}

exit_status modules_close(module_reader *reader)
{
    const exit_status status = reader->status;

    input_close(&reader->only.file);
    free(reader);
    return status;
}

bool modules_are_in(const char *path)
{
    (void)path;
    return false;
}
