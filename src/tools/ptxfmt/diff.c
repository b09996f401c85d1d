#include "tools/ptxfmt/diff.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tools/ptxfmt/patch_name.h"

extern char **environ;

/* Unnamed files, and the descriptors under which `diff` finds them. */
enum {
    OLD,
    NEW,
    RESULT,
    FILE_COUNT
};
static const int child_descriptors[FILE_COUNT] = {3, STDIN_FILENO, STDOUT_FILENO};

static FILE *temporary_with(const char *text, size_t length)
{
    FILE *file = tmpfile();

    if (file && (!cli_write(file, text, length) || fseek(file, 0, SEEK_SET) != 0)) {
        fclose(file);
        return NULL;
    }
    return file;
}

/* Returns an errno value. */
static int run_diff(FILE *const files[FILE_COUNT], const char *name)
{
    char program[] = "diff", options[] = "-au", label_option[] = "--label";
    char old_path[] = "/dev/fd/3", new_path[] = "-", *label = patch_name(name);
    char *const arguments[] = {program, options,  label_option, label, label_option,
                               label,   old_path, new_path,     NULL};
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status = 0, error = posix_spawn_file_actions_init(&actions);

    /* Descriptor 3 comes last: one of the others may have that number here. */
    for (int index = FILE_COUNT - 1; index >= 0 && error == 0; index--)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(files[index]),
                                                 child_descriptors[index]);
    if (error == 0)
        error = posix_spawnp(&child, program, &actions, NULL, arguments, environ);
    if (error == 0 && waitpid(child, &status, 0) < 0)
        error = errno;
    posix_spawn_file_actions_destroy(&actions);
    free(label);
    return error != 0 || (WIFEXITED(status) && WEXITSTATUS(status) <= 1) ? error : EIO;
}

static int copy_stream(FILE *from, FILE *to)
{
    char block[BUFSIZ];

    rewind(from);
    for (size_t length; (length = fread(block, 1, sizeof block, from)) > 0;)
        cli_write(to, block, length);
    return ferror(from) ? EIO : 0;
}

exit_status write_diff(const input *file, const char *text, size_t length, FILE *out, FILE *errors)
{
    FILE *files[FILE_COUNT] = {NULL};
    int error;

    if (!(files[OLD] = temporary_with(file->text, file->length)) ||
        !(files[NEW] = temporary_with(text, length)) || !(files[RESULT] = temporary_with("", 0)))
        error = errno;
    else if ((error = run_diff(files, file->name)) == 0)
        error = copy_stream(files[RESULT], out);
    for (int index = 0; index < FILE_COUNT && files[index]; index++)
        fclose(files[index]);
    if (error == 0)
        return EXIT_FAULT;
    cli_error(errors, "%s: cannot run diff: %s", file->name, strerror(error));
    return EXIT_TROUBLE;
}
