#include "tools/common/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/common/memory.h"

enum {
    FIRST_CAPACITY = 64 * 1024
};

bool is_standard_input(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *input_name(const char *path, const char *stdin_name)
{
    return !is_standard_input(path) ? path : stdin_name ? stdin_name : "<stdin>";
}

/* Reads to the end, rather than mapping or trusting the size: the file may change meanwhile.
 * Returns an errno value. */
static int read_all(int descriptor, size_t most, input *file)
{
    struct stat status;

    if (fstat(descriptor, &status) != 0)
        return errno;
    if (status.st_size > (off_t)most)
        return EFBIG;
    expect_input((size_t)status.st_size);
    for (size_t capacity = (size_t)status.st_size + FIRST_CAPACITY;; capacity += capacity / 2) {
        char *grown = reallocate_large(file->text, capacity + 1);
        if (!grown)
            return ENOMEM;
        file->text = grown;
        while (file->length < capacity) {
            const ssize_t got = read(descriptor, grown + file->length, capacity - file->length);
            if (got <= 0) {
                grown[file->length] = '\0';
                return got == 0 ? 0 : errno;
            }
            file->length += (size_t)got;
            if (file->length > most)
                return EFBIG;
        }
    }
}

int input_load(input *file, const char *path, size_t most)
{
    const bool standard = is_standard_input(path);
    const int descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    const int error = descriptor < 0 ? errno : read_all(descriptor, most, file);

    if (!standard && descriptor >= 0)
        close(descriptor);
    return error;
}

exit_status input_read_up_to(size_t most, input *file, const char *path, const char *stdin_name,
                             FILE *errors)
{
    *file = (input){.name = input_name(path, stdin_name)};

    const int error = input_load(file, path, most);

    if (error == EFBIG) {
        cli_error(errors, "%s: larger than the limit of %zu MiB", file->name, most >> 20);
        return EXIT_FAULT;
    }
    if (error != 0) {
        cli_error(errors, "cannot read %s: %s", file->name, strerror(error));
        return EXIT_TROUBLE;
    }
    return EXIT_CLEAN;
}

exit_status input_read(input *file, const char *path, const char *stdin_name, FILE *errors)
{
    return input_read_up_to(PTX_MAX_TEXT_LENGTH, file, path, stdin_name, errors);
}

exit_status input_parse_text(input *file, FILE *errors)
{
    const ptx_module_options options = {.size = sizeof options,
                                        .allocator = &tool_allocator,
                                        .borrow_text = true,
                                        .first_line = file->first_line,
                                        .kept_syntax_errors = file->kept_syntax_errors};

    return cli_status(errors, file->name,
                      ptx_parse(file->text, file->length, &options, &file->module));
}

exit_status input_parse(input *file, const char *path, const char *stdin_name, FILE *errors)
{
    const exit_status status = input_read(file, path, stdin_name, errors);

    return status == EXIT_CLEAN ? input_parse_text(file, errors) : status;
}

exit_status input_parse_cleanly(input *file, const char *path, const char *stdin_name, FILE *errors)
{
    const exit_status status = input_parse(file, path, stdin_name, errors);

    if (status != EXIT_CLEAN)
        return status;
    const ptx_diagnostics *syntax_errors = ptx_module_syntax_errors(file->module);
    cli_show_diagnostics(errors, file->name, syntax_errors);
    return ptx_diagnostics_count(syntax_errors) > 0 ? EXIT_FAULT : EXIT_CLEAN;
}

exit_status input_require_ptx(const input *file, const char *name, FILE *errors)
{
    if (ptx_node_first_child(file->module, ptx_module_root(file->module)).id != 0 ||
        ptx_diagnostics_count(ptx_module_syntax_errors(file->module)) > 0)
        return EXIT_CLEAN;
    cli_error(errors, "%s: holds no PTX: %s", name,
              file->length == 0 ? "it is empty; did the step that writes it fail?"
                                : "it has only comments and white space");
    return EXIT_FAULT;
}

void input_close(input *file)
{
    ptx_module_free(file->module);
    free(file->text);
    *file = (input){0};
}
