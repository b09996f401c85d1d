#include "tools/common/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct staged_file {
    char *target;    /* with links resolved */
    char *temporary; /* NULL unless it exists */
} staged_file;

/* The functions that return an int return an errno value. */

/* Not mkstemp(): a new file's mode should come from the umask. */
static int create_temporary(staged_file *staged, mode_t mode, int *descriptor)
{
    static atomic_uint serial;
    const char *slash = strrchr(staged->target, '/');
    const int folder_length = slash ? (int)(slash + 1 - staged->target) : 0;
    const size_t size = (size_t)folder_length + 64;
    char *path = cli_allocated(malloc(size));

    do {
        snprintf(path, size, "%.*s.%s-%ld-%u.tmp", folder_length, staged->target, tool_name,
                 (long)getpid(), atomic_fetch_add(&serial, 1));
        *descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (*descriptor < 0 && errno == EEXIST);
    if (*descriptor < 0) {
        const int error = errno;
        free(path);
        return error;
    }
    staged->temporary = path;
    return 0;
}

static int fill(int descriptor, const new_file *file, const struct stat *old)
{
    for (size_t done = 0; done < file->length;) {
        const ssize_t wrote =
            write(descriptor, (const char *)file->bytes + done, file->length - done);
        if (wrote < 0)
            return errno;
        done += (size_t)wrote;
    }
    /* Only root may give a file away. */
    if (old && fchown(descriptor, old->st_uid, old->st_gid) != 0 && errno != EPERM &&
        errno != EINVAL)
        return errno;
    /* Without the sync, a power cut could leave the old name on an empty file. */
    if (old && (fchmod(descriptor, old->st_mode & ALLPERMS) != 0 || fsync(descriptor) != 0))
        return errno;
    return 0;
}

static int stage(staged_file *staged, const new_file *file)
{
    struct stat old;
    const bool exists = stat(file->path, &old) == 0;
    int descriptor;

    if (!exists && errno != ENOENT)
        return errno;
    if (exists && !S_ISREG(old.st_mode))
        return S_ISDIR(old.st_mode) ? EISDIR : ENOTSUP;
    staged->target = exists ? realpath(file->path, NULL) : strdup(file->path);
    if (!staged->target)
        return errno;
    int error = create_temporary(staged, exists ? S_IRUSR | S_IWUSR : DEFFILEMODE, &descriptor);
    if (error != 0)
        return error;
    error = fill(descriptor, file, exists ? &old : NULL);
    return close(descriptor) != 0 && error == 0 ? errno : error;
}

static int commit(staged_file *staged)
{
    if (rename(staged->temporary, staged->target) != 0)
        return errno;
    free(staged->temporary);
    staged->temporary = NULL;
    return 0;
}

static exit_status outcome(int error, const new_file *file, FILE *errors)
{
    if (error == 0)
        return EXIT_CLEAN;
    cli_error(errors, "cannot write %s: %s", file->path,
              error == ENOTSUP ? "not a regular file" : strerror(error));
    return EXIT_TROUBLE;
}

exit_status replace_files(const new_file *files, size_t count, FILE *errors)
{
    staged_file *staged = cli_allocated(calloc(count, sizeof *staged));
    exit_status status = EXIT_CLEAN;

    for (size_t index = 0; index < count && status == EXIT_CLEAN; index++)
        status = outcome(stage(&staged[index], &files[index]), &files[index], errors);
    for (size_t index = 0; index < count && status == EXIT_CLEAN; index++)
        status = outcome(commit(&staged[index]), &files[index], errors);
    for (size_t index = 0; index < count; index++) {
        if (staged[index].temporary)
            unlink(staged[index].temporary);
        free(staged[index].temporary);
        free(staged[index].target);
    }
    free(staged);
    return status;
}
