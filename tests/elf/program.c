#include "program.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct invocation {
    char **arguments;
    ptx_diagnostics *list;
} invocation;

buffer program_read(reporter *faults, const char *path)
{
    buffer contents = {.memory = faults->memory};
    FILE *stream = fopen(path, "rb");

    if (!stream)
        refuse(faults, "cannot read %s", path);
    for (int byte; (byte = getc(stream)) != EOF;)
        buffer_char(&contents, (char)byte);
    fclose(stream);
    return contents;
}

cubin program_read_image(reporter *faults, const char *path)
{
    const buffer contents = program_read(faults, path);

    return cubin_open(faults, (uint8_t *)contents.bytes, contents.length);
}

const cubin_symbol *program_symbol(reporter *faults, const cubin *file, const char *name)
{
    for (size_t index = 0; index < file->symbol_count; index++) {
        if (strcmp(file->symbols[index].name, name) == 0)
            return &file->symbols[index];
    }
    refuse(faults, "the image has no symbol %s", name);
}

static void run(arena *memory, void *context)
{
    const invocation *call = context;
    reporter faults = {.memory = memory, .list = call->list};

    program_run(&faults, call->arguments);
    stop_on_errors(&faults);
}

int main(int argc, char **argv)
{
    invocation call = {argv + 1, NULL};

    if (argc <= program_least_arguments || ptx_diagnostics_new(NULL, &call.list) != PTX_OK) {
        fprintf(stderr, "Usage: %s %s\n", argv[0], program_usage);
        return EXIT_FAILURE;
    }
    const ptx_status status = arena_scratch(NULL, run, &call);
    for (size_t index = 0; index < ptx_diagnostics_count(call.list); index++)
        fprintf(stderr, "%s\n", ptx_diagnostic_message(ptx_diagnostics_at(call.list, index)));
    ptx_diagnostics_free(call.list);
    return status == PTX_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
